#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "engine/support/leb128.h"

// The encodings of DWARF 5, section 7.
namespace usm::dwarf {

// How the tables for exceptions write an address or a length: the Linux Standard Base, "DWARF Exception
// Header Encoding".
namespace encoding {
enum : uint8_t {
  Unsigned = 0x01,  // LEB128
  Unsigned32 = 0x03,
  Distance32 = 0x1B,          // from the field itself
  IndirectDistance32 = 0x9B,  // to a word that holds the address
  Omitted = 0xFF,
};
}

inline void putByte(std::string& bytes, uint64_t value) { bytes += static_cast<char>(value); }

inline void putInteger(std::string& bytes, uint64_t value, size_t size) {
  bytes.append(reinterpret_cast<const char*>(&value), size);
}

inline void putString(std::string& bytes, std::string_view text) {
  bytes.append(text.substr(0, text.find('\0'))).push_back('\0');
}

// Leaves room for the length of what follows, and gives its place.
inline size_t openLength(std::string& bytes) {
  putInteger(bytes, 0, 4);
  return bytes.size() - 4;
}

inline void closeLength(std::string& bytes, size_t place) {
  const auto length = static_cast<uint32_t>(bytes.size() - place - 4);
  std::memcpy(&bytes[place], &length, sizeof length);
}

}  // namespace usm::dwarf
