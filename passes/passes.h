#pragma once

#include "engine/pipeline/pass.h"

// Each is in the file of its name, and summarised in standard_passes.cpp.
namespace usm::passes {

void buildSsa(Function& function, PassContext& context);
void eliminateDeadCode(Function& function, PassContext& context);
void foldConstants(Function& function, PassContext& context);
void promoteSlots(Function& function, PassContext& context);
void simplifyControlFlow(Function& function, PassContext& context);

// What a pass that needs SSA form begins with.
inline void requireSsa(Function& function, PassContext& context) {
  if (!function.isSsa) buildSsa(function, context);
}

}  // namespace usm::passes
