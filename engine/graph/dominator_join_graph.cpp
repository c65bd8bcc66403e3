// Iterated dominance frontiers after Sreedhar and Gao, "A Linear Time Algorithm for Placing phi-Nodes".
//
// The frontier of a block x consists of the targets of the join edges that leave x's subtree for a
// level no deeper than x's. Roots are taken deepest first, so a subtree that an earlier root has walked
// has nothing new for a later one, and each block is walked once per variable.
//
// The walk descends only into blocks where the variable is live on entry. Below any other block, each
// path to a live join passes a definition, which is a root in its own right. The cost is therefore the
// size of the live range, not of the function. Many long ranges would still be quadratic, so once they have
// cost enough, each further walk races against SparseJoins. Edges count towards the cost as blocks do, or
// each of many variables could scan the same wide switch.
#include "engine/graph/dominator_join_graph.h"

#include <algorithm>

namespace usm {

void DominatorJoinGraph::reset(const ControlFlowGraph& graph, const DominatorTree& dominators) {
  graph_ = &graph;
  dominators_ = &dominators;
  variable_ = 0;
  constexpr size_t stepsPerBlock = 128;  // about 32 walks of the whole function
  patience_ = static_cast<int64_t>(stepsPerBlock * graph.blockCount());
  hasFrontiers_.reset();
  marks_.assign(graph.blockCount());
  liveChildren_.reset(graph.blockCount());
}

void DominatorJoinGraph::startVariable() {
  variable_++;
  roots_.clear();
  liveBlocks_.clear();
  nextLiveBlock_ = walkSteps_ = stepCount_ = 0;
  frontier_.clear();
}

void DominatorJoinGraph::addRoot(BlockId block) {
  roots_.emplace_back(dominators_->level(block), block);
  std::push_heap(roots_.begin(), roots_.end());
}

void DominatorJoinGraph::addDefinition(BlockId block) {
  if (std::exchange(marks_[block].defines, variable_) == variable_) return;
  addRoot(block);
  walkSteps_ += graph_->successors(block).size();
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

// True once it is complete, and the walk will stay within the limit.
bool DominatorJoinGraph::propagateLiveness(size_t stepLimit) {
  for (; nextLiveBlock_ < liveBlocks_.size(); nextLiveBlock_++) {
    const BlockId block = liveBlocks_[nextLiveBlock_];
    const size_t steps = 1 + graph_->predecessors(block).size() + graph_->successors(block).size();
    if (walkSteps_ + steps > stepLimit) return false;
    walkSteps_ += steps;
    if (const BlockId parent = dominators_->immediateDominator(block)) liveChildren_.add(parent, block);
    for (const BlockId predecessor : graph_->predecessors(block)) addUseAtEnd(predecessor);
  }
  return walkSteps_ <= stepLimit;
}

// False if the frontiers are too large to list.
bool DominatorJoinGraph::startSparseSearch() {
  if (!hasFrontiers_) hasFrontiers_ = sparse_.reset(*graph_, *dominators_);
  if (!*hasFrontiers_) return false;
  sparse_.startVariable();
  for (const auto& [level, block] : roots_) sparse_.addDefinition(block);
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

void DominatorJoinGraph::walkFromRoots() {
  while (!roots_.empty()) {
    std::pop_heap(roots_.begin(), roots_.end());
    const BlockId root = roots_.back().second;
    roots_.pop_back();
    walkSubtree(root);
  }
}

// The two searches take turns of doubling length, so the loser costs no more than a multiple of the winner.
bool DominatorJoinGraph::findJoins(size_t stepLimit) {
  constexpr size_t firstTurn = 32;  // steps, enough to finish with a short-lived variable
  const size_t useCount = liveBlocks_.size();
  stepCount_ = patience_ >= 0 ? stepLimit : std::min(firstTurn, stepLimit);
  for (bool isRacing = false; !propagateLiveness(stepCount_);
       stepCount_ = std::min(2 * stepCount_, stepLimit)) {
    isRacing = isRacing || startSparseSearch();
    if (isRacing && sparse_.advance(stepCount_))
      return sparse_.collectLive(std::span(liveBlocks_).first(useCount), stepLimit, frontier_);
    if (stepCount_ == stepLimit) return false;
  }
  stepCount_ = walkSteps_;
  patience_ -= static_cast<int64_t>(walkSteps_);
  walkFromRoots();
  return true;
}

std::optional<std::span<const BlockId>> DominatorJoinGraph::liveIteratedFrontier(size_t stepLimit) {
  if (roots_.empty() || soleDefinitionDominatesUses()) return std::span<const BlockId>();
  const bool isFound = findJoins(stepLimit);
  for (const BlockId block : liveBlocks_) {
    if (const BlockId parent = dominators_->immediateDominator(block)) liveChildren_.clear(parent);
  }
  liveChildren_.recycle();
  if (!isFound) return std::nullopt;
  return frontier_;
}

}  // namespace usm
