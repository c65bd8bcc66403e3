#pragma once

#include "driver/assembly/assembly_input.h"
#include "engine/plugin/target_machine.h"

namespace usm {

// The text with line markers, as the target's C compiler would give it to its assembler.
std::string preprocess(const Source& source, const TargetMachine& machine, const Options& options,
                       bool keepsComments);

}  // namespace usm
