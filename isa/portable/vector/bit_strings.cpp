#include "isa/portable/vector/bit_strings.h"

#include "isa/portable/evaluate_lanes.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

constexpr Type signBitsTypeOf(Type vector) { return laneCountOf(vector) > 32 ? Type::I64 : Type::I32; }

bool selectsSignBits(const VectorBuilder& out, Type type) {
  return out.selects(SignBits, signBitsTypeOf(type), {VectorBuilder::anyValue(type)});
}

// Each lane has one bit set: that of its place in a group of as many lanes as it has bits.
Operand weightsOfLanes(VectorBuilder& out, Type type) {
  return out.tabulate(type, [&](unsigned lane) { return uint64_t{1} << lane % laneBitsOf(type); });
}

// Of a register vector. Without an instruction for it, the lanes' weights are summed.
Operand signBitsOfRegister(VectorBuilder& out, const Operand& vector, bool isFullMask) {
  const Type result = signBitsTypeOf(vector.type);
  const Type integers = withIntegerLanes(vector.type);
  const unsigned count = laneCountOf(integers);
  const unsigned bits = laneBitsOf(integers);
  const Type floats = bits >= 32 ? withLanesOf(integers, bits == 32 ? Type::F32 : Type::F64) : integers;
  for (const Type type : std::array<Type, 3>{vector.type, integers, floats}) {
    if (selectsSignBits(out, type)) return out.compute(SignBits, result, {out.reinterpret(vector, type)});
  }
  const Operand value = out.reinterpret(vector, integers);
  const Type narrower = withLanesOf(integers, integerType(std::max(8U, bits / 2)));
  if (selectsSignBits(out, narrower) && out.hasConversion(TruncSat, narrower, integers))
    return signBitsOfRegister(out, out.compute(TruncSat, narrower, {value}), isFullMask);
  if (const Type longer = withLaneCount(integers, 2 * count); selectsSignBits(out, longer)) {
    const Operand all = signBitsOfRegister(out, out.slice(value, 0, 2 * count), false);
    return out.resize(out.apply(And, all, static_cast<int64_t>(zeroExtend(-1, count))), result);
  }
  if (bitsOf(integers) > 128 || count > 2 * bits) {
    BitString halves{{}, count / 2};
    for (const unsigned first : {0U, count / 2})
      halves.pieces.push_back(signBitsOfRegister(out, out.slice(value, first, count / 2), isFullMask));
    return halves.field(out, 0, bitsOf(result));
  }
  const Operand full = isFullMask ? value : out.binary(Sar, value, bits - 1);
  Operand weights = out.binary(And, full, weightsOfLanes(out, integers));
  if (count > bits) {
    const auto interleaved = [&](unsigned lane) { return lane / 2 + lane % 2 * bits; };
    weights = out.withLaneBits(out.permute(weights, interleaved), 2 * bits);
  }
  return out.resize(out.compute(ReduceAdd, laneTypeOf(weights.type), {weights}), result);
}

// Each lane gets the piece of `field` that has its bit, and tests it. A byte takes a copy that lies near it.
Operand spreadOverRegister(VectorBuilder& out, Type type, const Operand& field) {
  const unsigned bits = laneBitsOf(type);
  const unsigned copyLanes = std::max(1U, laneCountOf(type) / bits);
  const Type copy = integerType(copyLanes * bits);
  const Type copies = vectorType(copy, laneCountOf(type) / copyLanes);
  Operand lanes = out.reinterpret(out.splat(copies, out.resize(field, copy)), type);
  if (copyLanes > 1)
    lanes = out.permute(lanes, [&](unsigned lane) { return lane - lane % bits + lane / bits; });
  const Operand weights = weightsOfLanes(out, type);
  return out.compute(Eq, type, {out.binary(And, lanes, weights), weights});
}

// It gets the widest lanes that one register has room for, up to those that are commonest.
Operand maskOfBits(VectorBuilder& out, Type type, const BitString& bits) {
  const unsigned laneBits = std::clamp(out.registerBits() / std::bit_ceil(laneCountOf(type)), 8U, 32U);
  const Type full = withLanesOf(type, integerType(laneBits));
  const Type part = out.partTypeOf(full);
  Operands parts;
  for (unsigned first = 0; first < laneCountOf(type); first += laneCountOf(part)) {
    const Operand field = bits.field(out, first, laneCountOf(part));
    parts.push_back(isVector(part) ? spreadOverRegister(out, part, field) : out.resize(field, part, true));
  }
  return out.maskFor(out.fromParts(full, parts));
}

BitString bitsOfValue(VectorBuilder& out, const Operand& value) {
  const unsigned width = bitsOf(value.type);
  if (isMask(value.type)) return signBitsOf(out, value);
  if (isWide(value.type)) {
    Operands words(wordCountOf(width));
    for (Operand& each : words) each = out.function->addTemporary(Type::I64);
    out.add(Split, words, {value});
    return {words};
  }
  if (!isVector(value.type)) {
    const unsigned room = std::bit_ceil(width);
    return {{out.resize(out.reinterpret(value, integerType(width)), integerType(room))}, room};
  }
  const unsigned partBits = bitsOf(out.partTypeOf(value.type));
  BitString bits{{}, std::min(partBits, 64U)};
  for (const Operand& part : out.partsOf(value)) {
    if (partBits <= 64) {
      bits.pieces.push_back(out.reinterpret(part, integerType(partBits)));
      continue;
    }
    const Operand words = out.withLaneBits(part, 64);
    for (unsigned i = 0; i < partBits / 64; i++) bits.pieces.push_back(out.laneOf(words, i));
  }
  return bits;
}

