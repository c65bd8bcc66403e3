#pragma once

#include <optional>

#include "assembly/syntax/operand_text.h"
#include "assembly/syntax/syntax.h"
#include "isa/riscv64/asm/roles.h"

// The operands of GNU assembly, as text.
namespace usm::riscv64 {

// Mention::view
enum View : uint8_t { AbiName, NumberedName };

struct RegisterName {
  std::string_view text;
  MachineRegister reg = noMachineRegister;  // none if it is virtual
  Bank bank = Bank::Integer;
  View view = AbiName;

  bool isSameAs(const RegisterName& other) const {
    return reg == other.reg && (reg != noMachineRegister || text == other.text);
  }
};

// In lower case only, as for the assembler, to which `S1` is a symbol.
std::optional<RegisterName> parseRegister(std::string_view text);

// What an operand looks like. Where a symbol is wanted, `a0` is one nonetheless.
struct OperandText {
  enum class Shape : uint8_t { Register, Memory, Expression };

  std::string_view text;
  Shape shape = Shape::Expression;
  RegisterName name;        // of the register, or the base
  std::string_view offset;  // before the base's parenthesis; may be empty
};

struct InstructionText {
  std::string_view mnemonic;
  const Form* form = nullptr;
  std::array<OperandText, 5> operands;  // as many as the form has
};

// Fails if no form of the mnemonic fits.
InstructionText parseInstruction(std::string_view text, Location location);

// The value of an immediate or an offset, which may have a relocation operator. Nothing if it is not
// constant.
std::optional<int64_t> evaluateImmediate(std::string_view text, assembly::InstructionSink& sink);

}  // namespace usm::riscv64
