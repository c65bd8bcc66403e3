#pragma once

#include <unordered_map>

#include "engine/debug/debug_nodes.h"

namespace usm {

// What a variable's type has to do with the places in which a debugger can make sense of it.
class VariableTypes {
 public:
  explicit VariableTypes(const DebugUnit& unit) : unit_(unit) {}

  // 0 if it is not known.
  uint64_t bitsIn(DebugNodeId variable) const;
  // Whether it is, or contains, a tagged union such as a Rust enum.
  bool holdsVariant(DebugNodeId variable) { return holdsVariant(unit_.nodes[variable].type, 0); }
  // The variables that give the lengths of the arrays that it is or points to.
  std::vector<DebugNodeId> lengthsOf(DebugNodeId variable) const;

 private:
  bool holdsVariant(DebugNodeId type, int depth);

  const DebugUnit& unit_;
  std::unordered_map<uint32_t, bool> holdsVariant_;  // by type
};

}  // namespace usm
