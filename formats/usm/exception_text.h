#pragma once

#include <string>

#include "formats/usm/operand_reader.h"

// The text of invokes and landing pads. In portable code an invoke is one line, with its two labels last. In
// machine code it is a call with the modifier `invoke`, and then an `unwind`.
namespace usm::text {

constexpr std::string_view invokeWord = "invoke";
constexpr std::string_view nullTypeWord = "null";

// The operands of `landingpad`.
void readClauses(Lexer& lexer, OperandReader& operands, std::vector<Operand>& uses);
void printClauses(const Function& function, InstructionId landing, std::string& output);

// The type of an exception, as in a clause or after `typeid`.
Operand readExceptionType(Lexer& lexer, OperandReader& operands);
void printExceptionType(const Module& module, const Operand& type, std::string& output);

}  // namespace usm::text
