#pragma once

#include <span>

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"

namespace usm {

// Gives the operands of one instruction at a time their registers, under the constraints of its row. The
// State is an allocator's: RegisterContents, with the choices that are left and a record of the moves.
template <class State>
class OperandPlacer {
 public:
  OperandPlacer(Function& function, State& state) : function_(function), state_(state) {}

  void place(InstructionId id);

 private:
  bool collectConstraints();
  void copyOutOf(MachineRegister reg);
  bool isAwaited(RegisterId value) const;
  void placeFixedUses();
  void placeTiedUse(Operand& def, Operand& use);
  void placeUse(Operand& use);
  void assignUse(Operand& use, MachineRegister reg);
  void releaseInputs(bool isConstrained);
  void placeDefs();
  void placeUndefinedUses();

  Function& function_;
  State& state_;

  InstructionId id_;
  const OpcodeRow* row_ = nullptr;
  const Convention* callee_ = nullptr;  // if it is a call
  std::span<Operand> defs_;
  std::span<Operand> uses_;
  RegisterMask fixedUses_ = 0;
  RegisterMask fixedDefs_ = 0;  // tied ones too, once they are placed
  RegisterMask earlyDefs_ = 0;
  RegisterMask inputs_ = 0;  // read by the instruction
  bool hasUndefinedUses_ = false;
};

}  // namespace usm
