#include "isa/portable/vector/vector_builder.h"

#include <algorithm>

#include "engine/plugin/target.h"

namespace usm::portable {

void VectorBuilder::start(Function& target, const TargetMachine& machine) {
  WordBuilder::start(target);
  machine_ = &machine;
  unit_ = machine.target().vectorUnit;
  registerBits_ = unit_ != nullptr ? unit_->registerBits(machine) : 0;
  replacements.reset(target);
  values_.clear();
  isSettled_.clear();
  pages_.clear();
  parts_.clear();
}

unsigned VectorBuilder::lanesPerPart(Type type) const {
  return std::clamp(registerBits_ / laneBitsOf(type), 1U, std::bit_ceil(laneCountOf(type)));
}

Type VectorBuilder::partTypeOf(Type type) const {
  return hasScalarParts(type) ? laneTypeOf(type) : withLaneCount(type, lanesPerPart(type));
}

bool VectorBuilder::selects(Opcode opcode, Type result, OperandList uses) const {
  const auto fits = [&](const Operand& use) { return fitsRegister(use.type); };
  if (registerBits_ == 0 || !fitsRegister(result) || !std::ranges::all_of(uses, fits)) return false;
  return isBitwise(opcode) || opcode == Blend || unit_->selects(*machine_, opcode, result, uses);
}

unsigned VectorBuilder::lanesThatFit(Type result, OperandList uses) const {
  unsigned lanes = isVector(result) ? lanesPerPart(result) : laneCountLimit;
  for (const Operand& use : uses) {
    if (isVector(use.type)) lanes = std::min(lanes, lanesPerPart(use.type));
  }
  return lanes;
}

unsigned VectorBuilder::lanesSelected(Opcode opcode, Type result, OperandList uses) const {
  std::array<Operand, 3> narrowed;
  for (unsigned lanes = lanesThatFit(result, uses); lanes > 1; lanes /= 2) {
    const auto narrow = [&](Type type) { return isVector(type) ? withLaneCount(type, lanes) : type; };
    std::ranges::transform(uses, narrowed.begin(),
                           [&](const Operand& use) { return use.withType(narrow(use.type)); });
    if (selects(opcode, narrow(result), std::span<const Operand>(narrowed).first(uses.size()))) return lanes;
  }
  return 0;
}

bool VectorBuilder::has(Opcode opcode, Type type) const {
  const std::array uses{anyValue(type), anyValue(type), anyValue(type)};
  return lanesSelected(opcode, isComparison(opcode) ? withIntegerLanes(type) : type,
                       std::span<const Operand>(uses).first(operandCountOf(opcode))) != 0;
}

VectorBuilder::Value& VectorBuilder::edit(const Operand& value) {
  if (value.id >= values_.size()) values_.resize(function->registers.size());
  return values_[value.reg()];
}

Operand VectorBuilder::resolved(Operand value) {
  replacements.applyTo(value);
  return value;
}

void VectorBuilder::settle(InstructionId id) {
  if (id.index >= isSettled_.size()) isSettled_.resize(function->instructionCount());
  isSettled_[id] = 1;
  for (const Operand& def : function->defs(id)) edit(def).definition = id;
}

Operand VectorBuilder::computeSettled(Opcode opcode, Type type, OperandList uses) {
  const Operand result = function->addTemporary(type);
  settle(add(opcode, {result}, uses));
  return result;
}

Opcode VectorBuilder::opcodeOf(const Operand& value) const {
  const InstructionId id = valueOf(value).definition;
  return id ? (*function)[id].opcode : Opcode{core::Phi};
}

Operand VectorBuilder::operandOf(const Operand& value, size_t index) {
  return resolved(function->uses(valueOf(value).definition)[index]);
}

VectorBuilder::Origin VectorBuilder::originOf(Operand vector, unsigned lane) {
  constexpr int deepest = 40;  // past an insert into each byte of a register, and yet in constant time
  const Origin unspecified{Operand::undefined(laneTypeOf(vector.type))};
  vector = resolved(vector);
  for (int depth = 0; depth < deepest && isVector(vector.type); depth++) {
    const Opcode opcode = opcodeOf(vector);
    if (vector.isUndefined()) return unspecified;
    if (hasParts(vector)) {
      const unsigned lanes = lanesPerPart(vector.type);
      vector = partOf(vector, lane / lanes);
      lane %= lanes;
    } else if (opcode == Splat || opcode == Build) {
      vector = operandOf(vector, opcode == Splat ? 0 : lane);
    } else if (opcode == Insert && operandOf(vector, 2).isImmediate()) {
      vector = operandOf(vector, operandOf(vector, 2).value == lane ? 1 : 0);
    } else if (opcode == Shuffle) {
      const int64_t index = operandOf(vector, 2 + lane).value;
      if (index == anyLane) return unspecified;
      const unsigned count = laneCountOf(operandOf(vector, 0).type);
      vector = operandOf(vector, static_cast<size_t>(index / count));
      lane = static_cast<unsigned>(index % count);
    } else {
      break;
    }
  }
  return {vector, lane};
}

std::optional<Operands> VectorBuilder::constantLanesOf(const Operand& vector) {
  Operands lanes;
  for (unsigned i = 0; i < laneCountOf(vector.type); i++) {
    const Operand lane = originOf(vector, i).value;
    if (!lane.isImmediate() && !(lane.isUndefined() && !isVector(lane.type))) return std::nullopt;
    lanes.push_back(Operand::immediate(lane.type, lane.value));
  }
  return lanes;
}

Operand VectorBuilder::splatOf(const Operand& vector) {
  Operand common;
  for (unsigned i = 0; i < laneCountOf(vector.type); i++) {
    const Operand lane = originOf(vector, i).value;
    if (lane.isUndefined()) continue;
    if (isVector(lane.type) || (!common.isNone() && lane != common)) return {};
    common = lane;
  }
  return common;
}

Operand VectorBuilder::laneOf(const Operand& vector, unsigned lane) {
  const Origin origin = originOf(vector, lane);
  return isVector(origin.value.type) ? extract(origin.value, origin.lane) : origin.value;
}

Operand VectorBuilder::partOf(const Operand& vector, unsigned index) {
  const Operand whole = resolved(vector);
  if (whole.isUndefined()) return Operand::undefined(partTypeOf(whole.type));
  if (hasParts(whole))
    return resolved(parts_[pages_[valueOf(whole).firstPage + index / partsPerPage] + index % partsPerPage]);
  const unsigned lanes = lanesPerPart(whole.type);
  return lanes == 1 ? extract(whole, index) : slice(whole, index * lanes, lanes);
}

Operands VectorBuilder::partsOf(const Operand& vector) {
  Operands parts;
  for (unsigned i = 0; i < partCountOf(vector.type); i++) parts.push_back(partOf(vector, i));
  return parts;
}

Operand VectorBuilder::chunkOf(const Operand& vector, unsigned first, unsigned count) {
  const unsigned lanes = lanesPerPart(vector.type);
  return slice(partOf(vector, first / lanes), first % lanes, count);
}

Operand VectorBuilder::fromParts(Type type, const Operands& parts) {
  if (fitsRegister(type)) return parts[0];
  const Operand whole = function->addTemporary(type);
  edit(whole).firstPage = static_cast<uint32_t>(pages_.size());
  for (size_t i = 0; i < parts.size(); i += partsPerPage)
    pages_.push_back(static_cast<uint32_t>(parts_.size() + i));
  parts_.insert(parts_.end(), parts.begin(), parts.end());
  return whole;
}

Operand VectorBuilder::fromChunks(Type type, Operands chunks) {
  while (chunks[0].type != partTypeOf(type)) {
    if (chunks.size() % 2 != 0) chunks.push_back(Operand::undefined(chunks[0].type));
    for (size_t i = 0; i < chunks.size(); i += 2) chunks[i / 2] = concatenate(chunks[i], chunks[i + 1]);
    chunks.resize(chunks.size() / 2);
  }
  return fromParts(type, chunks);
}

Operand VectorBuilder::fromLanes(Type type, const Operands& lanes) {
  return hasScalarParts(type) && !standsForFullMask(type) ? fromParts(type, lanes)
                                                          : compute(Build, type, lanes);
}

Operand VectorBuilder::withPart(const Operand& vector, unsigned index, const Operand& part) {
  if (fitsRegister(vector.type)) return part;
  const uint32_t oldPages =
      valueOf(hasParts(vector) ? vector : fromParts(vector.type, partsOf(vector))).firstPage;
  const Operand whole = function->addTemporary(vector.type);
  const unsigned count = partCountOf(vector.type);
  const auto newPages = edit(whole).firstPage = static_cast<uint32_t>(pages_.size());
  for (unsigned page = 0; page * partsPerPage < count; page++) pages_.push_back(pages_[oldPages + page]);
  const unsigned place = index % partsPerPage;
  const uint32_t oldParts =
      std::exchange(pages_[newPages + index / partsPerPage], static_cast<uint32_t>(parts_.size()));
  for (unsigned i = 0; i < std::min(partsPerPage, count - (index - place)); i++)
    parts_.push_back(i == place ? part : parts_[oldParts + i]);
  return whole;
}

Operand VectorBuilder::maskFor(const Operand& fullMask) {
  const Operand mask = function->addTemporary(withLanesOf(fullMask.type, Type::I1));
  edit(mask).fullMask = fullMask;
  return mask;
}

// Any value of a mask's lane is all ones or all zeros, and so must that of an undefined one be.
Operand VectorBuilder::fullMaskOf(const Operand& mask) {
  if (mask.isUndefined()) return constant(withLanesOf(mask.type, Type::I8), 0);
  return resolved(valueOf(mask).fullMask);
}

void VectorBuilder::share(const Operand& whole, const Operand& value) {
  const Value known = valueOf(value);
  edit(whole) = known;
}

}  // namespace usm::portable
