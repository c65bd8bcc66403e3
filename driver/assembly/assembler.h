#pragma once

#include "driver/assembly/assembly_input.h"

namespace usm {

// An ELF object of the input's listing, by the system's assembler. Its warnings go to Options::report.
std::string assemble(AssemblyInput& input);

}  // namespace usm
