#include "isa/riscv64/asm/matching.h"

namespace usm::riscv64 {
namespace {

using Kind = Role::Kind;
using Shape = OperandText::Shape;

bool fits(const OperandText& operand, const Role& role) {
  const auto hasRegister = [&](Shape shape) {
    return operand.shape == shape && operand.name.bank == role.bank &&
           (role.fixed == noMachineRegister || operand.name.reg == role.fixed);
  };
  if (operand.text.empty()) return false;
  switch (role.kind) {
    case Kind::Register:
    case Kind::Link: return hasRegister(Shape::Register);
    case Kind::Memory: return hasRegister(Shape::Memory);
    case Kind::Immediate:
    case Kind::ControlRegister: return operand.shape == Shape::Expression;
    case Kind::Symbol:
    case Kind::Label:
      if (operand.shape == Shape::Register) return operand.name.reg != noMachineRegister;
      return operand.shape == Shape::Expression && operand.text[0] != '%';
    case Kind::Ordering: return assembly::bitsOfLetters(operand.text, "iorw") != 0;
    case Kind::ThreadOffset: return operand.text.starts_with("%tprel_add");
    case Kind::RoundingMode: return assembly::isAmong(operand.text, "rne rtz rdn rup rmm dyn");
    case Kind::Keyword: break;
  }
  return false;
}

}  // namespace

Matched matchInstruction(std::string_view text, Location location) {
  const auto [mnemonic, rest] = assembly::splitMnemonic(text);
  const assembly::Lowered name = assembly::lowered(mnemonic);
  if (formTable().find(name).empty()) {
    fail(location, "unknown instruction '{}'{}", mnemonic,
         name.view().starts_with('v') ? ": the vector extension is not supported" : "");
  }

  Matched instruction{mnemonic};
  for (const std::string_view piece : assembly::splitOperands(rest, location))
    instruction.operands.push_back(parseOperand(piece));
  const std::span<const OperandText> operands(instruction.operands.data(), instruction.operands.size());
  instruction.form =
      formTable().select(name, [&](const AssemblyForm& form) { return form.accepts(operands, fits); });
  if (instruction.form == nullptr) assembly::failOnOperands(mnemonic, rest, location);
  return instruction;
}

}  // namespace usm::riscv64
