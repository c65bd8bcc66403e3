#include "tests/differential/exact_integers.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "tests/differential/evaluator.h"

namespace usm::test::model {
namespace {

using Integer =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

Integer powerOfTwo(unsigned exponent) { return Integer(1) << exponent; }

Integer wrapped(const Integer& number, unsigned bits, bool isSigned) {
  Integer rest = number % powerOfTwo(bits);
  if (rest < 0) rest += powerOfTwo(bits);
  return isSigned && bit_test(rest, bits - 1) ? rest - powerOfTwo(bits) : rest;
}

// Rounds down.
Integer halved(const Integer& number, unsigned times) {
  return (number - wrapped(number, times, false)) / powerOfTwo(times);
}

bool isSigned(const std::string& opcode) {
  for (const char* each : {"div", "rem", "sar", "mulh", "lt", "le", "gt", "ge", "sext", "stof", "ftos",
                           "addo", "subo", "mulo"}) {
    if (opcode == each) return true;
  }
  return false;
}

Integer ofBits(const std::string& opcode, unsigned bits, const Integer& x) {
  Integer result = 0;
  for (unsigned i = 0; i < bits; i++) {
    const bool isSet = bit_test(x, opcode == "clz" ? bits - 1 - i : i);
    if (opcode == "bswap") {
      if (isSet) bit_set(result, bits - 8 - i / 8 * 8 + i % 8);
    } else if (opcode == "popcount") {
      result += isSet ? 1 : 0;
    } else if (isSet) {
      return i;
    } else {
      result = bits;
    }
  }
  return result;
}

Integer exactResult(std::string opcode, unsigned bits, const Integer& x, const Integer& y) {
  if (opcode.starts_with('u')) opcode.erase(0, 1);
  if (opcode == "mulh") return halved(x * y, bits);
  if (opcode.starts_with("add")) return x + y;
  if (opcode.starts_with("sub")) return x - y;
  if (opcode.starts_with("mul")) return x * y;
  if (opcode == "div" || opcode == "rem") {
    if (y == 0 || (x < 0 && y == -1 && -x == powerOfTwo(bits - 1)))
      throw std::domain_error("an undefined division");
    return opcode == "div" ? x / y : x % y;
  }
  if (opcode == "neg") return -x;
  if (opcode == "and") return x & y;
  if (opcode == "or") return x | y;
  if (opcode == "xor") return x ^ y;
  if (opcode == "eq" || opcode == "ne") return (x == y) == (opcode == "eq") ? 1 : 0;
  if (opcode == "lt" || opcode == "ge") return (x < y) == (opcode == "lt") ? 1 : 0;
  if (opcode == "gt" || opcode == "le") return (x > y) == (opcode == "gt") ? 1 : 0;
  if (opcode == "mov" || opcode == "trunc" || opcode.ends_with("ext")) return x;
  return ofBits(opcode, bits, x);
}

}  // namespace

struct ExactIntegers::Table {
  Integer read(Value value, bool asSigned = false) const {
    return wrapped(value.type.isWide() ? numbers.at(value.number) : Integer(value.number), value.type.bits,
                   asSigned);
  }
  Value make(Scalar type, const Integer& number) {
    const Integer bits = wrapped(number, type.bits, false);
    if (!type.isWide()) return constant(type, bits.convert_to<uint64_t>());
    numbers.push_back(bits);
    return {Value::Kind::Constant, type, numbers.size() - 1};
  }

  // The C library rounds decimal text correctly, whatever its length.
  Value convert(const std::string& opcode, Scalar type, Value from) {
    if (type.isFloat) {
      const std::string text = read(from, isSigned(opcode)).str();
      return floatConstant(
          type, type == f32 ? std::strtof(text.c_str(), nullptr) : std::strtod(text.c_str(), nullptr));
    }
    const Integer whole(std::trunc(floatOf(from)));
    if (wrapped(whole, type.bits, isSigned(opcode)) != whole) throw std::domain_error("a float out of range");
    return make(type, whole);
  }

  Value shift(const std::string& opcode, Value value, Value count) {
    const unsigned bits = value.type.bits;
    const auto distance = (read(count) % bits).convert_to<unsigned>();
    const Integer x = read(value, isSigned(opcode));
    if (opcode == "rotl") return make(value.type, x << distance | x >> (bits - distance));
    return make(value.type, opcode == "shl" ? x << distance : halved(x, distance));
  }

  std::vector<Integer> numbers;
};

ExactIntegers::ExactIntegers() : table_(std::make_unique<Table>()) {}
ExactIntegers::~ExactIntegers() = default;

bool ExactIntegers::handles(const Statement& statement) {
  const auto isWide = [](Value value) { return value.type.isWide(); };
  return statement.targets.size() == 2 || std::ranges::any_of(statement.targets, isWide) ||
         std::ranges::any_of(statement.operands, isWide);
}

std::vector<Value> ExactIntegers::execute(const Statement& statement, const std::vector<Value>& operands) {
  const std::string& opcode = statement.opcode;
  const Scalar type = statement.targets.at(0).type;
  const Value first = operands[0];
  if (opcode == "join") {
    Integer whole = 0;
    for (unsigned i = 0; i < operands.size(); i++) whole += Integer(operands[i].number) << (64 * i);
    return {table_->make(type, whole)};
  }
  if (opcode == "split") {
    std::vector<Value> words(first.type.words());
    for (unsigned i = 0; i < words.size(); i++) words[i] = table_->make(i64, table_->read(first) >> (64 * i));
    return words;
  }
  if (opcode == "select") return {operands[table_->read(first) != 0 ? 1 : 2]};
  if (opcode.ends_with("tof") || opcode.starts_with("fto")) return {table_->convert(opcode, type, first)};
  if (first.type.isFloat) return {table_->make(type, calculate(opcode, i64, operands).value().number)};
  if (opcode == "shl" || opcode == "shr" || opcode == "sar" || opcode == "rotl")
    return {table_->shift(opcode, first, operands[1])};
  Integer exact = exactResult(opcode, first.type.bits, table_->read(first, isSigned(opcode)),
                              table_->read(operands[operands.size() > 1 ? 1 : 0], isSigned(opcode)));
  if (statement.targets.size() == 1) return {table_->make(type, exact)};
  if (operands.size() == 3 && table_->read(operands[2]) != 0) exact += opcode == "addc" ? 1 : -1;
  const bool fits = wrapped(exact, type.bits, isSigned(opcode)) == exact;
  return {table_->make(type, exact), table_->make(statement.targets[1].type, fits ? 0 : 1)};
}

Value ExactIntegers::load(Scalar type, const char* bytes) {
  Integer number = 0;
  for (unsigned i = type.bytes(); i-- > 0;) number = number * 256 + static_cast<uint8_t>(bytes[i]);
  return table_->make(type, number);
}

void ExactIntegers::store(Value value, char* bytes) const {
  Integer number = table_->read(value);
  for (unsigned i = 0; i < value.type.bytes(); i++, number /= 256)
    bytes[i] = static_cast<char>((number % 256).convert_to<unsigned>());
}

std::vector<Value> ExactIntegers::narrowedForJump(const std::vector<Value>& operands) const {
  const Integer value = table_->read(operands[0], true);
  const auto sign = static_cast<uint64_t>(value.sign());
  std::vector<Value> narrow(operands.size());
  for (size_t i = 0; i < narrow.size(); i++)
    narrow[i] = constant(i64, table_->read(operands[i], true) == value ? sign : 2);
  return narrow;
}

}  // namespace usm::test::model
