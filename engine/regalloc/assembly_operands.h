#pragma once

#include "engine/ir/inline_assembly.h"
#include "engine/ir/register_file.h"

namespace usm {

// Inline assembly has its ties and early results in its record, and not in its row. This meets them by
// choosing a fixed register for each operand that they concern. What is left is then placed as any
// instruction is. The State is as for OperandPlacer.
template <class State>
class AssemblyPinner {
 public:
  AssemblyPinner(Function& function, InstructionId id, State& state)
      : state_(state),
        location_(function[id].location),
        assembly_(function.assemblyOf(id)),
        constraints_(assembly_.constraints, location_),
        defs_(function.defs(id)),
        uses_(function.uses(id)) {}

  void run() {
    for (const Constraint& each : constraints_) {
      if (each.isTied()) shareFixedRegister(outputOf(each), uses_[each.position]);
    }
    for (const Operand& use : uses_) {
      read_ |= fixedMaskOf(use);
      if (use.isRegister()) holders_ |= state_.registersOf(use.reg());
    }
    for (const Operand& def : defs_) written_ |= fixedMaskOf(def);
    for (const Operand& clobber : defs_.subspan(constraints_.defCount)) exclusive_ |= fixedMaskOf(clobber);
    for (const Constraint& each : constraints_) {
      if (each.isDef() && each.isEarly) exclusive_ |= fixedMaskOf(defs_[each.position]);
    }

    for (const Constraint& each : constraints_) {
      if (each.isTied() && isOpen(outputOf(each))) pinTie(outputOf(each), uses_[each.position]);
    }
    for (const Constraint& each : constraints_) {
      if (each.isDef() && each.isEarly && isOpen(defs_[each.position])) pinEarly(defs_[each.position]);
    }
    for (Operand& clobber : defs_.subspan(constraints_.defCount)) {
      if (isOpen(clobber)) pinEarly(clobber);
    }
    for (Operand& use : uses_) {
      if (isOpen(use)) pinUse(use);
    }
  }

 private:
  static bool isOpen(const Operand& operand) {
    return (operand.isRegister() || operand.isUndefined()) && operand.detail == Operand::noDetail;
  }
  static RegisterMask fixedMaskOf(const Operand& operand) {
    return operand.isRegister() || operand.isUndefined() ? maskOf(operand.detail) : 0;
  }
  Operand& outputOf(const Constraint& tied) const { return defs_[constraints_[tied.tie].position]; }

  void shareFixedRegister(Operand& def, Operand& use) const {
    if (isOpen(def)) def.detail = use.detail;
    if (isOpen(use)) use.detail = def.detail;
    if (def.isMachine() ? !use.isMachine() || use.id != def.id : use.isMachine() || use.detail != def.detail)
      fail(location_, "tied operands need the same register");
  }

  // It spares the registers that hold inputs, if it can.
  MachineRegister take(RegisterId value, RegisterMask excluded) {
    const bool hasChoice = (state_.bankOf(value) & ~excluded & ~holders_) != 0;
    return state_.take(value, excluded | (hasChoice ? holders_ : 0), location_);
  }

  void pinTie(Operand& def, Operand& use) {
    const RegisterMask held = use.isRegister() && !state_.outlives(use.reg())
                                  ? state_.registersOf(use.reg()) & ~read_ & ~written_
                                  : 0;
    const MachineRegister reg = held != 0 ? lowestOf(held) : take(def.reg(), read_ | written_);
    def.detail = use.detail = reg;
    read_ |= maskOf(reg);
    written_ |= maskOf(reg);
  }

  void pinEarly(Operand& def) {
    def.detail = take(def.reg(), read_ | written_);
    written_ |= maskOf(def.detail);
    exclusive_ |= maskOf(def.detail);
  }

  void pinUse(Operand& use) {
    const RegisterMask taken = read_ | exclusive_;
    if (use.isUndefined()) {
      const RegisterMask free =
          state_.allocatable() & state_.file().allocatable[isInteger(use.type) ? 0 : 1] & ~taken;
      if (free == 0) fail(location_, "this instruction needs more registers than there are");
      use.detail = lowestOf(free);
      return;
    }
    for (const Operand& other : uses_) {
      if (!other.isRegister() || other.id != use.id || (fixedMaskOf(other) & ~written_) == 0) continue;
      use.detail = other.detail;
      return;
    }
    const RegisterMask held = state_.registersOf(use.reg()) & ~taken;
    use.detail = held != 0 ? lowestOf(held) : take(use.reg(), taken);
    read_ |= maskOf(use.detail);
  }

  State& state_;
  const Location location_;
  const InlineAssembly assembly_;
  const Constraints constraints_;
  const std::span<Operand> defs_;
  const std::span<Operand> uses_;
  RegisterMask read_ = 0;
  RegisterMask written_ = 0;
  RegisterMask exclusive_ = 0;  // written early, so they may hold no input but a tied one
  RegisterMask holders_ = 0;    // of the inputs, before any is moved
};

// Out of line, so that it adds nothing to the allocator's usual path.
template <class State>
[[gnu::noinline, gnu::cold]] void pinAssemblyOperands(Function& function, InstructionId id, State& state) {
  AssemblyPinner<State>(function, id, state).run();
}

}  // namespace usm
