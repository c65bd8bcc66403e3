#include "formats/llvm/translate/integers.h"

#include <algorithm>

#include "formats/llvm/translate/calls.h"
#include "formats/llvm/translate/locals.h"

namespace usm::llvm {

using namespace portable;

Number numberOf(const IrType* type, Bits128 bits) {
  Number number{type, Operand::constant(type->parts[0].type, static_cast<int64_t>(bits))};
  if (type->isWide()) number.high = Operand::constant(type->parts[1].type, static_cast<int64_t>(bits >> 64));
  return number;
}

Integers::Words Integers::partsOf(const Number& number) const {
  if (!number.type->isLong())
    return number.type->isWide() ? Integers::Words{number.low, number.high} : Integers::Words{number.low};
  const Operand* first = &out.parts[number.firstPart];
  return {first, first + number.type->partCount};
}

Integers::Words Integers::wordsOf(const Number& number, bool isSigned) const {
  Integers::Words words = partsOf(number);
  words.back() = out.resize(words.back(), Type::I64, isSigned);
  return words;
}

Number Integers::fromWords(const IrType* type, Integers::Words words) const {
  words.resize(type->partCount);
  words.back() = out.resize(words.back(), type->parts.back().type);
  const Number number{type, words[0], type->isWide() ? words[1] : Operand(), out.startValue(type).firstPart};
  if (type->isLong()) std::ranges::copy(words, out.parts.extend(words.size()));
  return number;
}

Number Integers::select(const Operand& condition, const Number& ifSet, const Number& ifClear) const {
  if (!ifSet.type->isWide()) return {ifSet.type, out.select(condition, ifSet.low, ifClear.low)};
  Integers::Words words = partsOf(ifSet);
  const Integers::Words others = partsOf(ifClear);
  for (size_t i = 0; i < words.size(); i++) words[i] = out.select(condition, words[i], others[i]);
  return fromWords(ifSet.type, std::move(words));
}

Number Integers::resize(const Number& number, unsigned bits, bool isSigned) const {
  const IrType* type = out.types.integer(bits);
  if (!type->isWide()) return {type, out.resize(number.low, type->parts[0].type, isSigned)};
  if (bits <= number.bits()) return fromWords(type, partsOf(number));
  Integers::Words words = wordsOf(number, isSigned);
  if (words.size() < type->partCount) {
    const Operand top = words.back();
    words.resize(type->partCount, !isSigned           ? word(0)
                                  : top.isImmediate() ? word(top.value >> 63)
                                                      : out.binary(Sar, top, 63));
  }
  return fromWords(type, std::move(words));
}

Number Integers::magnitude(const Number& number) const { return withSign(number, signOf(number)); }

Number Integers::wideBinary(Opcode opcode, const Number& left, const Number& right) const {
  if (opcode >= Div && opcode <= URem) return divide(opcode, left, right);
  Integers::Words words = wordsOf(left, opcode == Sar);
  if (isShift(opcode)) return fromWords(left.type, shiftWords(opcode, std::move(words), right.low));
  const Integers::Words others = wordsOf(right, false);
  if (opcode == Mul) return fromWords(left.type, multiplyWords(words, others));
  if (opcode <= Sub) return fromWords(left.type, addWords(opcode, std::move(words), others));
  for (size_t i = 0; i < words.size(); i++) words[i] = out.binary(opcode, words[i], others[i]);
  return fromWords(left.type, std::move(words));
}

// The opcode is Add or Sub. At most one of a word's two steps wraps.
Integers::Words Integers::addWords(Opcode opcode, Integers::Words left, const Integers::Words& right) const {
  Operand carry = word(0);
  for (size_t i = 0; i < left.size(); i++) {
    for (const Operand term : {right[i], std::exchange(carry, word(0))}) {
      if (term == word(0)) continue;
      const Operand before = std::exchange(left[i], out.binary(opcode, left[i], term));
      if (i + 1 == left.size()) continue;
      const Operand wraps = out.compute(ULt, Type::I64, {opcode == Add ? left[i] : before, term});
      carry = carry == word(0) ? wraps : out.binary(Or, carry, wraps);
    }
  }
  return left;
}

// Long multiplication. Each row is the sum of its products' lower words and, a place higher, their upper
// ones.
Integers::Words Integers::multiplyWords(const Integers::Words& left, const Integers::Words& right) const {
  const size_t count = left.size();
  Integers::Words sum;
  for (size_t row = 0; row < count; row++) {
    for (const size_t raise : {0, 1}) {
      Integers::Words terms(count, word(0));
      for (size_t i = 0; row + i + raise < count; i++) {
        if (left[i] == word(0) || right[row] == word(0)) continue;
        terms[row + i + raise] = out.binary(raise == 0 ? Mul : UMulHigh, left[i], right[row]);
      }
      sum = sum.empty() ? terms : addWords(Add, std::move(sum), terms);
    }
  }
  return sum;
}

// First by the count modulo 64, which is how a portable shift takes it, and then by whole words, one step
// for each higher bit of the count. The words are ordered so that bits always move towards the first.
Integers::Words Integers::shiftWords(Opcode opcode, Integers::Words words, const Operand& count) const {
  const Opcode forwards = opcode == Shl ? Shl : Shr;
  const Opcode backwards = opcode == Shl ? Shr : Shl;
  const bool isKnown = count.isImmediate();
  if (opcode == Shl) std::ranges::reverse(words);
  const Operand fill = opcode == Sar ? out.binary(Sar, words.back(), 63) : word(0);
  if (!isKnown || (count.value & 63) != 0) {
    const Operand distance = isKnown ? word(count.value & 63) : count;
    // In two steps, because no shift is by 64.
    const Operand rest = isKnown ? word(64 - distance.value) : out.binary(Xor, count, 63);
    for (size_t i = 0; i + 1 < words.size(); i++) {
      const Operand next = isKnown ? words[i + 1] : out.binary(backwards, words[i + 1], 1);
      const Operand crossing = out.binary(backwards, next, rest);
      words[i] = out.binary(Or, out.binary(forwards, words[i], distance), crossing);
    }
    words.back() = out.binary(opcode, words.back(), distance);
  }
  for (size_t step = 1; step < words.size(); step *= 2) {
    const auto bit = static_cast<int64_t>(64 * step);
    if (isKnown && (count.value & bit) == 0) continue;
    const Operand moves = isKnown ? Operand() : out.binary(And, count, bit);
    for (size_t i = 0; i < words.size(); i++) {
      const Operand moved = i + step < words.size() ? words[i + step] : fill;
      words[i] = isKnown ? moved : out.select(moves, moved, words[i]);
    }
  }
  if (opcode == Shl) std::ranges::reverse(words);
  return words;
}

// The highest pair of words that differ decides, and only the last has a sign.
Operand Integers::compareWords(Opcode opcode, const Integers::Words& left,
                               const Integers::Words& right) const {
  const Opcode withoutSign = opcode >= Lt && opcode <= Ge ? static_cast<Opcode>(opcode - Lt + ULt) : opcode;
  Operand holds = out.binary(withoutSign, left[0], right[0]);
  for (size_t i = 1; i < left.size(); i++) {
    const Operand here = out.binary(i + 1 == left.size() ? opcode : withoutSign, left[i], right[i]);
    holds = out.select(out.binary(Eq, left[i], right[i]), holds, here);
  }
  return holds;
}

Number Integers::divide(Opcode opcode, const Number& left, const Number& right) const {
  const bool isSigned = opcode == Div || opcode == Rem;
  if (!left.type->isLong()) {
    constexpr std::array names{"__divti3", "__udivti3", "__modti3", "__umodti3"};
    const std::array whole{resize(left, 128, isSigned), resize(right, 128, isSigned)};
    return resize(callRoutine(out, names.at(opcode - Div), whole[0].type, whole), left.bits());
  }
  const Integers::Words dividend = wordsOf(isSigned ? magnitude(left) : left, false);
  const Integers::Words divisor = wordsOf(isSigned ? magnitude(right) : right, false);
  const Number result = fromWords(left.type, divideWords(opcode >= Rem, dividend, divisor));
  return isSigned ? withSign(result, signOf(opcode == Rem ? left : binary(Xor, left, right))) : result;
}

// Long division, as a loop that takes a bit at a time: libgcc has no routine past two words. The dividend
// is shifted into the remainder above it, and the quotient's bits take its place.
Integers::Words Integers::divideWords(bool wantsRemainder, const Integers::Words& dividend,
                                      const Integers::Words& divisor) const {
  const size_t count = dividend.size();
  Integers::Words state(2 * count);
  for (size_t i = 0; i < state.size(); i++)
    state[i] = out.compute(core::Copy, Type::I64, {i < count ? dividend[i] : word(0)});
  const Operand rounds = out.compute(core::Copy, Type::I64, {word(static_cast<int64_t>(64 * count))});
  const BlockId loop = out.function->addBlock();
  const BlockId done = out.function->addBlock();
  out.add(Jump, {}, {Operand::of(loop)});
  out.locals.continueIn(loop);

  Integers::Words next = shiftWords(Shl, state, word(1));
  const Integers::Words remainder(next.data() + count, next.data() + next.size());
  const Operand fits = compareWords(UGe, remainder, divisor);
  const Integers::Words reduced = addWords(Sub, remainder, divisor);
  next[0] = out.binary(Or, next[0], out.resize(fits, Type::I64));
  for (size_t i = 0; i < count; i++) next[count + i] = out.select(fits, reduced[i], remainder[i]);
  for (size_t i = 0; i < state.size(); i++) out.add(core::Copy, {state[i]}, {next[i]});
  out.add(Sub, {rounds}, {rounds, word(1)});
  out.add(JumpNotZero, {}, {rounds, Operand::of(loop), Operand::of(done)});
  out.locals.continueIn(done);
  const Operand* first = state.data() + (wantsRemainder ? count : 0);
  return {first, first + count};
}

}  // namespace usm::llvm
