// A branch whose arms only compute a little becomes selects, which cannot be mispredicted. Nothing that may
// trap or touch memory is moved.
#include "engine/debug/note_edits.h"
#include "passes/analysis/block_cloner.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

constexpr int mostWork = 5;              // of both arms, with the selects
constexpr int workOfFloatSelect = 3;     // some targets need several instructions for one
constexpr size_t widestJoin = 16;        // predecessors; each conversion searches the phis
constexpr int mostConversionRounds = 3;  // each converts one more level of nested ifs

class IfConverter {
 public:
  IfConverter(Function& function, PassContext& context)
      : function_(function), context_(context), graph_(context.workspace.controlFlow(function)) {}

  bool run() {
    bool hasChanged = false;
    for (const BlockId block : graph_.reversePostorder()) hasChanged |= convert(block);
    return hasChanged;
  }

 private:
  // Where control goes on from an arm. A successor that is no arm is itself the join.
  BlockId endOf(BlockId successor) const {
    const bool isArm =
        graph_.predecessors(successor).size() == 1 && function_[function_[successor].last].opcode == Jump;
    return isArm ? function_.uses(function_[successor].last)[0].block() : successor;
  }

  int workOf(BlockId arm) const {
    int work = 0;
    for (InstructionId id = function_[arm].first; id != function_[arm].last && work <= mostWork;
         id = function_[id].next) {
      const Opcode opcode = function_[id].opcode;
      const bool isCheap = isSpeculable(function_, id) && !isDivision(opcode) &&
                           (isInteger(function_.defs(id)[0].type) || isAddOrSub(opcode) || opcode == Neg);
      work += !isCheap                            ? mostWork + 1
              : opcode == Trunc || opcode == ZExt ? 0
              : uncheckedOf(opcode) == Mul        ? 2
                                                  : 1;
    }
    return work;
  }

  bool convert(BlockId block) {
    const InstructionId branch = function_[block].last;
    const Opcode opcode = function_[branch].opcode;
    if ((opcode != JumpZero && opcode != JumpNotZero) || function_[branch].flags != 0) return false;
    const Operand condition = function_.uses(branch)[0];
    std::array ways{function_.uses(branch)[1].block(),
                    function_.uses(branch)[2].block()};  // if set, and if not
    if (opcode == JumpZero) std::swap(ways[0], ways[1]);
    const BlockId join = endOf(ways[0]) == ways[1] ? ways[1] : endOf(ways[0]);
    if (ways[0] == ways[1] || (ways[1] != join && endOf(ways[1]) != join) || join == block ||
        graph_.predecessors(join).size() > widestJoin)
      return false;
    // What an integer decides of floats is mostly a mode, which predicts well.
    const InstructionId test = function_[branch].previous;
    const bool comparesFloats =
        test && isComparison(function_[test].opcode) && isFloat(function_.uses(test)[0].type);
    const int costOfFloatSelect = comparesFloats ? workOfFloatSelect : mostWork + 1;
    int work = 0;
    for (BlockId& way : ways) {
      work += way == join ? 0 : workOf(way);
      if (way == join) way = block;
    }
    for (InstructionId phi = function_[join].first; function_.isPhi(phi) && work <= mostWork;
         phi = function_[phi].next) {
      if (inputOf(function_, phi, ways[0]) != inputOf(function_, phi, ways[1]))
        work += isInteger(function_.defs(phi)[0].type) ? 1 : costOfFloatSelect;
    }
    if (work > mostWork || !context_.mayRewrite(function_, branch)) return false;

    for (const BlockId way : ways) {
      if (way != block) noteBypass(function_, way, join);
      for (InstructionId id = function_[way].first; way != block && id != function_[way].last;
           id = function_[way].first) {
        function_.remove(way, id);
        function_.insertBefore(block, branch, id);
        noteDisplaced(function_, id);
      }
    }
    for (InstructionId phi = function_[join].first; function_.isPhi(phi); phi = function_[phi].next) {
      Operand value = inputOf(function_, phi, ways[0]);
      if (const Operand other = inputOf(function_, phi, ways[1]); other != value) {
        const Operand chosen = function_.addTemporary(value.type);
        Inserter{&function_, block, branch, function_[branch].location}.add(Select, {chosen},
                                                                            {condition, value, other});
        value = chosen;
      }
      setInput(phi, block, value);
    }
    replaceByJump(function_, branch, join);
    return true;
  }

  void setInput(InstructionId phi, BlockId from, const Operand& value) {
    const auto uses = function_.uses(phi);
    const auto label = std::ranges::find(uses, Operand::of(from));
    label == uses.end() ? function_.addPhiInput(phi, from, value) : void(label[1] = value);
  }

  Function& function_;
  PassContext& context_;
  const ControlFlowGraph& graph_;
};

}  // namespace

void convertIfs(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  for (int round = 0; round < mostConversionRounds && IfConverter(function, context).run(); round++)
    cleanControlFlow(function, context);
}

}  // namespace usm::passes
