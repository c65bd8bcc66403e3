#pragma once

#include <vector>

#include "engine/ssa/ssa_construction_scheme.h"

namespace usm {

// The definition of each variable that reaches the point being renamed: an array, and a log with which
// the walk of the dominator tree undoes a subtree's definitions as it leaves it.
class ReachingDefinitionsSet {
 public:
  // `bases`, if given, gets the variable of each new register.
  void reset(SsaConstructionScheme& scheme, size_t variableCount,
             IdVector<RegisterId, RegisterId>* bases = nullptr) {
    bases_ = bases;
    scheme_ = &scheme;
    reaching_.assign(variableCount);
    log_.clear();
  }

  // Invalid if there is none.
  RegisterId getReachingDefinition(RegisterId base) const { return reaching_[base]; }

  // Points a register operand at its reaching definition, or makes it an undefined value of `type`.
  void renameUse(Operand& use, Type type) const {
    if (const RegisterId value = getReachingDefinition(use.reg())) {
      use.id = value.index;
      return;
    }
    use.kind = Operand::Kind::Undefined;
    use.id = 0;
    if (!isAggregate(use.type)) use.type = type;
  }

  // Starts a new definition of `base` and returns its register.
  RegisterId renameDefinitionRegister(RegisterId base) {
    const RegisterId renamed = scheme_->newRenamedRegister(base);
    setReachingDefinition(base, renamed);
    if (bases_ != nullptr) [[unlikely]] {
      if (renamed.index >= bases_->size()) bases_->resize(2 * size_t{renamed.index} + 1);
      (*bases_)[renamed] = base;
    }
    return renamed;
  }

  // For a value that already has a register, such as a parameter. An invalid one makes `base` undefined.
  void setReachingDefinition(RegisterId base, RegisterId value) {
    log_.push_back({base, std::exchange(reaching_[base], value)});
  }

  size_t mark() const { return log_.size(); }
  void undoTo(size_t mark) {
    for (; log_.size() > mark; log_.pop_back()) reaching_[log_.back().base] = log_.back().previous;
  }

 private:
  struct Change {
    RegisterId base;
    RegisterId previous;
  };

  SsaConstructionScheme* scheme_ = nullptr;
  IdVector<RegisterId, RegisterId> reaching_;
  std::vector<Change> log_;
  IdVector<RegisterId, RegisterId>* bases_ = nullptr;
};

}  // namespace usm
