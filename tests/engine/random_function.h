#pragma once

#include <string>
#include <vector>

#include "engine/ir/function.h"
#include "engine/plugin/registry.h"
#include "tests/support/random.h"

namespace usm::test {

// The successors of each node, which may repeat. Node 0 is the entry.
using Graph = std::vector<std::vector<unsigned>>;

// Has unreachable nodes, self loops, irreducible loops, loops with no exit and edges into the entry.
Graph randomGraph(Random& random, unsigned nodeCount);

// A portable function with no name or signature, whose block i is node i of a graph and is empty but for
// its terminator.
class GraphFunction {
 public:
  explicit GraphFunction(const Graph& graph);

  Function function;

 private:
  std::string padding_ = std::string(Module::sourcePadding, '\0');
  Registry registry_;
  Module module_;
};

}  // namespace usm::test
