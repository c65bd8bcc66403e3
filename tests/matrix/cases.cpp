#include "tests/matrix/cases.h"

#include <fmt/format.h>

#include "isa/portable/expansion/expansion.h"

namespace usm::test::matrix {
namespace {

using namespace portable;

const std::vector<unsigned> laneCounts{1, 2, 3, 4, 7, 8, 12, 16, 32, 33, 64};
// Those that fill registers are the commonest in programs, and have the most patterns.
const std::vector<unsigned> usualLengths{64, 128, 128, 256, 256, 512};
const std::vector<unsigned> scalarWidths{1, 2, 7, 8, 12, 16, 24, 32, 33, 63, 64, 65, 100, 128, 129, 200};

bool takesLanesOf(Opcode opcode, Type lane) {
  if (opcode == FromHalf) return lane == Type::I16;
  if (opcode == BSwap || isMaskedAccess(opcode))
    return bitsOf(lane) % 8 == 0 && (opcode != BSwap || isInteger(lane));
  return isFloat(lane) ? !takesIntegers(opcode) : !takesFloats(opcode);
}

bool converts(Opcode opcode, Type to, Type from) {
  if (isFloat(to) != has(opcode, traits::ToFloat)) return false;
  if (opcode == FromHalf || opcode == ToHalf) return to == (opcode == FromHalf ? Type::F32 : Type::I16);
  if (opcode == Trunc || opcode == FTrunc || isSaturatingTrunc(opcode)) return bitsOf(to) < bitsOf(from);
  return !isAnyOf(opcode, SExt, ZExt, FExt) || bitsOf(to) > bitsOf(from);
}

class CaseWriter {
 public:
  CaseWriter(Opcode opcode, bool isWhole, Random& random)
      : opcode_(opcode), isWhole_(isWhole), random_(random) {}

  std::vector<Case> write() {
    for (const Type lane : laneTypes) {
      if (!takesLanesOf(opcode_, lane)) continue;
      for (const unsigned count : countsFor(lane)) addVector(vectorType(lane, count));
    }
    if (!hasExpansion(opcode_)) return cases_;
    std::vector<Type> scalars{Type::F32, Type::F64};
    for (const unsigned width : scalarWidths) scalars.push_back(integerType(width));
    for (const Type type : scalars) {
      if (!takesLanesOf(opcode_, type)) continue;
      if (isConversion(opcode_)) {
        for (const Type to : scalars) {
          if (converts(opcode_, to, type) && (isFloat(type) || isFloat(to) || isTried(8))) add(to, {type});
        }
      } else if (isFloat(type) || isTried(2)) {
        addArithmetic(type);
      }
    }
    return cases_;
  }

 private:
  bool isTried(unsigned oneIn) { return isWhole_ || random_.oneIn(oneIn); }

  std::vector<unsigned> countsFor(Type lane) {
    if (isWhole_) return laneCounts;
    if (lane == Type::I1 || random_.oneIn(3)) return {laneCounts[random_.below(laneCounts.size() - 1)]};
    return {std::min(32U, random_.pick(usualLengths) / bitsOf(lane))};
  }

  void add(Type result, std::vector<Type> operands, std::string code = {}) {
    cases_.push_back({opcode_, result, std::move(operands), std::move(code)});
  }

  void addVector(Type type) {
    const Type lane = laneTypeOf(type);
    const unsigned count = laneCountOf(type);
    if (opcode_ == Bitcast) return addBitcasts(type);
    if (isConversion(opcode_)) {
      for (const Type to : laneTypes) {
        if (converts(opcode_, to, lane)) add(withLanesOf(type, to), {type});
      }
      return;
    }
    if (isArithmetic(opcode_)) return addArithmetic(type);
    if (isReduction(opcode_)) return add(lane, {type});
    if (isMaskedAccess(opcode_)) return addMaskedAccess(type);
    switch (opcode_) {
      case Splat: return add(type, {lane});
      case Build: return addBuild(type);
      case Extract:
        add(lane, {type, integerType(random_.pick({3U, 8U, 32U, 64U}))});
        return add(lane, {type}, fmt::format("%r = extract %a $32 #{}", random_.below(2 * count)));
      case Insert:
        add(type, {type, lane, integerType(random_.pick({3U, 8U, 32U, 64U}))});
        return add(type, {type, lane}, fmt::format("%r = insert %a %b $32 #{}", random_.below(2 * count)));
      case Shuffle: return addShuffles(type);
      case Swizzle: return add(type, {type, type});
      case Blend:
        return add(type, {type, type, withLanesOf(type, Type::I1)}, fullMask(type) + "%r = blend %m %a %b");
      case SignBits: return add(integerType(random_.between(count, 64)), {type});
      case Freeze:
      case Hide: return add(type, {type});
      default:  // a phi, whose value comes from the last row
        return add(type, {type, type},
                   fmt::format("jnz %row .later .first\n.first {} %kept = %b\n.later %r = %kept\n%kept = %a",
                               nameOf(type)));
    }
  }

