#pragma once

#include <memory>

#include "engine/ir/body_reader.h"

namespace usm::llvm {

// Reads the types, globals and function headers of LLVM's text IR in module.source, and finds the bodies.
// It sets module.targetName, to `defaultTarget` if the text has no triple.
std::unique_ptr<BodyReader> indexModule(Module& module, std::string_view defaultTarget);

}  // namespace usm::llvm
