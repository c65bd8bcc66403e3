#include "tests/differential/random_vectors.h"

#include <algorithm>
#include <numeric>

namespace usm::test::model {
namespace {

constexpr unsigned slotSize = 64;
constexpr unsigned slotAlignment = 32;

}  // namespace

VectorWriter::VectorWriter(Builder& builder, Random& random, std::function<Value(Scalar, unsigned)> scalar)
    : builder_(builder),
      random_(random),
      scalar_(std::move(scalar)),
      count_(random.pick({2, 2, 4, 4, 4, 8, 8, 8, 16, 16, 32, 3, 6})),
      otherCount_(random.oneIn(3)                   ? random.between(1, 12)
                  : count_ == 32 || random.oneIn(2) ? count_ / 2
                                                    : 2 * count_) {}

Scalar VectorWriter::laneType() {
  return std::max(count_, otherCount_) > 16 ? random_.pick({i1, i8, i8, i8, i16, i16, i32})
                                            : random_.pick({i1, i8, i16, i32, i32, i64, f32, f64});
}

void VectorWriter::declare() {
  slot_ = compute("slot", i64, {constant(i64, slotSize), constant(i64, slotAlignment)});
  builder_.add({"blit", {}, {slot_, memoryAddress, constant(i64, slotSize)}});
  for (unsigned count = random_.pick({2, 5, 12}); count > 0; count--) {
    const Scalar type = anyType();
    const Value offset = constant(i64, random_.below(memorySize - type.bytes() + 1));
    variables.push_back(compute("load", type, {compute("add", i64, {memoryAddress, offset})}));
  }
}

Value VectorWriter::index(unsigned count, unsigned depth) {
  return random_.oneIn(5) ? scalar_(random_.pick({i8, i32, i64}), depth)
                          : constant(i32, random_.below(count));
}

// With no signalling NaN and no negative zero, which `min` and `max` may treat in either way.
Value VectorWriter::plainOf(Value floats) {
  return compute("add", floats.type, {floats, splat(constant(floats.type.lane(), 0), floats.type.lanes)});
}

Value VectorWriter::addressFor(Scalar type, std::string& modifiers) {
  const bool isInSlot = type.bytes() <= slotSize && random_.oneIn(2);
  unsigned offset = random_.below((isInSlot ? slotSize : memorySize) - type.bytes() + 1);
  const unsigned alignment = random_.pick({1U, std::bit_ceil(type.lane().bytes()), 16U, slotAlignment});
  offset -= offset % alignment;
  if (isInSlot && random_.oneIn(2)) modifiers = " align #" + std::to_string(alignment);
  return compute("add", i64, {isInSlot ? slot_ : memoryAddress, constant(i64, offset)});
}

Value VectorWriter::addressesFor(Scalar type, unsigned depth) {
  const Scalar indices = random_.pick({i8, i32, i64}).times(type.lanes);
  const Scalar words = i64.times(type.lanes);
  const Value small =
      compute("and", indices, {expression(indices, depth), splat(constant(indices.lane(), 15), type.lanes)});
  const Value scaled = compute("shl", words, {convertLanes(small, words), constant(i32, random_.below(4))});
  return compute("add", words, {splat(memoryAddress, type.lanes), scaled});
}

Value VectorWriter::leaf(Scalar type) {
  std::vector<Value> candidates;
  std::ranges::copy_if(variables, std::back_inserter(candidates), [&](Value it) { return it.type == type; });
  if (!candidates.empty() && !random_.oneIn(4)) return random_.pick(candidates);
  if (!variables.empty() && random_.oneIn(2)) return convert(random_.pick(variables), type);
  if (type.bits * type.lanes <= 64 && random_.oneIn(3)) {
    const Value bits = scalar_({type.bits * type.lanes}, 0);
    return compute("bitcast", type, {bits});
  }
  if (random_.oneIn(2))
    return splat(random_.oneIn(3) ? scalar_(type.lane(), 0) : random_.pick(boundaryValues(type.lane())),
                 type.lanes);
  const unsigned oddsOfVariable = random_.pick({1, 3, 100, 100});
  std::vector<Value> lanes(type.lanes);
  for (Value& lane : lanes)
    lane =
        random_.oneIn(oddsOfVariable) ? scalar_(type.lane(), 0) : random_.pick(boundaryValues(type.lane()));
  return compute("vector", type, lanes);
}

// Gives a mask, or a full one.
Value VectorWriter::comparison(Scalar type, unsigned depth) {
  const Scalar lane = type.bits == 1 ? laneType() : Scalar{type.bits, type.bits >= 32 && random_.oneIn(2)};
  const char* opcode = random_.pick({"eq", "ne", "lt", "le", "gt", "ge"});
  if (random_.oneIn(3))
    opcode = lane.isFloat ? random_.pick({"ord", "unord"}) : random_.pick({"ult", "ule", "ugt", "uge"});
  return compute(opcode, type,
                 {expression(lane.times(type.lanes), depth), expression(lane.times(type.lanes), depth)});
}

Value VectorWriter::convertLanes(Value value, Scalar to) {
  const Scalar from = value.type;
  if (from == to) return value;
  if (from.isFloat && to.isFloat) return compute(to.bits == 64 ? "fext" : "ftrunc", to, {value});
  if (to.isFloat)
    return compute(
        from.bits == 16 && to.bits == 32 && random_.oneIn(2) ? "fromhalf" : random_.pick({"stof", "utof"}),
        to, {value});
  if (!from.isFloat) {
    return compute(to.bits > from.bits
                       ? random_.pick({"sext", "zext"})
                       : random_.pick({"trunc", "trunc", "trunc.sat", "utrunc.sat", "trunc.usat"}),
                   to, {value});
  }
  if (to.bits == 16 && random_.oneIn(2)) return compute("tohalf", to, {builder_.withoutNan(value)});
  if (random_.oneIn(2)) return compute(random_.pick({"ftos.sat", "ftou.sat"}), to, {value});
  const bool isSigned = random_.oneIn(2);
  const Value size = compute("fabs", from, {value});
  const Value limit = splat(
      floatConstant(from.lane(), static_cast<double>(uint64_t{1} << (to.bits - 1)) * (isSigned ? 1 : 2)),
      to.lanes);
  const Value inRange = compute("select", from,
                                {compute("lt", i1.times(to.lanes), {size, limit}), isSigned ? value : size,
                                 splat(constant(from.lane(), 0), to.lanes)});
  return compute(isSigned ? "ftos" : "ftou", to, {inRange});
}

Value VectorWriter::convert(Value value, Scalar to) {
  if (!value.type.isVector()) value = splat(value, to.lanes);
  const Scalar from = value.type;
  if (from != to && from.bits * from.lanes == to.bits * to.lanes && !random_.oneIn(3))
    return compute("bitcast", to, {from.isFloat ? builder_.withoutNan(value) : value});
  return convertLanes(from.lanes == to.lanes ? value : shuffle(value, value, to.lanes), to);
}

Value VectorWriter::summaryOf(Value vector) {
  const Scalar type = vector.type;
  switch (random_.below(4)) {
    case 0: return compute("extract", type.lane(), {vector, index(type.lanes, 0)});
    case 1: {
      const Value plain = type.isFloat ? builder_.withoutNan(vector) : vector;
      if (type.bits * type.lanes <= 64 && random_.oneIn(2))
        return compute("bitcast", {type.bits * type.lanes}, {plain});
      return compute("signbits", {random_.pick({type.lanes, 32U, 64U})}, {plain});
    }
    default: break;
  }
  const std::string step =
      type.isFloat ? random_.pick({"add", "mul", "min", "max", "minimum", "maximum"})
                   : random_.pick({"add", "mul", "and", "or", "xor", "min", "max", "umin", "umax"});
  return compute("reduce." + step, type.lane(), {type.isFloat ? plainOf(vector) : vector});
}

// Mostly the patterns that hardware has, and sometimes with one lane astray.
Value VectorWriter::shuffle(Value first, Value second, unsigned count) {
  const unsigned lanes = first.type.lanes;
  const unsigned kind = random_.below(8);
  const unsigned start = random_.pick({0U, 1U, lanes / 2, random_.below(2 * lanes)});
  std::vector<Value> operands{first, second};
  for (unsigned i = 0; i < count; i++) {
    const std::array choices{
        start + i, start + i / 2 + i % 2 * lanes, start + 2 * i,        start,
        i ^ start, i + lanes * random_.below(2),  random_.below(lanes), random_.below(2 * lanes)};
    operands.push_back(constant(i32, choices[kind] % (2 * lanes)));
  }
  if (random_.oneIn(5)) operands[2 + random_.below(count)] = constant(i32, random_.below(2 * lanes));
  return compute("shuffle", first.type.lane().times(count), operands);
}

Value VectorWriter::onLanes(Scalar type, unsigned depth) {
  const auto operand = [&] { return expression(type, depth); };
  switch (random_.below(7)) {
    case 0:
      return compute("insert", type, {operand(), scalar_(type.lane(), depth), index(type.lanes, depth)});
    case 1:
      return compute("insert", type,
                     {operand(), compute("extract", type.lane(), {operand(), index(type.lanes, 0)}),
                      index(type.lanes, 0)});
    case 2:
      return compute("select", type,
                     {random_.oneIn(4) ? scalar_(i32, depth) : expression(i1.times(type.lanes), depth),
                      operand(), operand()});
    case 3:
      return compute("blend", type,
                     {comparison(Scalar{type.bits}.times(type.lanes), depth), operand(), operand()});
    default: break;
  }
  const Scalar source = type.lane().times(random_.pick({type.lanes, count_, otherCount_}));
  return shuffle(expression(source, depth), expression(source, depth), type.lanes);
}

Value VectorWriter::load(Scalar type, unsigned depth) {
  std::string modifiers;
  if (type.bits == 1 || !random_.oneIn(3)) {
    const Value address = addressFor(type, modifiers);
    return compute("load" + modifiers, type, {address});
  }
  const bool gathers = random_.oneIn(2);
  const Value address = gathers ? addressesFor(type, depth) : memoryAddress;
  return compute(gathers ? "gather" : "masked.load", type,
                 {address, expression(i1.times(type.lanes), depth), expression(type, depth)});
}

void VectorWriter::store() {
  const Scalar type = random_.oneIn(4) ? laneType() : anyType();
  Value value = type.isVector() ? expression(type, 2) : scalar_(type, 1);
  if (type.isFloat) value = builder_.withoutNan(value);
  std::string modifiers;
  if (!type.isVector() || type.bits == 1 || !random_.oneIn(4)) {
    const Value address = addressFor(type, modifiers);
    return builder_.add({type.isVector() ? "store" + modifiers : "store", {}, {address, value}});
  }
  const bool scatters = random_.oneIn(2);
  const Value address = scatters ? addressesFor(type, 1) : memoryAddress;
  builder_.add(
      {scatters ? "scatter" : "masked.store", {}, {address, value, expression(i1.times(type.lanes), 1)}});
}

// Arithmetic in wider lanes, as C spells the operations that have an instruction of their own, or nearly so.
Value VectorWriter::narrowing(Scalar type, unsigned depth) {
  const Scalar wide = Scalar{2 * type.bits}.times(type.lanes);
  const char* const usual = random_.pick({"sext", "zext"});
  const auto widened = [&] {
    return compute(random_.oneIn(8) ? "zext" : usual, wide, {expression(type, depth)});
  };
  const auto with = [&](const char* opcode, Value value, int64_t number) {
    return compute(opcode, wide,
                   {value, splat(constant(wide.lane(), number + (random_.oneIn(10) ? 1 : 0)), type.lanes)});
  };
  const int64_t limit = int64_t{1} << (type.bits - 1);
  Value value = compute(random_.pick({"add", "sub", "mul"}), wide, {widened(), widened()});
  switch (random_.below(4)) {
    case 0: value = with(random_.pick({"shr", "sar"}), value, type.bits); break;
    case 1: value = with("shr", with("add", value, 1), 1); break;
    case 2: value = with("min", with("max", value, -limit), limit - 1); break;
    default: value = with(random_.pick({"min", "umin"}), with("max", value, 0), 2 * limit - 1);
  }
  return compute("trunc", type, {value});
}

Value VectorWriter::onIntegers(Scalar type, unsigned depth) {
  const auto operand = [&] { return expression(type, depth); };
  const auto all = [&](uint64_t bits) { return splat(constant(type.lane(), bits), type.lanes); };
  const unsigned choice = random_.below(12);
  if (choice < (type.bits == 1 ? 6 : 1)) return comparison(type, depth);
  if (choice == 1 && type.bits < 64) return narrowing(type, depth);
  if (choice == 2) {
    const Value divisor = random_.oneIn(4)
                              ? compute("or", type, {compute("and", type, {operand(), all(0x3F)}), all(1)})
                              : all(random_.pick({1, 2, 3, 7, 10, 16, 100, -4, -9}));
    return compute(random_.pick({"div", "rem", "udiv", "urem"}), type, {operand(), divisor});
  }
  if (choice == 3 || choice == 4) {
    const Value count = random_.oneIn(3)   ? operand()
                        : random_.oneIn(3) ? scalar_(random_.pick({i8, i32, i64}), depth)
                                           : constant(i32, random_.below(70));
    return compute(random_.pick({"shl", "shr", "sar", "rotl", "rotr"}), type, {operand(), count});
  }
  if (choice == 5)
    return compute(random_.pick({"neg", "abs", "clz", "ctz", "popcount", "bitreverse", "bswap"}), type,
                   {operand()});
  if (choice == 6 && random_.oneIn(2))
    return compute("swizzle", type,
                   {operand(), compute("and", type, {operand(), all(random_.pick({3, 31, -1}))})});
  return compute(choice < 9 ? random_.pick({"min", "max", "umin", "umax", "add.sat", "uadd.sat", "sub.sat",
                                            "usub.sat", "uavg", "mulh", "umulh"})
                            : random_.pick({"add", "sub", "mul", "and", "or", "xor"}),
                 type, {operand(), operand()});
}

Value VectorWriter::onFloats(Scalar type, unsigned depth) {
  const auto operand = [&] { return expression(type, depth); };
  switch (random_.below(10)) {
    case 0: return compute(random_.pick({"neg", "fabs", "sqrt"}), type, {operand()});
    case 1:
      return compute(random_.pick({"floor", "ceil", "roundzero", "roundeven", "roundaway", "rint"}), type,
                     {operand()});
    case 2: return compute("fma", type, {operand(), operand(), operand()});
    case 3: return compute(random_.pick({"min", "max"}), type, {plainOf(operand()), plainOf(operand())});
    case 4:
      return compute(random_.pick({"minimum", "maximum", "copysign"}), type,
                     {operand(), builder_.withoutNan(operand())});
    default: return compute(random_.pick({"add", "sub", "mul", "div"}), type, {operand(), operand()});
  }
}

Value VectorWriter::expression(Scalar type, unsigned depth) {
  if (depth-- == 0 || random_.oneIn(5)) return leaf(type);
  switch (random_.below(8)) {
    case 0: return convert(expression(anyType(), depth), type);
    case 1: return load(type, depth);
    case 2:
    case 3: return onLanes(type, depth);
    default: return type.isFloat ? onFloats(type, depth) : onIntegers(type, depth);
  }
}

}  // namespace usm::test::model
