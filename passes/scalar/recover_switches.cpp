// QBE IL has no switch, so its front ends emit a tree of comparisons with constants. Between two neighbouring
// constants every value takes the same way, so running the tree on each constant and on one value of each gap
// tells all. It is a switch if the wide gaps lead to one block.
#include <set>

#include "engine/debug/note_edits.h"
#include "engine/ir/def_use.h"
#include "isa/portable/evaluate.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

constexpr size_t fewestTests = 4;       // selection would turn fewer back into comparisons
constexpr size_t fewestTargets = 3;     // with fewer, tests of ranges do as well as a table
constexpr int64_t widestListedGap = 4;  // each value in a gap becomes a case
constexpr size_t deepestTree = 48;      // bounds the recursion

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
      if (!explore(root) || !findCases(root) || !context.mayRewrite(function, function[root].last)) continue;
      const InstructionId branch = function[root].last;
      for (const BlockId inner : inner_) {
        for (const BlockId next : graph_->successors(inner)) noteBypass(function, inner, next);
      }
      function.remove(root, branch);
      function.append(root, Switch, {}, operands_, function[branch].location);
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
    return isInner(next) ? destinationOf(next, known) : next;
  }

  bool explore(BlockId root) {
    constants_.clear();
    inner_.clear();
    bool suits = true;
    std::vector<std::pair<BlockId, size_t>> work{{root, 0}};
    while (!work.empty()) {
      const auto [block, depth] = work.back();
      work.pop_back();
      isTried_[block] = 1;
      if (block != root) inner_.push_back(block);
      constants_.push_back(function_->uses(testOf(block))[1].value);
      suits &= depth < deepestTree;
      for (const BlockId next : graph_->successors(block)) {
        suits &= !function_->hasPhis(next);
        if (isInner(next)) work.emplace_back(next, depth + 1);
      }
    }
    return suits && constants_.size() >= fewestTests;
  }

  bool findCases(BlockId root) {
    // The signed and the unsigned order each wrap at two of these.
    const auto most = static_cast<int64_t>(zeroExtend(-1, bitsOf(value_.type)) >> 1);
    constants_.insert(constants_.end(), {~most, -1, 0, most});
    std::ranges::sort(constants_);
    constants_.erase(std::unique(constants_.begin(), constants_.end()), constants_.end());
    const auto known = [&](int64_t value) { return Operand::immediate(value_.type, value); };
    BlockId otherwise;
    for (size_t i = 1, count = constants_.size(); i < count; i++) {
      const int64_t low = constants_[i - 1];
      if (constants_[i] - low <= widestListedGap) {
        for (int64_t value = low + 1; value < constants_[i]; value++) constants_.push_back(value);
        continue;
      }
      const BlockId next = destinationOf(root, known(low + 1));
      if (otherwise && otherwise != next) return false;
      otherwise = next;
    }
    if (!otherwise) return false;
    operands_ = {value_, Operand::of(otherwise)};
    std::set<BlockId> targets;
    for (const int64_t value : constants_) {
      const BlockId target = destinationOf(root, known(value));
      if (target != otherwise) operands_.insert(operands_.end(), {known(value), Operand::of(target)});
      targets.insert(target);
    }
    return targets.size() >= fewestTargets;
  }

  Function* function_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  UseLists readers_;
  IdVector<BlockId, uint8_t> isTried_;
  std::vector<BlockId> inner_;  // the tree's blocks below its root, each after its parent
  Operand value_;
  std::vector<Operand> operands_;
  std::vector<int64_t> constants_;
};

}  // namespace

void recoverSwitches(Function& function, PassContext& context) {
  // It comes before slots are promoted, which is best done while wide integers are whole.
  if (!isPortable(function)) return;
  requireSsa(function, context);
  context.workspace.scratch<SwitchRecoverer>().run(function, context);
}

}  // namespace usm::passes
