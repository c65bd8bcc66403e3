#include "formats/llvm/translate/lanes.h"

#include <algorithm>

namespace usm::llvm {
namespace {

using namespace portable;

// Cuts `count` integers of one type out of others, which all have one type too. Each cut looks only at the
// sources that it overlaps.
std::vector<Operand> recut(const Emitter& out, std::span<const Operand> sources, Type type, size_t count) {
  const unsigned width = bitsOf(sources[0].type);
  std::vector<Operand> cuts;
  for (unsigned start = 0; cuts.size() < count; start += bitsOf(type)) {
    const size_t first = start / width;
    const size_t end = std::min<size_t>((start + bitsOf(type) - 1) / width + 1, sources.size());
    cuts.push_back(out.extractBits(sources.subspan(first, end - first), start % width, type));
  }
  return cuts;
}

}  // namespace

std::vector<Operand> lanesOf(const Emitter& out, const Value& value) {
  const Operand& whole = value.operand;
  if (!value.type->isVector()) return {whole};
  if (value.type->hasOddLanes()) {
    return recut(out, isWide(whole.type) ? out.split(whole) : std::vector{whole},
                 value.type->element->portable(), value.type->count);
  }
  const Operand uniform = out.laneIfUniform(whole);
  std::vector<Operand> lanes;
  for (unsigned i = 0; i < value.type->count; i++)
    lanes.push_back(isVector(uniform.type) ? out.extract(whole, i) : uniform);
  return lanes;
}

Value fromLanes(const Emitter& out, const IrType* type, std::span<const Operand> lanes) {
  const Type whole = type->portable();
  out.noteType(whole);
  if (!type->isVector()) return {type, lanes[0]};
  if (type->hasOddLanes()) {
    return {type, isWide(whole) ? out.join(whole, recut(out, lanes, Type::I64, wordCountOf(type->bits)))
                                : out.extractBits(lanes, 0, whole)};
  }
  const auto first = std::ranges::find_if_not(lanes, &Operand::isUndefined);
  if (first == lanes.end()) return {type, Operand::undefined(whole)};
  const bool isUniform = std::all_of(
      first, lanes.end(), [&](const Operand& lane) { return lane == *first || lane.isUndefined(); });
  return {type, isUniform ? out.splat(whole, *first) : out.compute(Build, whole, lanes)};
}

Value shuffleLanes(const Emitter& out, const Value& first, const Value& second,
                   std::span<const int> indices) {
  const IrType* type = out.types.vectorOf(first.type->element, indices.size(), out.location);
  if (!type->hasOddLanes()) return {type, out.shuffle(first.operand, second.operand, indices)};
  std::vector<Operand> all = lanesOf(out, first);
  for (const Operand& lane : lanesOf(out, second)) all.push_back(lane);
  std::vector<Operand> chosen;
  for (const int index : indices) chosen.push_back(all[index == anyLane ? 0 : static_cast<size_t>(index)]);
  return fromLanes(out, type, chosen);
}

}  // namespace usm::llvm
