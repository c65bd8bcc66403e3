// Each block is followed by its likeliest successor, unless that still waits for another way in or would
// leave a loop unfinished. So loops stay in one piece and forward branches stay forward. Cold blocks go last.
#include <algorithm>

#include "engine/debug/note_edits.h"
#include "engine/graph/control_flow_edits.h"
#include "engine/support/union_find.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

// The allocator leaves empty the blocks that only stood for an edge.
void skipEmptyBlocks(Function& function, Workspace& workspace) {
  constexpr int longestChain = 8;  // of jumps; it also ends the walk round an empty loop
  const Opcode jump = function.isa->opcodeOf(function.isa->jumpRow);
  const auto nextAfter = [&](BlockId block) {
    return function[function[block].first].opcode == jump ? function.uses(function[block].first)[0].block()
                                                          : BlockId();
  };
  if (function.variables.hasNotes()) {
    IdVector<BlockId, BlockId> destinations;
    destinations.assign(function.blockCount());
    for (const BlockId block : function.layout()) {
      BlockId& end = destinations[block] = nextAfter(block);
      for (int i = 1; end && i < longestChain && nextAfter(end); i++) end = nextAfter(end);
    }
    noteSkippedBlocks(function, destinations, workspace);
  }
  for (const BlockId block : function.layout()) {
    for (Operand& use : function.uses(function[block].last)) {
      for (int i = 0; use.isBlock() && i < longestChain && nextAfter(use.block()); i++)
        function.retarget(use, nextAfter(use.block()));
    }
  }
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  if (graph.preorder().size() != function.layout().size())
    std::erase_if(function.editLayout(), [&](BlockId block) { return !graph.isReachable(block); });
}

// A block need not wait for its other ways in if one edge brings this much of its flow: the others then pay
// for a jump, but seldom.
constexpr float dominantShare = 0.8F;

class BlockPlacer {
 public:
  BlockPlacer(Function& function, Workspace& workspace)
      : function_(function),
        graph_(workspace.controlFlow(function)),
        loops_(workspace.loops(function)),
        frequencies_(workspace.frequencies(function)) {}

  void run() {
    const auto order = loops_.order();
    nextUnplaced_.reset(order.size() + 1);
    blocks_.assign(function_.blockCount());
    for (uint32_t rank = 0; const BlockId block : function_.layout()) {
      blocks_[block].rank = rank++;
      if (isCold(block)) passOver(block);
      for (const BlockId successor : graph_.successors(block))
        blocks_[successor].awaited += isAwaited(block, successor) ? 1 : 0;
    }
    placeTrace(function_.entry());
    while (const BlockId block = firstUnplaced()) placeTrace(block);
    for (const BlockId block : order) placeTrace(block);
    for (const BlockId block : layout_) {
      if (loops_.isHeader(block) && !isCold(block) && frequencies_[block] > BlockFrequency::hot)
        function_.align(block);
    }
    function_.editLayout() = std::move(layout_);
  }

 private:
  struct BlockState {
    uint32_t rank = 0;  // in the layout so far
    uint32_t awaited = 0;
    bool isPlaced = false;
  };

  // In a function that never returns, all is cold and so nothing is.
  bool isCold(BlockId block) const {
    return frequencies_.isCold(block) && !frequencies_.isCold(function_.entry());
  }
  bool isAwaited(BlockId from, BlockId to) const {
    return !graph_.isRetreating(from, to) && (!isCold(from) || isCold(to));
  }

  void passOver(BlockId block) {
    nextUnplaced_.unite(loops_.positionOf(block) + 1, loops_.positionOf(block));
  }

  // In the innermost loop that has been begun and not finished.
  BlockId firstUnplaced() {
    while (!open_.empty() && nextUnplaced_.find(loops_[open_.back()].first) >=
                                 loops_[open_.back()].first + loops_[open_.back()].size)
      open_.pop_back();
    const uint32_t position = nextUnplaced_.find(open_.empty() ? 0 : loops_[open_.back()].first);
    return position < loops_.order().size() ? loops_.order()[position] : BlockId();
  }

  void placeTrace(BlockId block) {
    while (block && !std::exchange(blocks_[block].isPlaced, true)) {
      layout_.push_back(block);
      if (!isCold(block)) passOver(block);
      if (loops_.isHeader(block)) open_.push_back(loops_.loopOf(block));
      firstUnplaced();
      block = bestAfter(block);
    }
  }

  BlockId bestAfter(BlockId block) {
    const auto successors = graph_.successors(block);
    std::tuple<float, int64_t, BlockId> best(0, 0, {});
    for (size_t i = 0; i < successors.size(); i++) {
      const BlockId next = successors[i];
      if (isAwaited(block, next)) blocks_[next].awaited--;
      const float flow = frequencies_[block] * frequencies_.probability(block, i);
      const bool isReady =
          blocks_[next].awaited == 0 || (!loops_.isHeader(next) && flow > dominantShare * frequencies_[next]);
      if (!blocks_[next].isPlaced && isReady && isCold(next) == isCold(block) &&
          (open_.empty() || loops_.contains(open_.back(), next)))
        best = std::max(best, {flow, -int64_t{blocks_[next].rank}, next});
    }
    return std::get<2>(best);
  }

  Function& function_;
  const ControlFlowGraph& graph_;
  const LoopForest& loops_;
  const BlockFrequency& frequencies_;
  IdVector<BlockId, BlockState> blocks_;
  IndexUnionFind nextUnplaced_;  // a position is represented by the next that has a warm, unplaced block
  std::vector<NaturalLoopId> open_;
  std::vector<BlockId> layout_;
};

}  // namespace

void layOutBlocks(Function& function, PassContext& context) {
  buildFrame(function, context);
  if (function.module().isa->target != nullptr || !context.mayRewrite(function, function.symbol().location))
    return;
  skipEmptyBlocks(function, context.workspace);
  BlockPlacer(function, context.workspace).run();
}

}  // namespace usm::passes
