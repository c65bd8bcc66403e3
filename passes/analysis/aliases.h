#pragma once

#include "engine/pipeline/workspace.h"

namespace usm::passes {

// Some bytes of memory.
struct Place {
  Operand base;  // a register, a symbol or the constant 0, with no offset of its own
  int64_t offset = 0;
  uint64_t size = 0;
  RegisterId slot;      // the result of the `slot` instruction in whose memory it lies, if that is known
  bool isKnown = true;  // false if the address is newer than the analysis
  bool isRoundingMode = false;  // in place of any bytes; only for mayWrite

  bool hasBaseOf(const Place& other) const {
    return base.kind == other.base.kind && base.id == other.base.id;
  }
  bool covers(const Place& other) const {
    return hasBaseOf(other) && other.size <= size &&
           static_cast<uint64_t>(other.offset) - static_cast<uint64_t>(offset) <= size - other.size;
  }
};

// Which accesses of a portable function in SSA form may touch the same memory. Two places with one base
// register are compared by their offsets, which is right only while that register is not assigned again: mind
// back edges.
class Aliases {
 public:
  void compute(const Function& function, Workspace& workspace);
  // For an instruction that is new or has new operands.
  void note(InstructionId id);

  Place placeOf(const Operand& address, uint64_t size) const;
  // Of a load or a store.
  Place placeOf(InstructionId access) const;

  bool mayOverlap(const Place& a, const Place& b) const;
  // For any instruction.
  bool mayWrite(InstructionId id, const Place& place) const;
  bool mayRead(InstructionId id, const Place& place) const;
  // False for all that cannot write any place.
  bool writesMemory(InstructionId id) const;

  // In a slot that only this function's own loads, stores and blits reach.
  bool isPrivate(const Place& place) const { return place.slot && !addresses_[place.slot].escapes; }
  bool isConstant(const Place& place) const;
  // Whether a load of it is harmless at any time.
  bool isAlwaysReadable(const Place& place) const;

 private:
  struct Address {
    int64_t offset = 0;
    uint32_t base = 0;                             // the id of a register or a symbol
    Operand::Kind baseKind = Operand::Kind::None;  // none: not analysed
    bool escapes = false;                          // of a slot
    uint32_t slotSize = 0;                         // likewise; no frame has room for a larger one
    RegisterId slot;

    bool isKnown() const { return baseKind != Operand::Kind::None; }
  };

  Address addressOf(const Operand& value) const;
  RegisterId slotOf(const Operand& value) const {
    return value.isRegister() && value.id < addresses_.size() ? addresses_[value.reg()].slot : RegisterId();
  }
  void derive(InstructionId id);
  void noteEscapes(InstructionId id);
  const Symbol* distinctGlobalOf(const Place& place) const;
  bool isOutOfReach(const Place& place) const;
  Place placeOfMarker(InstructionId marker) const;
  MemoryUse memoryUseOfCall(InstructionId call) const;

  const Function* function_ = nullptr;
  IdVector<RegisterId, Address> addresses_;
};

}  // namespace usm::passes
