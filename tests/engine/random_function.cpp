#include "tests/engine/random_function.h"

#include <algorithm>

#include "isa/portable/opcodes.h"
#include "isa/portable/portable_isa.h"

namespace usm::test {

Graph randomGraph(Random& random, unsigned nodeCount) {
  // Edges to anywhere give a flat dominator tree, and edges to neighbours a deep one.
  const unsigned reach = random.pick({2U, 4U, 8U, nodeCount});
  Graph graph(nodeCount);
  for (unsigned node = 0; node < nodeCount; node++) {
    if (node + 1 < nodeCount && !random.oneIn(nodeCount)) graph[node].push_back(node + 1);
    for (unsigned extra = random.pick({0, 0, 0, 1, 1, 1, 1, 3}); extra > 0; extra--) {
      graph[node].push_back(
          random.between(node - std::min(node, reach), std::min(nodeCount - 1, node + reach)));
      std::swap(graph[node].back(), graph[node][random.below(graph[node].size())]);
    }
  }
  return graph;
}

GraphFunction::GraphFunction(const Graph& graph)
    : registry_(""),
      module_(std::string_view(padding_).substr(0, 0), portable::install(registry_), registry_.rows()) {
  function.reset(module_, module_.intern("f", {}));
  function.isa = module_.isa;
  for (size_t node = 0; node < graph.size(); node++) function.editLayout().push_back(function.addBlock());
  for (size_t node = 0; node < graph.size(); node++) {
    std::vector<Operand> uses;
    for (const unsigned successor : graph[node]) {
      uses.push_back(Operand::constant(Type::I64, std::ssize(uses)));
      uses.push_back(Operand::of(BlockId(successor)));
    }
    function.append(BlockId(node), uses.empty() ? portable::Ret : portable::Switch, {}, uses, {});
  }
}

}  // namespace usm::test
