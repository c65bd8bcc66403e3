#include "engine/graph/dominator_tree.h"

#include <gtest/gtest.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dominator_tree.hpp>

#include "engine/pipeline/workspace.h"
#include "tests/engine/random_function.h"

namespace usm::test {
namespace {

using BoostGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS>;
const size_t none = BoostGraph::null_vertex();

// The immediate dominator of each node: none for the entry and for what it does not reach.
std::vector<size_t> dominatorsByBoost(const Graph& graph) {
  // Dominance is defined among reachable nodes, so Boost gets only their edges.
  BoostGraph copy(graph.size());
  std::vector<bool> isReached(graph.size());
  for (std::vector<unsigned> work{0}; !work.empty();) {
    const unsigned node = work.back();
    work.pop_back();
    if (isReached[node]) continue;
    isReached[node] = true;
    for (const unsigned successor : graph[node]) {
      boost::add_edge(node, successor, copy);
      work.push_back(successor);
    }
  }
  std::vector<size_t> parents(graph.size(), none);
  boost::lengauer_tarjan_dominator_tree(copy, size_t{0}, parents.data());
  return parents;
}

void checkQueriesAbout(BlockId block, const DominatorTree& tree, const std::vector<size_t>& parents) {
  const BlockId parent = tree.immediateDominator(block);
  ASSERT_EQ(parent ? parent.index : none, parents[block.index]) << "block " << block.index;

  std::vector<bool> isAbove(parents.size());
  for (size_t node = block.index; node != none; node = parents[node]) isAbove[node] = true;
  ASSERT_EQ(tree.level(block) + 1, std::count(isAbove.begin(), isAbove.end(), true));
  ASSERT_EQ(tree.preorder()[tree.position(block)], block);
  for (const BlockId other : tree.preorder()) {
    ASSERT_EQ(tree.dominates(other, block), isAbove[other.index]) << other.index << " over " << block.index;
  }
}

TEST(DominatorTree, AgreesWithBoostOnRandomGraphs) {
  Workspace workspace;  // one for all graphs, so that what a table keeps from the last would show
  for (unsigned seed = 0; seed < seedCount(1500); seed++) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Graph graph = randomGraph(random, random.between(1, seed % 20 == 0 ? 300 : 30));
    const std::vector<size_t> parents = dominatorsByBoost(graph);
    const GraphFunction subject(graph);

    const DominatorTree& tree = workspace.dominators(subject.function);
    const ControlFlowGraph& controlFlow = workspace.controlFlow(subject.function);
    for (size_t node = 0; node < graph.size(); node++) {
      const bool isReachable = node == 0 || parents[node] != none;
      ASSERT_EQ(controlFlow.isReachable(BlockId(node)), isReachable) << "block " << node;
      if (isReachable) {
        ASSERT_NO_FATAL_FAILURE(checkQueriesAbout(BlockId(node), tree, parents));
      }
    }
  }
}

TEST(DominatorTree, HandlesADepthThatWouldOverflowTheStack) {
  constexpr unsigned depth = 300000;
  Graph graph(depth);
  for (unsigned node = 0; node + 1 < depth; node++) graph[node] = {node + 1};
  graph.back() = {1};
  const GraphFunction subject(graph);

  Workspace workspace;
  const DominatorTree& tree = workspace.dominators(subject.function);
  EXPECT_EQ(tree.level(BlockId(depth - 1)), depth - 1);
  EXPECT_EQ(tree.immediateDominator(BlockId(1)), BlockId(0));
}

}  // namespace
}  // namespace usm::test
