#pragma once

#include <span>

#include "engine/ir/function.h"

namespace usm {

// Counts through an allocator's order of the blocks. Each block has one position for its start, where its
// phis are defined, one for each other instruction, and one for its end, where its successors' phis read.
using Position = uint32_t;
constexpr Position never = UINT32_MAX;

// What either allocator has decided, before any instruction is added. The operands of everything but phis
// already name machine registers.
//
// Invariant: a live value that is in no register is in its spill slot, or can be rematerialised.
struct Allocation {
  struct Value {
    InstructionId definition;
    BlockId block;
    RegisterId bundle;  // the values of a bundle share a slot; invalid for one that is alone
    SlotId slot;
    float spillWeight = 0;  // how often it would be spilled if that were done where it loses its register
    MachineRegister firstRegister = noMachineRegister;  // none for a phi that arrives in its slot
    bool needsSlot = false;
    bool isRematerializable = false;
    bool isSpilledAtDefinition = false;  // so its slot holds it wherever it is live
  };
  // A move to be made just before an instruction, in the order of the list. With no `to` it is a spill, and
  // with no `from` a reload or a rematerialisation.
  struct Edit {
    BlockId block;
    InstructionId before;
    RegisterId value;
    MachineRegister to;
    MachineRegister from;
  };
  // A use that reads the spill slot itself, by another form of its instruction.
  struct FoldedReload {
    InstructionId instruction;
    uint32_t use;
    RegisterId value;
    Opcode opcode;
  };
  struct Site {
    BlockId block;
    InstructionId instruction;
  };
  struct Copy {
    BlockId block;
    InstructionId instruction;
    Type type;  // of its target
  };
  struct Occupant {
    RegisterId value;
    MachineRegister reg;
    bool isSpilled;  // it is known to be in its slot too
  };
  // A run of `occupants`: where values are at one point.
  struct Snapshot {
    uint32_t first = 0;
    uint32_t count = 0;
  };
  struct Boundaries {
    Snapshot entry;  // the values in registers, without the block's phis
    Snapshot exit;
    Snapshot spilledOnEntry;  // of a join: the values that each edge has to leave in their slots
  };

  void reset(const Function& function) {
    values.assign(function.registers.size());
    blocks.assign(function.blockCount());
    occupants.clear();
    edits.clear();
    foldedReloads.clear();
    copies.clear();
    joins.clear();
  }
  std::span<const Occupant> operator[](Snapshot snapshot) const {
    return {occupants.begin() + snapshot.first, snapshot.count};
  }
  Snapshot occupantsSince(size_t first) const {
    return {static_cast<uint32_t>(first), static_cast<uint32_t>(occupants.size() - first)};
  }
  RegisterId bundleOf(RegisterId value) const { return values[value].bundle ? values[value].bundle : value; }

  IdVector<RegisterId, Value> values;
  IdVector<BlockId, Boundaries> blocks;
  FlatArray<Occupant> occupants;
  FlatArray<Edit> edits;
  FlatArray<FoldedReload> foldedReloads;
  FlatArray<Copy> copies;  // the instructions core::Copy, those of one block in their order
  // The blocks with phis or several predecessors. Any other starts as its predecessor ends.
  FlatArray<BlockId> joins;
};

}  // namespace usm
