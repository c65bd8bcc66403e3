// Where the way into a small block decides its branch, that way gets a copy of the block without the branch.
#include <map>

#include "engine/ir/def_use.h"
#include "isa/portable/evaluate.h"
#include "passes/analysis/block_cloner.h"
#include "passes/analysis/instructions.h"
#include "passes/analysis/rounding.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

constexpr size_t largestBlock = 7;      // instructions, copied to save one branch
constexpr size_t largestTinyBlock = 2;  // a test and its branch
constexpr size_t widestBranch = 64;     // operands, which are searched for each predecessor
constexpr int deepestTest = 3;          // operations from the phi, folded for each predecessor
constexpr int farthestBranch = 3;       // blocks before an edge, searched for each predecessor
constexpr size_t mostClones = 8;        // of one block
constexpr int mostThreadingRounds = 3;  // one may expose the next, but each walks the function

class JumpThreader {
 public:
  bool run(Function& function, PassContext& context) {
    function_ = &function;
    context_ = &context;
    graph_ = &context.workspace.controlFlow(function);
    definitions_.compute(function);
    isTouched_.assign(function.blockCount());
    cloner_.start(function);
    for (const BlockId block : graph_->reversePostorder()) {
      const auto predecessors = graph_->predecessors(block);
      const Opcode opcode = function[function[block].last].opcode;
      // A way round a loop's header would be a second entry to the loop.
      const auto closesCycle = [&](BlockId from) { return graph_->isRetreating(from, block); };
      if (predecessors.size() > 1 && isTouched_[block] == 0 &&
          (opcode == Switch || isConditionalJump(opcode)) &&
          std::ranges::none_of(predecessors, closesCycle) &&
          function[function[block].last].useCount <= widestBranch && sizeOf(block) <= largestBlock)
        thread(block);
    }
    return cloner_.finish(context.workspace);
  }

 private:
  size_t sizeOf(BlockId block) const {
    const size_t ofCases = copyWeightOf((*function_)[(*function_)[block].last]) - 1;
    return clonedSizeOf(*function_, block, largestBlock + ofCases) - ofCases;
  }

  // The phi of this block on which the value depends, if it depends on no other.
  InstructionId phiBehind(const Operand& value, BlockId block, int depth = 0) const {
    const InstructionId id = definitions_.of(value);
    if (!id || definitions_.blockOf(value.reg()) != block || depth > deepestTest) return {};
    if (function_->isPhi(id)) return id;
    const auto uses = function_->uses(id);
    const bool isSimple = isArithmetic((*function_)[id].opcode) && uses.size() <= 2 &&
                          (uses.size() == 1 || uses[1].isImmediate());
    return isSimple && isComputable(value.type) && isComputable(uses[0].type)
               ? phiBehind(uses[0], block, depth + 1)
               : InstructionId();
  }

  Operand valueGiven(const Operand& value, const Operand& input) const {
    const InstructionId id = definitions_.of(value);
    if (function_->isPhi(id)) return input;
    const auto uses = function_->uses(id);
    const std::array operands{valueGiven(uses[0], input), uses.back()};
    if (operands[0].isNone()) return {};
    return fold(*function_, (*function_)[id].opcode, value.type, std::span(operands).first(uses.size()));
  }

  // Whether a branch shortly before the edge shows that the value is zero, or that it is not.
  std::optional<bool> isSetOnEdge(const Operand& value, BlockId from, BlockId to) const {
    for (int depth = 0; depth < farthestBranch; depth++) {
      const InstructionId branch = (*function_)[from].last;
      const Opcode opcode = (*function_)[branch].opcode;
      const auto uses = function_->uses(branch);
      if ((opcode == JumpZero || opcode == JumpNotZero) && uses[0] == value && uses[1] != uses[2] &&
          isTouched_[to] == 0)
        return (uses[1].block() == to) == (opcode == JumpNotZero);
      if (graph_->predecessors(from).size() != 1 || isTouched_[from] != 0) break;
      to = std::exchange(from, graph_->predecessors(from)[0]);
    }
    return std::nullopt;
  }