Operand foldBitcast(VectorBuilder& out, Type type, const Operand& value) {
  if (value.isUndefined()) return Operand::undefined(type);
  if (out.opcodeOf(value) == Bitcast) return out.reinterpret(out.operandOf(value, 0), type);
  const std::optional<Operands> known = out.constantLanesOf(value);
  if (!known) return {};
  const LaneEvaluator evaluator(Bitcast, type, {&value, 1},
                                [&](size_t, unsigned lane) { return (*known)[lane]; });
  if (!isVector(type)) return evaluator(0).value();
  return out.tabulate(type, [&](unsigned lane) { return evaluator(lane).value().value; });
}

}  // namespace

Operand BitString::field(VectorBuilder& out, unsigned first, unsigned count) const {
  const Type type = integerType(count);
  if (first / pieceBits >= pieces.size()) return Operand::immediate(type, 0);
  if (count <= pieceBits)
    return out.resize(out.apply(Shr, pieces[first / pieceBits], first % pieceBits), type);
  const Type room = integerType(std::max(count, 32U));
  Operand sum = Operand::immediate(room, 0);
  for (unsigned done = 0; done < count && (first + done) / pieceBits < pieces.size(); done += pieceBits)
    sum = out.apply(Or, sum, out.apply(Shl, out.resize(pieces[(first + done) / pieceBits], room), done));
  return out.resize(sum, type);
}

BitString signBitsOf(VectorBuilder& out, const Operand& vector) {
  const bool isFullMask = out.standsForFullMask(vector.type);
  Operand value = isFullMask ? out.fullMaskOf(vector) : vector;
  if (isFullMask) {
    // Packing registers together is cheaper than gathering the bits of each.
    const unsigned room = std::max(8U, out.registerBits() / std::bit_ceil(laneCountOf(vector.type)));
    value = fullMaskAt(out, vector, std::min(room, laneBitsOf(value.type)));
  }
  BitString bits{out.partsOf(value), out.lanesPerPart(value.type)};
  for (Operand& piece : bits.pieces) {
    if (isVector(piece.type)) {
      piece = signBitsOfRegister(out, piece, isFullMask);
    } else if (piece.type != Type::I1) {
      piece = out.apply(Shr, out.reinterpret(piece, withIntegerLanes(piece.type)), bitsOf(piece.type) - 1);
    }
  }
  if (const unsigned rest = laneCountOf(vector.type) % bits.pieceBits; rest != 0)
    bits.pieces.back() = out.apply(And, bits.pieces.back(), static_cast<int64_t>(zeroExtend(-1, rest)));
  return bits;
}

Operand valueOfBits(VectorBuilder& out, Type type, const BitString& bits) {
  const auto wordsFrom = [&](unsigned first, unsigned width) {
    Operands words;
    for (unsigned done = 0; done < width; done += 64) words.push_back(bits.field(out, first + done, 64));
    return words;
  };
  const unsigned width = bitsOf(type);
  if (out.standsForFullMask(type)) return maskOfBits(out, type, bits);
  if (isWide(type)) return out.compute(Join, type, wordsFrom(0, width));
  if (!isVector(type))
    return out.reinterpret(out.resize(bits.field(out, 0, std::bit_ceil(width)), integerType(width)), type);
  const Type part = out.partTypeOf(type);
  const unsigned partBits = bitsOf(part);
  Operands parts;
  for (unsigned first = 0; first < width; first += partBits) {
    const Operand same =
        partBits <= 64 ? bits.field(out, first, partBits)
                       : out.fromLanes(vectorType(Type::I64, partBits / 64), wordsFrom(first, partBits));
    parts.push_back(out.reinterpret(same, part));
  }
  return out.fromParts(type, parts);
}

Operand legalizeBitcast(VectorBuilder& out, const Operation& operation) {
  const Operand& value = operation[0];
  const Type type = operation.type;
  if (value.type == type) return value;
  const auto isHeld = [&](Type each) { return out.fitsRegister(each) && !isWide(each); };
  if (isHeld(type) && isHeld(value.type)) return foldBitcast(out, type, value);
  if (!isMask(type) && !isMask(value.type) && !isWide(type) && !isWide(value.type)) {
    const auto partTypeOf = [&](Type each) { return isVector(each) ? out.partTypeOf(each) : each; };
    if (bitsOf(partTypeOf(type)) == bitsOf(partTypeOf(value.type))) {
      Operands parts = isVector(value.type) ? out.partsOf(value) : Operands{value};
      for (Operand& part : parts) part = out.reinterpret(part, partTypeOf(type));
      return out.fromParts(type, parts);
    }
  }
  return valueOfBits(out, type, bitsOfValue(out, value));
}

Operand legalizeSignBits(VectorBuilder& out, const Operation& operation) {
  const Type type = operation[0].type;
  if (operation.type == signBitsTypeOf(type) && selectsSignBits(out, type)) return {};
  return out.resize(signBitsOf(out, operation[0]).field(out, 0, bitsOf(signBitsTypeOf(type))),
                    operation.type);
}

}  // namespace usm::portable
