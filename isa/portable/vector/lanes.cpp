#include <algorithm>

#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

// Up to this many, a choice for each part is shorter than a trip through memory.
constexpr unsigned mostPartsToChooseAmong = 4;

Operand legalizeSplat(VectorBuilder& out, Type type, const Operand& lane) {
  if (lane.isUndefined()) return Operand::undefined(type);
  if (out.fitsRegister(type)) return {};
  return out.fromParts(type, Operands(out.partCountOf(type), out.splat(out.partTypeOf(type), lane)));
}

Operand legalizeBuild(VectorBuilder& out, Type type, Operands lanes) {
  if (out.hasScalarParts(type)) return out.fromParts(type, lanes);
  if (out.fitsRegister(type)) {
    std::erase_if(lanes, [](const Operand& lane) { return lane.isUndefined(); });
    if (lanes.empty()) return Operand::undefined(type);
    const bool isSplat = std::ranges::count(lanes, lanes[0]) == std::ssize(lanes) &&
                         (lanes.size() > 1 || lanes[0].isImmediate());
    return isSplat ? out.splat(type, lanes[0]) : Operand();
  }
  const unsigned count = out.lanesPerPart(type);
  lanes.resize(size_t{count} * out.partCountOf(type), Operand::undefined(laneTypeOf(type)));
  Operands parts;
  for (size_t first = 0; first < lanes.size(); first += count)
    parts.push_back(
        out.compute(Build, out.partTypeOf(type), std::span<const Operand>(lanes).subspan(first, count)));
  return out.fromParts(type, parts);
}

// An I64 below the vector's count of lanes.
Operand reducedIndex(VectorBuilder& out, Type vector, const Operand& index) {
  const unsigned count = laneCountOf(vector);
  const Operand whole = index.isUndefined() ? word(0) : out.resize(index, Type::I64);
  return std::has_single_bit(count) ? out.apply(And, whole, count - 1) : out.apply(URem, whole, count);
}

// A vector in the function's scratch memory.
class LanesInMemory {
 public:
  LanesInMemory(VectorBuilder& out, const Operand& vector, unsigned spareLanes = 0)
      : out_(out),
        laneBytes_(laneBitsOf(vector.type) / 8),
        base_(out.scratch((laneCountOf(vector.type) + spareLanes) * laneBytes_)) {
    out.store(base_, 0, vector);
  }
  Operand addressOf(const Operand& index) const {
    return out_.apply(Add, base_, out_.apply(Shl, index, std::countr_zero(laneBytes_)));
  }

 private:
  VectorBuilder& out_;
  unsigned laneBytes_;
  Operand base_;
};

Operand legalizeExtract(VectorBuilder& out, const Operation& extract) {
  const Operand& vector = extract[0];
  const Operand index = reducedIndex(out, vector.type, extract[1]);
  if (index.isImmediate()) {
    const auto [value, lane] = out.originOf(vector, static_cast<unsigned>(index.value));
    if (!isVector(value.type)) return value;
    return out.computeSettled(Extract, extract.type, {value, laneIndex(lane)});
  }
  if (const Operand lane = out.splatOf(vector); !lane.isNone()) return lane;
  if (out.selects(Extract, extract.type, {vector, index}))
    return out.computeSettled(Extract, extract.type, {vector, index});
  if (isMask(vector.type)) {
    const Operand bytes = out.resize(vector, withLanesOf(vector.type, Type::I8));
    return out.resize(out.compute(Extract, Type::I8, {bytes, extract[1]}), Type::I1);
  }
  return out.load(extract.type, LanesInMemory(out, vector).addressOf(index));
}

Operand legalizeInsert(VectorBuilder& out, const Operation& insert) {
  const Type type = insert.type;
  const Operand& vector = insert[0];
  const Operand& value = insert[1];
  const Operand index = reducedIndex(out, type, insert[2]);
  if (index.isImmediate()) {
    if (out.fitsRegister(type))
      return out.computeSettled(Insert, type, {vector, value, laneIndex(index.value)});
    const unsigned lanes = out.lanesPerPart(type);
    const auto position = static_cast<unsigned>(index.value);
    const Operand part =
        lanes == 1 ? value : out.insert(out.partOf(vector, position / lanes), value, position % lanes);
    return out.withPart(vector, position / lanes, part);
  }
  if (out.selects(Insert, type, {vector, value, index}))
    return out.computeSettled(Insert, type, {vector, value, index});
  if (out.partCountOf(type) <= mostPartsToChooseAmong || isMask(type)) {
    const Type numbers = isMask(type) ? withLanesOf(type, Type::I32) : withIntegerLanes(type);
    const Operand wanted = out.splat(numbers, out.resize(index, laneTypeOf(numbers)));
    const Operand isHere = out.binary(Eq, wanted, out.tabulate(numbers, std::identity()));
    return out.select(isHere, out.splat(type, value), vector);
  }
  const LanesInMemory memory(out, vector);
  out.store(memory.addressOf(index), 0, value);
  return out.load(type, memory.addressOf(word(0)));
}

