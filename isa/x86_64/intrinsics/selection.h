#pragma once

#include <optional>

#include "isa/x86_64/selector.h"

namespace usm::x86_64 {

void selectIntrinsic(X86Selector& selector, const portable::Node& node);
// If the intrinsic gives 0 or 1 from the flags, this only sets those, and gives the code under which it is 1.
std::optional<Cc> testByIntrinsic(X86Selector& selector, const portable::Node& node);

}  // namespace usm::x86_64
