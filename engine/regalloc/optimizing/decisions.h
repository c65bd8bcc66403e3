#pragma once

#include "engine/regalloc/move_emitter.h"
#include "engine/regalloc/optimizing/global_assignment.h"

namespace usm::regalloc {

// What the optimising allocator has decided, before any instruction is added.
//
// Invariant: a live value that is in no register is in its bundle's slot, or can be recomputed. So it is
// stored wherever it loses its last register, unless one store at its definition is cheaper than all of
// those.
struct Decisions {
  struct Value {
    MachineRegister firstRegister = noMachineRegister;  // none for a phi that arrives in its slot
    bool needsSlot = false;
    float storeWeight = 0;
  };
  // To be carried out just before an instruction, in the order of the list. No `to` is a store, no `from` a
  // load.
  struct Edit {
    BlockId block;
    InstructionId before;
    RegisterId value;
    MachineRegister to;
    MachineRegister from;
  };
  // A use that reads the slot itself.
  struct Fold {
    InstructionId instruction;
    uint32_t use;
    RegisterId value;
    Opcode opcode;
  };
  struct Occupant {
    RegisterId value;
    MachineRegister reg;
    bool isStored;  // it is in its slot too
  };
  struct Snapshot {
    uint32_t first = 0;
    uint32_t count = 0;
  };
  struct Boundaries {
    Snapshot entry;  // without the phis
    Snapshot exit;
    bool isDone = false;
    bool needsTransfers = false;
  };

  std::span<const Occupant> operator[](Snapshot snapshot) const {
    return {occupants.data() + snapshot.first, snapshot.count};
  }

  IdVector<RegisterId, Value> values;
  IdVector<BlockId, Boundaries> blocks;
  std::vector<Occupant> occupants;
  std::vector<Edit> edits;
  std::vector<Fold> folds;
};

// What the parts of that allocator work on.
struct Context {
  Function* function = nullptr;
  RegisterFile file;  // without the frame pointer, if the function needs that
  const MoveEmitter* emitter = nullptr;
  const ControlFlowGraph* graph = nullptr;
  const LoopForest* loops = nullptr;
  const BlockFrequency* frequencies = nullptr;
  Liveness liveness;
  Bundles bundles;
  HomePlanner homes;
  Decisions decisions;
};

}  // namespace usm::regalloc
