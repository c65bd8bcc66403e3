#pragma once

#include <algorithm>
#include <climits>

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"

namespace usm {

// The registers in which a value survives a call. Machine code that itself names a register of which a call
// keeps a part has asked for no more than that part.
inline RegisterMask preservedFor(const Convention& callee, const Register& value) {
  return (maskOf(value.home) & callee.preserved) != 0 ? callee.preserved : callee.preservedFor(value.type);
}

// What all the calls of a function have in common. It guides the choice of a register for a value that is
// live across some of them. What a call really clobbers comes from its own convention.
class CommonConvention {
 public:
  void addCall(const Function& function, InstructionId call, const RegisterFile& file) {
    const Convention& callee = file.conventions[function.callSiteOf(call).convention];
    common_.preserved &= callee.preserved;
    common_.preservedFloatBits = std::min(common_.preservedFloatBits, callee.preservedFloatBits);
  }
  RegisterMask preservedFor(const Register& value) const { return usm::preservedFor(common_, value); }

 private:
  Convention common_{.preserved = ~RegisterMask{0}, .preservedFloatBits = UINT_MAX};
};

}  // namespace usm
