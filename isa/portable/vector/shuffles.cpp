#include <algorithm>

#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

// A lane that is unspecified has no value.
using Origins = std::vector<VectorBuilder::Origin>;

Origins originsOfShuffle(const Operation& shuffle) {
  const unsigned count = laneCountOf(shuffle[0].type);
  Origins origins;
  for (const Operand& index : shuffle.uses.subspan(2)) {
    const auto position = static_cast<unsigned>(index.value);
    origins.emplace_back();
    if (index.value != anyLane && !shuffle[position / count].isUndefined())
      origins.back() = {shuffle[position / count], position % count};
  }
  return origins;
}

// If the lanes follow each other in one vector, that vector and the first of them.
std::optional<VectorBuilder::Origin> runOf(const Origins& origins) {
  std::optional<VectorBuilder::Origin> run;
  for (unsigned i = 0; i < origins.size(); i++) {
    const auto& [value, lane] = origins[i];
    if (value.isNone()) continue;
    if (lane < i || (run && (run->value != value || run->lane != lane - i))) return std::nullopt;
    run = {value, lane - i};
  }
  return run;
}

// Splitting and padding make many shuffles that only undo others, or that take a constant apart.
Operand simplifyShuffle(VectorBuilder& out, Type type, Origins origins) {
  const auto run = runOf(origins);
  if (run && run->lane == 0 && run->value.type == type) return run->value;
  Operands scalars;
  for (const auto& [value, lane] : origins)
    scalars.push_back(value.isNone() ? Operand::undefined(laneTypeOf(type))
                                     : out.originOf(value, lane).value);
  const bool isOfSplat = run && out.opcodeOf(run->value) == Splat;
  if (isOfSplat ||
      std::ranges::all_of(scalars, [](const Operand& it) { return it.isImmediate() || it.isUndefined(); }))
    return out.fromLanes(type, scalars);
  bool isComposed = false;
  for (auto& [value, lane] : origins) {
    if (out.opcodeOf(value) != Shuffle) continue;
    isComposed = true;
    const int64_t index = out.operandOf(value, 2 + lane).value;
    const unsigned count = laneCountOf(out.operandOf(value, 0).type);
    value = index == anyLane ? Operand() : out.operandOf(value, static_cast<size_t>(index / count));
    lane = static_cast<unsigned>(index % count);
  }
  const auto deeper = isComposed ? runOf(origins) : std::nullopt;
  if (!deeper || deeper->lane % laneCountOf(type) != 0) return {};
  return out.slice(deeper->value, deeper->lane, laneCountOf(type));
}

// From lanes of register vectors of one type. It takes those two at a time, and merges what they give.
Operand shuffleRegisters(VectorBuilder& out, Type type, const Origins& origins) {
  Operands sources;
  std::vector<size_t> sourceOf(origins.size(), SIZE_MAX);
  for (size_t i = 0; i < origins.size(); i++) {
    if (origins[i].value.isNone() || origins[i].value.isUndefined()) continue;
    sourceOf[i] = static_cast<size_t>(std::ranges::find(sources, origins[i].value) - sources.begin());
    if (sourceOf[i] == sources.size()) sources.push_back(origins[i].value);
  }
  if (sources.size() % 2 != 0) sources.push_back(Operand::undefined(sources[0].type));
  const unsigned count = laneCountOf(type);
  Operand result = Operand::undefined(type);
  for (size_t pair = 0; 2 * pair < sources.size(); pair++) {
    const Operand picked = out.permute(sources[2 * pair], sources[2 * pair + 1], count, [&](unsigned i) {
      if (sourceOf[i] / 2 != pair) return anyLane;
      return static_cast<int>(sourceOf[i] % 2 * laneCountOf(sources[0].type) + origins[i].lane);
    });
    result = pair == 0 ? picked : out.permute(result, picked, count, [&](unsigned i) {
      return sourceOf[i] / 2 > pair ? anyLane : static_cast<int>(sourceOf[i] / 2 == pair ? count + i : i);
    });
  }
  return result;
}

}  // namespace

Operand legalizeShuffle(VectorBuilder& out, const Operation& operation) {
  const Type type = operation.type;
  const Type source = operation[0].type;
  Origins origins = originsOfShuffle(operation);
  if (out.fitsRegister(type) && out.fitsRegister(source))
    return simplifyShuffle(out, type, std::move(origins));
  if (out.hasScalarParts(type) || out.hasScalarParts(source)) {
    Operands lanes;
    for (const auto& [value, lane] : origins)
      lanes.push_back(value.isNone() ? Operand::undefined(laneTypeOf(type)) : out.laneOf(value, lane));
    return out.fromLanes(type, lanes);
  }
  const unsigned sourceLanes = out.lanesPerPart(source);
  for (auto& origin : origins) {
    if (!origin.value.isNone())
      origin = {out.partOf(origin.value, origin.lane / sourceLanes), origin.lane % sourceLanes};
  }
  const unsigned lanes = out.lanesPerPart(type);
  origins.resize(size_t{lanes} * out.partCountOf(type));
  Operands parts;
  for (auto first = origins.begin(); first != origins.end(); first += lanes)
    parts.push_back(shuffleRegisters(out, out.partTypeOf(type), {first, first + lanes}));
  return out.fromParts(type, parts);
}

}  // namespace usm::portable
