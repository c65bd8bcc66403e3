#include "isa/aarch64/asm/matching.h"

#include <algorithm>

namespace usm::aarch64 {
namespace {

using assembly::lowered;

// Those of SVE and SME that name none of their registers.
constexpr std::string_view scalableMnemonics =
    "addvl addpl rdvl addsvl addspl rdsvl smstart smstop setffr ctermeq ctermne cntb cnth cntw cntd "
    "incb inch incw incd decb dech decw decd";

bool fitsRole(const TextOperand& operand, const Role& role) {
  if ((role.kinds & operand.kind) == 0 || operand.text.empty()) return false;
  switch (role.type) {
    case Role::Type::Shift: return parseShift(operand.text).has_value();
    case Role::Type::Condition: return flagsOfCondition(lowered(operand.text)).has_value();
    case Role::Type::Symbol:
    case Role::Type::Label: return operand.name.text.empty() || operand.name.reg != noMachineRegister;
    case Role::Type::Value:
    case Role::Type::Float:
      // A register with a wrong shape, or none, is no immediate.
      return operand.kind != TextOperand::Expression ||
             (operand.name.text.empty() && !isScalable(operand.text));
    default: return true;
  }
}

bool fitsForm(std::span<const TextOperand> operands, const AssemblyForm& form) {
  const bool hasPostIndex = operands.size() == form.writtenCount + 1 && form.writtenCount != 0 &&
                            form.written().back().type == Role::Type::Memory &&
                            !operands.back().text.empty() &&
                            (operands.back().kind & (TextOperand::Expression | TextOperand::General)) != 0;
  return form.accepts(operands.first(operands.size() - (hasPostIndex ? 1 : 0)), fitsRole);
}

}  // namespace

Matched matchInstruction(std::string_view text, Location location) {
  const auto [written, rest] = assembly::splitMnemonic(text);
  Matched instruction{lowered(written)};
  const std::string_view mnemonic = instruction.mnemonic;
  for (const std::string_view piece : assembly::splitOperands(rest, location))
    instruction.operands.push_back(parseOperand(piece));
  const std::span<const TextOperand> operands(instruction.operands.data(), instruction.operands.size());
  instruction.form =
      formTable().select(mnemonic, [&](const AssemblyForm& form) { return fitsForm(operands, form); });
  if (instruction.form != nullptr) return instruction;

  if (assembly::isAmong(mnemonic, scalableMnemonics) ||
      std::ranges::any_of(operands, isScalable, &TextOperand::text)) {
    fail(location, "'{}' is an instruction of SVE or SME here, and those are not supported", mnemonic);
  }
  if (formTable().find(mnemonic).empty()) fail(location, "unknown instruction '{}'", mnemonic);
  assembly::failOnOperands(mnemonic, rest, location);
}

}  // namespace usm::aarch64
