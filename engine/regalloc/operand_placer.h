#pragma once

#include <span>

#include "engine/regalloc/block_entry.h"

namespace usm {

// Gives the operands of one instruction at a time their registers, under the constraints of its row.
class OperandPlacer {
 public:
  explicit OperandPlacer(AllocatorContext& context)
      : context_(context), function_(*context.function), state_(context.state) {}

  void place(BlockId block, InstructionId id);

 private:
  bool collectConstraints();
  void bring(RegisterId value, MachineRegister reg);
  void vacate(MachineRegister reg);
  bool isAwaited(RegisterId value) const;
  void shelterFromCall();
  void placeFixedUses();
  void placeTiedUse(Operand& def, Operand& use);
  void placeUse(Operand& use);
  void settleUse(Operand& use, MachineRegister reg);
  void releaseInputs(bool isConstrained);
  void placeDefs();
  void placeUndefinedUses();

  AllocatorContext& context_;
  Function& function_;
  RegisterState& state_;

  BlockId block_;
  InstructionId id_;
  const OpcodeRow* row_ = nullptr;
  std::span<Operand> defs_;
  std::span<Operand> uses_;
  RegisterMask fixedUses_ = 0;
  RegisterMask fixedDefs_ = 0;  // tied ones too, once they are placed
  RegisterMask earlyDefs_ = 0;
  RegisterMask inputs_ = 0;  // read by the instruction
  bool hasUndefinedUses_ = false;
};

}  // namespace usm