// The count of bytes at which the target's swizzle covers a table best, or 0.
unsigned swizzledBytesFor(const VectorBuilder& out, unsigned tableBytes) {
  unsigned best = 0;
  for (unsigned count = out.registerBits() / 8; count > 1 && (best == 0 || count >= tableBytes); count /= 2) {
    const Operand bytes = VectorBuilder::anyValue(vectorType(Type::I8, count));
    if (out.selects(Swizzle, bytes.type, {bytes, bytes})) best = count;
  }
  return best;
}

// Each piece of the table gives zeros for the indices that lie outside it.
Operand swizzleBytes(VectorBuilder& out, const Operand& table, const Operand& indices, unsigned lanes) {
  const unsigned count = laneCountOf(table.type);
  const Operand zeros = out.constant(table.type, 0);
  Operands chunks;
  for (unsigned first = 0; first < count; first += lanes) {
    const Operand wanted = out.slice(indices, first, lanes);
    Operand found;
    for (unsigned start = 0; start < count; start += lanes) {
      const Operand piece =
          out.permute(table, zeros, lanes, [&](unsigned i) { return std::min(start + i, count); });
      const Operand more = out.binary(Swizzle, piece, start == 0 ? wanted : out.binary(Sub, wanted, start));
      found = start == 0 ? more : out.binary(Or, found, more);
    }
    chunks.push_back(found);
  }
  return lanes >= count ? out.slice(chunks[0], 0, count) : out.fromChunks(table.type, chunks);
}

Operand legalizeSwizzle(VectorBuilder& out, const Operand& table, const Operand& indices) {
  const Type type = table.type;
  const unsigned count = laneCountOf(type);
  const unsigned bits = laneBitsOf(type);
  if (const std::optional<Operands> known = out.constantLanesOf(indices)) {
    return out.permute(table, out.constant(type, 0), count, [&](unsigned i) {
      const uint64_t index = zeroExtend((*known)[i].value, bits);
      return index < count ? index : count + i;
    });
  }
  if (out.selects(Swizzle, type, {table, indices})) return {};
  const unsigned size = bitsOf(type) / 8;
  const unsigned lanes = swizzledBytesFor(out, size);
  if (lanes != 0 && count > 1 && size <= std::min(mostPartsToChooseAmong * lanes, 128U)) {
    if (bits == 8) return swizzleBytes(out, table, indices, lanes);
    const unsigned laneBytes = bits / 8;
    const Operand starts = out.binary(Shl, out.binary(UMin, indices, count), std::countr_zero(laneBytes));
    const Operand copies =
        out.permute(out.withLaneBits(starts, 8), [&](unsigned i) { return i - i % laneBytes; });
    const Operand bytes =
        out.binary(Add, copies, out.tabulate(copies.type, [&](unsigned i) { return i % laneBytes; }));
    return out.reinterpret(out.binary(Swizzle, out.withLaneBits(table, 8), bytes), type);
  }
  const LanesInMemory memory(out, table, 1);
  out.store(memory.addressOf(word(count)), 0, Operand::immediate(laneTypeOf(type), 0));
  const Operand inRange = bits == 8 && count > UINT8_MAX ? indices : out.binary(UMin, indices, count);
  Operands found;
  for (unsigned i = 0; i < count; i++)
    found.push_back(
        out.load(laneTypeOf(type), memory.addressOf(out.resize(out.laneOf(inRange, i), Type::I64))));
  return out.fromLanes(type, found);
}

}  // namespace

Operand legalizeLaneMove(VectorBuilder& out, const Operation& operation) {
  const Type type = operation.type;
  switch (operation.opcode) {
    case Splat: return legalizeSplat(out, type, operation[0]);
    case Build: return legalizeBuild(out, type, {operation.uses.begin(), operation.uses.end()});
    case Extract: return legalizeExtract(out, operation);
    case Insert: return legalizeInsert(out, operation);
    default: break;
  }
  if (!isMask(type)) return legalizeSwizzle(out, operation[0], operation[1]);
  const Type bytes = withLanesOf(type, Type::I8);
  const Operand table = out.resize(operation[0], bytes);
  return out.resize(out.binary(Swizzle, table, out.resize(operation[1], bytes)), type);
}

}  // namespace usm::portable
