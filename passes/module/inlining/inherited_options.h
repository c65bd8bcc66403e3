#pragma once

#include <algorithm>

#include "engine/ir/module.h"

// What a callee asked of its code has to hold for the copy in its caller too.
namespace usm::passes {

// A caller without a stack protector has been exempted on purpose, so it cannot be given one.
inline bool canHost(const FunctionOptions& caller, const Symbol& callee) {
  const FunctionOptions& wanted = callee.options;
  return (wanted.reservedRegisters.empty() || wanted.reservedRegisters == caller.reservedRegisters) &&
         (wanted.stackAlignment == 0 || wanted.stackAlignment == caller.stackAlignment) &&
         (wanted.stackProtection == StackProtection::None ||
          caller.stackProtection != StackProtection::None || callee.inlining == Inlining::Always);
}

inline void inherit(FunctionOptions& caller, const FunctionOptions& callee) {
  if (caller.stackProtection != StackProtection::None)
    caller.stackProtection = std::max(caller.stackProtection, callee.stackProtection);
  caller.avoidsJumpTables |= callee.avoidsJumpTables;
  caller.hasDynamicRounding |= callee.hasDynamicRounding;
}

}  // namespace usm::passes
