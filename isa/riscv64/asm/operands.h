#pragma once

#include <optional>

#include "assembly/syntax/operand_text.h"
#include "assembly/syntax/syntax.h"

// The operands of GNU assembly, as text.
namespace usm::riscv64 {

// Mention::view
enum View : uint8_t { AbiName, NumberedName };

using assembly::NamedRegister;

// In lower case only, as for the assembler, to which `S1` is a symbol.
std::optional<NamedRegister> parseRegister(std::string_view text);

// What an operand looks like. Where a symbol is wanted, `a0` is one nonetheless.
struct OperandText {
  enum class Shape : uint8_t { Register, Memory, Expression };

  std::string_view text;
  Shape shape = Shape::Expression;
  NamedRegister name;       // of the register, or the base
  std::string_view offset;  // before the base's parenthesis; may be empty
};

OperandText parseOperand(std::string_view text);

// The value of an immediate or an offset, which may have a relocation operator. Nothing if it is not
// constant.
std::optional<int64_t> evaluateImmediate(std::string_view text, assembly::InstructionSink& sink);

}  // namespace usm::riscv64
