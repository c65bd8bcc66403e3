#pragma once

#include "engine/ir/function.h"

namespace usm {

// Values that are to stand for registers. Without use lists, a pass notes these and applies them all at once.
class Replacements {
 public:
  void reset(const Function& function) {
    values_.assign(function.registers.size());
    isEmpty_ = true;
  }
  // `value` may be replaced in its turn, but not, in the end, by `reg`.
  void add(RegisterId reg, const Operand& value) {
    if (reg.index >= values_.size()) values_.resize(size_t{reg.index} + 1);
    values_[reg] = value;
    isEmpty_ = false;
  }
  bool has(const Operand& operand) const {
    return operand.isRegister() && operand.id < values_.size() && !values_[operand.reg()].isNone();
  }

  void applyTo(Operand& use) {
    if (!has(use)) return;
    Operand last = values_[use.reg()];
    while (has(last)) last = values_[last.reg()];
    for (Operand link = use; has(link);) link = std::exchange(values_[link.reg()], last);
    use.replaceValue(last);
  }
  void applyTo(std::span<Operand> uses) {
    for (Operand& use : uses) applyTo(use);
  }
  void applyTo(Function& function) {
    if (isEmpty_) return;
    for (const BlockId block : function.layout()) {
      for (InstructionId id = function[block].first; id; id = function[id].next) applyTo(function.uses(id));
    }
    function.variables.forEach([&](VariableNote& note) { applyTo(note.value); });
  }

 private:
  IdVector<RegisterId, Operand> values_;
  bool isEmpty_ = true;
};

}  // namespace usm
