#include "engine/debug/scope_tree.h"

#include "engine/debug/debug_nodes.h"

namespace usm {
namespace {

constexpr size_t blockNestingLimit = 1024;  // it also ends a cycle

}  // namespace

void ScopeTree::reset(const SourceMap& map, DebugNodeId subprogram) {
  map_ = &map;
  scopes.clear();
  children_.clear();
  lastCalls_.clear();
  lastFrames_.clear();
  if (subprogram && subprogramAround(subprogram) == subprogram) scopes.push_back({.node = subprogram});
}

DebugNodeId ScopeTree::subprogramAround(DebugNodeId node) const {
  for (size_t depth = 0; node && depth < blockNestingLimit; depth++) {
    const DebugNode& scope = map_->unit->nodes[node];
    if (scope.tag == DebugNode::Tag::Subprogram) return node;
    if (scope.tag != DebugNode::Tag::LexicalBlock) break;
    node = scope.scope;
  }
  return {};
}

ScopeTree::Index ScopeTree::childOf(Index parent, DebugNodeId node, const InlinedCall& call) {
  const auto [entry, isNew] = children_.try_emplace({parent, node, call.site}, scopes.size());
  if (isNew) scopes.push_back({node, parent, call.place});
  return entry->second;
}

// The node has to lie in the frame's subprogram.
ScopeTree::Index ScopeTree::blockIn(Index frame, DebugNodeId node) {
  if (node == scopes[frame].node) return frame;
  if (const auto known = children_.find({frame, node, 0}); known != children_.end()) return known->second;
  const Index parent = blockIn(frame, map_->unit->nodes[node].scope);
  scopes.push_back({node, parent});
  return children_[{frame, node, 0}] = static_cast<Index>(scopes.size() - 1);
}

// Gives the frame of the last of calls_, whose callee has the scope `innermost`.
ScopeTree::Index ScopeTree::frameOfCalls(DebugNodeId innermost) {
  if (scopes.empty() ||
      subprogramAround(calls_.empty() ? innermost : calls_[0].place.scope) != scopes[0].node)
    return none;
  Index frame = 0;
  for (size_t i = 0; i < calls_.size(); i++) {
    const DebugNodeId callee =
        subprogramAround(i + 1 < calls_.size() ? calls_[i + 1].place.scope : innermost);
    if (!callee) return none;
    if (i >= lastCalls_.size() || lastCalls_[i] != calls_[i] || scopes[lastFrames_[i]].node != callee) {
      lastCalls_.resize(i);
      lastFrames_.resize(i);
      lastCalls_.push_back(calls_[i]);
      lastFrames_.push_back(childOf(blockIn(frame, calls_[i].place.scope), callee, calls_[i]));
    }
    frame = lastFrames_[i];
  }
  return frame;
}

ScopeTree::Resolved ScopeTree::resolve(Location location) {
  calls_.clear();
  const SourcePlace place = map_->resolve(location, calls_);
  const Index frame = frameOfCalls(place.scope);
  return {place, frame == none ? none : blockIn(frame, place.scope)};
}

ScopeTree::Index ScopeTree::scopeOfVariable(DebugNodeId variable, Location location) {
  calls_.clear();
  const Index frame = frameOfCalls(map_->resolve(location, calls_).scope);
  const DebugNodeId scope = map_->unit->nodes[variable].scope;
  return frame == none || subprogramAround(scope) != scopes[frame].node ? none : blockIn(frame, scope);
}

}  // namespace usm
