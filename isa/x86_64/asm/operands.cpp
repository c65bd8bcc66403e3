#include "isa/x86_64/asm/operands.h"

#include "assembly/syntax/operand_text.h"

namespace usm::x86_64 {
namespace {

using assembly::isDecimal;
using assembly::isLetter;
using assembly::lowered;
using assembly::registerNumberIn;
using assembly::trim;

constexpr std::array<std::string_view, 8> wordNames{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
constexpr std::array<std::string_view, 8> byteNames{"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"};
constexpr std::array<std::string_view, 4> highNames{"ah", "ch", "dh", "bh"};
constexpr std::array<std::string_view, 6> segmentNames{"es", "cs", "ss", "ds", "fs", "gs"};

std::optional<Register> findAmong(std::span<const std::string_view> names, std::string_view name, Kind kind) {
  for (size_t i = 0; i < names.size(); i++) {
    const std::string_view known = names[i];
    if (known.size() == name.size() && known[0] == name[0] && known[1] == name[1] &&
        known.back() == name.back()) {
      return Register{kind, isMentioned(kind) ? static_cast<MachineRegister>(i) : noMachineRegister};
    }
  }
  return std::nullopt;
}

std::optional<Register> findNumberedGeneral(std::string_view rest) {
  const size_t digits = rest.size() - (isLetter(rest.back()) ? 1 : 0);
  const unsigned number = registerNumberIn(rest.substr(0, digits));
  rest.remove_prefix(digits);
  if (number < 8 || number > 15) return std::nullopt;
  const auto reg = static_cast<MachineRegister>(number);
  if (rest.empty()) return Register{Kind::Quad, reg};
  if (rest == "d") return Register{Kind::Long, reg};
  if (rest == "w") return Register{Kind::Word, reg};
  if (rest == "b") return Register{Kind::Byte, reg};
  return std::nullopt;
}

std::optional<Kind> virtualKind(std::string_view prefix) {
  if (prefix == "q") return Kind::Quad;
  if (prefix == "l") return Kind::Long;
  if (prefix == "w") return Kind::Word;
  if (prefix == "b") return Kind::Byte;
  if (prefix == "xmm") return Kind::Xmm;
  if (prefix == "ymm") return Kind::Ymm;
  return std::nullopt;
}

bool isOfAvx512(std::string_view name) {
  if (name.starts_with("zmm") || (name.size() == 2 && name[0] == 'k' && isDecimal(name[1]))) return true;
  if (!name.starts_with("xmm") && !name.starts_with("ymm")) return false;
  return registerNumberIn(name.substr(3)) < 32;
}

class OperandParser {
 public:
  OperandParser(std::string_view text, std::string_view mnemonic, Location location)
      : text_(text), mnemonic_(mnemonic), location_(location) {}

  WrittenOperand parse() const {
    WrittenOperand operand;
    std::string_view rest = text_;
    if (rest.ends_with('}') && rest.find('{') != std::string_view::npos) failOnAvx512();
    operand.hasStar = rest.starts_with('*');
    if (operand.hasStar) rest = trim(rest.substr(1));
    if (rest.starts_with('$')) {
      operand.kind = Kind::Immediate;
      operand.expression = trim(rest.substr(1));
      if (operand.expression.empty()) failOnOperand();
      return operand;
    }
    if (rest.starts_with('%')) {
      const Register first = takeRegister(rest);
      if (rest.empty()) {
        operand.kind = first.kind;
        operand.value = first;
        return operand;
      }
      if (first.kind != Kind::Segment || rest.front() != ':') failOnOperand();
      operand.hasSegment = lowered(first.text) == "%fs" || lowered(first.text) == "%gs";
      rest = trim(rest.substr(1));
      if (rest.starts_with('*')) {
        operand.hasStar = true;
        rest = trim(rest.substr(1));
      }
    }
    if (rest.empty()) failOnOperand();
    parseAddress(rest, operand);
    return operand;
  }

 private:
  [[noreturn]] void failOnOperand() const {
    fail(location_, "'{}' has a bad operand: '{}'", mnemonic_, text_);
  }
  [[noreturn]] void failOnAvx512() const {
    fail(location_, "AVX-512 is not supported: '{}' with '{}'", mnemonic_, text_);
  }

  // Removes the register, whose `%` starts the text, and the blanks after it.
  Register takeRegister(std::string_view& text) const {
    size_t end = 1;
    while (end < text.size() && (isLetter(text[end]) || isDecimal(text[end]))) end++;
    const auto name = lowered(text.substr(1, end - 1));
    std::optional<Register> found;
    if (end < text.size() && text[end] == '<') {
      const size_t length = assembly::matchVirtualName(text.substr(end));
      if (const auto kind = virtualKind(name); kind && length != 0) found = Register{*kind};
      end = length != 0 ? end + length : text.size();
    } else {
      found = findNamedRegister(name);
    }
    if (!found) {
      if (isOfAvx512(name)) failOnAvx512();
      fail(location_, "unknown register '{}'", text.substr(0, end));
    }
    found->text = text.substr(0, end);
    text = trim(text.substr(end));
    if (found->kind == Kind::Stack && text.starts_with('(') && text.ends_with(')')) {
      if (registerNumberIn(trim(text.substr(1, text.size() - 2))) > 7) failOnOperand();
      text.remove_prefix(text.size());
    }
    return *found;
  }

  // What is in the last parentheses, if they hold registers and not a part of the displacement.
  static std::optional<size_t> findRegisters(std::string_view text) {
    if (!text.ends_with(')')) return std::nullopt;
    int depth = 0;
    for (size_t at = text.size(); at-- > 0;) {
      if (text[at] == ')') depth++;
      if (text[at] != '(' || --depth != 0) continue;
      const char first = trim(text.substr(at + 1)).front();
      return first == '%' || first == ',' ? std::optional(at) : std::nullopt;
    }
    return std::nullopt;
  }

  void parseAddress(std::string_view text, WrittenOperand& operand) const {
    const std::optional<size_t> open = findRegisters(text);
    operand.expression = trim(text.substr(0, open.value_or(text.size())));
    if (!open) return;
    std::string_view rest = trim(text.substr(*open + 1, text.size() - *open - 2));
    if (rest.starts_with('%')) operand.base = takeRegister(rest);
    if (rest.starts_with(',')) {
      rest = trim(rest.substr(1));
      if (rest.starts_with('%')) {
        operand.index = takeRegister(rest);
        if (!rest.empty() && rest.front() != ',') failOnOperand();
        if (!rest.empty()) rest = trim(rest.substr(1));
      }
      // The scale is a constant, so it can refer to no label.
      operand.isScaled = !rest.empty() && rest != "1";
    } else if (!rest.empty()) {
      failOnOperand();
    }
    if (!isAddress(operand)) failOnOperand();
  }

  static bool isAddress(const WrittenOperand& operand) {
    const auto isWide = [](const Register& reg) { return reg.kind == Kind::Quad || reg.kind == Kind::Long; };
    if (operand.isRipRelative()) return !operand.index;
    if (operand.base && !isWide(*operand.base)) return false;
    if (!operand.index || isVector(operand.index->kind)) return true;
    return isWide(*operand.index) && operand.index->reg != Rsp &&
           (!operand.base || operand.base->kind == operand.index->kind);
  }

  std::string_view text_;
  std::string_view mnemonic_;
  Location location_;
};

}  // namespace

std::optional<Register> findNamedRegister(std::string_view name) {
  if (name.size() < 2) return std::nullopt;
  if (name[0] == 'r' && isDecimal(name[1])) return findNumberedGeneral(name.substr(1));
  if (name.size() == 3 && (name[0] == 'r' || name[0] == 'e')) {
    if (name == "rip") return Register{Kind::Rip};
    return findAmong(wordNames, name.substr(1), name[0] == 'r' ? Kind::Quad : Kind::Long);
  }
  if (name.starts_with("xmm") || name.starts_with("ymm")) {
    const unsigned number = registerNumberIn(name.substr(3));
    if (number > 15) return std::nullopt;
    return Register{name[0] == 'x' ? Kind::Xmm : Kind::Ymm, xmm(number)};
  }
  if (name.back() == 'l') return findAmong(byteNames, name, Kind::Byte);
  if (name.back() == 'h') return findAmong(highNames, name, Kind::High);
  if (name.back() == 's') return findAmong(segmentNames, name, Kind::Segment);
  if (name == "st") return Register{Kind::Stack};
  if (name.size() == 3 && name.starts_with("mm") && name[2] >= '0' && name[2] <= '7')
    return Register{Kind::Mmx};
  return findAmong(wordNames, name, Kind::Word);
}

std::string spellRegister(MachineRegister reg, Kind kind) {
  const unsigned number = reg & 15U;
  if (isVector(kind)) return fmt::format("%{}mm{}", kind == Kind::Xmm ? 'x' : 'y', number);
  if (kind == Kind::High) return fmt::format("%{}", highNames.at(number));
  if (number >= 8) {
    constexpr std::array<std::string_view, 5> suffixes{"b", "", "w", "d", ""};
    return fmt::format("%r{}{}", number, suffixes.at(static_cast<size_t>(kind)));
  }
  if (kind == Kind::Byte) return fmt::format("%{}", byteNames[number]);
  constexpr std::array<std::string_view, 5> prefixes{"", "", "", "e", "r"};
  return fmt::format("%{}{}", prefixes.at(static_cast<size_t>(kind)), wordNames[number]);
}

WrittenOperand parseOperand(std::string_view text, std::string_view mnemonic, Location location) {
  return OperandParser(text, mnemonic, location).parse();
}

Relocated splitRelocation(std::string_view expression) {
  size_t at = expression.rfind('@');
  if (at == std::string_view::npos || expression.find('"', at) != std::string_view::npos) return {expression};
  size_t end = at + 1;
  while (end < expression.size() &&
         (isLetter(expression[end]) || (end > at + 1 && isDecimal(expression[end]))))
    end++;
  if (end == at + 1) return {expression};
  Relocated parts{trim(expression.substr(0, at)), expression.substr(at + 1, end - at - 1),
                  trim(expression.substr(end))};
  while (parts.before.starts_with('(') && !parts.before.ends_with(')') && parts.after.ends_with(')')) {
    parts.before = trim(parts.before.substr(1));
    parts.after = trim(parts.after.substr(0, parts.after.size() - 1));
  }
  return parts;
}

std::optional<int64_t> evaluate(std::string_view expression, assembly::InstructionSink& sink) {
  if (expression.empty()) return 0;
  const Relocated parts = splitRelocation(expression);
  const std::optional<int64_t> value = sink.evaluate(parts.before);
  if (!parts.after.empty()) sink.evaluate(parts.after);
  return parts.name.empty() ? value : std::nullopt;
}

}  // namespace usm::x86_64
