// QBE IL has no switch, so its front ends emit a tree of comparisons with constants. Such a tree is a switch
// if every way out but those taken on equality leads to one block. The cases are then found by running the
// tree on each constant.

#include "engine/ir/use_lists.h"
#include "isa/portable/evaluate.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

constexpr size_t fewestCases = 4;
constexpr size_t deepestTree = 48;

class SwitchRecoverer {
 public:
  void run(Function& function, PassContext& context) {
    function_ = &function;
    graph_ = &context.workspace.controlFlow(function);
    readers_.compute(function);
    isTried_.assign(function.blockCount());
    bool hasChanged = false;
    for (const BlockId root : graph_->reversePostorder()) {
      if (isTried_[root] != 0 || !testOf(root)) continue;
      value_ = function.uses(testOf(root))[0];
      if (!explore(root) || !context.mayRewrite(function, function[root].last)) continue;
      std::vector<Operand> uses{value_, Operand::of(otherwise_)};
      for (const int64_t constant : constants_) {
        const Operand known = Operand::immediate(value_.type, constant);
        uses.insert(uses.end(), {known, Operand::of(destinationOf(root, known))});
      }
      const InstructionId branch = function[root].last;
      function.remove(root, branch);
      function.append(root, Switch, {}, uses, function[branch].location);
      hasChanged = true;
    }
    if (hasChanged) simplifyControlFlow(function, context);
  }

 private:
  // The comparison with a constant, right before the block's branch, that only the branch reads.
  InstructionId testOf(BlockId block) const {
    const InstructionId branch = (*function_)[block].last;
    const Opcode opcode = (*function_)[branch].opcode;
    const InstructionId test = (*function_)[branch].previous;
    if ((opcode != JumpZero && opcode != JumpNotZero) || !test || !isComparison((*function_)[test].opcode))
      return {};
    const auto operands = function_->operands(test);
    const bool suits = operands[0] == function_->uses(branch)[0] &&
                       readers_.countOf(operands[0].reg()) == 1 && operands[1].isRegister() &&
                       operands[2].isImmediate() && isInteger(operands[1].type) &&
                       isComputable(operands[1].type);
    return suits ? test : InstructionId();
  }

  bool isInner(BlockId block) const {
    const InstructionId test = testOf(block);
    return test && test == (*function_)[block].first && function_->uses(test)[0] == value_ &&
           graph_->predecessors(block).size() == 1;
  }

  BlockId successorOf(BlockId block, bool holds) const {
    const InstructionId branch = (*function_)[block].last;
    return function_->uses(branch)[holds == ((*function_)[branch].opcode == JumpNotZero) ? 1 : 2].block();
  }

  BlockId destinationOf(BlockId block, const Operand& known) const {
    const InstructionId test = testOf(block);
    const Opcode comparison = (*function_)[test].opcode;
    const bool holds =
        evaluate(comparison, Type::I32, std::array{known, function_->uses(test)[1]})->value != 0;
    const BlockId next = successorOf(block, holds);
    return !isCaseEdge(comparison, holds) && isInner(next) ? destinationOf(next, known) : next;
  }

  static bool isCaseEdge(Opcode comparison, bool holds) { return comparison == (holds ? Eq : Ne); }

  bool explore(BlockId root) {
    constants_.clear();
    otherwise_ = {};
    bool isSwitch = true;
    std::vector<std::pair<BlockId, size_t>> work{{root, 0}};
    while (!work.empty()) {
      const auto [block, depth] = work.back();
      work.pop_back();
      isTried_[block] = 1;
      isSwitch &= depth < deepestTree;
      const InstructionId test = testOf(block);
      for (const bool holds : {false, true}) {
        const BlockId next = successorOf(block, holds);
        isSwitch &= !function_->hasPhis(next);
        if (isCaseEdge((*function_)[test].opcode, holds)) {
          constants_.push_back(function_->uses(test)[1].value);
        } else if (isInner(next)) {
          work.emplace_back(next, depth + 1);
        } else {
          isSwitch &= !otherwise_ || otherwise_ == next;
          otherwise_ = next;
        }
      }
    }
    std::ranges::sort(constants_);
    constants_.erase(std::unique(constants_.begin(), constants_.end()), constants_.end());
    return isSwitch && constants_.size() >= fewestCases;
  }

  Function* function_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  UseLists readers_;
  IdVector<BlockId, uint8_t> isTried_;
  Operand value_;
  BlockId otherwise_;
  std::vector<int64_t> constants_;
};

}  // namespace

void recoverSwitches(Function& function, PassContext& context) {
  if (prepareToOptimize(function, context))
    context.workspace.scratch<SwitchRecoverer>().run(function, context);
}

}  // namespace usm::passes
