// A branch on the `and` or `or` of two truth values becomes two branches. Each then tests the flags of its
// own comparison, where one branch needs both in registers, and the second is often skipped.
#include "engine/ir/def_use.h"
#include "passes/analysis/block_cloner.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

class ConditionSplitter {
 public:
  void run(Function& function, PassContext& context) {
    constexpr size_t mostSplits = 6;  // of one branch; each searches the phis of its successors
    function_ = &function;
    context_ = &context;
    isSurveyed_ = false;
    layout_.clear();
    const ControlFlowGraph& graph = context.workspace.controlFlow(function);
    for (const BlockId block : function.layout()) {
      const size_t first = layout_.size();
      layout_.push_back(block);
      if (!maySplit(block, graph)) continue;
      for (size_t i = first; i < layout_.size() && layout_.size() <= first + mostSplits;) {
        const BlockId second = split(layout_[i]);
        second ? void(layout_.insert(layout_.begin() + static_cast<ptrdiff_t>(i) + 1, second)) : void(i++);
      }
    }
    if (layout_.size() == function.layout().size()) return;
    function.editLayout().swap(layout_);
    eliminateDeadCode(function, context);
  }

 private:
  bool maySplit(BlockId block, const ControlFlowGraph& graph) {
    constexpr size_t mostPredecessors = 32;  // of a successor with phis
    const InstructionId branch = (*function_)[block].last;
    if (!isAnyOf((*function_)[branch].opcode, JumpZero, JumpNotZero) ||
        function_->uses(branch)[0].type != Type::I1 || graph.successors(block).size() != 2)
      return false;
    for (const BlockId next : graph.successors(block)) {
      if (function_->hasPhis(next) && graph.predecessors(next).size() > mostPredecessors) return false;
    }
    if (!std::exchange(isSurveyed_, true)) definitions_.compute(*function_);
    return true;
  }

  // Another truth value is in a register already, and then one `and` costs less than a branch.
  bool isTestedInFlags(const Operand& value) const {
    const InstructionId made = definitions_.of(value);
    return made && (isComparison((*function_)[made].opcode) || isAnyOf((*function_)[made].opcode, And, Or));
  }

  // Gives the block of the second branch, if it makes one.
  BlockId split(BlockId block) {
    const InstructionId branch = (*function_)[block].last;
    const InstructionId both = definitions_.of(function_->uses(branch)[0]);
    if (!both || !isAnyOf((*function_)[both].opcode, And, Or)) return {};
    const Operand left = function_->uses(both)[0];
    const Operand right = function_->uses(both)[1];
    if (!isTestedInFlags(left) || !isTestedInFlags(right) || !context_->mayRewrite(*function_, branch))
      return {};

    // The position, among the branch's uses, of the block to which the first value alone may send it.
    const size_t early =
        ((*function_)[both].opcode == Or) == ((*function_)[branch].opcode == JumpNotZero) ? 1 : 2;
    const BlockId decided = function_->uses(branch)[early].block();
    const BlockId other = function_->uses(branch)[3 - early].block();
    const BlockId second = function_->addBlock();
    const InstructionId again = function_->clone(*function_, branch);
    function_->insertBefore(second, {}, again);
    function_->uses(again)[0] = right;
    function_->uses(branch)[0] = left;
    function_->retarget(function_->uses(branch)[3 - early], second);
    // If the whole condition mostly goes that way, either half may be the reason.
    (*function_)[branch].flags &= early == 1 ? Instruction::Unlikely : Instruction::Likely;

    for (InstructionId phi = (*function_)[decided].first; function_->isPhi(phi); phi = (*function_)[phi].next)
      function_->addPhiInput(phi, second, inputOf(*function_, phi, block));
    for (InstructionId phi = (*function_)[other].first; function_->isPhi(phi); phi = (*function_)[phi].next)
      std::ranges::replace(function_->uses(phi), Operand::of(block), Operand::of(second));
    return second;
  }

  Function* function_ = nullptr;
  PassContext* context_ = nullptr;
  Definitions definitions_;
  bool isSurveyed_ = false;
  std::vector<BlockId> layout_;
};

}  // namespace

void splitConditions(Function& function, PassContext& context) {
  if (prepareToOptimize(function, context))
    context.workspace.scratch<ConditionSplitter>().run(function, context);
}

}  // namespace usm::passes
