// One forward sweep that propagates moves and constants and applies the identities that cost nothing
// to find. In reverse postorder every operand but a phi's has been settled before it is read.
#include <algorithm>

#include "isa/portable/evaluate.h"
#include "passes/analysis/instructions.h"
#include "passes/analysis/rounding.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

class ConstantFolder {
 public:
  // True if some branch is now decided.
  bool run(Function& function, Workspace& workspace) {
    function_ = &function;
    replacements_.assign(function.registers.size());
    phis_.clear();
    bool decidedBranch = false;
    for (const BlockId block : workspace.controlFlow(function).reversePostorder()) {
      for (const InstructionId id : function.instructionsOf(block)) visit(block, id);
      const InstructionId last = function[block].last;
      decidedBranch |=
          function[last].opcode != Jump && knownSuccessor(function[last].opcode, function.uses(last));
    }
    for (const InstructionId phi : phis_) substitute(function.uses(phi));
    function.variables.forEach([&](VariableNote& note) { substitute({&note.value, 1}); });
    return decidedBranch;
  }

 private:
  void substitute(std::span<Operand> uses) const {
    for (Operand& use : uses) {
      if (use.isRegister() && !replacements_[use.reg()].isNone()) use.replaceValue(replacements_[use.reg()]);
    }
  }

  void visit(BlockId block, InstructionId id) {
    const Opcode opcode = (*function_)[id].opcode;
    const auto uses = function_->uses(id);
    substitute(uses);
    if (has(opcode, trait::ReadsMemory | trait::WritesMemory | trait::Effect | trait::Terminator)) return;
    Operand same;
    if (opcode == core::Copy) {
      same = uses[0];
    } else if (opcode == core::Phi) {
      phis_.push_back(id);
    } else if (isArithmetic(opcode)) {
      same = simplify(id, function_->defs(id)[0].type, uses);
    } else if (opcode == Freeze || opcode == IsConstant) {
      same = resultOnConstant(*function_, id);
    } else if (isChecked(opcode)) {
      same = foldChecked(id);
    }
    if (same.isNone()) return;
    replacements_[function_->defs(id)[0].reg()] = same;
    function_->remove(block, id);
  }

  // The value, or none. With a value, the flag is replaced too.
  Operand foldChecked(InstructionId id) {
    const auto defs = function_->defs(id);
    const auto known = evaluateChecked((*function_)[id].opcode, function_->uses(id));
    if (!known) return {};
    replacements_[defs[1].reg()] = Operand::constant(defs[1].type, known->flag ? 1 : 0);
    return known->value;
  }

  // An operand with the instruction's value, or none.
  Operand simplify(InstructionId id, Type type, std::span<Operand> uses) const {
    const Opcode opcode = (*function_)[id].opcode;
    if (uses[0].isImmediate()) {
      if (opcode == Select) return uses[uses[0].value != 0 ? 1 : 2];
      const auto isKnown = [](const Operand& use) { return use.isImmediate() && isComputable(use.type); };
      if (isComputable(type) && std::ranges::all_of(uses, isKnown))
        return fold(*function_, opcode, type, uses);
      if (function_->rowOf(id).has(trait::Commutative)) std::swap(uses[0], uses[1]);
    }
    if (!isOperator(opcode) || opcode == Neg || !isInteger(type) || !isComputable(type) ||
        !uses[1].isImmediate())
      return {};
    return simplifyWithConstant((*function_)[id].opcode, uses[0], uses[1]);
  }

  static Operand simplifyWithConstant(Opcode& opcode, const Operand& left, Operand& right) {
    const uint64_t constant = zeroExtend(right.value, bitsOf(left.type));
    if (opcode == Add && left.isSymbol()) {
      return left.withValue(static_cast<int64_t>(static_cast<uint64_t>(left.value) + constant));
    }
    if (right.value == 0) {
      if (opcode == Mul || opcode == And) return right;
      return isDivision(opcode) ? Operand() : left;
    }
    if (opcode == And && right.value == -1) return left;
    if (!std::has_single_bit(constant)) return {};
    if (opcode == URem) {
      opcode = And;
      right.value = static_cast<int64_t>(constant - 1);
    } else if (opcode == Mul || opcode == UDiv) {
      if (constant == 1) return left;
      opcode = opcode == Mul ? Shl : Shr;
      right = Operand::constant(right.type, std::countr_zero(constant));
    }
    return {};
  }

  Function* function_ = nullptr;
  IdVector<RegisterId, Operand> replacements_;
  std::vector<InstructionId> phis_;
};

}  // namespace

void foldConstants(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  if (context.workspace.scratch<ConstantFolder>().run(function, context.workspace)) {
    simplifyControlFlow(function, context);
  }
}

}  // namespace usm::passes
