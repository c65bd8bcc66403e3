#include "tests/differential/evaluator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "tests/differential/exact_integers.h"
#include "tests/differential/vector_values.h"

namespace usm::test::model {
namespace {

using Bits = std::optional<uint64_t>;
using Rule = Bits (*)(Scalar to, Value a, Value b);

template <class Operation>
uint64_t arithmetic(Value a, Value b, Operation operation) {
  if (!a.type.isFloat) return operation(a.number, b.number);
  // A double has so many more digits than a float that rounding twice does no harm here.
  return floatConstant(a.type, operation(floatOf(a), floatOf(b))).number;
}

template <class Relation>
uint64_t compare(Value a, Value b, Relation relation) {
  return a.type.isFloat ? relation(floatOf(a), floatOf(b)) : relation(signedOf(a), signedOf(b));
}

bool canDivide(Value a, Value b) {
  const bool overflows = signedOf(b) == -1 && a.number == uint64_t{1} << (a.type.bits - 1);
  return b.number != 0 && !overflows;
}

Bits divide(Value a, Value b) {
  if (a.type.isFloat) return floatConstant(a.type, floatOf(a) / floatOf(b)).number;
  return canDivide(a, b) ? Bits(signedOf(a) / signedOf(b)) : std::nullopt;
}

template <class Integer>
uint64_t toFloat(Scalar to, Integer value) {
  return floatConstant(to, to == f32 ? double{static_cast<float>(value)} : static_cast<double>(value)).number;
}

template <class Integer>
Bits toInteger(Value value, double least, double beyond) {
  const double whole = std::trunc(floatOf(value));
  return whole >= least && whole < beyond ? Bits(static_cast<Integer>(whole)) : std::nullopt;
}

// These go a bit at a time, unlike anything in the compiler.
template <class Source>
uint64_t permute(Value value, Source sourceOfBit) {
  uint64_t result = 0;
  for (unsigned bit = 0; bit < value.type.bits; bit++)
    result |= (value.number >> sourceOfBit(bit) & 1) << bit;
  return result;
}

uint64_t rotate(Value value, uint64_t count) {
  const unsigned bits = value.type.bits;
  return permute(value, [&](unsigned bit) { return (bit + bits - count % bits) % bits; });
}

uint64_t swapBytes(Value value) {
  return permute(value, [&](unsigned bit) { return value.type.bits - 8 - bit / 8 * 8 + bit % 8; });
}

uint64_t countZeros(Value value, bool isLeading) {
  const unsigned bits = value.type.bits;
  unsigned count = 0;
  while (count < bits && (value.number >> (isLeading ? bits - 1 - count : count) & 1) == 0) count++;
  return count;
}

// A negative factor is 2^bits less than its unsigned reading, which takes the other factor off the upper
// half.
uint64_t upperProduct(Value a, Value b, bool isSigned) {
  uint64_t upper = 0;
  for (unsigned bit = 0; bit < a.type.bits; bit++) {
    const uint64_t term = (b.number >> bit & 1) * a.number;
    upper = upper / 2 + term / 2 + (upper & term & 1);
  }
  if (isSigned) upper -= (signedOf(a) < 0 ? b.number : 0) + (signedOf(b) < 0 ? a.number : 0);
  return upper;
}

uint64_t multiplyAndAdd(Scalar type, const std::vector<Value>& in) {
  const auto single = [&](size_t i) { return static_cast<float>(floatOf(in[i])); };
  return floatConstant(type, type == f32 ? double{std::fma(single(0), single(1), single(2))}
                                         : std::fma(floatOf(in[0]), floatOf(in[1]), floatOf(in[2])))
      .number;
}

// A long double holds any sum of two 64-bit integers that is in range, and keeps the others out of it.
long double exactOf(Value value, bool isSigned) {
  if (value.type.isFloat) return std::isnan(floatOf(value)) ? 0 : std::trunc(floatOf(value));
  return isSigned ? static_cast<long double>(signedOf(value)) : static_cast<long double>(value.number);
}

uint64_t saturate(long double exact, Scalar to, bool isSigned) {
  const long double limit = std::exp2(static_cast<long double>(isSigned ? to.bits - 1 : to.bits));
  const long double nearest = std::clamp(exact, isSigned ? -limit : 0, limit - 1);
  return isSigned ? static_cast<uint64_t>(static_cast<int64_t>(nearest)) : static_cast<uint64_t>(nearest);
}

// Of two zeros, only `minimum` and `maximum` say which they give.
Bits extreme(Value a, Value b, bool takesLesser, bool keepsNan) {
  if (!a.type.isFloat) return (signedOf(a) < signedOf(b)) == takesLesser ? a.number : b.number;
  if (std::isunordered(floatOf(a), floatOf(b)))
    return std::isnan(floatOf(a)) == keepsNan ? a.number : b.number;
  if (floatOf(a) != floatOf(b) || a.number == b.number)
    return (floatOf(a) < floatOf(b)) == takesLesser ? a.number : b.number;
  return keepsNan ? Bits(takesLesser ? a.number | b.number : 0) : std::nullopt;
}

double valueOfHalf(uint64_t half) {
  const int exponent = static_cast<int>(half >> 10 & 31);
  const double fraction = static_cast<double>(half & 1023) / 1024;
  const double size = exponent == 31 ? (fraction == 0 ? HUGE_VAL : NAN)
                                     : std::ldexp(fraction + (exponent != 0), std::max(exponent, 1) - 15);
  return half >> 15 != 0 ? -size : size;
}

// Searches the halves in order. The infinity rounds as if it were the next number.
Bits nearestHalf(double number) {
  constexpr uint64_t infinity = 0x7C00;
  if (std::isnan(number)) return std::nullopt;
  uint64_t below = 0;
  for (uint64_t step = 0x4000; step != 0; step /= 2)
    below += below + step < infinity && valueOfHalf(below + step) <= std::fabs(number) ? step : 0;
  const double middle = (valueOfHalf(below) + (below + 1 == infinity ? 65536 : valueOfHalf(below + 1))) / 2;
  const bool roundsUp = std::fabs(number) > middle || (std::fabs(number) == middle && below % 2 != 0);
  return (std::signbit(number) ? 0x8000 : 0) + below + (roundsUp ? 1 : 0);
}

#define RULE(opcode, ...) \
  {opcode, []([[maybe_unused]] Scalar to, Value a, [[maybe_unused]] Value b) -> Bits { return __VA_ARGS__; }}
const std::unordered_map<std::string, Rule> rules{
    RULE("add", arithmetic(a, b, std::plus())),
    RULE("sub", arithmetic(a, b, std::minus())),
    RULE("mul", arithmetic(a, b, std::multiplies())),
    RULE("div", divide(a, b)),
    RULE("rem", canDivide(a, b) ? Bits(signedOf(a) % signedOf(b)) : std::nullopt),
    RULE("udiv", b.number != 0 ? Bits(a.number / b.number) : std::nullopt),
    RULE("urem", b.number != 0 ? Bits(a.number % b.number) : std::nullopt),
    RULE("and", a.number & b.number),
    RULE("or", a.number | b.number),
    RULE("xor", a.number ^ b.number),
    RULE("shl", a.number << b.number % to.bits),
    RULE("shr", a.number >> b.number % to.bits),
    RULE("sar", signedOf(a) >> b.number % to.bits),
    RULE("neg", to.isFloat ? floatConstant(to, -floatOf(a)).number : -a.number),
    RULE("mulh", upperProduct(a, b, true)),
    RULE("umulh", upperProduct(a, b, false)),
    RULE("rotl", rotate(a, b.number)),
    RULE("rotr", rotate(a, to.bits - b.number % to.bits)),
    RULE("bitreverse", permute(a, [&](unsigned bit) { return to.bits - 1 - bit; })),
    RULE("abs", signedOf(a) < 0 ? -a.number : a.number),
    RULE("min", extreme(a, b, true, false)),
    RULE("max", extreme(a, b, false, false)),
    RULE("minimum", extreme(a, b, true, true)),
    RULE("maximum", extreme(a, b, false, true)),
    RULE("umin", std::min(a.number, b.number)),
    RULE("umax", std::max(a.number, b.number)),
    RULE("uavg", a.number / 2 + b.number / 2 + ((a.number | b.number) & 1)),
    RULE("add.sat", saturate(exactOf(a, true) + exactOf(b, true), to, true)),
    RULE("sub.sat", saturate(exactOf(a, true) - exactOf(b, true), to, true)),
    RULE("uadd.sat", saturate(exactOf(a, false) + exactOf(b, false), to, false)),
    RULE("usub.sat", saturate(exactOf(a, false) - exactOf(b, false), to, false)),
    RULE("trunc.sat", saturate(exactOf(a, true), to, true)),
    RULE("utrunc.sat", saturate(exactOf(a, false), to, false)),
    RULE("trunc.usat", saturate(exactOf(a, true), to, false)),
    RULE("ftos.sat", saturate(exactOf(a, true), to, true)),
    RULE("ftou.sat", saturate(exactOf(a, true), to, false)),
    RULE("fromhalf", floatConstant(to, valueOfHalf(a.number)).number),
    RULE("tohalf", nearestHalf(floatOf(a))),
    RULE("copysign", (a.number & to.mask() >> 1) | (b.number & ~(to.mask() >> 1))),
    RULE("floor", floatConstant(to, std::floor(floatOf(a))).number),
    RULE("ceil", floatConstant(to, std::ceil(floatOf(a))).number),
    RULE("roundzero", floatConstant(to, std::trunc(floatOf(a))).number),
    RULE("roundeven", floatConstant(to, std::nearbyint(floatOf(a))).number),
    RULE("roundaway", floatConstant(to, std::round(floatOf(a))).number),
    RULE("rint", floatConstant(to, std::rint(floatOf(a))).number),
    RULE("bswap", swapBytes(a)),
    RULE("clz", countZeros(a, true)),
    RULE("ctz", countZeros(a, false)),
    RULE("popcount", std::bitset<64>(a.number).count()),
    RULE("fabs", floatConstant(to, std::fabs(floatOf(a))).number),
    RULE("sqrt", floatConstant(to, std::sqrt(floatOf(a))).number),
    RULE("eq", compare(a, b, std::equal_to())),
    RULE("ne", compare(a, b, std::not_equal_to())),
    RULE("lt", compare(a, b, std::less())),
    RULE("le", compare(a, b, std::less_equal())),
    RULE("gt", compare(a, b, std::greater())),
    RULE("ge", compare(a, b, std::greater_equal())),
    RULE("ult", a.number < b.number),
    RULE("ule", a.number <= b.number),
    RULE("ugt", a.number > b.number),
    RULE("uge", a.number >= b.number),
    RULE("ord", !std::isunordered(floatOf(a), floatOf(b))),
    RULE("unord", std::isunordered(floatOf(a), floatOf(b))),
    RULE("mov", a.number),
    RULE("sext", signedOf(a)),
    RULE("zext", a.number),
    RULE("trunc", a.number),
    RULE("bitcast", a.number),
    RULE("fext", floatConstant(to, floatOf(a)).number),
    RULE("ftrunc", floatConstant(to, floatOf(a)).number),
    RULE("stof", toFloat(to, signedOf(a))),
    RULE("utof", toFloat(to, a.number)),
    RULE("ftos", toInteger<int64_t>(a, -std::exp2(to.bits - 1), std::exp2(to.bits - 1))),
    RULE("ftou", toInteger<uint64_t>(a, 0, std::exp2(to.bits))),
    RULE("jz", a.number == 0),
    RULE("jnz", a.number != 0),
    RULE("jp", signedOf(a) > 0),
    RULE("jnp", signedOf(a) <= 0),
    RULE("jn", signedOf(a) < 0),
    RULE("jnn", signedOf(a) >= 0),
};
#undef RULE

// An address is an index into memory_, and that of a routine is its index in the program.
class Evaluator {
 public:
  explicit Evaluator(const Program& program) : program_(program) {}

