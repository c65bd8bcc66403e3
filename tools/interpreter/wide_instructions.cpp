// What an instruction does if it has an integer of more than 64 bits. It computes the exact result, and
// wraps that. Nothing here is shared with the legaliser, for which the interpreter is an oracle.
#include <cinttypes>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <functional>

#include "isa/portable/evaluate.h"
#include "tools/interpreter/activation.h"
#include "tools/interpreter/big_integer.h"

namespace usm::interpreter {
namespace {

using namespace portable;

bool holdsBetween(Opcode comparison, const BigInteger& x, const BigInteger& y) {
  switch (withoutSign(comparison)) {
    case Eq: return x == y;
    case Ne: return x != y;
    case ULt: return x < y;
    case ULe: return !(y < x);
    case UGt: return y < x;
    default: return !(x < y);
  }
}

BigInteger shiftedBy(Opcode opcode, unsigned bits, const BigInteger& x, BigInteger count) {
  const uint64_t distance = count.divideBy(bits);
  if (opcode == Rotl) return (x << distance) + (x >> (bits - distance));
  if (opcode == Rotr) return (x >> distance) + (x << (bits - distance));
  return opcode == Shl ? x << distance : x >> distance;
}

BigInteger withBytesSwapped(BigInteger x, unsigned bits) {
  auto* const bytes = reinterpret_cast<uint8_t*>(x.words());
  std::reverse(bytes, bytes + bits / 8);
  return x;
}

int64_t bitsCounted(Opcode opcode, const BigInteger& x, unsigned bits) {
  if (opcode == Clz) return bits - x.length();
  unsigned count = 0;
  for (unsigned i = 0; i < bits && (opcode == Popcount || !x.bit(i)); i++)
    count += x.bit(i) == (opcode == Popcount) ? 1 : 0;
  return count;
}

BigInteger withBitsReversed(const BigInteger& x, unsigned bits) {
  BigInteger reversed(x.size(), 0);
  for (unsigned i = 0; i < bits; i++) reversed.words()[i / 64] |= uint64_t{x.bit(bits - 1 - i)} << i % 64;
  return reversed;
}

BigInteger saturated(const BigInteger& x, unsigned bits, bool isSigned) {
  const BigInteger limit = BigInteger(x.size(), 1) << (isSigned ? bits - 1 : bits);
  return std::clamp(x, isSigned ? -limit : BigInteger(x.size(), 0), limit - BigInteger(x.size(), 1));
}

// The operands have been read as the opcode takes them.
BigInteger exactResultOf(Opcode opcode, unsigned bits, const BigInteger& x, const BigInteger& y) {
  if (isComparison(opcode)) return {x.size(), holdsBetween(opcode, x, y) ? 1 : 0};
  switch (opcode) {
    case Add: return x + y;
    case Sub: return x - y;
    case Mul: return x * y;
    case Neg: return -x;
    case And: return x.combined(y, std::bit_and());
    case Or: return x.combined(y, std::bit_or());
    case Xor: return x.combined(y, std::bit_xor());
    case MulHigh:
    case UMulHigh: return x * y >> bits;
    case Min:
    case UMin: return std::min(x, y);
    case Max:
    case UMax: return std::max(x, y);
    case AddSat:
    case UAddSat: return saturated(x + y, bits, opcode == AddSat);
    case SubSat:
    case USubSat: return saturated(x - y, bits, opcode == SubSat);
    case UAverage: return (x + y + BigInteger(x.size(), 1)) >> 1;
    case Abs: return x.isNegative() ? -x : x;
    case BitReverse: return withBitsReversed(x, bits);
    case BSwap: return withBytesSwapped(x, bits);
    case Clz:
    case Ctz:
    case Popcount: return {x.size(), bitsCounted(opcode, x, bits)};
    default: return x;  // a move, an extension or a truncation
  }
}

void printInDecimal(BigInteger number) {
  constexpr uint64_t groupLimit = 1'000'000'000'000'000'000;
  constexpr unsigned leastBitsPerGroup = 59;
  uint64_t groups[bitsOf(Type::WidestInteger) / leastBitsPerGroup + 1];
  const bool isNegative = number.isNegative();
  if (isNegative) number = -number;
  size_t count = 0;
  do {
    groups[count++] = number.divideBy(groupLimit);
  } while (!number.isZero());
  flockfile(stdout);
  std::printf("%s%" PRIu64, isNegative ? "-" : "", groups[--count]);
  while (count > 0) std::printf("%018" PRIu64, groups[--count]);
  std::printf("\n");
  funlockfile(stdout);
}

}  // namespace

class Activation::WideStep {
 public:
  WideStep(Activation& activation, const Step& step) : activation_(activation), step_(step) {
    for (const Operand& operand : std::span(step.defs, step.defCount + step.useCount)) {
      if (isInteger(operand.type)) size_ = std::max(size_, BigInteger::sizeFor(bitsOf(operand.type)));
    }
  }

