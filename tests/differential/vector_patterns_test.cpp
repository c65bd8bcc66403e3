// Selectors match shuffles, and whole expressions, that single instructions compute. These are seeded random
// ones that come near such instructions, and the interpreter says what they mean.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <climits>
#include <fstream>
#include <functional>
#include <sstream>

#include "engine/ir/type.h"
#include "tests/support/random.h"
#include "tests/support/targets.h"
#include "tools/testing/executor.h"

namespace usm::test {
namespace {

constexpr unsigned inputBytes = 1024;

// A scalar has a count of 0.
struct Shape {
  unsigned bits;
  unsigned count;
  bool isFloat = false;

  Shape withBits(unsigned other) const { return {other, count}; }
  Shape withCount(unsigned other) const { return {bits, other, isFloat}; }
  std::string text() const {
    return fmt::format("${}{}{}", isFloat ? "f" : "", bits, count != 0 ? fmt::format("x{}", count) : "");
  }
};

struct Term {
  std::string text;
  Shape shape;
};

// The body of a function that reads at %in and writes at @out.
class Expression {
 public:
  explicit Expression(uint64_t seed) : random(seed) {}

  Term make(Shape shape, std::string_view opcode, const std::vector<Term>& operands,
            std::string_view more = "") {
    const Term result{fmt::format("%t{}", nameCount_++), shape};
    body += fmt::format("    {} {} = {}", shape.text(), result.text, opcode);
    for (const Term& operand : operands) body += " " + operand.text;
    body += fmt::format("{}\n", more);
    return result;
  }
  // Now and then, the result has a second use.
  Term operator()(std::string_view opcode, const std::vector<Term>& operands) {
    const Term result =
        make(operands.back().shape.count != 0 ? operands.back().shape : operands[0].shape, opcode, operands);
    if (random.oneIn(8)) store(result);
    return result;
  }
  Term resize(std::string_view opcode, unsigned bits, const Term& value) {
    return make(value.shape.withBits(bits), opcode, {value});
  }
  Term compare(std::string_view opcode, const Term& left, const Term& right) {
    return make(left.shape.withBits(1), opcode, {left, right});
  }
  static Term constant(Shape shape, int64_t value) {
    return {fmt::format("{} #{}", shape.text(), shape.isFloat ? value : signExtend(value, shape.bits)),
            shape};
  }
  static Term count(unsigned value) { return constant({32, 0}, value); }

  Term shuffle(const Term& first, const Term& second, const std::vector<int>& lanes) {
    return make(first.shape.withCount(static_cast<unsigned>(lanes.size())), "shuffle", {first, second},
                fmt::format(" #{}", fmt::join(lanes, " #")));
  }
  Term permute(const Term& first, const Term& second, unsigned count,
               const std::function<unsigned(unsigned)>& laneOf) {
    std::vector<int> lanes;
    for (unsigned i = 0; i < count; i++) lanes.push_back(static_cast<int>(laneOf(i)));
    return shuffle(first, second, lanes);
  }
  Term join(const Term& lower, const Term& upper) {
    return permute(lower, upper, 2 * lower.shape.count, std::identity());
  }

