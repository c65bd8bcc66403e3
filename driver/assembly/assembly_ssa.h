#pragma once

#include "driver/assembly/assembly_input.h"

namespace usm {

// USM text of the SSA that the target's scheme builds over the input's functions.
std::string printAssemblySsa(AssemblyInput& input);

}  // namespace usm