  void run() {
    if (isChecked(opcode_)) return computeChecked();
    if (isDivision(opcode_)) return divide();
    if (isAtomic(opcode_)) return accessAtomically();
    if (isConditionalJump(opcode_))
      return activation_.jump(step_.uses[holdsBetween(comparisonOf(opcode_), use(0), number(0)) ? 1 : 2]);
    switch (opcode_) {
      case Shl:
      case Shr:
      case Sar:
      case Rotr:
      case Rotl: return give(shiftedBy(opcode_, widthOfUse(), use(0), use(1, false)));
      case Select: return choose();
      case SToF:
      case UToF: return convertToFloat();
      case FToS:
      case FToU: return give(BigInteger::ofFloat(size_, floatUse()));
      case FToSSat:
      case FToUSat: return convertSaturating();
      case TruncSat:
      case UTruncSat:
      case TruncUSat: return give(saturated(use(0), bitsOf(step_.defs[0].type), opcode_ == TruncSat));
      case Join: return join();
      case Split: return split();
      case Load: return load(activation_.addressIn(step_.uses[0]));
      case Store: return store();
      case VaArg: return takeVariadic();
      case Switch: return chooseCase();
      case Put: return printInDecimal(use(0, true));
      case IsConstant: return give(number(0));
      case Barrier: return;
      default: return compute();
    }
  }

 private:
  BigInteger number(int64_t value) const { return {size_, value}; }
  unsigned widthOfUse() const { return bitsOf(step_.uses[0].type); }
  static size_t bytesInWordsOf(Type type) { return 8 * wordCountOf(bitsOf(type)); }

  BigInteger use(size_t i, bool isSigned) const {
    const Operand& operand = step_.uses[i];
    const bool isInFrame = isWide(operand.type) && operand.isRegister();
    BigInteger value = number(isInFrame ? 0 : activation_.read(operand));
    if (isInFrame)
      std::memcpy(value.words(), activation_.frame_->at(operand.value), bytesInWordsOf(operand.type));
    return value.wrapped(bitsOf(operand.type), isSigned);
  }
  BigInteger use(size_t i) const { return use(i, isSignedOperation(opcode_)); }

  double floatUse() const {
    const int64_t bits = activation_.read(step_.uses[0]);
    return step_.uses[0].type == Type::F32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                           : std::bit_cast<double>(bits);
  }

  void give(const BigInteger& value, size_t i = 0) const {
    const Operand& target = step_.defs[i];
    if (!isWide(target.type)) return activation_.write(target, static_cast<int64_t>(value.words()[0]));
    const BigInteger extended = value.wrapped(bitsOf(target.type), target.passing() != Passing::ZeroExtend);
    std::memcpy(activation_.frame_->at(target.value), extended.words(), bytesInWordsOf(target.type));
  }

  void compute() const {
    if (isComparison(opcode_) && isFloat(step_.uses[0].type)) {
      const auto value = [&](size_t i) {
        return Operand::immediate(step_.uses[i].type, activation_.read(step_.uses[i]));
      };
      return give(number(evaluate(opcode_, Type::I64, std::array{value(0), value(1)}).value().value));
    }
    if (!isArithmetic(opcode_) && opcode_ != core::Copy && opcode_ != Hide && opcode_ != Freeze)
      activation_.machine_.stop(step_.location, "this instruction cannot be interpreted");
    give(exactResultOf(opcode_, widthOfUse(), use(0), use(step_.useCount - 1)));
  }

  void computeChecked() const {
    const Opcode operation = uncheckedOf(opcode_);
    BigInteger exact = exactResultOf(operation, widthOfUse(), use(0), use(1));
    if (takesCarry(opcode_) && !use(2).isZero()) exact = exact + number(operation == Add ? 1 : -1);
    give(exact);
    give(number(exact.wrapped(widthOfUse(), isSignedOperation(opcode_)) == exact ? 0 : 1), 1);
  }

