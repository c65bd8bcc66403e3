// The operations that take one pass over the words.
#include "isa/portable/wide/arithmetic.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace usm::portable {

Words WideArithmetic::resized(Words value, unsigned bits, bool isSigned) {
  const size_t count = wordCountOf(bits);
  if (count > value.size()) {
    value.back() = resize(value.back(), Type::I64, isSigned);
    const bool isFilled = value.size() > 1 && isSignOf(value.back(), value.end()[-2]);
    const Operand fill = !isSigned ? word(0) : isFilled ? value.back() : signOf(value.back());
    value.resize(count, fill);
  }
  value.resize(count);
  value.back() = resize(value.back(), typeOfWord(bits, count - 1), isSigned);
  return value;
}

bool WideArithmetic::isOneWord(const Words& value, bool isSigned) const {
  return std::all_of(value.begin() + 1, value.end(), [&](const Operand& upper) {
    return isSigned ? isSignOf(upper, value[0]) : isConstant(upper, 0);
  });
}

Words WideArithmetic::bitwise(Opcode opcode, Words left, const Words& right) const {
  for (size_t i = 0; i < left.size(); i++) left[i] = apply(opcode, left[i], right[i]);
  return left;
}

Words WideArithmetic::chosen(const Operand& condition, Words ifSet, const Words& otherwise) const {
  for (size_t i = 0; i < ifSet.size(); i++) ifSet[i] = choose(condition, ifSet[i], otherwise[i]);
  return ifSet;
}

WideArithmetic::Checked WideArithmetic::sum(Opcode opcode, Words left, const Words& right,
                                            Operand carry) const {
  for (size_t i = 0; i < left.size(); i++)
    std::tie(left[i], carry) = withCarry(opcode, left[i], right[i], carry);
  return {std::move(left), carry};
}

// A sum overflows if its sign is neither operand's, and a difference is the sum that gives back its left one.
WideArithmetic::Checked WideArithmetic::signedSum(Opcode opcode, const Words& left,
                                                  const Words& right) const {
  Words value = sum(opcode, left, right).value;
  const Operand total = opcode == AddCarry ? value.back() : left.back();
  const Operand first = apply(Xor, total, opcode == AddCarry ? left.back() : value.back());
  const Operand second = apply(Xor, total, right.back());
  return {std::move(value), apply(Lt, apply(And, first, second), 0)};
}

Words WideArithmetic::withSign(const Words& value, const Operand& sign) const {
  Words signs(value.size(), sign);
  signs.back() = resize(sign, value.back().type);
  return sum(SubBorrow, bitwise(Xor, value, signs), signs).value;
}

Operand WideArithmetic::anyBit(const Words& value) const {
  Operand bits = value[0];
  for (size_t i = 1; i < value.size(); i++) bits = apply(Or, bits, resize(value[i], Type::I64));
  return bits;
}

// It is the borrow of the difference. Flipping both signs turns the signed order into the unsigned one.
Operand WideArithmetic::isLess(const Words& left, const Words& right, bool isSigned, bool isNegated) const {
  std::array tops{left.back(), right.back()};
  for (Operand& top : tops) top = resize(top, Type::I64, isSigned);
  const auto isZero = [](const Operand& it) { return isConstant(it, 0); };
  const auto isFull = [](const Operand& it) { return isConstant(it, -1); };
  if (std::all_of(right.begin(), right.end() - 1, isZero) ||
      std::all_of(left.begin(), left.end() - 1, isFull)) {
    const Opcode less = isSigned ? Lt : ULt;
    return apply(isNegated ? negationOf(less) : less, tops[0], tops[1]);
  }
  for (Operand& top : tops) top = apply(Xor, top, isSigned ? INT64_MIN : 0);
  Operand borrow = word(0);
  for (size_t i = 0; i + 1 < left.size(); i++)
    borrow = withCarry(SubBorrow, left[i], right[i], borrow).second;
  return apply(Xor, withCarry(SubBorrow, tops[0], tops[1], borrow).second, isNegated ? 1 : 0);
}

