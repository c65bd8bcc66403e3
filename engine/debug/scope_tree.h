#pragma once

#include <map>

#include "engine/debug/described_function.h"

namespace usm {

// The scopes of one function, with a copy of a callee's for each inlined call. They are made on demand.
class ScopeTree {
 public:
  using Index = uint32_t;  // the function's own is 0
  static constexpr Index none = UINT32_MAX;

  struct Resolved {
    SourcePlace place;
    Index scope = none;
  };

  void reset(const SourceMap& map, DebugNodeId subprogram);

  // The scope is none if the place is not known, or is not in this function.
  Resolved resolve(Location location);
  // The scope of the copy of `variable` that code at `location` sees, if any.
  Index scopeOfVariable(DebugNodeId variable, Location location);

  std::vector<DescribedScope> scopes;

 private:
  struct Key {
    Index parent;
    DebugNodeId node;
    uint32_t site;
    friend auto operator<=>(const Key&, const Key&) = default;
  };

  DebugNodeId subprogramAround(DebugNodeId node) const;
  Index childOf(Index parent, DebugNodeId node, const InlinedCall& call);
  Index blockIn(Index frame, DebugNodeId node);
  Index frameOfCalls(DebugNodeId innermost);

  const SourceMap* map_ = nullptr;
  std::map<Key, Index> children_;
  std::vector<InlinedCall> calls_;
  // Neighbours mostly lie in the same inlined calls, so the last chain is kept, with the frame of each
  // callee.
  std::vector<InlinedCall> lastCalls_;
  std::vector<Index> lastFrames_;
};

}  // namespace usm
