#pragma once

#include <span>

#include "object/dwarf/sink.h"

namespace usm::elf {

// Writes the debug information as GNU assembly, but for the line table, which the assembler makes. The label
// of a place in a function has the prefix, the function's number, "_p" and the offset.
void writeDwarfText(const Module& module, const ObjectFormat& format, const SectionPlan& plan,
                    std::span<const DescribedFunction> functions, std::string_view labelPrefix,
                    const IdVector<SymbolId, uint32_t>& functionNumbers, std::string& output);

}  // namespace usm::elf
