#include "engine/graph/dominator_join_graph.h"

#include <gmock/gmock.h>

#include "engine/pipeline/workspace.h"
#include "tests/engine/random_function.h"

namespace usm::test {
namespace {

// The first variable of a function is always walked, and SsaConstruction checks that walk against the
// definition.
TEST(DominatorJoinGraph, ManyVariablesGetTheAnswersOfTheFirst) {
  Workspace workspace;
  size_t joinCount = 0;
  for (unsigned seed = 0; seed < seedCount(40); seed++) {
    Random random(seed);
    const GraphFunction subject(randomGraph(random, random.between(2, 80)));
    const ControlFlowGraph& graph = workspace.controlFlow(subject.function);
    const DominatorTree& dominators = workspace.dominators(subject.function);
    const auto joinsOf = [&](DominatorJoinGraph& joins, Random accesses) {
      joins.startVariable();
      for (unsigned i = accesses.between(1, 4); i > 0; i--)
        joins.addDefinition(accesses.pick(dominators.preorder()));
      for (unsigned i = accesses.below(3); i > 0; i--)
        joins.addUseAtStart(accesses.pick(dominators.preorder()));
      joins.addUseAtEnd(accesses.pick(dominators.preorder()));
      const auto found = joins.liveIteratedFrontier();
      std::vector<BlockId> sorted(found.begin(), found.end());
      std::ranges::sort(sorted);
      return sorted;
    };
    DominatorJoinGraph fresh;
    DominatorJoinGraph used;
    used.reset(graph, dominators);
    for (unsigned variable = 0; variable < 500; variable++) {
      fresh.reset(graph, dominators);
      const Random accesses(random.bits());
      const std::vector<BlockId> expected = joinsOf(fresh, accesses);
      ASSERT_EQ(joinsOf(used, accesses), expected) << "seed " << seed << ", variable " << variable;
      joinCount += expected.size();
    }
  }
  EXPECT_GT(joinCount, 10000) << "the graphs are too simple to show anything";
}

}  // namespace
}  // namespace usm::test
