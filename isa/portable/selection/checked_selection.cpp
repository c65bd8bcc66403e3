// Keeps the flag of checked arithmetic in the condition codes, from its instruction to its readers.
//
// Selection goes backwards, so a reader comes first. It reads the condition codes as if they were right, and
// leaves a mark above itself. By the time that the arithmetic is selected, all that lies between the two is
// machine code, whose rows say whether it overwrites them. If something does, the arithmetic moves down to
// the mark, or else is repeated there. Only a carry that depends on another goes through a register then.
//
// A mark is a `barrier` that names the flag. It counts as overwriting the condition codes, since it may yet
// turn into code that does.
#include <algorithm>

#include "isa/portable/selection/selector.h"

namespace usm::portable {
namespace {

constexpr uint32_t noEpoch = UINT32_MAX;  // in which no load can be folded

bool overwritesConditionCodes(const Function& function, InstructionId id) {
  const OpcodeRow& row = function.rowOf(id);
  const auto isSpecial = [](const OperandRole& role) { return role.bank == Bank::Special; };
  return isAnyOf(function[id].opcode, Barrier, core::Asm) || row.has(trait::Call) ||
         std::ranges::any_of(std::span(row.roles).first(row.defCount), isSpecial);
}

// Of the instructions between the two.
bool keepsConditionCodes(const Function& function, InstructionId above, InstructionId mark) {
  InstructionId id = function[above].next;
  while (id && id != mark && !overwritesConditionCodes(function, id)) id = function[id].next;
  return id == mark;
}

bool mayMoveDown(const Function& function, InstructionId checked, InstructionId mark) {
  // Its operands live that much longer, and the search stays linear.
  constexpr int farthest = 32;
  const auto results = function.defs(checked);
  const auto isResult = [&](const Operand& use) {
    return use.isRegister() && (use.id == results[0].id || use.id == results[1].id);
  };
  InstructionId id = function[checked].next;
  for (int distance = 0; id && id != mark && distance < farthest; distance++, id = function[id].next) {
    if (std::ranges::any_of(function.uses(id), isResult)) return false;
  }
  return id == mark;
}

}  // namespace

bool Selector::isFlag(const Operand& value) const {
  const InstructionId id = value.isRegister() ? values_[value.reg()].definition : InstructionId();
  return id && isChecked((*function_)[id].opcode) && function_->defs(id)[1].id == value.id;
}

// Front ends widen, negate and test a flag on the way to its reader.
std::optional<Selector::TestedFlag> Selector::flagBehind(Operand value) const {
  constexpr int deepest = 6;  // enough for the tests and extensions that front ends stack up
  bool isNegated = false;
  for (int depth = 0; depth < deepest; depth++) {
    if (isFlag(value)) return TestedFlag{value.reg(), isNegated};
    const Node node = definitionOf(value);
    const bool takesConstant = node[1].isImmediate() && isInteger(node[1].type);
    const bool flips = node.opcode == Xor && takesConstant && node[1] == Operand::constant(node[1].type, 1);
    const bool tests = isEquality(node.opcode) && takesConstant && node[1].value == 0;
    const bool masks = node.opcode == And && takesConstant && (node[1].value & 1) != 0;
    if (!flips && !tests && !masks && node.opcode != ZExt && node.opcode != SExt) break;
    isNegated ^= flips || node.opcode == Eq;
    value = node[0];
  }
  return std::nullopt;
}

// False if the flag had better come in a register.
bool Selector::requestInConditionCodes(RegisterId flag) {
  const InstructionId checked = values_[flag].definition;
  const Opcode opcode = (*function_)[checked].opcode;
  if (values_[flag].block == at_.block) {
    values_[flag].isTested = true;
    marks_.add(flag, at_.add(Barrier, {}, {function_->operandFor(flag)}));
    return true;
  }
  if (takesCarry(opcode) || uncheckedOf(opcode) == Mul) return false;
  repeatForFlag(checked);
  return true;
}

std::optional<FlagTest> Selector::findFlagTest(const Condition& condition) {
  const auto& [comparison, left, right] = condition;
  if (!isEquality(comparison) || !isInteger(left.type) || !right.isImmediate() || right.value != 0) return {};
  const std::optional<TestedFlag> tested = flagBehind(left);
  if (!tested || !requestInConditionCodes(tested->flag)) return {};
  return FlagTest{(*function_)[values_[tested->flag].definition].opcode,
                  tested->isNegated != (comparison == Eq)};
}

void Selector::repeatForFlag(InstructionId checked) {
  Node node = nodeOf(checked);
  node.result = {};
  const uint32_t epoch = std::exchange(memoryEpoch_, noEpoch);
  select(node);
  memoryEpoch_ = epoch;
}

// Hardware may keep a borrow as the opposite of a carry, so neither stands for the other.
void Selector::supplyCarry(const Node& node) {
  if (const std::optional<TestedFlag> carry = flagBehind(node[2]); carry && !carry->isNegated) {
    const Opcode source = (*function_)[values_[carry->flag].definition].opcode;
    if (withoutCarry(source) == withoutCarry(node.opcode) && requestInConditionCodes(carry->flag)) return;
  }
  emitCarryFromRegister(node.opcode, use(node[2]));
}

void Selector::selectChecked(InstructionId id) {
  Node node = nodeOf(id);
  const Operand flag = function_->defs(id)[1];
  const Value& flagState = values_[flag.reg()];
  if (!flagState.isDemanded && !flagState.isTested && !takesCarry(node.opcode)) {
    node.opcode = (*function_)[id].opcode = uncheckedOf(node.opcode);
    return select(node);
  }
  if (!values_[node.result.reg()].isDemanded) node.result = {};
  std::vector<InstructionId> marks;
  for (const InstructionId mark : marks_[flag.reg()]) marks.push_back(mark);
  if (!marks.empty() && !keepsConditionCodes(*function_, id, marks[0]) &&
      mayMoveDown(*function_, id, marks[0])) {
    at_.before = marks[0];
    memoryEpoch_ = noEpoch;
  }
  if (takesCarry(node.opcode)) supplyCarry(node);
  select(node);

  const InstructionId place = at_.before;
  InstructionId above = place;
  for (const InstructionId mark : marks) {
    at_.before = mark;
    if (mark != above && !keepsConditionCodes(*function_, above, mark))
      takesCarry(node.opcode) ? emitCarryFromRegister(node.opcode, use(flag.withType(Type::I32)))
                              : repeatForFlag(id);
    above = mark;
  }
  at_.before = place;
  if (flagState.isDemanded) emitFlagToRegister(node.opcode, flag);
  for (const InstructionId mark : marks) function_->remove(at_.block, mark);
}

}  // namespace usm::portable