  std::vector<Value> call(size_t index, const std::vector<Value>& arguments) {
    const Routine& routine = program_.at(index);
    Registers registers(routine.registerCount);
    assign(registers, routine.parameters, arguments);
    for (size_t block = 0, previous = 0, landed = 0;;) {
      const std::vector<Statement>& statements = routine.blocks[block];
      const Registers beforePhis = statements[0].opcode == "phi" ? registers : Registers();
      for (const Statement& statement : statements) {
        if (statement.opcode == "phi") {
          const size_t input = std::ranges::find(statement.labels, previous) - statement.labels.begin();
          assign(registers, statement.targets, {read(beforePhis, statement.operands).at(input)});
        } else if (statement.opcode == "ret") {
          return read(registers, statement.operands);
        } else if (statement.opcode == "tailcall") {
          const std::vector<Value> in = read(registers, statement.operands);
          return call(in[0].number, {in.begin() + 1, in.end()});
        } else if (statement.opcode == "landingpad") {
          assign(registers, statement.targets,
                 {constant(i64, landed), constant(i32, selectorOf(statement, landed).value())});
        } else if (!statement.labels.empty() && (statement.opcode == "call" || statement.opcode == "throw")) {
          previous = std::exchange(block, statement.labels[0]);
          try {
            assign(registers, statement.targets,
                   execute(index, statement, read(registers, statement.operands)));
          } catch (const Unwinding& unwinding) {
            block = statement.labels[1];
            landed = unwinding.exception;
            if (!selectorOf(routine.blocks[block][0], landed)) throw;
          }
        } else if (!statement.labels.empty()) {
          previous = std::exchange(block, destination(statement, read(registers, statement.operands)));
        } else {
          assign(registers, statement.targets,
                 execute(index, statement, read(registers, statement.operands)));
        }
      }
    }
  }

