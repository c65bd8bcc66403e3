#pragma once

#include <span>

#include "object/dwarf/sink.h"

namespace usm::dwarf {

// Whether it is wanted, and there is anything to describe.
bool hasDebugInfo(const Module& module, std::span<const DescribedFunction> functions);

// One compilation unit. It refers to a line table, which the assembler or addLineTable makes.
void writeDebugInfo(std::span<const DescribedFunction> functions, Sink& sink);

}  // namespace usm::dwarf
