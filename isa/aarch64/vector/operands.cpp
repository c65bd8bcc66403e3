// What the patterns see in their operands, and how they emit instructions.
#include <algorithm>

#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {

using namespace portable;

namespace {

constexpr Type halfRegister = vectorType(Type::I8, 8);

// The source of a shuffle's bytes from `offset` on, if they follow each other there too.
std::optional<int> startOfRun(const ShuffleMask& bytes, unsigned offset, unsigned size) {
  std::optional<int> start;
  for (unsigned i = 0; i < size && offset + i < bytes.count; i++) {
    const int byte = bytes[offset + i];
    if (byte == anyLane) continue;
    if (byte == ShuffleMask::zeroLane || ShuffleMask::positionOf(byte) < i) return {};
    if (start && *start != byte - static_cast<int>(i)) return {};
    start = byte - static_cast<int>(i);
  }
  return start;
}

}  // namespace

VectorConstant VectorSelector::inBothHalves(VectorConstant constant) {
  if (constant.size > 8) return constant;
  std::copy_n(constant.bytes.begin(), 8, constant.bytes.begin() + 8);
  constant.definedBytes |= constant.definedBytes << 8;
  constant.size = 16;
  return constant;
}

VectorSelector::Part VectorSelector::partOf(const Operand& value) const {
  constexpr int deepest = 6;  // so that each operand takes constant time
  const unsigned size = bytesOf(value.type);
  Part best{value};
  Part part{value};
  for (int depth = 0; depth < deepest; depth++) {
    const Node node = selector_.definitionOf(part.whole);
    if (!node || (!isVector(part.whole.type) && bitsOf(part.whole.type) > bitsOf(node.result.type))) break;
    if (node.opcode == Bitcast) {
      part.whole = node[0];
    } else if (node.opcode == Extract) {
      part = {node[0], part.offset + static_cast<unsigned>(node[1].value) * bytesOf(node.result.type)};
    } else if (node.opcode == Shuffle) {
      const ShuffleMask bytes = selector_.maskOfShuffle(node).narrowed(laneBitsOf(node.result.type) / 8);
      const std::optional<int> start = startOfRun(bytes, part.offset, size);
      if (!start) break;
      part = {node[ShuffleMask::sideOf(*start)], ShuffleMask::positionOf(*start)};
    } else {
      break;
    }
    if (part.offset % size != 0) break;
    // A constant stays a vector, which `use` builds in both halves.
    if (bankOf(part.whole.type) == Bank::Float && !part.whole.isImmediate()) best = part;
  }
  return best;
}

std::optional<VectorSelector::Lane> VectorSelector::laneOf(const Operand& value) const {
  if (!isVector(value.type)) {
    const Part part = partOf(value);
    if (bankOf(part.whole.type) != Bank::Float || !part.whole.isRegister()) return {};
    return Lane{part.whole, part.offset / bytesOf(value.type)};
  }
  const Node node = definitionOf(value);
  if (node.opcode == Splat) return laneOf(node[0]);
  if (node.opcode != Shuffle) return {};
  const ShuffleMask mask = selector_.maskOfShuffle(node);
  const int lane = *std::max_element(mask.lanes.begin(), mask.lanes.begin() + mask.count);
  if (lane < 0 || !mask.matches([&](unsigned) { return lane; })) return {};
  const Part source = partOf(node[ShuffleMask::sideOf(lane)]);
  return Lane{source.whole, source.offset / (laneBitsOf(value.type) / 8) + ShuffleMask::positionOf(lane)};
}

std::optional<int64_t> VectorSelector::uniformOf(const Operand& value) const {
  const auto constant = isVector(value.type) ? selector_.constantOf(value) : std::nullopt;
  return constant ? constant->uniformValue(laneBitsOf(value.type)) : std::nullopt;
}

Node VectorSelector::foldableOfAnyLanes(const Operand& value) const {
  return selector_.hasOneUse(value) ? selector_.localDefinitionOf(value) : Node();
}

Node VectorSelector::foldable(const Operand& value) const {
  const Node node = foldableOfAnyLanes(value);
  return node.result.type == value.type ? node : Node();
}

Operand VectorSelector::use(const Operand& value) {
  const Part part = partOf(value);
  const Operand source = part.offset == 0 ? part.whole : value;
  const auto constant =
      isVector(source.type) && !source.isUndefined() ? selector_.constantOf(source) : std::nullopt;
  return constant ? materialize(inBothHalves(*constant)) : selector_.use(source);
}

// A constant that is overwritten stays in its loop, so one from memory is copied instead.
Operand VectorSelector::useAsTarget(const Operand& value) {
  const Operand source = use(value);
  if (!last_ || selector_.function().defs(last_)[0] != source ||
      !selector_.function().rowOf(last_).has(trait::ReadsMemory))
    return source;
  const Operand copy = selector_.temporary(source.type);
  selector_.emitCopy(copy, source);
  return copy;
}

Operand VectorSelector::compute(size_t row, Type type, std::initializer_list<Operand> uses) {
  std::array<Operand, OpcodeRow::roleLimit> present;
  size_t count = 0;
  for (const Operand& operand : uses) {
    if (!operand.isNone() || rows()[row].use(count).accepts == OperandRole::Accepts::Index)
      present[count++] = operand;
  }
  const Operand result = selector_.temporary(type);
  last_ = selector_.emit(row, {result}, std::span<const Operand>(present.data(), count));
  return result;
}

Operand VectorSelector::compute(Simd mnemonic, Arrangement arrangement, std::initializer_list<Operand> uses,
                                SimdForm form) {
  const size_t row = rowFor(mnemonic, arrangement, form);
  const OperandRole& target = rows()[row].def(0);
  return compute(row,
                 target.bank == Bank::Integer ? Type::I64
                 : target.bits > 64           ? Type::V128
                                              : halfRegister,
                 uses);
}

// The instruction that has just computed the value can write the result itself, if that has room.
void VectorSelector::define(const Operand& result, const Operand& value) {
  Function& function = *selector_.inserter().function;
  if (last_ && function.defs(last_)[0] == value && bitsOf(value.type) <= std::max(64U, bitsOf(result.type))) {
    function.defs(last_)[0] = result;
  } else {
    selector_.emitCopy(result, value);
  }
}

// One instruction with the operands and the lanes of the portable one.
Operand VectorSelector::apply(Simd mnemonic, const Node& node) {
  return compute(mnemonic, arrangementOf(node[0].type),
                 {use(node[0]), node[1].isNone() ? Operand() : use(node[1])});
}

}  // namespace usm::aarch64