  std::vector<PrintedLine> printed;

 private:
  using Registers = std::vector<Bits>;
  struct Exception {
    uint64_t type;
    Value number;
  };
  struct Unwinding {
    size_t exception;
  };

  // None if the pad lets the exception pass.
  std::optional<uint64_t> selectorOf(const Statement& pad, size_t exception) const {
    std::optional<uint64_t> selector;
    for (const Value clause : pad.operands) {
      if (clause.number == exceptions_[exception].type || clause.number == catchAll) return clause.number + 1;
      if (clause.number == cleanup) selector = 0;
    }
    return selector;
  }

  static std::vector<Value> read(const Registers& registers, std::vector<Value> values) {
    for (Value& value : values) {
      if (value.kind == Value::Kind::Register) value.number = registers[value.number].value();
    }
    return values;
  }

  static void assign(Registers& registers, const std::vector<Value>& targets,
                     const std::vector<Value>& values) {
    for (size_t i = 0; i < targets.size(); i++) registers[targets[i].number] = values.at(i).number;
  }

  size_t destination(const Statement& jump, std::vector<Value> in) const {
    if (!in.empty() && in[0].type.isWide()) in = exact_.narrowedForJump(in);
    if (jump.opcode != "j" && jump.opcode != "switch") {
      return jump.labels[calculate(jump.opcode, i1, in)->number != 0 ? 0 : 1];
    }
    for (size_t i = 1; i < in.size(); i++) {
      if (in[i].number == in[0].number) return jump.labels[i];
    }
    return jump.labels[0];
  }

