#pragma once

#include <cstdint>
#include <vector>

#include "engine/code/constant_pool.h"
#include "engine/code/exception_table.h"
#include "engine/code/object_format.h"
#include "engine/debug/described_function.h"
#include "engine/support/ids.h"

// A function's code, and what unwinders are told about it.
namespace usm {

// It holds from its offset on. In the terms of DWARF 5, section 6.4: registers have its numbers, and the CFA
// is the caller's stack pointer.
struct FrameNote {
  enum class Kind : uint8_t {
    Base,      // the CFA is `reg` plus `value`
    Depth,     // the same, and the register is as before
    Saved,     // `reg` is at the CFA plus `value`
    Restored,  // `reg` is in itself again
    Unknown,   // `reg`, the return address, cannot be found
    Signing,   // the return address becomes signed, or unsigned again; `value` is 1 for Arm's key B
  };
  uint32_t offset = 0;
  Kind kind = Kind::Base;
  uint8_t reg = 0;
  int32_t value = 0;
};

// One function, encoded. It depends on no other function and on no object format.
struct MachineCode {
  std::vector<uint8_t> bytes;
  std::vector<Fixup> fixups;
  std::vector<PoolEntry> pool;
  std::vector<FrameNote> frameNotes;
  DescribedFunction described;  // if debug information is wanted
  ExceptionTable exceptions;
};

}  // namespace usm
