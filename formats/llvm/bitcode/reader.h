#pragma once

#include <memory>
#include <string>

#include "engine/ir/body_reader.h"
#include "formats/llvm/translate/target_checks.h"

namespace usm::llvm::bitcode {

// Whether the file starts as bitcode or its wrapper does.
bool hasMagic(std::string_view file);

// Reads the types, globals and function headers of the bitcode in module.source, and finds the bodies.
// It sets module.targetName to the target that is chosen.
std::unique_ptr<BodyReader> indexModule(Module& module, const TargetChooser& chooseTarget);

// For a message, such as "in @f, block 2, instruction 3, at byte 0x1a4".
std::string describePlace(std::string_view file, Location location);

}  // namespace usm::llvm::bitcode