  char* bytesAt(Value address, size_t count) {
    if (address.number > memory_.size() - count) throw std::out_of_range("an access outside memory");
    return &memory_[address.number];
  }

  std::vector<Value> execute(size_t routine, const Statement& statement, const std::vector<Value>& in) {
    const std::string& opcode = statement.opcode;
    if (opcode == "call") return call(in[0].number, {in.begin() + 1, in.end()});
    if (opcode == "throw" && in[0].number >= exceptionTypeCount) return {};
    if (opcode == "throw") exceptions_.push_back({in[0].number, in[1]});
    if (opcode == "throw" || opcode == "resume")
      throw Unwinding{opcode == "throw" ? exceptions_.size() - 1 : in[0].number};
    if (opcode == "catch") return {exceptions_.at(in[0].number).number};
    if (opcode == "typeid") return {constant(i32, in[0].number + 1)};
    if (VectorValues::handles(statement)) return vectors_.execute(statement, in, memory_);
    if (opcode == "store" && in[1].type.isWide()) {
      exact_.store(in[1], bytesAt(in[0], in[1].type.bytes()));
      return {};
    }
    if (const Scalar type = opcode == "load" ? statement.targets[0].type : i64; type.isWide())
      return {exact_.load(type, bytesAt(in[0], type.bytes()))};
    if (ExactIntegers::handles(statement)) return exact_.execute(statement, in);
    if (!statement.targets.empty()) return {produce(opcode, statement.targets[0].type, in)};
    if (opcode == "put") {
      printed.push_back({signedOf(in[0]), routine, &statement});
    } else if (opcode == "store") {
      std::memcpy(bytesAt(in[0], in[1].type.bytes()), &in[1].number, in[1].type.bytes());
    } else {
      std::memcpy(bytesAt(in[0], in[2].number), bytesAt(in[1], in[2].number), in[2].number);
    }
    return {};
  }

