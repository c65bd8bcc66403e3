#include "isa/portable/wide/word_builder.h"

#include <algorithm>
#include <array>

#include "isa/portable/evaluate.h"

namespace usm::portable {
namespace {

// An operand that equals the result, or none. A constant of a commutative operation is on the right.
Operand resultByIdentity(Opcode opcode, const Operand& left, const Operand& right) {
  if (isShift(opcode) && isConstant(left, 0)) return left;
  if (isConstant(right, 0) && !isComparison(opcode) && !isDivision(opcode))
    return opcode == Mul || opcode == And || opcode == MulHigh || opcode == UMulHigh ? right : left;
  if (isConstant(right, -1) && (opcode == And || opcode == Or)) return opcode == And ? left : right;
  if (isConstant(right, 1) && opcode == Mul) return left;
  if (isConstant(right, 1) && opcode == UMulHigh) return right.withValue(0);
  return {};
}

}  // namespace

Words wordsOfConstant(unsigned bits, int64_t value) {
  Words words(wordCountOf(bits));
  for (size_t i = 0; i < words.size(); i++)
    words[i] = Operand::constant(typeOfWord(bits, i), i == 0 ? value : value >> 63);
  return words;
}

void WordBuilder::start(Function& target) {
  function = &target;
  scratch_ = {};
  signSources_.clear();
}

Operand WordBuilder::apply(Opcode opcode, const Operand& left, const Operand& right) const {
  const Type type = isComparison(opcode) ? Type::I64 : left.type;
  if (left.isImmediate() && right.isImmediate()) {
    if (const auto known = evaluate(opcode, type, std::array{left, right})) return *known;
  } else if (left.isImmediate() && has(opcode, traits::Commutative)) {
    return apply(opcode, right, left);
  }
  const Operand same = resultByIdentity(opcode, left, right);
  return same.isNone() ? compute(opcode, type, {left, right}) : same;
}

Operand WordBuilder::apply(Opcode opcode, const Operand& operand) const {
  return operand.isImmediate() ? evaluate(opcode, operand.type, {&operand, 1}).value()
                               : compute(opcode, operand.type, {operand});
}

Operand WordBuilder::choose(const Operand& condition, const Operand& ifSet, const Operand& otherwise) const {
  if (condition.isImmediate()) return condition.value != 0 ? ifSet : otherwise;
  return ifSet == otherwise ? ifSet : select(condition, ifSet, otherwise);
}

std::pair<Operand, Operand> WordBuilder::withCarry(Opcode opcode, const Operand& left, const Operand& right,
                                                   const Operand& carry) const {
  const std::array operands{left, right, carry};
  if (const auto known = evaluateChecked(opcode, operands)) return {known->value, word(known->flag ? 1 : 0)};
  if (opcode == AddCarry && isConstant(left, 0) && isConstant(right, 0))
    return {resize(carry, left.type), word(0)};
  if (opcode == SubBorrow && left.isImmediate() && left == right)
    return {apply(Neg, resize(carry, left.type)), carry};
  if (opcode == SubBorrow && isConstant(left, -1) && isConstant(carry, 0))
    return {apply(Xor, right, -1), carry};
  const Operand value = function->addTemporary(left.type);
  const Operand flag = function->addTemporary(Type::I64);
  isConstant(carry, 0) ? add(withoutCarry(opcode), {value, flag}, {left, right})
                       : add(opcode, {value, flag}, {left, right, carry});
  return {value, flag};
}

Operand WordBuilder::signOf(const Operand& value) {
  const Operand whole = resize(value, Type::I64, true);
  const Operand sign = apply(Sar, whole, 63);
  if (sign.isRegister() && whole.isRegister()) {
    signSources_.resize(function->registers.size());
    signSources_[sign.reg()] = whole.reg();
  }
  return sign;
}

bool WordBuilder::isSignOf(const Operand& upper, const Operand& lower) const {
  if (lower.isImmediate()) return isConstant(upper, lower.value >> 63);
  return upper.isRegister() && lower.isRegister() && upper.id < signSources_.size() &&
         signSources_[upper.reg()] == lower.reg();
}

// The jump's operand `label` comes to name the new block.
void WordBuilder::continueAfter(InstructionId jump, size_t label) {
  block = function->splitAfter(block, jump);
  function->retarget(function->uses(jump)[label], block);
  addedBlocks.push_back(block);
}

WordBuilder::Loop WordBuilder::beginLoop(const Words& initialValues) {
  const Operand above = Operand::of(block);
  continueAfter(add(Jump, {}, {above}), 0);
  Loop loop{.header = block};
  for (const Operand& initial : initialValues) {
    const Operand variable = loop.variables.emplace_back(function->addTemporary(initial.type));
    loop.phis.push_back(add(core::Phi, {variable}, {above, initial, above, initial}));
  }
  return loop;
}

void WordBuilder::endLoop(const Loop& loop, const Words& nextValues, const Operand& condition) {
  for (size_t i = 0; i < loop.phis.size(); i++) {
    const auto uses = function->uses(loop.phis[i]);
    uses[2] = Operand::of(block);
    uses[3] = nextValues[i];
  }
  const Operand header = Operand::of(loop.header);
  continueAfter(add(JumpNotZero, {}, {condition, header, header}), 2);
}

Operand WordBuilder::scratch(uint64_t size) {
  if (!scratch_) {
    const BlockId entry = function->entry();
    Builder::justBefore(*function, entry, (*function)[entry].first).stackSlot(size, 8);
    scratch_ = (*function)[entry].first;
  }
  int64_t& reserved = function->uses(scratch_)[0].value;
  reserved = std::max(reserved, static_cast<int64_t>(size));
  return function->defs(scratch_)[0];
}

}  // namespace usm::portable
