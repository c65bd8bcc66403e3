#include "passes/vector/vector_table.h"

#include <boost/container_hash/hash.hpp>

#include "isa/portable/builder.h"
#include "isa/portable/evaluate_lanes.h"

namespace usm::passes {

using namespace portable;

namespace {

bool isConstant(const Operand& value, const VectorTable& table) {
  const auto isKnown = [](const Operand& scalar) { return scalar.isImmediate() || scalar.isUndefined(); };
  if (!isComputable(laneTypeOf(value.type)) || laneCountOf(value.type) > mostFollowedLanes) return false;
  const VectorTable::Definition made = table.definitionOf(value);
  if (made.opcode != Splat && made.opcode != Build) return isKnown(value);
  return std::ranges::all_of(made.function->uses(made.id), isKnown);
}

// Those that only move lanes are left to simplifyLanes, which keeps the undefined ones so.
Operand foldLanes(const VectorExpression& it, VectorTable& table) {
  const auto hasFloats = [](const Operand& use) { return hasFloatLanes(use.type); };
  if (isAnyOf(it.opcode, Splat, Build, Insert, Shuffle, Intrinsic) || !isComputable(laneTypeOf(it.type)) ||
      laneCountOf(it.type) > mostFollowedLanes ||
      !std::ranges::all_of(it.uses, [&](const Operand& use) { return isConstant(use, table); }))
    return {};
  if (it.opcode == Bitcast && it.uses[0].isUndefined()) return Operand::undefined(it.type);
  if (it.opcode != Bitcast && table.scalars->function().symbol().options.hasDynamicRounding &&
      (hasFloatLanes(it.type) || std::ranges::any_of(it.uses, hasFloats)))
    return {};
  const LaneEvaluator evaluateLane(
      it.opcode, it.type, {it.uses.data(), it.uses.size()}, [&](size_t use, unsigned lane) {
        const Operand known =
            isVector(it.uses[use].type) ? table.laneOf(it.uses[use], lane).source : it.uses[use];
        return Operand::immediate(known.type, known.isImmediate() ? known.value : 0);
      });
  VectorExpression constant{Build, it.type};
  for (unsigned lane = 0; lane < laneCountOf(it.type); lane++) {
    const std::optional<Operand> value = evaluateLane(lane);
    if (!value) return {};
    constant.uses.push_back(*value);
  }
  return isVector(it.type) ? table.make(constant) : constant.uses[0];
}

}  // namespace

void VectorTable::reset(ValueTable& table, bool areLegal) {
  scalars = &table;
  areLegal_ = areLegal;
  if (!entries_.empty()) entries_ = {};
}

VectorTable::Definition VectorTable::definitionOf(const Operand& value) const {
  const InstructionId id = scalars->definitions.of(value);
  return id ? Definition{scalars->function()[id].opcode, &scalars->function(), id} : Definition();
}

Lane VectorTable::laneOf(const Operand& vector, unsigned index) const {
  const Lane undefined{Operand::undefined(laneTypeOf(vector.type))};
  if (vector.isUndefined()) return undefined;
  const Definition made = definitionOf(vector);
  if (made.opcode == Splat || made.opcode == Build) return {made[made.opcode == Splat ? 0 : index]};
  Lane lane{vector, index};
  if (made.opcode == Insert && made[2].isImmediate()) {
    if (zeroExtend(made[2].value, bitsOf(made[2].type)) % laneCountOf(vector.type) == index) return {made[1]};
    lane.source = made[0];
  } else if (made.opcode == Shuffle) {
    if (made[2 + index].value == anyLane) return undefined;
    const auto chosen = static_cast<unsigned>(made[2 + index].value);
    lane = {made[chosen / laneCountOf(made[0].type)], chosen % laneCountOf(made[0].type)};
  }
  return lane.source.isUndefined() ? undefined : lane;
}

Lane VectorTable::originOf(Lane lane) const {
  constexpr int deepest = 16;  // a chain of insertions that fills a vector of bytes
  for (int depth = 0; depth < deepest && !lane.isScalar(); depth++) {
    const Lane earlier = laneOf(lane.source, lane.index);
    if (std::exchange(lane, earlier) == earlier) break;
  }
  return lane;
}

std::optional<int64_t> VectorTable::uniformValueOf(const Operand& value) const {
  const Definition made = definitionOf(value);
  const Operand lane = made.opcode == Splat ? made[0] : value;
  return lane.isImmediate() ? std::optional(lane.value) : std::nullopt;
}

Operand VectorTable::simplify(const VectorExpression& expression) {
  constexpr unsigned deepest = 8;  // simplifications may make expressions in turn, and must end
  if (depth_ == deepest || expression.opcode == Intrinsic) return {};
  depth_++;
  Operand value = foldLanes(expression, *this);
  if (value.isNone() && (!areLegal_ || isAnyOf(expression.opcode, Bitcast, Splat, Build, Extract)))
    value = (isOnLanes(expression.opcode) ? simplifyLanes : simplifyVectorArithmetic)(expression, *this);
  depth_--;
  return value;
}

VectorTable::Entry& VectorTable::entryFor(const VectorExpression& expression) {
  size_t hash = size_t{expression.opcode} << typeCodeBits | codeOf(expression.type);
  for (const Operand& use : expression.uses) {
    boost::hash_combine(hash, use.value);
    boost::hash_combine(hash, uint64_t{use.id} << 8 | static_cast<uint8_t>(use.kind));
  }
  return entries_[hash];
}

Operand VectorTable::valueOf(const Entry& entry, const VectorExpression& expression,
                             uint32_t roundingMode) const {
  if (!entry.id || entry.roundingMode != roundingMode) return {};
  const Function& function = scalars->function();
  const Operand value = function.defs(entry.id)[0];
  const bool isEqual = function[entry.id].opcode == expression.opcode && value.type == expression.type &&
                       std::ranges::equal(function.uses(entry.id), expression.uses);
  return isEqual && scalars->isAvailable(value) ? value : Operand();
}

Operand VectorTable::equalOf(InstructionId id, uint32_t roundingMode) {
  const Function& function = scalars->function();
  const auto uses = function.uses(id);
  const VectorExpression expression{
      function[id].opcode, function.defs(id)[0].type, {uses.begin(), uses.end()}};
  if (const Operand simpler = simplify(expression); !simpler.isNone()) return simpler;
  Entry& entry = entryFor(expression);
  const Operand same = valueOf(entry, expression, roundingMode);
  if (same.isNone()) entry = {id, roundingMode};
  return same;
}

Operand VectorTable::make(const VectorExpression& expression) {
  Operand value = simplify(expression);
  if (!value.isNone()) return value;
  Entry& entry = entryFor(expression);
  value = valueOf(entry, expression, 0);
  if (!value.isNone()) return value;
  value = scalars->addTemporary(expression.type);
  entry = {
      scalars->insert(expression.opcode, {value}, std::span(expression.uses.data(), expression.uses.size()))};
  return value;
}

Operand VectorTable::partOf(const Operand& stored, uint64_t offset, Type type) {
  if (stored.type == type) return stored;
  if (isMask(stored.type) || isMask(type) || isWide(stored.type) || isWide(type)) return {};
  if (bitsOf(stored.type) == bitsOf(type) && offset == 0) return make({Bitcast, type, {stored}});
  const Type lane = laneTypeOf(type);
  const unsigned width = bitsOf(lane);
  if (!isVector(stored.type) || !isLaneType(lane) || lane == Type::I1 || bitsOf(stored.type) % width != 0 ||
      8 * offset % width != 0 || bitsOf(stored.type) / width > mostFollowedLanes)
    return {};
  const Operand whole = make({Bitcast, vectorType(lane, bitsOf(stored.type) / width), {stored}});
  VectorExpression part{isVector(type) ? Shuffle : Extract, type, {whole}};
  if (isVector(type)) part.uses.push_back(Operand::undefined(whole.type));
  for (unsigned i = 0; i < laneCountOf(type); i++)
    part.uses.push_back(laneIndex(static_cast<int64_t>(8 * offset / width + i)));
  return make(part);
}

}  // namespace usm::passes
