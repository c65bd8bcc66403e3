#pragma once

#include "engine/debug/scope_tree.h"
#include "engine/ir/function.h"

namespace usm {

// A finished function's instructions, numbered in the order in which they are written.
struct CodeOrder {
  using Ordinal = uint32_t;
  struct Span {
    Ordinal first = 0;
    Ordinal end = 0;
  };

  // Until the code is written, a CodeRange counts in half instructions. The odd ones serve calls: a debugger
  // takes a caller to be at the call's last byte, where what the call destroys must not be shown.
  static constexpr uint32_t startOf(Ordinal ordinal) { return 2 * ordinal; }
  static constexpr uint32_t secondByteOf(Ordinal ordinal) { return 2 * ordinal + 1; }

  std::vector<InstructionId> instructions;
  std::vector<ScopeTree::Index> scopes;  // of each of them
  IdVector<InstructionId, Ordinal> ordinals;
  IdVector<BlockId, Span> blocks;
};

}  // namespace usm
