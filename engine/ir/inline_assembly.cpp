#include "engine/ir/inline_assembly.h"

#include <algorithm>
#include <charconv>

#include "engine/plugin/assembly_rules.h"
#include "engine/plugin/target.h"
#include "engine/support/characters.h"

namespace usm {
namespace {

template <class Number>
bool parseWhole(std::string_view digits, Number& number) {
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number);
  return stop == end && error == std::errc();
}

Constraint parseConstraint(std::string_view text, Location location) {
  Constraint constraint{.text = text};
  const auto accept = [&](char c) {
    const bool isThere = text.starts_with(c);
    text.remove_prefix(isThere ? 1 : 0);
    return isThere;
  };
  using enum Constraint::Kind;
  constraint.kind = accept('=') ? Output : accept('~') ? Clobber : accept('!') ? Label : Input;
  // `%` allows an operand to change places with the next, which is never needed.
  for (bool hasMore = true; hasMore;) {
    const bool isEarly = accept('&');
    const bool isIndirect = accept('*');
    constraint.isEarly |= isEarly;
    constraint.isIndirect |= isIndirect;
    hasMore = accept('%') || isEarly || isIndirect;
  }
  bool isWellFormed = !constraint.isEarly || constraint.kind == Output;
  if (const size_t colon = text.rfind(':'); colon != text.npos && !text.ends_with('}')) {
    isWellFormed &= parseWhole(text.substr(colon + 1), constraint.bits);
    text = text.substr(0, colon);
  }
  constraint.codes = text;
  while (!text.empty()) {
    const std::string_view code = takeConstraintCode(text);
    if (!isDigit(code[0])) continue;
    uint16_t tie = 0;
    isWellFormed &= parseWhole(code, tie) && constraint.kind == Input;
    constraint.tie = tie;
  }
  if (!isWellFormed || constraint.codes.empty() || (constraint.kind == Clobber && constraint.name().empty()))
    fail(location, "the constraint '{}' is malformed", constraint.text);
  return constraint;
}

// A comment counts as one.
std::string_view afterBlanks(std::string_view text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    const size_t end = text.starts_with("/*") ? text.find("*/", 2) : text.npos;
    if (end == text.npos) return text;
    text.remove_prefix(end + 2);
  }
}

bool isInSomeRegister(const Operand& operand) {
  return operand.isRegister() || operand.isMachine() || operand.isUndefined();
}

Bank bankOfOperand(const Function& function, const Operand& operand) {
  if (operand.isMachine()) return function.isa->target->registerFile().bankOf(operand.machineRegister());
  return bankOf(operand.isRegister() ? function.registers[operand.reg()].type : operand.type);
}

bool suitsConstraint(const Function& function, const Operand& operand, const Constraint& constraint) {
  const AssemblyRules& rules = function.isa->target->assemblyRules();
  const bool isInRegister = isInSomeRegister(operand);
  const Bank bank = isInRegister ? bankOfOperand(function, operand) : Bank::Special;
  const bool isPlainSymbol = operand.isSymbol() && operand.detail == Operand::noDetail;
  if (constraint.isIndirect) {
    if (constraint.codes != "m" && !rules.isStackRegister(constraint.codes)) return false;
    return rules.foldsAddresses ? bank == Bank::Integer || operand.isSlot() || isPlainSymbol
                                : bank == Bank::Integer && operand.value == 0;
  }
  if (constraint.codes == "i") return (operand.isImmediate() && isInteger(operand.type)) || isPlainSymbol;
  if (bank == Bank::Special || operand.value != 0) return false;
  if (constraint.codes == "r" || constraint.isTied()) return true;
  if (rules.isCondition(constraint.name())) return constraint.isDef() && bank == Bank::Integer;
  const MachineRegister named = rules.registerNamed(constraint.name());
  return named != noMachineRegister && function.isa->target->registerFile().bankOf(named) == bank;
}

}  // namespace

std::string_view Constraint::name() const {
  const bool isName = codes.starts_with('{') && codes.find('}') == codes.size() - 1;
  return isName ? codes.substr(1, codes.size() - 2) : std::string_view();
}

