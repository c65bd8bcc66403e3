#pragma once

#include <cstdint>
#include <vector>

#include "engine/code/constant_pool.h"
#include "engine/code/fixup.h"
#include "engine/code/notes.h"

namespace usm {

// One function, encoded. It depends on no other function and on no object format.
struct MachineCode {
  std::vector<uint8_t> bytes;
  std::vector<Fixup> fixups;
  std::vector<PoolEntry> pool;
  std::vector<FrameNote> frameNotes;
  std::vector<SourceNote> sourceNotes;
};

}  // namespace usm
