#include "isa/portable/selection/vector_values.h"

#include <algorithm>

#include "isa/portable/selection/selector.h"

namespace usm::portable {

VectorConstant VectorConstant::splat(unsigned size, unsigned laneBits, int64_t value) {
  VectorConstant constant{.size = size};
  for (unsigned i = 0; i < 8 * size / laneBits; i++) constant.setLane(laneBits, i, value);
  return constant;
}

int64_t VectorConstant::lane(unsigned laneBits, unsigned index) const {
  uint64_t bits = 0;
  for (unsigned i = 0; i < laneBits / 8; i++)
    bits |= uint64_t{static_cast<uint8_t>(bytes[index * laneBits / 8 + i])} << 8 * i;
  return signExtend(static_cast<int64_t>(bits), laneBits);
}

void VectorConstant::setLane(unsigned laneBits, unsigned index, int64_t value) {
  for (unsigned i = 0; i < laneBits / 8; i++) {
    bytes[index * laneBits / 8 + i] = static_cast<char>(value >> 8 * i);
    definedBytes |= 1U << (index * laneBits / 8 + i);
  }
}

std::optional<int64_t> VectorConstant::uniformValue(unsigned laneBits) const {
  VectorConstant first;
  for (unsigned i = 0; i < size; i++) {
    if ((definedBytes >> i & 1) == 0) continue;
    const unsigned position = i % (laneBits / 8);
    if ((first.definedBytes >> position & 1) != 0 && first.bytes[position] != bytes[i]) return std::nullopt;
    first.setLane(8, position, bytes[i]);
  }
  return first.lane(laneBits, 0);
}

bool ShuffleMask::reads(unsigned side) const {
  return std::any_of(lanes.begin(), lanes.begin() + count,
                     [&](int lane) { return lane >= 0 && sideOf(lane) == side; });
}

bool ShuffleMask::hasZeros() const { return std::count(lanes.begin(), lanes.begin() + count, zeroLane) != 0; }

ShuffleMask ShuffleMask::commuted() const {
  return mapped([](int lane) { return lane ^ secondSource; });
}

ShuffleMask ShuffleMask::narrowed(unsigned factor) const {
  return of(count * factor, [&](unsigned i) {
    const int lane = (*this)[i / factor];
    return lane < 0 ? lane : (lane & secondSource) + static_cast<int>(positionOf(lane) * factor + i % factor);
  });
}

std::optional<ShuffleMask> ShuffleMask::widened(unsigned factor) const {
  if (count % factor != 0) return std::nullopt;
  ShuffleMask wide = of(count / factor, [](unsigned) { return anyLane; });
  for (unsigned i = 0; i < count; i++) {
    int lane = (*this)[i];
    if (lane == anyLane) continue;
    if (lane != zeroLane) {
      if (positionOf(lane) % factor != i % factor) return std::nullopt;
      lane = (lane & secondSource) + static_cast<int>(positionOf(lane) / factor);
    }
    if (wide[i / factor] != anyLane && wide[i / factor] != lane) return std::nullopt;
    wide.set(i / factor, lane);
  }
  return wide;
}

Node Selector::vectorDefinitionOf(const Operand& value) const {
  const Node node = value.id < values_.size() ? definitionOf(value) : Node();
  return node.result.type == value.type ? node : Node();
}

std::optional<VectorConstant> Selector::constantOf(const Operand& value) const {
  VectorConstant constant{.size = bytesOf(value.type)};
  if (value.isUndefined()) return constant;
  const Node node = value.id < values_.size() ? definitionOf(value) : Node();
  if (!isVector(value.type) || !isAnyOf(node.opcode, Splat, Build, Bitcast)) return std::nullopt;
  const auto uses = function_->uses(node.id);
  const unsigned laneBits = bitsOf(uses[0].type);
  // By bytes, as a selector may ask about the start of a register, which can be shorter than a lane.
  for (unsigned i = 0; i < constant.size; i++) {
    const Operand& lane = uses[node.opcode == Build ? 8 * i / laneBits : 0];
    if (lane.isUndefined()) continue;
    if (!lane.isImmediate()) return std::nullopt;
    constant.setLane(8, i, lane.value >> 8 * i % laneBits);
  }
  return constant;
}

// Assumes it of every register, and strikes out those whose lanes are read, and the terms of those.
void Selector::findSummedVectors() {
  const Function& function = *function_;
  bool hasSum = false;
  for (InstructionId id(0); id.index < function.instructionCount(); id.index++)
    hasSum |= function[id].opcode == ReduceAdd;
  if (!hasSum) return;
  isOnlySummed_.assign(function.registers.size(), true);
  std::vector<InstructionId> passesOn(function.registers.size());
  std::vector<uint32_t> work;
  const auto readLanesOf = [&](InstructionId id) {
    for (const Operand& use : function.uses(id)) {
      if (!use.isRegister() || !isOnlySummed_[use.id]) continue;
      isOnlySummed_[use.id] = false;
      work.push_back(use.id);
    }
  };
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (isAnyOf(function[id].opcode, Add, core::Phi, core::Copy)) {
        passesOn[function.defs(id)[0].id] = id;
      } else if (function[id].opcode != ReduceAdd) {
        readLanesOf(id);
      }
    }
  }
  while (!work.empty()) {
    const InstructionId id = passesOn[work.back()];
    work.pop_back();
    if (id) readLanesOf(id);
  }
}

ShuffleMask Selector::maskOfShuffle(const Node& shuffle) const {
  const auto indices = function_->uses(shuffle.id).subspan(2);
  const auto sourceCount = static_cast<int>(laneCountOf(shuffle[0].type));
  const std::array constants{constantOf(shuffle[0]), constantOf(shuffle[1])};
  const bool isOneSource = shuffle[0] == shuffle[1];
  return ShuffleMask::of(laneCountOf(shuffle.result.type), [&](unsigned i) {
    const auto index = static_cast<int>(indices[i].value);
    if (index == anyLane) return anyLane;
    const auto position = static_cast<unsigned>(index % sourceCount);
    if (const auto& constant = constants[index < sourceCount ? 0 : 1]) {
      if (constant->definedBytes == 0) return anyLane;
      if (constant->isZero()) return ShuffleMask::zeroLane;
    }
    return static_cast<int>(position) + (index < sourceCount || isOneSource ? 0 : ShuffleMask::secondSource);
  });
}

}  // namespace usm::portable
