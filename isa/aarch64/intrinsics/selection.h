#pragma once

#include "isa/aarch64/selector.h"

namespace usm::aarch64 {

void selectIntrinsic(ArmSelector& selector, const portable::Node& node);

// Selects a portable vector instruction together with the intrinsic that gives one of its operands, if one
// instruction does both, as umlal adds the result of umull.
bool selectWithIntrinsic(ArmSelector& selector, const portable::Node& node);

}  // namespace usm::aarch64