Constraints::Constraints(std::string_view list, Location location) {
  for (size_t start = 0; !list.empty() && start <= list.size();) {
    if (size() == Constraint::countLimit)
      fail(location, "assembly may have at most {} constraints", Constraint::countLimit);
    const size_t end = std::min(list.find(',', start), list.size());
    Constraint next = parseConstraint(list.substr(start, end - start), location);
    start = end + 1;
    if (next.isTied()) {
      const bool isTaken = std::ranges::count(*this, next.tie, &Constraint::tie) != 0;
      if (next.tie >= size() || (*this)[next.tie].kind != Constraint::Kind::Output || isTaken)
        fail(location, "the constraint '{}' needs an earlier output to which no other is tied", next.text);
    }
    if (next.kind != Constraint::Kind::Clobber)
      next.position = (next.isDef() ? defCount : next.isUse() ? useCount : labelCount)++;
    push_back(next);
  }
  if (labelCount != 0) defCount++;
}

std::string_view takeConstraintCode(std::string_view& codes) {
  size_t length = 1;
  if (codes[0] == '{') {
    length = std::min(codes.find('}'), codes.size()) + 1;
  } else if (codes[0] == '^') {
    length = 3;
  } else if (codes[0] == '@' && codes.size() > 1 && isDigit(codes[1])) {
    length = 2 + static_cast<size_t>(codes[1] - '0');
  } else if (isDigit(codes[0])) {
    length = codes.find_first_not_of("0123456789");
  }
  const std::string_view code = codes.substr(0, length);
  codes.remove_prefix(code.size());
  return code;
}

// A label starts a statement. One that is a number may be defined again, and `${:uid}` differs in each copy.
bool definesSymbol(std::string_view text) {
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\n;", start), text.size());
    std::string_view rest = text.substr(start, end - start);
    start = end + 1;
    for (;;) {
      rest = afterBlanks(rest);
      if (rest.starts_with(".macro") || rest.starts_with(".equiv") || rest.starts_with('"')) return true;
      const auto length = static_cast<size_t>(std::ranges::find_if_not(rest, isNameCharacter) - rest.begin());
      const std::string_view next = afterBlanks(rest.substr(length));
      if (length == 0 || !next.starts_with(':')) break;
      if (!isDigit(rest[0])) return true;
      rest = next.substr(1);
    }
  }
  return false;
}

void verifyMachineAssembly(const Function& function, InstructionId id) {
  const Location location = function[id].location;
  if (function[id].opcode != core::Asm)
    fail(location, "'{}' takes no constraints", function.rowOf(id).name());
  requireAssemblyRules(*function.isa, location);
  const InlineAssembly assembly = function.assemblyOf(id);
  const Constraints constraints(assembly.constraints, location);
  const auto defs = function.defs(id);
  const auto uses = function.uses(id);
  if (defs.size() < constraints.defCount || uses.size() < constraints.useCount)
    fail(location, "'asm' has more constraints than operands");
  for (const Constraint& each : constraints) {
    if (each.kind == Constraint::Kind::Label) continue;
    if (each.kind == Constraint::Kind::Clobber) fail(location, "in machine code, a clobber is a target");
    const Operand& operand = (each.isDef() ? defs : uses)[each.position];
    const Constraint* const output = each.isTied() ? &constraints[each.tie] : nullptr;
    if (!suitsConstraint(function, operand, each) ||
        (output != nullptr &&
         (!output->isDef() || each.isIndirect ||
          bankOfOperand(function, defs[output->position]) != bankOfOperand(function, operand))))
      fail(location, "an operand of 'asm' does not suit the constraint '{}'", each.text);
  }
  if (constraints.labelCount != 0 && bankOfOperand(function, defs[constraints.defCount - 1]) != Bank::Integer)
    fail(location, "the number of a label needs an integer register");
  if (!std::ranges::all_of(uses.subspan(constraints.useCount), isInSomeRegister))
    fail(location, "an operand of 'asm' that has no constraint must be a register");
}

}  // namespace usm
