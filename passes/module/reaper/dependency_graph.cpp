#include "passes/module/reaper/dependency_graph.h"

#include "engine/support/list_pool.h"

namespace usm::passes::reaper {

DependencyGraph::DependencyGraph(const Module& module) : symbolCount_(module.symbols.size()) {
  add({});
  add({});
  for (SymbolId symbol(0); symbol.index < symbolCount_; symbol.index++) add(symbol, Kind::Global);
}

void DependencyGraph::solve() {
  struct Need {
    NodeId user;
    NodeId used;
  };
  ListPool<SymbolId, Need> waiting;
  waiting.reset(symbolCount_);
  std::vector<NodeId> queue{outside};
  nodes_[outside].neededBy = outside;
  const auto keep = [&](NodeId user, NodeId used) {
    Node& node = nodes_[used];
    if (node.neededBy) return;
    if (node.kind != Kind::Global && !isAlive(nodeOf(node.owner)))
      return waiting.add(node.owner, {user, used});
    node.neededBy = user;
    queue.push_back(used);
  };
  for (size_t i = 0; i < queue.size(); i++) {
    const NodeId user = queue[i];
    for (uint32_t at = nodes_[user].firstEdge; at != UINT32_MAX; at = edges_[at].next)
      keep(user, edges_[at].used);
    if (nodes_[user].kind != Kind::Global) continue;
    for (const auto& [waiter, used] : waiting[nodes_[user].owner]) keep(waiter, used);
  }
}

}  // namespace usm::passes::reaper