  void divide() const {
    if (use(1).isZero()) activation_.machine_.stop(step_.location, "division by zero");
    const auto [quotient, remainder] = use(0).dividedBy(use(1));
    if (quotient.wrapped(widthOfUse(), isSignedOperation(opcode_)) != quotient)
      activation_.machine_.stop(step_.location, "the division of the most negative value by -1 overflows");
    give(opcode_ == Div || opcode_ == UDiv ? quotient : remainder);
  }

  void choose() const {
    const size_t chosen = use(0).isZero() ? 2 : 1;
    isWide(step_.defs[0].type) ? give(use(chosen)) : give(number(activation_.read(step_.uses[chosen])));
  }

  void convertToFloat() const {
    const long double value = use(0).toFloat();
    activation_.write(step_.defs[0], step_.defs[0].type == Type::F32
                                         ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                         : std::bit_cast<int64_t>(static_cast<double>(value)));
  }

  void convertSaturating() const {
    const unsigned bits = bitsOf(step_.defs[0].type);
    const double value = floatUse();
    const bool isHuge =
        std::isinf(value) || (std::isnormal(value) && std::ilogb(value) >= static_cast<int>(bits));
    give(saturated(isHuge ? number(value < 0 ? -1 : 1) << bits : BigInteger::ofFloat(size_, value), bits,
                   opcode_ == FToSSat));
  }

  void join() const {
    BigInteger value = number(0);
    for (size_t i = 0; i < step_.useCount; i++)
      value.words()[i] = static_cast<uint64_t>(activation_.read(step_.uses[i]));
    give(value);
  }

  void split() const {
    const BigInteger value = use(0);
    for (size_t i = 0; i < step_.defCount; i++)
      activation_.write(step_.defs[i], static_cast<int64_t>(value.words()[i]));
  }

  void load(const uint8_t* address) const {
    BigInteger value = number(0);
    std::memcpy(value.words(), address, bytesInWordsOf(step_.defs[0].type));
    give(value);
  }

  void store() const {
    std::memcpy(activation_.addressIn(step_.uses[0]), use(1).words(), bytesOf(step_.uses[1].type));
  }

  // What an atomic instruction leaves in memory.
  BigInteger valueAfter(const BigInteger& old) const {
    const BigInteger operand = opcode_ == AtomicLoad ? old : use(1);
    switch (opcode_) {
      case CompareAndSwap: return old == operand ? use(2) : old;
      case AtomicAdd: return old + operand;
      case AtomicSub: return old - operand;
      case AtomicAnd: return old.combined(operand, std::bit_and());
      case AtomicOr: return old.combined(operand, std::bit_or());
      case AtomicXor: return old.combined(operand, std::bit_xor());
      case AtomicNand: return number(-1) - old.combined(operand, std::bit_and());
      case AtomicMin:
      case AtomicUMin: return std::min(old, operand);
      case AtomicMax:
      case AtomicUMax: return std::max(old, operand);
      default: return operand;
    }
  }

  // The host may have no atomic of this width, so a lock stands in. No signal handler may run while it is
  // held.
  void accessAtomically() const {
    constexpr size_t bytes = 16;
    uint8_t* const address = activation_.atomicAddressOf(step_, bytes);
    sigset_t all;
    sigset_t blocked;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &blocked);
    {
      const std::lock_guard lock(activation_.machine_.wideAtomicsLock);
      BigInteger old = number(0);
      std::memcpy(old.words(), address, bytes);
      old = old.wrapped(8 * bytes, isSignedOperation(opcode_));
      if (const BigInteger left = valueAfter(old); left != old) std::memcpy(address, left.words(), bytes);
      if (step_.defCount != 0) give(old);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
  }

  void takeVariadic() const {
    uint8_t* const address = activation_.addressIn(step_.uses[0]);
    VariadicList list;
    std::memcpy(&list, address, sizeof list);
    load(list.takeWords(wordCountOf(bitsOf(step_.defs[0].type))));
    std::memcpy(address, &list, sizeof list);
  }

  void chooseCase() const {
    const BigInteger value = use(0);
    size_t i = 2;
    while (i < step_.useCount && use(i) != value) i += 2;
    activation_.jump(step_.uses[i < step_.useCount ? i + 1 : 1]);
  }

  Activation& activation_;
  const Step& step_;
  const Opcode opcode_ = step_.trueOpcode;
  size_t size_ = 0;
};

void Activation::performWide(const Step& step) { WideStep(*this, step).run(); }

}  // namespace usm::interpreter
