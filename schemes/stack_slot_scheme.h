#pragma once

#include "engine/ssa/ssa_construction_scheme.h"

namespace usm {

// Treats a stack slot whose address does not escape as a variable: a store defines it and a load reads
// it, and both become moves. The base register is the one that holds the slot's address. The function
// must already be in SSA form.
class StackSlotScheme final : public SsaConstructionScheme {
 public:
  // The ISA's instructions `address = slot size ...`, `value = load address` and `store address value`,
  // and the two that mark where the slot at an address begins and ends its life.
  struct Opcodes {
    Opcode slot;
    Opcode load;
    Opcode store;
    Opcode lifetimeStart;
    Opcode lifetimeEnd;
  };

  // Finds the slots that are only loaded and stored, always at one type. False if there is none.
  bool findPromotableSlots(Function& function, Opcodes opcodes);
  // Visits each of them with its size, and the type at which it is accessed, if it is.
  template <class Visit>
  void forEachPromotedSlot(Visit visit) const {
    for (const RegisterId slot : slots_) {
      if (addresses_[slot].slotSize != 0) visit(slot, addresses_[slot].slotSize, addresses_[slot].content);
    }
  }
  // Takes some of them out again.
  void keepInMemory(std::span<const RegisterId> slots);

  void listAccesses(BlockId block, VariableAccesses& accesses) override;
  InstructionId newPhiInstruction(BlockId block, RegisterId base, size_t predecessorCount) override;
  RegisterId newRenamedRegister(RegisterId base) override;
  void renameBasicBlock(BlockId block, ReachingDefinitionsSet& definitions) override;
  void addForwardingRegister(InstructionId phi, BlockId predecessor, RegisterId value) override;

 private:
  struct Address {
    Type content = Type::None;
    uint16_t slotSize = 0;  // capped; zero unless a slot instruction defines the register
    bool escapes = false;
  };

  // An instruction that makes or marks a slot, or that loads or stores through a register.
  struct Access {
    InstructionId id;
    RegisterId address;
    Opcode opcode;
  };
  struct Range {
    uint32_t first = 0;
    uint32_t end = 0;
  };

  void survey(InstructionId id);
  void keepAccessesOfPromotedSlots();
  std::span<const Access> accessesIn(BlockId block) const {
    return {accesses_.begin() + ranges_[block].first, accesses_.begin() + ranges_[block].end};
  }
  bool isPromoted(const Operand& address) const {
    if (!address.isRegister() || address.id >= addresses_.size()) return false;
    return addresses_[address.reg()].slotSize != 0;
  }

  Function* function_ = nullptr;
  Opcodes opcodes_{};
  IdVector<RegisterId, Address> addresses_;
  FlatArray<RegisterId> slots_;
  FlatArray<Access> accesses_;
  IdVector<BlockId, Range> ranges_;
};

}  // namespace usm
