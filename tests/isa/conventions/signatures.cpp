#include "tests/isa/conventions/signatures.h"

#include <algorithm>
#include <bit>
#include <map>

namespace usm::test::conventions {
namespace {

using Kind = Scalar::Kind;

class Generator {
 public:
  Generator(Random& random, bool hasVectors) : random_(random), hasVectors_(hasVectors) {}

  Batch run(size_t signatureCount) {
    for (size_t i = 0; i < signatureCount; i++) batch_.signatures.push_back(signature());
    return std::move(batch_);
  }

 private:
  Scalar floatScalar() { return {Kind::Float, random_.pick({32U, 64U})}; }

  Scalar integerScalar() {
    const Kind kind = random_.pick({Kind::Plain, Kind::SignExtended, Kind::ZeroExtended});
    const unsigned bits =
        random_.oneIn(4) ? random_.between(1, 64) : random_.pick({1U, 8U, 16U, 32U, 32U, 64U, 64U});
    return {bits == 64 ? Kind::Plain : kind, bits};
  }

  // `bytes` is 0 for any size. Some have lanes that C cannot have, and stand for C's next larger vector.
  Scalar vector(unsigned bytes = 0) {
    if (bytes == 0)
      bytes = random_.pick({1U, 2U, 4U, 4U, 8U, 8U, 8U, 16U, 16U, 16U, 16U, 32U, 32U, 32U, 64U, 128U});
    if (random_.oneIn(12)) return {Kind::Plain, 1, 8 * bytes};
    const unsigned bits = std::min(random_.pick({8U, 16U, 32U, 32U, 64U}), 8 * bytes);
    unsigned lanes = 8 * bytes / bits;
    if (lanes >= 4 && random_.oneIn(8)) lanes = random_.between(lanes / 2 + 1, lanes);
    return {bits >= 32 && random_.oneIn(2) ? Kind::Float : Kind::Plain, bits, lanes};
  }

  // On aarch64 gcc puts a bare vector of one float on the stack, against AAPCS64 and unlike clang.
  size_t bareVector() {
    Scalar made = vector();
    if (made.lanes == 1 && made.bits == 32) made.kind = Kind::Plain;
    const auto [known, isNew] = bareVectors_.try_emplace(made.usmType(), batch_.aggregates.size());
    if (isNew) batch_.aggregates.push_back({.members = {{made}}, .isBareVector = true});
    return known->second;
  }

  // gcc 12 crashes on va_arg of a union that would fill a register of 32 bytes.
  bool hasLongVectorInUnion(size_t index, bool isInUnion = false) const {
    const Aggregate& aggregate = batch_.aggregates[index];
    isInUnion |= aggregate.isUnion;
    return std::ranges::any_of(aggregate.members, [&](const Member& it) {
      return it.aggregate ? hasLongVectorInUnion(*it.aggregate, isInUnion)
                          : isInUnion && std::bit_ceil(it.scalar.vectorBytes()) == 32;
    });
  }

  // With `only`, all of its scalars are of that type, or are vectors of that size. Most are small enough for
  // registers.
  size_t aggregate(unsigned depth, std::optional<Scalar> only) {
    Aggregate made{.isUnion = random_.oneIn(6),
                   .alignment = random_.oneIn(8) ? random_.pick({8U, 16U, 16U, 32U, 64U}) : 0};
    for (unsigned count = random_.pick({1, 1, 2, 2, 2, 3, 4, 5}); count > 0; count--) {
      Member member;
      if (depth < 3 && random_.oneIn(5)) member.aggregate = aggregate(depth + 1, only);
      member.scalar =
          random_.oneIn(2) ? floatScalar() : Scalar{Kind::SignExtended, random_.pick({8U, 16U, 32U, 64U})};
      if (hasVectors_ && random_.oneIn(2)) member.scalar = vector(random_.pick({0U, 4U, 8U}));
      if (only) member.scalar = only->lanes != 0 ? vector(std::bit_ceil(only->vectorBytes())) : *only;
      if (random_.oneIn(5)) member.length = random_.pick({1, 2, 2, 3, 4, 7});
      if (depth == 0 && !member.aggregate && random_.oneIn(60)) member.length = random_.between(9, 700);
      made.members.push_back(member);
    }
    batch_.aggregates.push_back(std::move(made));
    return batch_.aggregates.size() - 1;
  }

  // The chances, out of 10, make some signatures use up one bank of registers and some the other.
  Value value(unsigned aggregateChance, unsigned floatChance) {
    Value made{.bits = random_.bits(), .isConstant = random_.oneIn(4)};
    const bool isFloat = random_.below(10) < floatChance;
    made.scalar = isFloat ? floatScalar() : integerScalar();
    if (hasVectors_ && random_.below(10) < std::max(floatChance, 3U)) {
      const bool isBare = !random_.oneIn(3);
      made.aggregate = isBare ? bareVector() : aggregate(1, vector(random_.pick({8U, 16U, 16U, 32U})));
      return made;
    }
    if (random_.below(10) >= aggregateChance) return made;
    const bool reuses = !batch_.aggregates.empty() && random_.oneIn(2);
    made.aggregate =
        reuses ? random_.below(batch_.aggregates.size())
               : aggregate(0, isFloat && !random_.oneIn(3) ? std::optional(made.scalar) : std::nullopt);
    return made;
  }

