#pragma once

#include <cstdint>
#include <string>

namespace usm::test {

// USM text of `$64 @NAME $64 $64`, made of what the optimiser looks for: chains of operations with telling
// constants, repeated conditions, counted loops, and slots that are accessed at every width. It has no
// undefined behaviour.
std::string patternProgram(const std::string& name, uint64_t seed);

}  // namespace usm::test