  // `input` is what the tested value, or the phi behind it, is on the edge. The block itself: it stays
  // undecided, but gains from a branch of its own.
  BlockId destinationOf(BlockId block, BlockId from, const Operand& input, bool isDirect) {
    const InstructionId branch = (*function_)[block].last;
    const Opcode opcode = (*function_)[branch].opcode;
    const auto uses = function_->uses(branch);
    if (input.isImmediate()) {
      operands_.assign(uses.begin(), uses.end());
      operands_[0] = valueGiven(uses[0], input);
      return knownSuccessor(opcode, operands_);
    }
    if (!isDirect || (opcode != JumpZero && opcode != JumpNotZero)) return {};
    if (const auto isSet = isSetOnEdge(input, from, block))
      return uses[*isSet == (opcode == JumpNotZero) ? 1 : 2].block();
    const InstructionId made = definitions_.of(input);
    const bool isFreshComparison =
        made && isComparison((*function_)[made].opcode) && definitions_.blockOf(input.reg()) == from;
    return isFreshComparison && input != uses[0] && graph_->successors(from).size() == 1 && isTiny_
               ? block
               : BlockId();
  }

  void thread(BlockId block) {
    isTiny_ = sizeOf(block) <= largestTinyBlock;
    const Operand tested = function_->uses((*function_)[block].last)[0];
    std::map<BlockId, std::vector<BlockId>> groups;  // by destination; or by itself, if it keeps the branch
    std::vector<BlockId> undecided;
    const auto consider = [&](BlockId from, const Operand& input, bool isDirect) {
      const BlockId destination =
          isTouched_[from] == 0 ? destinationOf(block, from, input, isDirect) : BlockId();
      if (destination) (destination == block ? undecided : groups[destination]).push_back(from);
    };
    if (const InstructionId phi = phiBehind(tested, block)) {
      for (size_t i = 0; i < (*function_)[phi].useCount; i += 2)
        consider(function_->uses(phi)[i].block(), function_->uses(phi)[i + 1],
                 phi == definitions_.of(tested));
    } else if (tested.isRegister() && definitions_.blockOf(tested.reg()) != block) {
      for (const BlockId from : graph_->predecessors(block)) consider(from, tested, true);
    }
    if (groups.size() + undecided.size() > mostClones) undecided.clear();
    if ((groups.empty() && undecided.empty()) || groups.size() > mostClones ||
        !context_->mayRewrite(*function_, (*function_)[block].last))
      return;
    for (auto& [destination, sources] : groups) detour(block, sources, destination);
    for (BlockId source : undecided) detour(block, {&source, 1}, {});
    isTouched_[block] = 1;
    for (const BlockId successor : graph_->successors(block)) isTouched_[successor] = 1;
  }

  void detour(BlockId block, std::span<BlockId> sources, BlockId destination) {
    std::ranges::sort(sources);
    const BlockId copy = cloner_.clone(block, sources.size() == 1 ? sources[0] : block);
    cloner_.redirect(sources, block, copy);
    if (destination) {
      for (const BlockId source : sources)
        passOnHint((*function_)[block].last, destination, (*function_)[source].last, copy);
      replaceByJump(*function_, (*function_)[copy].last, destination);
    }
    cloner_.feedSuccessors(block, copy);
  }

  void passOnHint(InstructionId branch, BlockId destination, InstructionId earlier, BlockId copy) const {
    const uint16_t hint = (*function_)[branch].flags & Instruction::hints;
    if (hint == 0 || function_->uses(branch)[hint == Instruction::Likely ? 2 : 1].block() != destination ||
        !isConditionalJump((*function_)[earlier].opcode) || (*function_)[earlier].flags != 0)
      return;
    function_->hint(earlier, function_->uses(earlier)[1].block() != copy);
  }

  Function* function_ = nullptr;
  PassContext* context_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  Definitions definitions_;
  BlockCloner cloner_;
  IdVector<BlockId, uint8_t> isTouched_;  // the graph no longer has its predecessors right
  std::vector<Operand> operands_;
  bool isTiny_ = false;  // the block at hand. Finding out passes all its phis, so it is done once
};

}  // namespace

void threadJumps(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  for (int round = 0;
       round < mostThreadingRounds && context.workspace.scratch<JumpThreader>().run(function, context);
       round++)
    cleanControlFlow(function, context);
}

}  // namespace usm::passes
