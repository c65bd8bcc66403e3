#pragma once

#include <span>
#include <string_view>

#include "engine/ir/module.h"

// The names of the intrinsics of a module's target.
namespace usm::portable {

struct NamedIntrinsic {
  Opcode opcode;  // Intrinsic, IntrinsicEffect, or the portable one that means the same
  Operand index;  // the first use of those two
  bool hasCarryFirst = false;
};

// Fails if the target has none of that name.
NamedIntrinsic findIntrinsic(const Module& module, std::string_view name, Location location);
std::string_view nameOfIntrinsic(const Module& module, const Operand& index);
// For IntrinsicInfo::hasCarryFirst: puts results, or operands, into the portable instruction's order.
void moveCarryLast(std::span<Operand> values);

}  // namespace usm::portable
