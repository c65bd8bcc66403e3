#pragma once

#include <cstdint>

namespace usm::riscv64 {

// Of an auipc and the instruction after it, whose immediates are still zero.
void setDistanceOfPair(uint8_t* place, int64_t distance);

}  // namespace usm::riscv64
