#include "tests/matrix/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "isa/portable/evaluate.h"

namespace usm::test::matrix {
namespace {

using namespace portable;

template <class IsSet>
Bytes integerOf(Type type, IsSet isSet) {
  Bytes bytes(bytesOf(type), '\0');
  for (unsigned bit = 0; bit < bitsOf(type); bit++)
    bytes[bit / 8] |= static_cast<char>((isSet(bit) ? 1 : 0) << bit % 8);
  return bytes;
}
Bytes numberOf(Type type, uint64_t number) {
  return integerOf(type, [&](unsigned bit) { return bit < 64 && (number >> bit & 1) != 0; });
}
Bytes floatOf(Type type, double number) {
  return numberOf(type, type == Type::F32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                                          : std::bit_cast<uint64_t>(number));
}
Operand immediateOf(Type type, const Bytes& bytes) {
  int64_t bits = 0;
  std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
  return Operand::constant(type, bits);
}

// The neighbours of two to each of these powers, and of its negation.
std::vector<Bytes> integersAround(Type type, const std::vector<unsigned>& powers, unsigned randomCount,
                                  Random& random) {
  std::vector<Bytes> values;
  for (const unsigned power : powers) {
    values.push_back(integerOf(type, [&](unsigned bit) { return bit == power; }));
    values.push_back(integerOf(type, [&](unsigned bit) { return bit < power; }));
    values.push_back(integerOf(type, [&](unsigned bit) { return bit >= power; }));
    values.push_back(integerOf(type, [&](unsigned bit) { return bit != power; }));
  }
  for (unsigned i = 0; i < randomCount; i++) {
    const unsigned length = i % 2 == 0 ? bitsOf(type) : random.between(1, bitsOf(type));
    values.push_back(integerOf(type, [&](unsigned bit) { return bit < length && random.oneIn(2); }));
  }
  return values;
}

std::vector<Bytes> valuesOf(const Case& test, size_t operand, Random& random) {
  const Type lane = laneTypeOf(test.operands[operand]);
  const unsigned width = bitsOf(lane);
  const bool isAlone = test.operands.size() == 1;
  std::vector<Bytes> values;
  if (isFloat(lane)) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const std::vector<double> few{0.0,  -0.0,   1,      -1,       0.1,       -2.5, 3,
                                  1e30, -1e-40, 5e-324, infinity, -infinity, NAN,  -NAN};
    for (const double each :
         isAlone && !isReduction(test.opcode) ? boundaryFloats(lane, laneBitsOf(test.result)) : few)
      values.push_back(floatOf(lane, each));
    // A NaN in each row would hide the order of a reduction.
    for (int i = 0; i < (isReduction(test.opcode) ? 300 : 4); i++)
      values.push_back(
          floatOf(lane, std::ldexp(static_cast<double>(static_cast<int64_t>(random.bits())), -62)));
    return values;
  }
  if (!isAlone) values = integersAround(lane, {0, width / 2, width - 1}, 5, random);
  if (operand != 0) {
    const Type first = test.operands[0];
    const unsigned limit = isOnLanes(test.opcode) ? laneCountOf(first) : laneBitsOf(first);
    values.push_back(numberOf(lane, limit));
    for (int i = 0; i < (test.opcode == Swizzle ? 16 : 4); i++)
      values.push_back(numberOf(lane, random.below(limit)));
  }
  if (!isAlone) return values;
  std::vector<unsigned> powers{0, width - 1, laneBitsOf(test.result) - 1, laneBitsOf(test.result)};
  for (const unsigned power : {7, 8, 15, 24, 31, 32, 53, 64}) powers.push_back(power % width);
  values = integersAround(lane, powers, 60, random);
  if (test.opcode == FromHalf) {
    for (const uint64_t half : {0x3FF, 0x400, 0x7BFF, 0x7C00, 0x7C01, 0x7E00, 0xFC00, 0x83FF})
      values.push_back(numberOf(lane, half));
  }
  return values;
}

bool isDefinedFor(const Case& test, const std::vector<Bytes>& lanes) {
  if (!isDivision(test.opcode) && test.opcode != FToS && test.opcode != FToU) return true;
  std::vector<Operand> operands;
  for (const Bytes& lane : lanes) operands.push_back(immediateOf(laneTypeOf(test.operands[0]), lane));
  return evaluate(test.opcode, laneTypeOf(test.result), operands).has_value();
}

}  // namespace

std::vector<double> boundaryFloats(Type type, unsigned bits) {
  std::vector<double> sizes{0,     0.5,   1,    1.5,       2.5,       3.5,       100.75,
                            65504, 65520, 1e30, 0x1.002p0, 0x1.006p0, 0x1.8p-24, 0x1.ffcp-15};
  for (const int power : {-25, -24, -14, 22, 23, 24, 31, 32, 51, 52, 53, 63, static_cast<int>(bits) - 1,
                          static_cast<int>(bits)})
    sizes.push_back(std::ldexp(1, power));
  sizes.push_back(std::ldexp(1, type == Type::F32 ? 22 : 51) + 0.5);
  sizes.push_back(std::numeric_limits<double>::infinity());
  std::vector<double> numbers{NAN, -NAN};
  for (const double size : sizes) {
    for (const double towards : {0.0, size, HUGE_VAL}) {
      const double near = type == Type::F32
                              ? std::nextafterf(static_cast<float>(size), static_cast<float>(towards))
                              : std::nextafter(size, towards);
      numbers.insert(numbers.end(), {near, -near});
    }
  }
  return numbers;
}

std::vector<std::vector<Bytes>> lanesOfOperands(const Case& test, size_t most, Random& random) {
  const size_t count = test.operands.size();
  std::vector<std::vector<Bytes>> values;
  for (size_t i = 0; i < count; i++) values.push_back(valuesOf(test, i, random));
  std::vector<size_t> order(values[0].size() * (count > 1 ? values[1].size() : 1));
  for (size_t i = 0; i < order.size(); i++) {
    order[i] = i;
    std::swap(order[i], order[random.below(i + 1)]);
  }
  std::vector<std::vector<Bytes>> columns(count);
  for (const size_t pair : order) {
    std::vector<Bytes> lanes{values[0][pair % values[0].size()]};
    if (count > 1) lanes.push_back(values[1][pair / values[0].size()]);
    if (count > 2) lanes.push_back(random.pick(values[2]));
    if (!isDefinedFor(test, lanes)) continue;
    for (size_t i = 0; i < count; i++) columns[i].push_back(lanes[i]);
    if (count > 1 && columns[0].size() == most) break;
  }
  return columns;
}

bool suitsAnyFirstOperand(const Case& test, const Bytes& last) {
  const Type lane = laneTypeOf(test.operands[0]);
  return isDefinedFor(test, {integerOf(lane, [&](unsigned bit) { return bit + 1 == bitsOf(lane); }), last});
}

std::string literalOf(Type type, const Bytes& value) {
  const int64_t bits = immediateOf(type, value).value;
  if (!isFloat(type)) return fmt::format("#{}", bits);
  if (type == Type::F64) return fmt::format("#{}", std::bit_cast<double>(bits));
  return fmt::format("#{}", std::bit_cast<float>(static_cast<uint32_t>(bits)));
}

}  // namespace usm::test::matrix