  Term load(Shape shape) {
    const unsigned offset = random.oneIn(3) ? 0 : 8 * random.below(16);
    return make(shape, "load", {make({64, 0}, "add %in", {constant({64, 0}, offset)})});
  }
  // A float is a number, since the bits of a NaN that is computed are not specified.
  Term input(Shape shape) {
    return shape.isFloat ? make(shape, "stof", {load(shape.withBits(shape.bits))}) : load(shape);
  }
  Term scalar(Shape lane) {
    if (random.oneIn(3)) {
      const Term from = input(lane.withCount(random.pick({2U, 128 / lane.bits})));
      return make(lane, "extract", {from, count(random.below(from.shape.count))});
    }
    return random.oneIn(2) ? input(lane) : make(lane, "neg", {input(lane)});
  }
  // Those that immediates of vector instructions hold, and their neighbours.
  int64_t number(unsigned bits) {
    const auto byte = static_cast<uint64_t>(random.pick({0, 1, 0x7F, 0x80, 0xFF, 0x3F, 0x5A}));
    const unsigned shift = 8 * random.below(bits / 8);
    const uint64_t value =
        random.pick({byte, byte << shift, ((byte + 1) << shift) - 1, byte * 0x0101'0101'0101'0101,
                     byte << shift | byte, uint64_t{0x3FF} << 52, uint64_t{0x4120'0000}, random.bits()});
    return static_cast<int64_t>(random.oneIn(3) ? ~value : value);
  }
  Term fixed(Shape shape) { return constant(shape, shape.isFloat ? random.below(40) : number(shape.bits)); }

  // Any of the operands that a pattern may look into.
  Term any(Shape shape) {
    const Shape lane = shape.withCount(0);
    switch (random.below(12)) {
      case 0:
      case 1:
      case 2: {
        const Term whole = input(shape.withCount(2 * shape.count));
        const unsigned first = takesUpperHalves_ != random.oneIn(6) ? shape.count : 0;
        return permute(whole, whole, shape.count, [&](unsigned i) { return first + i; });
      }
      case 3: {
        const Term from = input(shape.withCount(shape.count * random.between(1, 2)));
        const unsigned repeated = random.below(from.shape.count);
        return permute(from, from, shape.count, [&](unsigned) { return repeated; });
      }
      case 4: return make(shape, "splat", {scalar(lane)});
      case 5: return fixed(shape);
      case 6: {
        const unsigned constantsInFour = random.pick({0, 2, 4});
        std::vector<Term> lanes;
        for (unsigned i = 0; i < shape.count; i++) {
          const bool repeats = i != 0 && random.oneIn(3);
          lanes.push_back(repeats                             ? random.pick(lanes)
                          : random.below(4) < constantsInFour ? fixed(lane)
                                                              : scalar(lane));
        }
        return make(shape, "vector", lanes);
      }
      case 7:
        if (shape.isFloat) break;
        return make(shape, "bitcast", {(*this)("neg", {load({8, shape.bits * shape.count / 8})})});
      default: break;
    }
    return input(shape);
  }

  // The values take turns at four places of @out.
  Term store(const Term& value) {
    const Term address = make({64, 0}, "add @out", {constant({64, 0}, 64 * (storeCount_++ % 4))});
    body += fmt::format("    store {} {}\n", address.text, value.text);
    return address;
  }

  Random random;
  std::string body;

 private:
  unsigned nameCount_ = 0;
  unsigned storeCount_ = 0;
  const bool takesUpperHalves_ = random.oneIn(2);
};

Shape randomShape(Random& random, unsigned widestLane, bool isFloat = false) {
  const unsigned bits = isFloat ? random.pick({32, 64}) : std::min(widestLane, 8U << random.below(4));
  return {bits, std::max(2U, random.pick({32, 64, 64, 128, 128, 128, 256}) / bits), isFloat};
}

// As an instruction would move lanes that are `group` times as wide, in blocks of 128 bits or in the whole.
std::vector<int> patternOfLanes(Random& random, Shape source, unsigned count) {
  const unsigned group = std::min({1U << random.pick({0, 0, 0, 1, 1, 2, 3}), source.count, count});
  const unsigned block = std::min(source.count, random.oneIn(2) ? 128 / source.bits : source.count);
  const unsigned n = std::max(1U, block / group);
  const unsigned kind = random.below(10);
  const unsigned odd = random.below(2);
  const unsigned some = random.below(n);
  std::vector<unsigned> picks(n);
  for (unsigned& pick : picks) pick = random.below(2 * n);
  const auto laneOf = [&](unsigned i) {
    switch (kind) {
      case 0: return i % 2 * n + i / 2 + odd * n / 2;
      case 1: return 2 * i + odd;
      case 2: return i % 2 * n + i / 2 * 2 + odd;
      case 3: return i + some;
      case 4: return i ^ (std::bit_ceil(some + 1) - 1);
      case 5: return some;
      case 6: return i == some ? picks[i] : i;
      case 7: return i + picks[i] / n * n;
      case 8: return picks[i] % n + (odd != 0 && 2 * i >= n ? n : 0);
      default: return picks[i];
    }
  };
  const bool swaps = random.oneIn(2);
  const bool hasOneSource = random.oneIn(3);
  std::vector<int> lanes;
  for (unsigned i = 0; i < count; i++) {
    const unsigned lane = laneOf(i / group % n) % (2 * n);
    const unsigned position = (i / (n * group) * n * group + lane % n * group + i % group);
    const bool isSecond = position >= source.count || (!hasOneSource && (lane >= n) != swaps);
    lanes.push_back(static_cast<int>(position % source.count + (isSecond ? source.count : 0)));
  }
  return lanes;
}

void writeShuffle(Expression& it) {
  Random& random = it.random;
  const Shape shape = randomShape(random, 64, random.oneIn(5));
  const unsigned count = std::clamp(random.pick({shape.count, shape.count, shape.count / 2, shape.count * 2}),
                                    2U, 256 / shape.bits);
  std::vector<int> lanes = patternOfLanes(random, shape, count);
  if (random.oneIn(5)) lanes[random.below(count)] = static_cast<int>(random.below(2 * shape.count));
  const bool hasUnspecified = random.oneIn(3);
  for (int& lane : lanes) lane = hasUnspecified && random.oneIn(3) ? -1 : lane;
  const Term first = random.oneIn(12) ? it.constant(shape, 0) : it.any(shape);
  const Term address =
      it.store(it.shuffle(first, random.oneIn(6) ? it.constant(shape, 0) : it.any(shape), lanes));
  for (unsigned i = 0; i < count; i++) {
    if (lanes[i] != -1) continue;
    const Term place = it.make({64, 0}, "add", {address, it.constant({64, 0}, i * shape.bits / 8)});
    it.body += fmt::format("    store {} ${} #0\n", place.text, shape.bits);
  }
}

void writeWidening(Expression& it) {
  Random& random = it.random;
  const Shape narrow = randomShape(random, 32);
  const Shape wide = narrow.withBits(std::min(64U, narrow.bits * random.pick({2, 2, 2, 4})));
  const bool isSigned = random.oneIn(2);
  const auto extended = [&] {
    if (random.oneIn(8)) return it.constant(wide, signExtend(it.number(narrow.bits), narrow.bits + 1));
    if (random.oneIn(8))
      return it.make(wide, "splat",
                     {it.resize(random.pick({"sext", "zext"}), wide.bits, it.scalar(narrow.withCount(0)))});
    if (random.oneIn(8)) return it("and", {it.any(wide), it.constant(wide, (int64_t{1} << narrow.bits) - 1)});
    if (random.oneIn(8)) return it("shr", {it.any(wide), it.count(narrow.bits)});
    return random.oneIn(8)
               ? it.any(wide)
               : it.resize(isSigned != random.oneIn(10) ? "sext" : "zext", wide.bits, it.any(narrow));
  };
  const std::string_view opcode = random.pick({"add", "sub", "mul", "mul", "shl", "abs"});
  Term result = opcode == "shl"   ? it(opcode, {extended(), it.count(random.below(narrow.bits + 2))})
                : opcode == "abs" ? it(opcode, {it("sub", {extended(), extended()})})
                                  : it(opcode, {extended(), extended()});
  switch (random.below(6)) {
    case 0: result = it(random.pick({"add", "sub"}), {it.any(wide), result}); break;
    case 1: result = it(random.pick({"add", "sub"}), {result, it.any(wide)}); break;
    case 2: result = it(random.pick({"shr", "sar"}), {result, it.count(1)}); [[fallthrough]];
    case 3: result = it.resize("trunc", narrow.bits, result); break;
    case 4: it.store(it.make(wide.withCount(0), "reduce.add", {extended()})); break;
    default: break;
  }
  it.store(result);
}

void writeNarrowing(Expression& it) {
  Random& random = it.random;
  const Shape narrow = randomShape(random, 32);
  const Shape wide{2 * narrow.bits, std::min(narrow.count, 128 / narrow.bits)};
  const std::string_view opcode =
      random.pick({"trunc", "trunc", "trunc", "trunc.sat", "utrunc.sat", "trunc.usat"});
  const unsigned count = random.pick({0U, narrow.bits, narrow.bits + 1, random.between(1, narrow.bits)});
  const auto half = [&] {
    Term value = it.any(wide);
    if (count == 0) {
      if (random.oneIn(3)) value = it.resize("sext", wide.bits, it.compare("lt", value, it.any(wide)));
      return it.resize(opcode, narrow.bits, value);
    }
    if (random.oneIn(3)) value = it("add", {value, it.constant(wide, int64_t{1} << (count - 1))});
    if (random.oneIn(3)) value = it(random.pick({"add", "sub"}), {value, it.any(wide)});
    return it.resize(opcode, narrow.bits, it(random.pick({"shr", "sar"}), {value, it.count(count)}));
  };
  if (random.oneIn(4)) {
    const Shape both = wide.withCount(2 * wide.count);
    const auto extended = [&, extension = random.pick({"sext", "zext"})] {
      return it.resize(extension, wide.bits, it.any(both.withBits(narrow.bits)));
    };
    const Term sum = it(random.pick({"add", "sub"}), {extended(), extended()});
    it.store(it.resize("trunc", narrow.bits,
                       random.oneIn(3)
                           ? it("abs", {sum})
                           : it(random.pick({"shr", "sar"}), {sum, it.count(random.pick({1U, 1U, count}))})));
  }
  it.store(random.oneIn(2) ? half()
                           : it.join(random.oneIn(3) ? it.any(wide.withBits(narrow.bits)) : half(), half()));
}

void writeBitwise(Expression& it) {
  Random& random = it.random;
  const Shape shape = randomShape(random, 64);
  const Term a = it.any(shape);
  const Term b = it.any(shape);
  const Term c = it.any(shape);
  const auto inverse = [&](const Term& value) { return it("xor", {value, it.constant(shape, -1)}); };
  const auto either = [&](std::string_view opcode, const Term& left, const Term& right) {
    return random.oneIn(2) ? it(opcode, {left, right}) : it(opcode, {right, left});
  };
  const unsigned count = random.between(1, shape.bits - 1);
  const std::string_view logic = random.pick({"and", "or", "xor"});
  const bool isSigned = random.oneIn(2);
  const std::array<std::function<Term()>, 8> idioms{
      [&] { return either(logic, a, inverse(b)); },
      [&] { return either(logic, it("neg", {a}), it.fixed(shape)); },
      [&] { return either(logic, either("and", a, c), either("and", b, inverse(random.oneIn(6) ? a : c))); },
      [&] { return either(logic, either("and", either("xor", a, b), c), random.oneIn(6) ? c : b); },
      [&] {
        return either(logic, it("shl", {a, it.count(count)}),
                      it("shr", {b, it.count(shape.bits - count - random.below(2))}));
      },
      [&] {
        return it(random.pick({"rotl", "rotr"}), {a, it.count(random.pick({count, shape.bits / 2, 8U}))});
      },
      [&] { return either("add", a, it(random.pick({"shr", "sar"}), {b, it.count(count)})); },
      [&] {
        const Term distance =
            it("sub", {either(isSigned ? "max" : "umax", a, b), either(isSigned ? "min" : "umin", a, b)});
        return random.oneIn(2) ? distance : either("add", c, distance);
      }};
  it.store(random.pick(idioms)());
}

void writeChoice(Expression& it) {
  Random& random = it.random;
  const Shape shape = randomShape(random, 64, random.oneIn(3));
  const auto special = [&](Shape of) {
    return random.oneIn(2) ? it.any(of) : it.constant(of, random.pick({0, 0, -1, of.isFloat ? 0 : 1}));
  };
  const auto condition = [&] {
    if (shape.isFloat)
      return it.compare(random.pick({"eq", "ne", "lt", "le", "gt", "ge", "ord", "unord"}), it.load(shape),
                        random.oneIn(2) ? it.load(shape) : it.constant(shape, 0));
    const Term left = random.oneIn(4) ? it("and", {it.any(shape), it.any(shape)}) : special(shape);
    return it.compare(random.pick({"eq", "ne", "ne", "lt", "le", "gt", "ge", "ult", "ule", "ugt", "uge"}),
                      left, special(shape));
  };
  Term mask = condition();
  if (random.oneIn(3)) mask = it.make(mask.shape, "xor", {mask, it.constant(mask.shape, -1)});
  if (random.oneIn(3)) mask = it.make(mask.shape, random.pick({"and", "or", "xor"}), {mask, condition()});
  const Shape chosen =
      shape.withBits(random.oneIn(3) && shape.count <= 8 ? 8U << random.below(4) : shape.bits);
  switch (random.below(5)) {
    case 0: it.store(it.resize("sext", chosen.bits, mask)); break;
    case 1: it.store(it.make({64, 0}, "signbits", {it.resize("sext", chosen.bits, mask)})); break;
    case 2: mask = it.make({1, 0}, random.pick({"reduce.or", "reduce.and"}), {mask}); [[fallthrough]];
    default: it.store(it.make(chosen, "select", {mask, special(chosen), special(chosen)}));
  }
}

void writeFloats(Expression& it) {
  Random& random = it.random;
  const Shape shape = randomShape(random, 64, true);
  const auto factor = [&] { return random.oneIn(3) ? it("neg", {it.any(shape)}) : it.any(shape); };
  const Shape other{96 - shape.bits, shape.count, true};
  const auto converted = [&] {
    return it.make(shape, shape.bits == 64 ? "fext" : "ftrunc", {it.any(other)});
  };
  switch (random.below(5)) {
    case 0: it.store(it("fma", {factor(), factor(), factor()})); break;
    case 1: it.store(it("mul", {factor(), factor()})); break;
    case 2: it.store(it("fabs", {it("sub", {factor(), factor()})})); break;
    case 3: it.store(it.join(converted(), converted())); break;
    default: it.store(it.make(shape.withCount(0), "reduce.add", {factor()}));
  }
}

void writeLanes(Expression& it) {
  Random& random = it.random;
  const Shape shape = randomShape(random, 64, random.oneIn(4));
  const Shape lane = shape.withCount(0);
  Term value = it.any(shape);
  for (unsigned inserts = random.below(3); inserts > 0; inserts--)
    value = it.make(
        shape, "insert",
        {value, random.oneIn(4) ? it.fixed(lane) : it.scalar(lane), it.count(random.below(shape.count))});
  it.store(value);
  if (shape.bits * shape.count <= 64) {
    const Term bits = it.make({shape.bits * shape.count, 0}, "bitcast", {value});
    it.store(it.make(shape, "bitcast", {random.oneIn(2) ? it("neg", {bits}) : it.scalar(bits.shape)}));
  }
  Term taken = it.make(lane, "extract", {value, it.count(random.below(shape.count))});
  if (shape.isFloat && random.oneIn(2)) taken = it.make({shape.bits, 0}, "bitcast", {taken});
  if (!taken.shape.isFloat && shape.bits > 8 && random.oneIn(3))
    taken = it.resize("trunc", shape.bits / 2, taken);
  if (!taken.shape.isFloat && taken.shape.bits < 64 && random.oneIn(2))
    taken = it.resize(random.pick({"sext", "zext"}), 64, taken);
  it.store(taken);
}

// Arrays of structures, and accesses that are neighbours or overlap.
void writeAccesses(Expression& it) {
  Random& random = it.random;
  const Shape shape = randomShape(random, 64);
  const unsigned memberCount = random.between(2, shape.bits * shape.count > 128 ? 4 : 5);
  const Term array = it.load(shape.withCount(memberCount * shape.count));
  std::vector<Term> members;
  for (unsigned i = 0; i < 4; i++) {
    const unsigned first = random.below(memberCount);
    members.push_back(it("neg", {it.permute(array, array, shape.count,
                                            [&](unsigned lane) { return first + lane * memberCount; })}));
  }
  const unsigned storedCount = random.between(2, 4);
  const unsigned stray = random.oneIn(4) ? random.below(shape.count) : UINT_MAX;
  it.store(it.permute(
      it.join(members[0], members[1]), it.join(members[2], members[3]), storedCount * shape.count,
      [&](unsigned i) { return i == stray ? 0 : i % storedCount * shape.count + i / storedCount; }));

  const Shape word{32, random.pick({2U, 4U})};
  const std::array bases{
      Term{"@out", {64, 0}},
      it.make({64, 0}, "add @out",
              {it.resize("zext", 64, it("and", {it.load({8, 0}), it.constant({8, 0}, 16)}))})};
  std::vector<Term> values{it.load(word)};
  for (unsigned i = 0; i < 10; i++) {
    const Term place = it.make({64, 0}, "add",
                               {bases[random.oneIn(4) ? 0 : 1],
                                it.constant({64, 0}, 2 * word.count * random.pick({0, 2, 2, 4, 4, 6, 3}))});
    if (random.oneIn(2)) {
      values.push_back(it.make(word, "add", {it.make(word, "load", {place}), values.back()}));
    } else {
      it.body += fmt::format("    store {} {}\n", place.text, random.pick(values).text);
    }
  }
  it.store(values.back());
}

// Terms that may be added in pairs, unless something else reads their lanes.
void writeSums(Expression& it) {
  Random& random = it.random;
  const Shape narrow{random.pick({8U, 16U}), 2U << random.below(4)};
  const Shape wide = narrow.withBits(narrow.bits * random.pick({2, 2, 4}));
  const auto extended = [&] {
    return it.resize((narrow.bits == 8) != random.oneIn(8) ? "zext" : "sext", wide.bits, it.any(narrow));
  };
  const auto term = [&] {
    return narrow.bits == 8 ? it("abs", {it("sub", {extended(), extended()})})
                            : it("mul", {extended(), extended()});
  };
  Term sum = term();
  for (unsigned more = random.below(3); more > 0; more--)
    sum = it(random.pick({"add", "add", "add", "xor"}), {random.oneIn(2) ? term() : it.any(wide), sum});
  it.store(it.make(wide.withCount(0), "reduce.add", {sum}));
}

// As a loop stores the fields of records.
void writeInterleaving(Expression& it) {
  Random& random = it.random;
  const Shape shape = randomShape(random, 32, random.oneIn(6));
  const unsigned fields = random.pick({3, 4, 4});
  const unsigned count = shape.count * fields;
  const Term records =
      it.permute(it.join(it.any(shape), it.any(shape)), it.join(it.any(shape), it.any(shape)), count,
                 [&](unsigned i) { return i % fields * shape.count + i / fields; });
  it.body += fmt::format("    store @out {}\n", records.text);
}

// A choice between a value and one that is made from it.
void writeUpdate(Expression& it) {
  Random& random = it.random;
  const Shape shape = randomShape(random, 64, random.oneIn(4));
  const Term value = it.any(shape);
  Term other = it.any(shape);
  if (random.oneIn(2)) other = it("mul", {it("neg", {other}), it.any(shape)});
  const std::string_view opcode =
      shape.isFloat ? random.pick({"add", "sub"}) : random.pick({"add", "sub", "or", "xor", "and"});
  const Term changed = random.oneIn(2) ? it(opcode, {value, other}) : it(opcode, {other, value});
  const Term mask = it.compare("lt", it.any(shape), it.any(shape));
  it.store(random.oneIn(2) ? it("select", {mask, changed, value}) : it("select", {mask, value, changed}));
}

// Runs a function at several places of the input, and prints one hash of all that it has written.
constexpr std::string_view driver = R"(var @out $64 ^40
func @try $64 %function {
    $64 %hash = $64 #0
    $64 %offset = $64 #0
.place
    $64 %in = add @in %offset
    call %function %in
    $64 %at = $64 #0
.word
    $64 %p = add @out %at
    $64 %word = load %p
    store %p $64 #0
    %hash = add %hash %word
    %hash = mul %hash $64 #0x2545F4914F6CDD1D
    %hash = rotl %hash $32 #29
    %at = add %at $64 #8
    $1 %more = ult %at $64 #320
    jnz %more .word
    %offset = add %offset $64 #72
    %more = ult %offset $64 #300
    jnz %more .place
    put %hash
    ret
}
)";

std::string inputText() {
  Random random(0);
  std::vector<unsigned> bytes;
  while (bytes.size() < inputBytes) {
    const unsigned byte =
        random.pick({0U, 0U, 0xFFU, 0x80U, 0x7FU, 1U, random.below(256), random.below(256)});
    bytes.insert(bytes.end(), random.pick({1, 1, 1, 4}), byte);
  }
  return fmt::format("var @in $8 ^{} {{ #{} }}\n", bytes.size(), fmt::join(bytes, " #"));
}

struct Family {
  std::string name;
  void (*write)(Expression&);
  unsigned caseCount;
};

class VectorPatterns : public testing::TestWithParam<std::tuple<std::string, Family>> {};

TEST_P(VectorPatterns, MeanWhatTheInterpreterSays) {
  const std::string& target = std::get<0>(GetParam());
  const Family& family = std::get<1>(GetParam());
  if (target_tests::executorFor({.target = target}) == nullptr)
    GTEST_SKIP() << "this machine cannot run code for " << target;
  std::vector<std::string> functions;
  std::string text = inputText() + std::string(driver);
  std::string main = "func @main {\n";
  for (unsigned seed = 0; seed < seedCount(family.caseCount); seed++) {
    Expression expression(seed);
    family.write(expression);
    text += functions.emplace_back(
        fmt::format("func @case{} $64 %in {{\n{}    ret\n}}\n", seed, expression.body));
    main += fmt::format("    call @try @case{}\n", seed);
  }
  text += main + "    term\n}\n";
  const auto save = [&] {
    const std::string path =
        fmt::format("{}usm-vector-patterns-{}-{}.usm", testing::TempDir(), target, family.name);
    std::ofstream(path) << text;
    return path;
  };
  const Source source = Source::fromText("generated.usm", text);
  const auto expected = target_tests::executeInterpreted(source, {}, {}, 60);
  ASSERT_EQ(expected.failure, "") << save();
  ASSERT_EQ(std::ranges::count(expected.output, '\n'), std::ssize(functions));

  for (const char* cpu :
       target == "x86_64" ? std::vector{"x86-64", "x86-64-v2", "x86-64-v3"} : std::vector{"armv8-a"}) {
    for (const bool optimizes : {false, true}) {
      SCOPED_TRACE(fmt::format("{} {} -O{}", target, cpu, optimizes ? 2 : 0));
      Options options{.target = target, .optimizes = optimizes, .verify = true};
      options.cpu = cpu;
      const target_tests::Executor execute = target_tests::executorFor(options);
      if (execute == nullptr) continue;
      const auto execution = execute(source, options, {}, 60);
      EXPECT_EQ(execution.failure, "") << save();
      if (!execution.failure.empty() || execution.output == expected.output) continue;
      const auto differs = std::ranges::mismatch(expected.output, execution.output).in1;
      ADD_FAILURE() << save() << "\n" << functions.at(std::count(expected.output.begin(), differs, '\n'));
    }
  }
}

const Family families[] = {{"sums", writeSums, 120},         {"interleaving", writeInterleaving, 60},
                           {"updates", writeUpdate, 120},    {"shuffles", writeShuffle, 600},
                           {"widening", writeWidening, 300}, {"narrowing", writeNarrowing, 200},
                           {"bitwise", writeBitwise, 150},   {"choices", writeChoice, 200},
                           {"floats", writeFloats, 60},      {"lanes", writeLanes, 120},
                           {"accesses", writeAccesses, 100}};

INSTANTIATE_TEST_SUITE_P(Differential, VectorPatterns,
                         testing::Combine(testing::Values("aarch64", "x86_64"), testing::ValuesIn(families)),
                         [](const auto& test) {
                           return std::get<0>(test.param) + "_" + std::get<1>(test.param).name;
                         });

}  // namespace
}  // namespace usm::test
