#pragma once

#include <cstdint>
#include <string>

// DWARF 5, section 7.6.
namespace usm {

inline void putUnsigned(std::string& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

inline void putSigned(std::string& bytes, int64_t value) {
  for (; value < -0x40 || value >= 0x40; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value & 0x7F);
}

}  // namespace usm
