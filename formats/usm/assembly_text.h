#pragma once

#include <string>

#include "engine/ir/records.h"
#include "formats/usm/lexer.h"
#include "isa/portable/opcodes.h"

// What stands between the opcode of inline assembly and its operands: options, the text and the constraints.
namespace usm::text {

constexpr bool holdsText(Opcode opcode) {
  return core::isAssembly(opcode) || portable::isInlineAssembly(opcode);
}

InlineAssembly readInlineAssembly(Lexer& lexer, Opcode opcode);
void printInlineAssembly(const InlineAssembly& assembly, std::string& output);

}  // namespace usm::text
