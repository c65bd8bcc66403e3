#pragma once

#include <string>
#include <string_view>

namespace usm::aarch64 {

// Syntax::disassemble
std::string disassembleBytes(std::string_view bytes);

}  // namespace usm::aarch64
