#pragma once

#include <cstdint>

#include "engine/code/object_format.h"

namespace usm::riscv64 {

namespace fixup {

using namespace usm::fixup;

// An address is built by a pair: an auipc or lui takes the high part, and the next instruction the low one.
enum : FixupKind {
  Call = FirstOfTarget,  // of both instructions
  High,
  GotHigh,
  ThreadGotHigh,
  ThreadIndexHigh,
  // These are to the first of their pair.
  Low,
  LowOfStore,
  // A variable's offset from the thread pointer.
  ThreadOffsetHigh,
  ThreadOffsetLow,
  Count,
};

}  // namespace fixup

// Of an auipc and the instruction after it, whose immediates are still zero.
void setDistanceOfPair(uint8_t* place, int64_t distance);

}  // namespace usm::riscv64
