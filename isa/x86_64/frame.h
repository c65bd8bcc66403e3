#pragma once

#include <cstdint>

namespace usm::x86_64 {

// A cache line. No instruction asks for more.
constexpr uint32_t largestSlotAlignment = 64;

}  // namespace usm::x86_64
