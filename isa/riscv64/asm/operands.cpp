#include "isa/riscv64/asm/operands.h"

#include "isa/riscv64/registers.h"

namespace usm::riscv64 {
namespace {

using assembly::isAmong;
using assembly::registerNumberIn;
using assembly::trim;
using Shape = OperandText::Shape;

constexpr std::string_view linkerOperators =
    "pcrel_hi got_pcrel_hi tprel_hi tprel_lo tprel_add tls_ie_pcrel_hi tls_gd_pcrel_hi";

bool isAllOf(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

// The hardware's number for a name such as `s3`, in a bank where `t0` has the given one.
std::optional<unsigned> numberOfAbiName(std::string_view name, unsigned firstTemporary) {
  const unsigned index = registerNumberIn(name.substr(1));
  const unsigned lowTemporaries = S0 - firstTemporary;
  if (name[0] == 'a' && index < 8) return A0 + index;
  if (name[0] == 's' && index < 12) return index < 2 ? S0 + index : A7 - 1 + index;
  if (name[0] == 't' && index < lowTemporaries) return firstTemporary + index;
  if (name[0] == 't' && index < lowTemporaries + 4) return T3 + index - lowTemporaries;
  return std::nullopt;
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

std::optional<NamedRegister> parseRegister(std::string_view text) {
  if (text.size() < 2 || text[0] < 'a') return std::nullopt;
  const bool isFloat = text[0] == 'f';
  const Bank bank = isFloat ? Bank::Float : Bank::Integer;
  const auto machine = [&](unsigned number, View view) {
    return NamedRegister{text, static_cast<MachineRegister>(isFloat ? F0 + number : number), bank, view};
  };
  if (const auto number = isFloat ? numberOfAbiName(text.substr(1), 0) : numberOfAbiName(text, T0)) {
    return machine(*number, AbiName);
  }
  if (isFloat || text[0] == 'x') {
    if (const unsigned number = registerNumberIn(text.substr(1)); number < 32)
      return machine(number, NumberedName);
    if (assembly::matchVirtualName(text.substr(1)) == text.size() - 1) {
      return NamedRegister{text, noMachineRegister, bank};
    }
  }
  if (text == "fp") return NamedRegister{text, S0};
  for (const MachineRegister reg : {Sp, Ra, Zero, Gp, Tp}) {
    if (text == registerFile().registers[reg].name) return NamedRegister{text, reg};
  }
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
  if (!isAbsolute && !isAmong(operation, linkerOperators)) {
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
