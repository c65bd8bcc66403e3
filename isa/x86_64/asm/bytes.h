#pragma once

#include <string>
#include <string_view>

namespace usm::x86_64 {

// Syntax::disassemble
std::string disassembleBytes(std::string_view bytes);

}  // namespace usm::x86_64
