#pragma once

#include <filesystem>
#include <string>

#include "tools/wrapping/processes.h"

// rustc runs this program as its linker. It compiles the bitcode, and runs the real one.
namespace usm::rustc {

// Gives a path to this program. It ends in the real linker's name, from which rustc infers the syntax.
std::filesystem::path makeStandInFor(const std::string& linker, const std::filesystem::path& scratch);
bool isStandIn(const std::filesystem::path& program);

int linkAsStandIn(const wrapping::Words& command);

}  // namespace usm::rustc