Operand WideArithmetic::compare(Opcode comparison, const Words& left, const Words& right) const {
  const bool isSigned = isSignedOperation(comparison);
  if (isOneWord(left, true) && isOneWord(right, true)) return apply(comparison, left[0], right[0]);
  if (isOneWord(left, false) && isOneWord(right, false))
    return apply(withoutSign(comparison), left[0], right[0]);
  switch (withoutSign(comparison)) {
    case ULt: return isLess(left, right, isSigned, false);
    case UGe: return isLess(left, right, isSigned, true);
    case UGt: return isLess(right, left, isSigned, false);
    case ULe: return isLess(right, left, isSigned, true);
    default: return apply(comparison, anyBit(bitwise(Xor, left, right)), 0);
  }
}

// By Horner's rule over the words, which needs no wide division.
Operand WideArithmetic::countModulo(const Words& count, unsigned bits) const {
  if (std::has_single_bit(bits)) {
    const Operand low = resize(count[0], Type::I64);
    return low.isImmediate() ? apply(URem, low, bits) : low;
  }
  const auto base = static_cast<int64_t>((UINT64_MAX % bits + 1) % bits);
  Operand rest = word(0);
  for (auto each = count.rbegin(); each != count.rend(); ++each) {
    const Operand part = apply(URem, resize(*each, Type::I64), bits);
    rest = isConstant(rest, 0) ? part : apply(URem, apply(Add, apply(Mul, rest, base), part), bits);
  }
  return rest;
}

// First by the count modulo 64, which is how the shift of a word takes it, and then by whole words, one step
// for each higher bit of the count. The words are ordered so that bits always move towards the first.
Words WideArithmetic::shifted(Opcode opcode, const Words& value, const Operand& count) {
  const Opcode forwards = opcode == Shl ? Shl : Shr;
  const Opcode backwards = opcode == Shl ? Shr : Shl;
  const bool isKnown = count.isImmediate();
  Words words = inWholeWords(value, opcode == Sar);
  if (opcode == Shl) std::ranges::reverse(words);
  const Operand fill = opcode == Sar ? signOf(words.back()) : word(0);
  if (isKnown) words.erase(words.begin(), words.begin() + count.value / 64);
  if (!isKnown || count.value % 64 != 0) {
    const Operand distance = isKnown ? word(count.value % 64) : count;
    // An unknown count takes two steps, because no shift is by 64.
    const Operand rest = isKnown ? word(64 - distance.value) : apply(Xor, count, 63);
    for (size_t i = 0; i + 1 < words.size(); i++) {
      const Operand crossing = apply(backwards, apply(backwards, words[i + 1], isKnown ? 0 : 1), rest);
      words[i] = apply(Or, apply(forwards, words[i], distance), crossing);
    }
    words.back() = apply(opcode, words.back(), distance);
  }
  words.resize(value.size(), fill);
  for (size_t step = 1; !isKnown && step < words.size(); step *= 2) {
    const Operand moves = apply(And, count, static_cast<int64_t>(64 * step));
    for (size_t i = 0; i < words.size(); i++)
      words[i] = choose(moves, i + step < words.size() ? words[i + step] : fill, words[i]);
  }
  if (opcode == Shl) std::ranges::reverse(words);
  return resized(std::move(words), widthOf(value));
}

// For a count of zero, both shifts give the value.
Words WideArithmetic::rotated(const Words& value, const Operand& count) {
  const unsigned bits = widthOf(value);
  const Words raised = shifted(Shl, value, count);
  return bitwise(Or, raised, shifted(Shr, value, countModulo({apply(Sub, word(bits), count)}, bits)));
}

Words WideArithmetic::reversed(Opcode opcode, const Words& value) {
  Words words = inWholeWords(value);
  std::ranges::reverse(words);
  for (Operand& each : words) each = apply(opcode, each);
  return resized(shifted(Shr, words, word(widthOf(words) - widthOf(value))), widthOf(value));
}

// A run of zeros goes on into the next word only if it fills this one.
Operand WideArithmetic::countBits(Opcode opcode, Words value) const {
  if (opcode == Ctz) std::ranges::reverse(value);
  Operand total;
  for (const Operand& each : value) {
    const Operand count = resize(apply(opcode, each), Type::I64);
    if (total.isNone()) {
      total = count;
    } else {
      total = opcode == Popcount ? apply(Add, total, count)
                                 : choose(each, count, apply(Add, total, bitsOf(each.type)));
    }
  }
  return total;
}

}  // namespace usm::portable
