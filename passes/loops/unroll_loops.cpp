// An innermost loop whose counter ends it after a few iterations becomes that many copies of its body.
// Indices are then constants, which lets arrays be split into registers.
#include <map>

#include "isa/portable/evaluate.h"
#include "passes/analysis/block_cloner.h"
#include "passes/analysis/instructions.h"
#include "passes/analysis/rounding.h"
#include "passes/loops/loop_shape.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

constexpr size_t mostTrips = 16;       // a longer loop spreads its overhead well enough
constexpr size_t largestResult = 320;  // instructions, which bounds what one loop adds
constexpr int deepestExitTest = 3;     // operations from the counter; each trip evaluates them

class Unroller {
 public:
  Unroller(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        loops_(context.workspace.loops(function)),
        graph_(context.workspace.controlFlow(function)),
        frequencies_(context.workspace.frequencies(function)),
        definitions_(context.workspace.scratch<Definitions>()),
        cloner_(context.workspace.scratch<BlockCloner>()) {}

  bool run() {
    definitions_.compute(function_);
    cloner_.start(function_);
    for (NaturalLoopId loop(0); loop.index < loops_.loopCount(); loop.index++) {
      const LoopShape shape(graph_, loops_, loop);
      if (!loops_[loop].isInnermost || !shape.latch || frequencies_[shape.preheader] < BlockFrequency::rare)
        continue;
      const auto stays = [&](BlockId next) { return loops_.contains(loop, next); };
      if (std::ranges::all_of(graph_.successors(shape.latch), stays)) continue;
      const size_t trips = tripCountOf(shape);
      if (trips != 0 && trips * sizeOf(loop) <= largestResult &&
          context_.mayRewrite(function_, function_[shape.latch].last))
        unroll(loop, shape, trips);
    }
    return cloner_.finish(context_.workspace);
  }

 private:
  size_t sizeOf(NaturalLoopId loop) const {
    constexpr size_t sizeOfCall = 30;  // beside a call, the overhead of a loop hardly counts
    size_t size = 0;
    for (const BlockId block : loops_.blocksOf(loop)) {
      size += clonedSizeOf(function_, block, largestResult);
      for (const InstructionId id : function_.instructionsOf(block))
        size += function_[id].opcode == Call ? sizeOfCall : 0;
    }
    return size;
  }

  Operand valueWhen(const Operand& value, const Counter& counter, const Operand& count, int depth = 0) const {
    if (value == counter.value) return count;
    const InstructionId id = definitions_.of(value);
    if (!id || depth > deepestExitTest || !isArithmetic(function_[id].opcode) || !isComputable(value.type) ||
        function_[id].useCount > 2)
      return value.isImmediate() && isComputable(value.type) ? value : Operand();
    std::array<Operand, 2> known;
    for (size_t i = 0; i < function_[id].useCount; i++) {
      known[i] = valueWhen(function_.uses(id)[i], counter, count, depth + 1);
      if (known[i].isNone()) return {};
    }
    return fold(function_, function_[id].opcode, value.type, std::span(known).first(function_[id].useCount));
  }

  // How often the latch runs at most; 0 if that is unknown or too often.
  size_t tripCountOf(const LoopShape& shape) const {
    const InstructionId branch = function_[shape.latch].last;
    if (!isConditionalJump(function_[branch].opcode)) return 0;
    for (InstructionId phi = function_[shape.header].first; function_.isPhi(phi); phi = function_[phi].next) {
      const std::optional<Counter> counter = counterOf(function_, definitions_, shape, phi);
      if (!counter || !counter->start.isImmediate()) continue;
      Operand count = counter->start;
      for (size_t trips = 1; trips <= mostTrips; trips++) {
        const auto uses = function_.uses(branch);
        const BlockId next = knownSuccessor(
            function_[branch].opcode, std::array{valueWhen(uses[0], *counter, count), uses[1], uses[2]});
        if (!next) break;
        if (next != shape.header) return trips;
        count = valueWhen(counter->next, *counter, count);
      }
    }
    return 0;
  }

  // The loop itself is left unreachable.
  void unroll(NaturalLoopId loop, const LoopShape& shape, size_t trips) {
    const auto ways = graph_.successors(shape.latch);
    const BlockId exit = ways[ways[0] == shape.header ? 1 : 0];
    BlockId previous = shape.preheader;
    std::map<BlockId, BlockId> copies;
    for (size_t trip = 0; trip < trips; trip++) {
      for (const BlockId block : loops_.blocksOf(loop)) copies[block] = cloner_.clone(block, shape.preheader);
      replaceByJump(function_, function_[previous].last, copies[shape.header]);
      replaceByJump(function_, function_[copies[shape.latch]].last, trip + 1 == trips ? exit : shape.header);
      for (const auto& [block, copy] : copies) {
        InstructionId twin = function_[copy].first;
        for (InstructionId phi = function_[block].first; function_.isPhi(phi);
             phi = function_[phi].next, twin = function_[twin].next) {
          if (block == shape.header)
            function_.addPhiInput(twin, previous,
                                  inputOf(function_, phi, trip == 0 ? shape.preheader : shape.latch));
          for (size_t i = 0; block != shape.header && i < function_[phi].useCount; i += 2)
            function_.addPhiInput(twin, copies[function_.uses(phi)[i].block()], function_.uses(phi)[i + 1]);
        }
        for (Operand& use : function_.uses(function_[copy].last)) {
          if (!use.isBlock()) continue;
          loops_.contains(loop, use.block()) ? function_.retarget(use, copies[use.block()])
                                             : cloner_.feed(use.block(), block, copy);
        }
      }
      previous = copies[shape.latch];
    }
  }

  Function& function_;
  PassContext& context_;
  const LoopForest& loops_;
  const ControlFlowGraph& graph_;
  const BlockFrequency& frequencies_;
  Definitions& definitions_;
  BlockCloner& cloner_;
};

}  // namespace

// Unrolling an inner loop makes the next one innermost.
void unrollLoops(Function& function, PassContext& context) {
  constexpr int mostRounds = 3;  // each unrolls one more level of a nest
  if (!prepareToOptimize(function, context)) return;
  for (int round = 0; round < mostRounds && context.workspace.loops(function).loopCount() != 0; round++) {
    addPreheaders(function, context.workspace);
    if (!Unroller(function, context).run()) break;
    cleanControlFlow(function, context);
    numberValues(function, context);
    eliminateDeadCode(function, context);
  }
}

}  // namespace usm::passes
