#pragma once

#include <memory>

#include "engine/ir/body_reader.h"
#include "formats/llvm/translate/target_checks.h"

namespace usm::llvm {

// Reads the types, globals and function headers of LLVM's text IR in module.source, and finds the bodies.
// It sets module.targetName to the target that is chosen.
std::unique_ptr<BodyReader> indexModule(Module& module, const TargetChooser& chooseTarget);

}  // namespace usm::llvm
