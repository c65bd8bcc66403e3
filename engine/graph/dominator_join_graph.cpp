// Iterated dominance frontiers after Sreedhar and Gao, "A Linear Time Algorithm for Placing phi-Nodes".
//
// The frontier of a block x consists of the targets of the join edges that leave x's subtree for a
// level no deeper than x's. Roots are taken deepest first, so a subtree that an earlier root has walked
// has nothing new for a later one, and each block is walked once per variable.
//
// The walk descends only into blocks where the variable is live on entry. Below any other block, each
// path to a live join passes a definition, which is a root in its own right. The cost is therefore the
// size of the live range, not of the function. Many long ranges would still be quadratic, so once they have
// cost enough, each further walk races against SparseJoins.
#include "engine/graph/dominator_join_graph.h"

#include <algorithm>

namespace usm {

void DominatorJoinGraph::reset(const ControlFlowGraph& graph, const DominatorTree& dominators) {
  graph_ = &graph;
  dominators_ = &dominators;
  variable_ = 0;
  constexpr size_t walksPerBlock = 32;
  patience_ = static_cast<int64_t>(walksPerBlock * graph.blockCount());
  hasFrontiers_.reset();
  marks_.assign(graph.blockCount());
  liveChildren_.reset(graph.blockCount());
}

void DominatorJoinGraph::startVariable() {
  variable_++;
  roots_.clear();
  liveBlocks_.clear();
  nextLiveBlock_ = 0;
  frontier_.clear();
}

void DominatorJoinGraph::addRoot(BlockId block) {
  roots_.emplace_back(dominators_->level(block), block);
  std::push_heap(roots_.begin(), roots_.end());
}

void DominatorJoinGraph::addDefinition(BlockId block) {
  if (std::exchange(marks_[block].defines, variable_) != variable_) addRoot(block);
}

void DominatorJoinGraph::addUseAtStart(BlockId block) {
  if (std::exchange(marks_[block].liveIn, variable_) != variable_) liveBlocks_.push_back(block);
}

void DominatorJoinGraph::addUseAtEnd(BlockId block) {
  if (marks_[block].defines != variable_) addUseAtStart(block);
}

// The common case, in which the live range, however long, need not be walked.
bool DominatorJoinGraph::soleDefinitionDominatesUses() const {
  if (roots_.size() != 1) return false;
  const BlockId definition = roots_[0].second;
  return std::all_of(liveBlocks_.begin(), liveBlocks_.end(), [&](BlockId use) {
    return use != definition && dominators_->dominates(definition, use);
  });
}

// True once it is complete.
bool DominatorJoinGraph::propagateLiveness(size_t stepCount) {
  for (; stepCount != 0 && nextLiveBlock_ < liveBlocks_.size(); stepCount--) {
    const BlockId block = liveBlocks_[nextLiveBlock_++];
    if (const BlockId parent = dominators_->immediateDominator(block)) liveChildren_.add(parent, block);
    for (const BlockId predecessor : graph_->predecessors(block)) addUseAtEnd(predecessor);
  }
  return nextLiveBlock_ == liveBlocks_.size();
}

// False if liveness is complete first.
bool DominatorJoinGraph::findsJoinsSparsely() {
  if (!hasFrontiers_) hasFrontiers_ = sparse_.reset(*graph_, *dominators_);
  if (!*hasFrontiers_) return false;
  constexpr size_t turn = 16;
  const size_t useCount = liveBlocks_.size();
  sparse_.startVariable();
  for (const auto& [level, block] : roots_) sparse_.addDefinition(block);
  while (!sparse_.advance(turn)) {
    if (propagateLiveness(turn)) return false;
  }
  sparse_.collectLive(std::span(liveBlocks_).first(useCount), frontier_);
  return true;
}

void DominatorJoinGraph::walkSubtree(BlockId root) {
  const uint32_t rootLevel = dominators_->level(root);
  subtreeToVisit_.push_back(root);
  while (!subtreeToVisit_.empty()) {
    const BlockId block = subtreeToVisit_.back();
    subtreeToVisit_.pop_back();
    if (std::exchange(marks_[block].walked, variable_) == variable_) continue;
    for (const BlockId target : graph_->successors(block)) {
      Marks& marks = marks_[target];
      if (marks.liveIn != variable_ || marks.inFrontier == variable_) continue;
      if (!isJoinEdge(block, target) || dominators_->level(target) > rootLevel) continue;
      marks.inFrontier = variable_;
      frontier_.push_back(target);
      if (marks.defines != variable_) addRoot(target);
    }
    for (const BlockId child : liveChildren_[block]) subtreeToVisit_.push_back(child);
  }
}

std::span<const BlockId> DominatorJoinGraph::liveIteratedFrontier() {
  if (roots_.empty() || soleDefinitionDominatesUses()) return {};
  if (patience_ < 0 && findsJoinsSparsely()) {
    roots_.clear();
  } else {
    propagateLiveness(SIZE_MAX);
    patience_ -= std::ssize(liveBlocks_);
  }
  while (!roots_.empty()) {
    std::pop_heap(roots_.begin(), roots_.end());
    const BlockId root = roots_.back().second;
    roots_.pop_back();
    walkSubtree(root);
  }
  for (const BlockId block : liveBlocks_) {
    if (const BlockId parent = dominators_->immediateDominator(block)) liveChildren_.clear(parent);
  }
  liveChildren_.recycle();
  return frontier_;
}

}  // namespace usm
