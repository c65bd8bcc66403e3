#pragma once

#include <string>
#include <string_view>
#include <vector>

// On the finished bytes of an ELF64 object, since the system's assembler may have made it.
namespace usm::wrapping {

// The symbols that it defines for other objects. They point into it.
std::vector<std::string_view> exportedSymbols(std::string_view object);
// Those that it needs from them.
std::vector<std::string_view> undefinedSymbols(std::string_view object);

// Adds a section that the linker leaves out of the program.
void addExcludedSection(std::string& object, std::string_view name, std::string_view contents);

}  // namespace usm::wrapping