  Signature signature() {
    const unsigned aggregateChance = random_.pick({0, 2, 4, 8});
    const unsigned floatChance = random_.pick({1, 5, 9});
    Signature made{.isVariadic = random_.oneIn(4),
                   .loops = random_.oneIn(2),
                   .allocates = random_.oneIn(5),
                   .hasAlignedSlot = random_.oneIn(5)};
    if (!random_.oneIn(8)) made.result = value(6, floatChance);
    made.hasSeveralResults = hasVectors_ && made.result && made.result->aggregate &&
                             batch_.aggregates[*made.result->aggregate].isFlat() && !random_.oneIn(3);
    const unsigned most = random_.oneIn(20) ? 40 : random_.pick({4, 10, 16});
    for (unsigned count = random_.between(made.isVariadic ? 1 : 0, most); count > 0; count--) {
      made.fixed.push_back(value(aggregateChance, floatChance));
    }
    for (unsigned count = made.isVariadic ? random_.below(14) : 0; count > 0; count--) {
      Value& argument = made.variadic.emplace_back(value(aggregateChance, floatChance));
      if (argument.aggregate && hasLongVectorInUnion(*argument.aggregate)) argument.aggregate.reset();
      Scalar& promoted = argument.scalar;
      promoted = promoted.kind == Kind::Float ? Scalar{Kind::Float, 64}
                                              : Scalar{Kind::Plain, random_.pick({32U, 64U})};
    }
    return made;
  }

  Random& random_;
  bool hasVectors_;
  Batch batch_;
  std::map<std::string, size_t> bareVectors_;
};

}  // namespace

bool Aggregate::isFlat() const {
  return !isUnion && alignment == 0 && members.size() > 1 &&
         std::ranges::none_of(members, [](const Member& it) { return it.aggregate || it.length != 0; });
}

std::string Scalar::usmType() const {
  return (kind == Kind::Float ? "$f" : "$") + std::to_string(bits) +
         (lanes != 0 ? "x" + std::to_string(lanes) : "");
}

// The bits above a plain integer are unspecified, as if it were the low part of an int or a long.
std::string Scalar::cType() const {
  if (lanes != 0) {
    const Scalar lane{kind == Kind::Float ? kind : Kind::SignExtended, std::max(bits, 8U)};
    return "VECTOR(" + lane.cType() + ", " + std::to_string(std::bit_ceil(vectorBytes())) + ")";
  }
  if (kind == Kind::Float) return bits == 32 ? "float" : "double";
  if (bits == 1 && kind != Kind::SignExtended) return "_Bool";
  const unsigned width = std::max(std::bit_ceil(bits), kind == Kind::Plain ? 32U : 8U);
  return (kind == Kind::ZeroExtended ? "uint" : "int") + std::to_string(width) + "_t";
}

Batch pitfallBatch() {
  const Scalar word{Kind::ZeroExtended, 32};
  const Scalar wide{Kind::Plain, 64};
  const Scalar single{Kind::Float, 32};
  const Scalar twice{Kind::Float, 64};
  Batch batch{{{.members = {{wide}, {wide}}},
               {.members = {{twice}, {twice}}},
               {.members = {{single}, {word}}},
               {.members = {{twice}, {word}, {single}}},
               {.members = {{single, {}, 3}}},
               {.members = {{twice, {}, 4}}},
               {.members = {{wide, {}, 3}}},
               {.isUnion = true, .members = {{single}, {twice}}},
               {.alignment = 16, .members = {{wide}, {wide}}},
               {.alignment = 32, .members = {{wide}}},
               {.members = {{wide, {}, 5000}}}}};
  Random random(0);
  for (size_t type = 0; type < batch.aggregates.size(); type++) {
    for (const size_t used : {5, 7, 8}) {
      Signature fixed{
          .result = Value{{}, type, random.bits()}, .allocates = used == 7, .hasAlignedSlot = used != 5};
      for (size_t i = 0; i < 2 * used; i++)
        fixed.fixed.push_back({i % 2 == 0 ? word : twice, {}, random.bits()});
      Signature variadic = fixed;
      variadic.isVariadic = true;
      variadic.variadic = {{{}, type, random.bits()}, {twice, {}, random.bits()}, {wide, {}, random.bits()}};
      fixed.fixed.insert(fixed.fixed.end(), variadic.variadic.begin(), variadic.variadic.end());
      batch.signatures.insert(batch.signatures.end(), {fixed, variadic});
    }
  }
  return batch;
}

Batch randomBatch(Random& random, size_t signatureCount, bool hasVectors) {
  return Generator(random, hasVectors).run(signatureCount);
}

}  // namespace usm::test::conventions
