#pragma once

#include "api/assembly_input.h"

// The system's preprocessor and assembler.
namespace usm {

// The text with line markers, as the target's C compiler would give it to its assembler.
std::string preprocess(const Source& source, const std::string& target, const Options& options,
                       bool keepsComments);

// An ELF object of the input's listing. The assembler's warnings go to Options::report.
std::string assemble(AssemblyInput& input);

}  // namespace usm
