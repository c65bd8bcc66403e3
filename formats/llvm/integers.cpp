#include "formats/llvm/integers.h"

#include "formats/llvm/calls.h"

namespace usm::llvm {

using namespace portable;

Number numberOf(const IrType* type, Bits128 bits) {
  Number number{type, Operand::constant(type->parts[0].type, static_cast<int64_t>(bits))};
  if (type->isWide()) number.high = Operand::constant(type->parts[1].type, static_cast<int64_t>(bits >> 64));
  return number;
}

Number Integers::select(const Operand& condition, const Number& ifSet, const Number& ifClear) const {
  return {ifSet.type, out.select(condition, ifSet.low, ifClear.low),
          ifSet.type->isWide() ? out.select(condition, ifSet.high, ifClear.high) : Operand()};
}

Number Integers::resize(const Number& number, unsigned bits, bool isSigned) const {
  const IrType* type = out.types.integer(bits);
  const Operand low = out.resize(number.low, type->parts[0].type, isSigned);
  if (!type->isWide()) return {type, low};
  Operand high = number.high;
  if (!number.type->isWide()) high = isSigned ? out.binary(Sar, low, 63) : word(0);
  return {type, low, out.resize(high, type->parts[1].type, isSigned)};
}

// Long multiplication in digits of 32 bits. No partial sum overflows a word.
Number Integers::multiplyWords(const Operand& left, const Operand& right) const {
  auto lowOf = [&](const Operand& operand) { return out.binary(And, operand, UINT32_MAX); };
  auto highOf = [&](const Operand& operand) { return out.binary(Shr, operand, 32); };
  auto addProduct = [&](const Operand& sum, const Operand& a, const Operand& b) {
    return out.binary(Add, sum, out.binary(Mul, a, b));
  };
  const std::array a{lowOf(left), highOf(left)};
  const std::array b{lowOf(right), highOf(right)};
  const Operand first = addProduct(highOf(out.binary(Mul, a[0], b[0])), a[1], b[0]);
  const Operand second = addProduct(lowOf(first), a[0], b[1]);
  const Operand third = addProduct(highOf(first), a[1], b[1]);
  const Operand high = out.binary(Add, third, highOf(second));
  return {out.types.integer(128), out.binary(Mul, left, right), high};
}

Number Integers::wideBinary(Opcode opcode, const Number& left, const Number& right) const {
  const bool isSigned = opcode == Div || opcode == Rem || opcode == Sar;
  const Number whole = resize(left, 128, isSigned);
  if (isShift(opcode)) return resize(shift128(opcode, whole, right.low), left.bits());
  return resize(binary128(opcode, whole, resize(right, 128, isSigned)), left.bits());
}

Number Integers::binary128(Opcode opcode, const Number& left, const Number& right) const {
  switch (opcode) {
    case Div: return callRoutine(out, "__divti3", left.type, std::array{left, right});
    case UDiv: return callRoutine(out, "__udivti3", left.type, std::array{left, right});
    case Rem: return callRoutine(out, "__modti3", left.type, std::array{left, right});
    case URem: return callRoutine(out, "__umodti3", left.type, std::array{left, right});
    case Mul: {
      Number product = multiplyWords(left.low, right.low);
      for (const auto& [high, low] : {std::pair{left.high, right.low}, std::pair{right.high, left.low}}) {
        if (high != word(0)) product.high = out.binary(Add, product.high, out.binary(Mul, low, high));
      }
      return product;
    }
    default: break;
  }
  Number result{left.type, out.binary(opcode, left.low, right.low),
                out.binary(opcode, left.high, right.high)};
  if (opcode == Add || opcode == Sub) {
    const Operand carry = opcode == Add ? out.compute(ULt, Type::I64, {result.low, left.low})
                                        : out.compute(ULt, Type::I64, {left.low, right.low});
    result.high = out.binary(opcode, result.high, carry);
  }
  return result;
}

// Bits leave the source word and enter the sink. A portable shift takes its count modulo 64.
Number Integers::shift128(Opcode opcode, const Number& number, const Operand& count) const {
  const bool isLeft = opcode == Shl;
  const Operand& source = isLeft ? number.low : number.high;
  const Operand& sink = isLeft ? number.high : number.low;
  const Opcode forwards = isLeft ? Shl : Shr;
  const Opcode backwards = isLeft ? Shr : Shl;
  auto join = [&](const Operand& newSource, const Operand& newSink) {
    return isLeft ? Number{number.type, newSource, newSink} : Number{number.type, newSink, newSource};
  };
  auto fill = [&] { return opcode == Sar ? out.binary(Sar, source, 63) : word(0); };
  if (count.isImmediate()) {
    const int64_t distance = count.value & 63;
    const Operand shifted = out.binary(opcode, source, distance);
    if ((count.value & 64) != 0) return join(fill(), shifted);
    if (distance == 0) return number;
    const Operand crossing = out.binary(backwards, source, 64 - distance);
    return join(shifted, out.binary(Or, out.binary(forwards, sink, distance), crossing));
  }
  const Operand shifted = out.binary(opcode, source, count);
  const Operand complement = out.binary(Xor, count, 63);
  const Operand crossing = out.binary(backwards, out.binary(backwards, source, 1), complement);
  const Operand merged = out.binary(Or, out.binary(forwards, sink, count), crossing);
  const Operand isFar = out.binary(And, count, 64);
  const Operand newSource = out.select(isFar, fill(), shifted);
  return join(newSource, out.select(isFar, shifted, merged));
}

Operand Integers::wideCompare(Opcode opcode, const Number& left, const Number& right) const {
  const Opcode forLow = opcode >= Lt && opcode <= Ge ? static_cast<Opcode>(opcode - Lt + ULt) : opcode;
  const Operand byLow = out.binary(forLow, left.low, right.low);
  const Operand byHigh = out.binary(opcode, left.high, right.high);
  return out.select(out.binary(Eq, left.high, right.high), byLow, byHigh);
}

}  // namespace usm::llvm
