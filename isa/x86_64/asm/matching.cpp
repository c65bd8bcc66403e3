#include "isa/x86_64/asm/matching.h"

#include <algorithm>

namespace usm::x86_64 {
namespace {

using assembly::lowered;

enum class Prefix : uint8_t { None, Repeat, Segment, ShortAddress, OperandSize, Harmless };

Prefix prefixOf(std::string_view word) {
  if (assembly::isAmong(word, "rep repe repz repne repnz")) return Prefix::Repeat;
  if (word == "fs" || word == "gs") return Prefix::Segment;
  if (word == "addr32") return Prefix::ShortAddress;
  if (word == "data16" || word == "rex64") return Prefix::OperandSize;
  return assembly::isAmong(word, "lock notrack bnd cs ds xacquire xrelease") ? Prefix::Harmless
                                                                             : Prefix::None;
}

// Such as `{vex}`, which only chooses among equal encodings.
std::string_view skipEncodingHints(std::string_view text, Location location) {
  constexpr std::array<std::string_view, 7> hints{"{vex}",    "{vex2}", "{vex3}", "{disp8}",
                                                  "{disp32}", "{load}", "{store}"};
  while (text.starts_with('{')) {
    const std::string_view hint = text.substr(0, text.find('}') + 1);
    if (hint == "{evex}") fail(location, "AVX-512 is not supported: '{}'", text);
    if (std::ranges::find(hints, hint) == hints.end()) fail(location, "unknown prefix in '{}'", text);
    text = assembly::trim(text.substr(hint.size()));
  }
  return text;
}

unsigned sizeOfSuffix(char suffix) { return assembly::bitsOfLetters({&suffix, 1}, suffixLetters); }

// Sets `known` if it is still 0.
bool agree(unsigned& known, unsigned value) {
  if (known == 0) known = value;
  return known == value;
}

bool fitsMemory(const Role& role, const WrittenOperand& operand, unsigned& length) {
  if (role.isLabel) return operand.isBareExpression();
  if (role.fixed != noMachineRegister) {
    return operand.base && operand.base->reg == role.fixed && operand.base->kind == Kind::Quad &&
           !operand.index && operand.expression.empty();
  }
  const bool hasVectorIndex = operand.index && isVector(operand.index->kind);
  if (role.indexDivisor == 0) return !hasVectorIndex;
  if (!hasVectorIndex) return false;
  return role.indexDivisor == 1 ? agree(length, sizeOf(operand.index->kind))
                                : operand.index->kind == Kind::Xmm;
}

bool fitsRegister(const AssemblyForm& form, const Role& role, const Register& reg, unsigned& size,
                  unsigned& length) {
  if (role.fixed != noMachineRegister && reg.reg != role.fixed) return false;
  if (reg.kind == (form.isVex ? Kind::Mmx : Kind::Ymm)) return false;
  if (reg.kind == Kind::Mmx && role.divisor != 0 && !form.hasMmx) return false;
  if (role.isSized && isGeneral(reg.kind)) return agree(size, sizeOf(reg.kind));
  return role.divisor != 1 || agree(length, sizeOf(reg.kind));
}

// The assembler's choice when neither a suffix nor a register gives the size.
unsigned usualSize(unsigned sizes) { return (sizes & 4) != 0 ? 4 : std::bit_floor(sizes); }

bool tryForm(const AssemblyForm& form, unsigned suffix, Matched& instruction) {
  if (form.writtenCount != instruction.operandCount || (suffix & ~form.sizes) != 0) return false;
  unsigned size = suffix & 15;
  unsigned length = suffix & ~15U;
  unsigned memoryCount = 0;
  for (size_t i = 0; i < instruction.operandCount; i++) {
    const Role& role = form.roles[i];
    const WrittenOperand& operand = instruction.operands[i];
    if ((role.kinds & bitOf(operand.kind)) == 0 || (operand.hasStar && !form.isIndirect())) return false;
    if (operand.kind == Kind::Memory) {
      if (!fitsMemory(role, operand, length)) return false;
      if (role.fixed == noMachineRegister && ++memoryCount > 1) return false;
    } else if (operand.kind != Kind::Immediate && !fitsRegister(form, role, operand.value, size, length)) {
      return false;
    }
  }
  if ((size & ~form.sizes) != 0) return false;
  instruction.form = &form;
  instruction.size = size != 0 ? size : usualSize(form.sizes & 15U);
  instruction.length = length != 0 ? length : 16;
  return true;
}

bool tryForms(std::span<const uint32_t> indices, bool isVex, unsigned suffix, Matched& instruction) {
  const FormTable& table = formTable();
  return std::ranges::any_of(
      indices, [&](uint32_t index) { return tryForm(table.form(index, isVex), suffix, instruction); });
}

void selectForm(std::string_view name, std::span<const uint32_t> exact, std::string_view operands,
                Matched& instruction, Location location) {
  const FormTable& table = formTable();
  const std::string_view written = instruction.mnemonic;
  const bool isVex = name.starts_with('v');
  const unsigned suffix = name.empty() ? 0 : sizeOfSuffix(name.back());
  const auto stems = suffix != 0 ? table.find(name.substr(0, name.size() - 1)) : std::span<const uint32_t>();
  const auto takesSuffix = [&](uint32_t index) { return (table.form(index, isVex).sizes & suffix) != 0; };
  if (exact.empty() && std::ranges::none_of(stems, takesSuffix)) {
    const bool mayBeAvx512 = isVex || name.starts_with('k');
    fail(location, "unknown instruction '{}'{}", written, mayBeAvx512 ? " (AVX-512 is not supported)" : "");
  }

  const assembly::OperandList pieces = assembly::splitOperands(operands, location);
  for (const std::string_view piece : pieces) {
    const WrittenOperand operand = parseOperand(piece, written, location);
    if (instruction.operandCount < Matched::mostOperands)
      instruction.operands[instruction.operandCount] = operand;
    instruction.operandCount++;
  }
  if (tryForms(exact, isVex, 0, instruction)) return;
  instruction.mnemonic.remove_suffix(1);
  if (tryForms(stems, isVex, suffix, instruction)) return;
  assembly::failOnOperands(written, operands, location);
}

// These prefixes are known only where they change nothing but the length, as in the TLS sequences.
void checkPrefixes(const Matched& instruction, bool hasOperandSize, std::string_view text,
                   Location location) {
  const AssemblyForm& form = *instruction.form;
  const bool isNop = lowered(instruction.mnemonic) == "nop";
  const bool isPadded = isNop || form.calls() || (form.action == Action::Lea && instruction.size == 8);
  const bool isString = form.action == Action::String;
  const bool isRepeatKnown =
      isString ? lowered(instruction.mnemonic) != "lods"
               : isNop || form.flow == assembly::Flow::Return || instruction.mnemonic.starts_with("bs");
  if ((hasOperandSize && !isPadded) || (instruction.hasShortAddress && !isPadded) ||
      (instruction.isRepeated && !isRepeatKnown)) {
    fail(location, "the prefix of '{}' is not supported on that instruction", text);
  }
}

}  // namespace

Matched matchInstruction(std::string_view text, Location location) {
  Matched instruction;
  bool hasOperandSize = false;
  std::string_view rest = text;
  do {
    const auto [mnemonic, operands] = assembly::splitMnemonic(skipEncodingHints(rest, location));
    const auto name = lowered(mnemonic);
    const auto exact = formTable().find(name);
    const Prefix prefix = exact.empty() ? prefixOf(name) : Prefix::None;
    if (prefix == Prefix::None) {
      instruction.mnemonic = mnemonic;
      selectForm(name, exact, operands, instruction, location);
      if (mnemonic.data() != text.data()) checkPrefixes(instruction, hasOperandSize, text, location);
      break;
    }
    instruction.isRepeated |= prefix == Prefix::Repeat;
    instruction.hasSegment |= prefix == Prefix::Segment;
    instruction.hasShortAddress |= prefix == Prefix::ShortAddress;
    hasOperandSize |= prefix == Prefix::OperandSize;
    rest = operands;
  } while (!rest.empty());
  return instruction;
}

}  // namespace usm::x86_64
