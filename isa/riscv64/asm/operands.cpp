#include "isa/riscv64/asm/operands.h"

#include <algorithm>

#include "isa/riscv64/registers.h"

namespace usm::riscv64 {
namespace {

using assembly::trim;
using Kind = OperandRole::Kind;
using Shape = OperandText::Shape;

constexpr std::array<std::string_view, 6> roundingModes{"rne", "rtz", "rdn", "rup", "rmm", "dyn"};
constexpr std::array<std::string_view, 7> linkerOperators{
    "pcrel_hi", "got_pcrel_hi", "tprel_hi", "tprel_lo", "tprel_add", "tls_ie_pcrel_hi", "tls_gd_pcrel_hi"};

template <class Range>
bool contains(const Range& range, std::string_view text) {
  return std::ranges::find(range, text) != range.end();
}

bool isAllOf(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

// One or two digits, without a leading zero. Otherwise more than any register's number.
unsigned parseNumber(std::string_view digits) {
  const auto digit = [&](size_t index) { return static_cast<unsigned>(digits[index] - '0'); };
  if (digits.size() == 1 && digit(0) < 10) return digit(0);
  if (digits.size() == 2 && digit(0) - 1 < 9 && digit(1) < 10) return 10 * digit(0) + digit(1);
  return 100;
}

// The hardware's number for a name such as `s3`, in a bank where `t0` has the given one.
std::optional<unsigned> numberOfAbiName(std::string_view name, unsigned firstTemporary) {
  const unsigned index = parseNumber(name.substr(1));
  const unsigned lowTemporaries = S0 - firstTemporary;
  if (name[0] == 'a' && index < 8) return A0 + index;
  if (name[0] == 's' && index < 12) return index < 2 ? S0 + index : A7 - 1 + index;
  if (name[0] == 't' && index < lowTemporaries) return firstTemporary + index;
  if (name[0] == 't' && index < lowTemporaries + 4) return T3 + index - lowTemporaries;
  return std::nullopt;
}

OperandText parseOperand(std::string_view text) {
  if (const auto name = parseRegister(text)) return {text, Shape::Register, *name};
  const size_t open = text.ends_with(')') ? text.rfind('(') : std::string_view::npos;
  if (open == std::string_view::npos) return {text};
  const std::string_view offset = trim(text.substr(0, open));
  // In `%hi(s1)`, s1 is a symbol.
  if (offset.starts_with('%') && offset.find('(') == std::string_view::npos) return {text};
  const auto base = parseRegister(trim(text.substr(open + 1, text.size() - open - 2)));
  return base ? OperandText{text, Shape::Memory, *base, offset} : OperandText{text};
}

bool fits(const OperandText& operand, const OperandRole& role) {
  const auto hasRegister = [&](Shape shape) {
    return operand.shape == shape && operand.name.bank == role.bank &&
           (!role.isStackPointer || operand.name.reg == Sp);
  };
  switch (role.kind) {
    case Kind::Register:
    case Kind::ShiftCount:
    case Kind::Temporary:
    case Kind::Link:
    case Kind::Destination: return hasRegister(Shape::Register);
    case Kind::Memory:
    case Kind::DestinationWithOffset: return hasRegister(Shape::Memory);
    case Kind::Immediate:
    case Kind::ControlRegister: return operand.shape == Shape::Expression && !operand.text.empty();
    case Kind::Symbol:
    case Kind::Target:
      if (operand.shape == Shape::Register) return operand.name.reg != noMachineRegister;
      return operand.shape == Shape::Expression && !operand.text.empty() && operand.text[0] != '%';
    case Kind::RoundingMode: return contains(roundingModes, operand.text);
    case Kind::Ordering: return isAllOf(operand.text, "iorw");
    case Kind::ThreadOffset: return operand.text.starts_with("%tprel_add");
  }
  return false;
}

// As it is, if there is more than one pair.
std::string_view withoutParentheses(std::string_view text) {
  const bool isEnclosed = text.starts_with('(') && text.find(')') == text.size() - 1;
  return isEnclosed ? trim(text.substr(1, text.size() - 2)) : text;
}

// Such as `a8` or `x32`.
bool resemblesRegister(std::string_view text) {
  if (text.starts_with('f') && text.size() > 2 && isAllOf(text.substr(1, 1), "ast")) text.remove_prefix(1);
  return isAllOf(text.substr(0, 1), "afstx") && isAllOf(text.substr(1), "0123456789");
}

}  // namespace

std::optional<RegisterName> parseRegister(std::string_view text) {
  if (text.size() < 2 || text[0] < 'a') return std::nullopt;
  const bool isFloat = text[0] == 'f';
  const Bank bank = isFloat ? Bank::Float : Bank::Integer;
  const auto machine = [&](unsigned number, View view) {
    return RegisterName{text, static_cast<MachineRegister>(isFloat ? F0 + number : number), bank, view};
  };
  if (const auto number = isFloat ? numberOfAbiName(text.substr(1), 0) : numberOfAbiName(text, T0)) {
    return machine(*number, AbiName);
  }
  if (isFloat || text[0] == 'x') {
    if (const unsigned number = parseNumber(text.substr(1)); number < 32)
      return machine(number, NumberedName);
    if (assembly::matchVirtualName(text.substr(1)) == text.size() - 1) {
      return RegisterName{text, noMachineRegister, bank};
    }
  }
  if (text == "fp") return RegisterName{text, S0};
  for (const MachineRegister reg : {Sp, Ra, Zero, Gp, Tp}) {
    if (text == registerFile().registers[reg].name) return RegisterName{text, reg};
  }
  return std::nullopt;
}

InstructionText parseInstruction(std::string_view text, Location location) {
  const auto [mnemonic, rest] = assembly::splitMnemonic(text);
  const assembly::Lowered name = assembly::lowered(mnemonic);
  const Roles& all = roles();
  const std::span<const uint32_t> candidates = all.table.findIndices(name);
  if (candidates.empty() && name.view().starts_with('v')) {
    fail(location, "unknown instruction '{}': the vector extension is not supported", mnemonic);
  }
  if (candidates.empty()) fail(location, "unknown instruction '{}'", mnemonic);

  InstructionText instruction{mnemonic};
  const assembly::OperandList pieces = assembly::splitOperands(rest, location);
  const size_t count = std::min(pieces.size(), instruction.operands.size());
  for (size_t i = 0; i < count; i++) instruction.operands[i] = parseOperand(pieces[i]);
  for (const uint32_t candidate : candidates) {
    const Form& form = all.forms[candidate];
    if (form.operands.size() == pieces.size() &&
        std::ranges::equal(std::span(instruction.operands).first(count), form.operands, fits)) {
      instruction.form = &form;
      return instruction;
    }
  }
  if (pieces.empty()) fail(location, "'{}' needs operands", mnemonic);
  fail(location, "'{}' does not take the operands '{}'", mnemonic, rest);
}

std::optional<int64_t> evaluateImmediate(std::string_view text, assembly::InstructionSink& sink) {
  if (!text.starts_with('%')) {
    const std::optional<int64_t> value = sink.evaluate(text);
    if (!value && resemblesRegister(text)) fail(sink.location, "unknown register '{}'", text);
    return value;
  }
  const auto [name, argument] = assembly::splitMnemonic(text.substr(1));
  const assembly::Lowered operation = assembly::lowered(name);
  if (operation == "pcrel_lo") return std::nullopt;
  const bool isAbsolute = operation == "hi" || operation == "lo";
  if (!isAbsolute && !contains(linkerOperators, operation)) {
    fail(sink.location, "unknown relocation operator '%{}'", name);
  }
  const std::optional<int64_t> value = sink.evaluate(withoutParentheses(argument));
  if (!value || !isAbsolute) return std::nullopt;
  // The low part is signed, and the high part makes up for that.
  const uint64_t biased = static_cast<uint64_t>(*value) + 0x800;
  return operation == "hi" ? static_cast<int64_t>(biased >> 12 & 0xFFFFF)
                           : static_cast<int64_t>(biased & 0xFFF) - 0x800;
}

}  // namespace usm::riscv64
