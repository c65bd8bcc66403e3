#pragma once

#include "object/dwarf/entry_tree.h"

namespace usm::dwarf {

// Gives each node that is reached one entry, and puts that into the entry of its scope.
//
// To name a node only queues it, so nothing recurses along the graph, and a cycle is no special case. The
// queue is in the order of first mention, which does not depend on how the nodes are numbered.
class NodeEntries {
 public:
  NodeEntries(const SourceMap& map, EntryTree& entries);

  // No node counts as one with the tag None.
  const DebugNode& operator[](DebugNodeId id) const { return id ? unit.nodes[id] : missing_; }

  // None if the node has no entry to give.
  EntryId entryOf(DebugNodeId id);
  // The node's entry, which the caller then has to write. If that is written already, a new one without a
  // parent.
  EntryId claim(DebugNodeId id);
  // An entry of the unit for the code of an abstract subprogram.
  EntryId addCopy() { return copies_.emplace_back(tree.add()); }
  // Has the node described although nothing may name it.
  void addRoot(DebugNodeId id);
  bool hasEntry(DebugNodeId id) const { return id && states_[id].entry; }

  // These add attributes to the open entry, as far as there is anything to say.
  void putType(DebugNodeId id, Attribute attribute = Attribute::Type);
  void putLine(const DebugNode& node);
  void putAccess(const DebugNode& node);
  void putAlignment(const DebugNode& node);
  // The little-endian bytes of a value of the type.
  void putConstant(Attribute attribute, std::string_view bytes, DebugNodeId type);
  void putInteger(Attribute attribute, std::string_view bytes, bool isSigned);

  // Writes the queued nodes and all that they reach. By then, each function and global has been claimed.
  void finish();

  const DebugUnit& unit;
  EntryTree& tree;

 private:
  struct State {
    EntryId entry;
    bool isWritten = false;
  };

  EntryId parentFor(const DebugNode& node);

  const size_t fileCount_;
  const DebugNode missing_;
  IdVector<DebugNodeId, State> states_;
  FlatArray<DebugNodeId> queue_;
  std::vector<EntryId> copies_;
};

}  // namespace usm::dwarf
