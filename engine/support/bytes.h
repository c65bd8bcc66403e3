#pragma once

#include <cstdint>
#include <cstring>

namespace usm {

// At any alignment. Every host and target is little-endian.
template <class T>
void write(uint8_t* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

}  // namespace usm
