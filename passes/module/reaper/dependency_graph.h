#pragma once

#include "engine/ir/function.h"

namespace usm::passes::reaper {

using NodeId = Id<struct NodeTag>;

// All that the module cannot see. What it needs is alive, and an address that flows into it has escaped.
constexpr NodeId outside(0);
// Stands for every constant. Like the outside, it may be any value.
constexpr NodeId constants(1);

// What needs what, for a whole module.
class DependencyGraph {
 public:
  enum class Kind : uint8_t { Other, Global, Register, Result, Field };

  struct Node {
    // It counts only once this global is alive. A global is its own owner.
    SymbolId owner;
    // A Register's id, a Result's position or a Field's offset.
    uint32_t number = 0;
    Kind kind = Kind::Other;
    NodeId neededBy;  // the first node to keep it alive
    uint32_t firstEdge = UINT32_MAX;
  };

  explicit DependencyGraph(const Module& module);

  static NodeId nodeOf(SymbolId symbol) { return NodeId(constants.index + 1 + symbol.index); }
  NodeId add(SymbolId owner, Kind kind = Kind::Other, uint32_t number = 0) {
    return nodes_.push({owner, number, kind});
  }
  void need(NodeId user, NodeId used) {
    if (used.index <= constants.index) return;
    edges_.push_back({used, std::exchange(nodes_[user].firstEdge, static_cast<uint32_t>(edges_.size()))});
  }

  // Breadth first, so that the chains of `neededBy` are short.
  void solve();
  bool isAlive(NodeId node) const { return static_cast<bool>(nodes_[node].neededBy); }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  size_t size() const { return nodes_.size(); }

 private:
  struct Edge {
    NodeId used;
    uint32_t next;
  };

  size_t symbolCount_;
  IdVector<NodeId, Node> nodes_;
  std::vector<Edge> edges_;
};

}  // namespace usm::passes::reaper
