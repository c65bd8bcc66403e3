#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "formats/llvm/translate/function_translator.h"

// What the translation makes of promises that it could ignore.
namespace usm::llvm {

// Whether a branch with these weights nearly always goes the first way, or the second. Nothing if neither.
inline std::optional<bool> hintFor(uint32_t first, uint32_t second) {
  constexpr uint64_t leastOdds = 500;  // __builtin_expect gives 2000, which LLVM's passes may divide
  if (std::max(first, second) <= leastOdds * std::min(first, second)) return std::nullopt;
  return first > second;
}

// LLVM writes a constant offset so if it can, and only as a sum does it become part of an address.
inline Value disjointOr(FunctionTranslator& out, const Value& left, const Value& right) {
  const bool isOffset = left.type->isInteger() && right.operand.isImmediate();
  return out.binary(isOffset ? IntegerOperation::Add : IntegerOperation::Or, left, right, isOffset);
}

}  // namespace usm::llvm