  // Makes %m of the mask %c.
  static std::string fullMask(Type type) {
    return fmt::format("{} %m = {} %c\n", nameOf(withIntegerLanes(type)), isMask(type) ? "mov" : "sext");
  }

  void addArithmetic(Type type) {
    const Type mask = withLanesOf(type, Type::I1);
    if (opcode_ == Select) {
      add(type, {mask, type, type});
      return add(type, {integerType(random_.pick({1U, 8U, 64U})), type, type});
    }
    if (isShift(opcode_) || isRotation(opcode_))
      add(type, {type, integerType(random_.pick({3U, 8U, 32U, isVector(type) ? 64U : 130U}))});
    const std::vector<Type> operands(operandCountOf(opcode_), type);
    add(!isComparison(opcode_) ? type : random_.oneIn(3) ? withIntegerLanes(type) : mask, operands);
  }

  void addBitcasts(Type type) {
    const unsigned bits = bitsOf(type);
    std::vector<Type> others{integerType(bits)};
    if (bits == 32 || bits == 64) others.push_back(bits == 32 ? Type::F32 : Type::F64);
    for (const Type other : others) {
      add(other, {type});
      add(type, {other});
    }
    for (const Type lane : laneTypes) {
      if (bits % bitsOf(lane) == 0 && bits / bitsOf(lane) <= 256 && isTried(2))
        add(vectorType(lane, bits / bitsOf(lane)), {type});
    }
  }

  void addBuild(Type type) {
    const Type lane = laneTypeOf(type);
    std::string code = "%r = vector";
    for (unsigned i = 0; i < laneCountOf(type); i++)
      code += random_.oneIn(4) ? fmt::format(" {} #{}", nameOf(lane), i % 2)
                               : random_.pick({" %a", " %b", " %c"});
    add(type, {lane, lane, lane}, code);
  }

  // Random ones, and the regular ones that hardware has instructions for.
  void addShuffles(Type type) {
    const unsigned count = laneCountOf(type);
    for (int kind = 0; kind < 8; kind++) {
      if (!isTried(3)) continue;
      const unsigned length =
          random_.oneIn(2) ? count : random_.pick({2 * count, (count + 1) / 2, random_.between(1, 40)});
      const unsigned start = random_.below(2 * count);
      std::string code = "%r = shuffle %a %b";
      for (unsigned i = 0; i < length; i++) {
        const std::array indices{random_.below(2 * count),
                                 random_.below(count),
                                 start,
                                 start + i,
                                 2 * i + start % 2,
                                 i / 2 + i % 2 * count + start % 2 * (count / 2),
                                 2 * count * length - 1 - i,
                                 i + random_.below(2) * count};
        code += fmt::format(" #{}", indices.at(kind) % (2 * count));
      }
      add(withLaneCount(type, length), {type, type}, code);
    }
  }

  void addMaskedAccess(Type type) {
    const Type mask = withLanesOf(type, Type::I1);
    const bool isFull = random_.oneIn(3);
    const std::string start = isFull ? fullMask(type) : fmt::format("{} %m = %c\n", nameOf(mask));
    const std::string addresses = fmt::format(
        "{0} %wide = zext %b\n{0} %lane = urem %wide {0} #{1}\n{0} %offset = mul %lane {0} #{2}\n"
        "{0} %base = splat {3}\n{0} %places = add %base %offset\n",
        nameOf(withLanesOf(type, Type::I64)), laneCountOf(type), laneBitsOf(type) / 8,
        opcode_ == Gather ? "%pa" : "%out");
    const Type bytes = withLanesOf(type, Type::I8);
    switch (opcode_) {
      case MaskedLoad: return add(type, {type, type, mask}, start + "%r = masked.load %pa %m %b");
      case MaskedStore:
        return add(type, {type, type, mask}, start + "masked.store %out %a %m\n%r = load %out");
      case Gather: return add(type, {type, bytes, mask}, start + addresses + "%r = gather %places %m %a");
      default:
        return add(type, {type, bytes, mask}, start + addresses + "scatter %places %a %m\n%r = load %out");
    }
  }

  const Opcode opcode_;
  const bool isWhole_;
  Random& random_;
  std::vector<Case> cases_;
};

}  // namespace

std::vector<Opcode> opcodesOfMatrix() {
  std::vector<Opcode> opcodes{core::Phi, Freeze, Hide};
  for (Opcode opcode = core::Count; opcode < End; opcode++) {
    if (isArithmetic(opcode) || isOnLanes(opcode) || isMaskedAccess(opcode)) opcodes.push_back(opcode);
  }
  return opcodes;
}

std::string nameOf(Opcode opcode) {
#define USM_NAME(enumerator, name, traits) name,
  static constexpr std::array names{USM_PORTABLE_OPCODES(USM_NAME)};
#undef USM_NAME
  return opcode == core::Phi ? "phi" : names.at(opcode - core::Count);
}

std::string nameOf(Type type) { return TypeTable().nameOf(type); }

std::vector<Case> casesOf(Opcode opcode, bool isWhole, Random& random) {
  return CaseWriter(opcode, isWhole, random).write();
}

}  // namespace usm::test::matrix