  Value produce(const std::string& opcode, Scalar type, const std::vector<Value>& in) {
    uint64_t bits = 0;
    if (opcode == "load") {
      std::memcpy(&bits, bytesAt(in[0], type.bytes()), type.bytes());
    } else if (opcode == "slot" || opcode == "alloca") {
      bits = memory_.size();
      memory_.resize(bits + in[0].number);
    } else {
      return calculate(opcode, type, in).value();
    }
    return constant(type, bits);
  }

  const Program& program_;
  std::vector<Exception> exceptions_;
  ExactIntegers exact_;
  VectorValues vectors_;
  std::string memory_ = std::string(memorySize, '\0');
};

}  // namespace

int64_t signedOf(Value value) {
  const bool isNegative = value.number >> (value.type.bits - 1) != 0;
  return static_cast<int64_t>(isNegative ? value.number | ~value.type.mask() : value.number);
}

double floatOf(Value value) {
  if (value.type == f32) return std::bit_cast<float>(static_cast<uint32_t>(value.number));
  return std::bit_cast<double>(value.number);
}

bool isComparison(const std::string& opcode) {
  constexpr std::array names{"eq", "ne", "lt", "le", "gt", "ge", "ult", "ule", "ugt", "uge", "ord", "unord"};
  return std::ranges::find(names, opcode) != names.end();
}

std::optional<Value> calculate(const std::string& opcode, Scalar type, const std::vector<Value>& operands) {
  if (opcode == "fma") return constant(type, multiplyAndAdd(type, operands));
  const Bits bits = opcode == "select" ? operands[operands[0].number != 0 ? 1 : 2].number
                                       : rules.at(opcode)(type, operands.front(), operands.back());
  return bits ? std::optional(constant(type, *bits)) : std::nullopt;
}

std::vector<PrintedLine> evaluate(const Program& program) {
  Evaluator evaluator(program);
  evaluator.call(program.size() - 1, {});
  return std::move(evaluator.printed);
}

}  // namespace usm::test::model
