#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace usm {

// For Boost's flat maps, which mix the result further. It takes eight bytes at a time, and reads no byte
// outside the name.
struct NameHash {
  size_t operator()(std::string_view name) const {
    uint64_t hash = name.size();
    if (name.size() < 8) {
      for (const char c : name) hash = hash << 8 | static_cast<uint8_t>(c);
      return hash;
    }
    const auto take = [&](size_t offset) {
      uint64_t word = 0;
      std::memcpy(&word, name.data() + offset, sizeof word);
      hash = (hash ^ word) * 0x9E3779B97F4A7C15;
      hash ^= hash >> 32;
    };
    for (size_t offset = 0; offset + 8 < name.size(); offset += 8) take(offset);
    take(name.size() - 8);
    return hash;
  }
};

}  // namespace usm
