#pragma once

#include <map>

#include "engine/debug/debug_nodes.h"
#include "engine/ir/type.h"

namespace usm::text {

// Describes USM's types to a debugger, under names that C can spell. Integers count as signed.
class DebugTypes {
 public:
  DebugTypes(const TypeTable& types, SourceMap& map) : types_(types), map_(map), nodes_(map.unit->nodes) {}

  DebugNodeId of(Type type);
  DebugNodeId pointerTo(Type type);
  DebugNodeId bytes(uint64_t count) { return arrayOf(of(Type::I8), count); }

 private:
  DebugNodeId describe(Type type);
  DebugNodeId describeAggregate(const Aggregate& aggregate);
  DebugNodeId arrayOf(DebugNodeId element, uint64_t count);

  const TypeTable& types_;
  SourceMap& map_;
  IdVector<DebugNodeId, DebugNode>& nodes_;
  std::map<Type, DebugNodeId> known_;
};

}  // namespace usm::text
