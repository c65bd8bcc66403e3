#pragma once

#include <span>

#include "engine/regalloc/live_intervals.h"
#include "engine/regalloc/move_emitter.h"

namespace usm {

// What an allocator has decided, before any instruction is added. The operands of everything but phis
// already name machine registers.
//
// A value that has to be reloaded anywhere is stored once, where it is defined. In SSA form that place
// dominates every reload, so taking a register away from a value costs nothing at the time.
struct Allocation {
  struct Value {
    InstructionId definition;
    MachineRegister firstRegister = noMachineRegister;  // none for a phi that arrives in its slot
    bool needsSlot = false;
    SlotId slot;
  };
  // To be carried out just before an instruction, in the order of the list.
  struct Edit {
    BlockId block;
    InstructionId before;
    RegisterId reloaded;  // invalid for a move
    MachineRegister to;
    MachineRegister from;
  };
  struct Occupant {
    RegisterId value;
    MachineRegister reg;
  };
  // A run of `occupants`: the values that are in registers at one point.
  struct Snapshot {
    uint32_t first = 0;
    uint32_t count = 0;
  };
  struct Boundaries {
    Snapshot entry;  // without the block's phis
    Snapshot exit;
  };

  std::span<const Occupant> operator[](Snapshot snapshot) const {
    return {occupants.begin() + snapshot.first, snapshot.count};
  }

  IdVector<RegisterId, Value> values;
  IdVector<BlockId, Boundaries> blocks;
  FlatArray<Occupant> occupants;
  FlatArray<Edit> edits;
};

}  // namespace usm
