// The most constrained operands go first: uses in fixed registers, uses that a definition overwrites,
// other uses, and then the definitions. A use that has been placed becomes a machine operand, so those
// that are still virtual are the ones that wait. No step can get stuck, because any value that is in
// the way can lose its register and be reloaded.
#include "engine/regalloc/operand_placer.h"

#include <algorithm>

#include "engine/regalloc/assembly_operands.h"
#include "engine/regalloc/optimizing/optimizing_state.h"
#include "engine/regalloc/quick_state.h"

namespace usm {
namespace {

bool isFixed(const Operand& operand) { return operand.isRegister() && operand.detail != Operand::noDetail; }

}  // namespace

template <class State>
bool OperandPlacer<State>::collectConstraints() {
  fixedUses_ = fixedDefs_ = earlyDefs_ = inputs_ = 0;
  hasUndefinedUses_ = false;
  // Most instructions have none. The uses follow the definitions.
  const Operand* operand = defs_.data();
  const Operand* const end = uses_.data() + uses_.size();
  while (operand != end && operand->detail == Operand::noDetail && !operand->isMachine() &&
         !operand->isUndefined())
    operand++;
  if (operand == end) return row_->has(trait::Call);
  for (size_t i = 0; i < defs_.size(); i++) {
    if (i < row_->defCount && row_->def(i).tiedUse != OperandRole::untied &&
        row_->def(i).tiedUse < uses_.size()) {
      Operand& tied = uses_[row_->def(i).tiedUse];
      if (isFixed(tied) && defs_[i].isRegister()) defs_[i].detail = tied.detail;
      if (isFixed(defs_[i])) tied.detail = defs_[i].detail;
      if (defs_[i].isMachine() != tied.isMachine()) {
        fail(function_[id_].location, "a reserved register can only be changed in place");
      }
    }
    if (!isFixed(defs_[i])) continue;
    if ((fixedDefs_ & maskOf(defs_[i].detail)) != 0)
      fail(function_[id_].location, "two results need the same register");
    fixedDefs_ |= maskOf(defs_[i].detail);
    if (i < row_->defCount && row_->def(i).isEarly) earlyDefs_ |= maskOf(defs_[i].detail);
  }
  for (const Operand& use : uses_) {
    if (isFixed(use)) fixedUses_ |= maskOf(use.detail);
    hasUndefinedUses_ |= use.isUndefined();
  }
  if (((fixedUses_ | fixedDefs_) & ~state_.allocatable()) != 0) {
    fail(function_[id_].location, "a function that moves the stack pointer needs %{} for its frame",
         state_.file().registers[state_.file().framePointer].name);
  }
  return (fixedUses_ | fixedDefs_) != 0 || row_->has(trait::Call);
}

template <class State>
bool OperandPlacer<State>::isAwaited(RegisterId value) const {
  return std::any_of(uses_.begin(), uses_.end(),
                     [&](const Operand& use) { return use.isRegister() && use.reg() == value; });
}

// Gives the register's value a second one, if it is still needed, has none and one is free.
template <class State>
void OperandPlacer<State>::copyOutOf(MachineRegister reg) {
  const RegisterId value = state_.occupantOf(reg);
  const bool isNeeded = isAwaited(value) || (state_.outlives(value) && !row_->has(trait::Call));
  if (!isNeeded || (state_.registersOf(value) & ~maskOf(reg) & ~(fixedDefs_ & ~inputs_)) != 0) return;
  const MachineRegister spare =
      state_.pickFree(value, state_.bankOf(value) & ~(fixedUses_ | fixedDefs_ | inputs_));
  if (spare != noMachineRegister) state_.copyInto(spare, value);
}

template <class State>
void OperandPlacer<State>::assignUse(Operand& use, MachineRegister reg) {
  state_.noteUse(use.reg());
  inputs_ |= maskOf(reg);
  use = Operand::machine(reg).withValue(use.value);
}

// A use waits while its register holds the only copy of another one. When all wait, that is a cycle.
template <class State>
void OperandPlacer<State>::placeFixedUses() {
  for (bool isCycle = false, isWaiting = true; isWaiting;) {
    isWaiting = false;
    bool placedOne = false;
    for (Operand& use : uses_) {
      if (!isFixed(use)) continue;
      const MachineRegister reg = use.detail;
      if ((state_.registersOf(use.reg()) & maskOf(reg)) == 0) {
        if ((inputs_ & maskOf(reg)) != 0)
          fail(function_[id_].location, "two operands need the same register");
        if ((state_.occupied() & maskOf(reg)) != 0) {
          const RegisterId other = state_.occupantOf(reg);
          if (!std::exchange(isCycle, false) && state_.registersOf(other) == maskOf(reg) &&
              isAwaited(other)) {
            isWaiting = true;
            continue;
          }
          copyOutOf(reg);
          state_.release(maskOf(reg));
        }
        state_.copyInto(reg, use.reg());
      }
      assignUse(use, reg);
      placedOne = true;
    }
    isCycle = !placedOne;
  }
}

template <class State>
void OperandPlacer<State>::placeTiedUse(Operand& def, Operand& use) {
  const RegisterMask reserved = fixedDefs_ | inputs_;
  RegisterMask holders = use.isRegister() ? state_.registersOf(use.reg()) : 0;
  MachineRegister reg = noMachineRegister;
  if ((holders & ~fixedDefs_) != 0 && !state_.outlives(use.reg()) &&
      !state_.prefersCopy(def.reg(), lowestOf(holders & ~fixedDefs_))) {
    reg = lowestOf(holders & ~fixedDefs_);
  } else {
    for (const Operand& other : uses_) holders |= other.isRegister() ? state_.registersOf(other.reg()) : 0;
    reg = state_.take(def.reg(), reserved | holders, function_[id_].location);
    if (use.isRegister()) state_.copyInto(reg, use.reg());
  }
  def.detail = reg;
  fixedDefs_ |= maskOf(reg);
  if (use.isRegister()) {
    assignUse(use, reg);
  } else {
    use.detail = reg;
    inputs_ |= maskOf(reg);
  }
}

template <class State>
void OperandPlacer<State>::placeUse(Operand& use) {
  const RegisterMask holders = state_.registersOf(use.reg()) & ~earlyDefs_;
  if (holders != 0) return assignUse(use, lowestOf(holders));
  RegisterMask excluded = inputs_ | fixedDefs_;
  for (const Operand& other : uses_) excluded |= other.isRegister() ? state_.registersOf(other.reg()) : 0;
  const MachineRegister reg = state_.take(use.reg(), excluded, function_[id_].location);
  state_.copyInto(reg, use.reg());
  assignUse(use, reg);
}

template <class State>
void OperandPlacer<State>::releaseInputs(bool isConstrained) {
  if (!isConstrained) {
    for (const MachineRegister reg : RegistersIn{inputs_ & state_.occupied()}) {
      if (!state_.outlives(state_.occupantOf(reg))) state_.release(maskOf(reg));
    }
    return state_.release(fixedDefs_);
  }
  if (row_->has(trait::Call)) state_.release(state_.clobberedBy(*callee_));
  state_.release(fixedDefs_);
  // Leaves each survivor one register: not the one that it was only copied to for this instruction.
  for (const MachineRegister reg : RegistersIn{state_.occupied()}) {
    const RegisterId value = state_.occupantOf(reg);
    const RegisterMask others = state_.registersOf(value) & ~maskOf(reg);
    if (!state_.outlives(value) || (others & ~fixedUses_) != 0 ||
        (others != 0 && (fixedUses_ & maskOf(reg)) != 0)) {
      state_.release(maskOf(reg));
    }
  }
}

template <class State>
void OperandPlacer<State>::placeDefs() {
  RegisterMask written = fixedDefs_;
  RegisterMask unread = 0;
  for (size_t i = 0; i < defs_.size(); i++) {
    Operand& def = defs_[i];
    if (!def.isRegister()) continue;
    const RegisterId value = def.reg();
    MachineRegister reg = def.detail;
    if (reg == noMachineRegister && function_[id_].opcode == core::Copy && uses_[0].isMachine()) {
      reg = state_.pickFree(value, inputs_ & state_.allocatable());
    }
    if (reg == noMachineRegister) {
      const bool isEarly = i < row_->defCount && row_->def(i).isEarly;
      reg = state_.take(value, written | (isEarly ? inputs_ : 0), function_[id_].location);
    }
    written |= maskOf(reg);
    if (!state_.outlives(value)) {
      unread |= maskOf(reg);
    } else if (row_->has(trait::Terminator)) {
      fail(function_[id_].location, "the result of a jump cannot be used");
    }
    state_.define(value, reg);
    def = Operand::machine(reg);
  }
  state_.release(unread);
}

// All of one bank get the same register, so that `xor` of an undefined value with itself is zero.
template <class State>
void OperandPlacer<State>::placeUndefinedUses() {
  for (Operand& use : uses_) {
    if (!use.isUndefined()) continue;
    MachineRegister reg = use.detail;
    if (reg == noMachineRegister) {
      const RegisterMask bank =
          state_.allocatable() & ~earlyDefs_ & state_.file().allocatable[isInteger(use.type) ? 0 : 1];
      reg = lowestOf((bank & fixedDefs_) != 0 ? bank & fixedDefs_ : bank);
    }
    use = Operand::machine(reg).withValue(use.value);
  }
}

template <class State>
[[gnu::flatten]] void OperandPlacer<State>::place(InstructionId id) {
  id_ = id;
  row_ = &function_.rowOf(id);
  defs_ = function_.defs(id);
  uses_ = function_.uses(id);
  if (function_[id].opcode == core::Copy) state_.noteCopy();
  if (function_[id].opcode == core::Asm) pinAssemblyOperands(function_, id, state_);
  const bool isConstrained = collectConstraints();
  if (isConstrained) {
    if (row_->has(trait::Call)) {
      callee_ = &state_.file().conventions[function_.callSiteOf(id).convention];
      state_.preserveAcrossCall(*callee_, fixedUses_ | fixedDefs_);
    }
    placeFixedUses();
    for (const MachineRegister reg : RegistersIn{fixedDefs_ & state_.occupied()}) copyOutOf(reg);
  } else if (row_->has(trait::Commutative) && uses_[0].isRegister() && uses_[1].isRegister() &&
             state_.prefersSwap(defs_.empty() ? Operand() : defs_[0], uses_[0].reg(), uses_[1].reg())) {
    std::swap(uses_[0], uses_[1]);
    function_[id].flags ^= Instruction::Swapped;
  }
  for (size_t i = 0; i < std::min<size_t>(defs_.size(), row_->defCount); i++) {
    const uint8_t tied = row_->def(i).tiedUse;
    if (tied == OperandRole::untied || tied >= uses_.size() || !defs_[i].isRegister() || isFixed(defs_[i]))
      continue;
    placeTiedUse(defs_[i], uses_[tied]);
    if (row_->def(i).isEarly) earlyDefs_ |= maskOf(defs_[i].detail);
  }
  for (Operand& use : uses_) {
    if (use.isRegister()) placeUse(use);
  }
  state_.finishUses();
  releaseInputs(isConstrained);
  placeDefs();
  if (hasUndefinedUses_) placeUndefinedUses();
}

template class OperandPlacer<QuickState>;
template class OperandPlacer<regalloc::OptimizingState>;

}  // namespace usm
