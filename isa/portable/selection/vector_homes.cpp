#include "isa/portable/selection/vector_homes.h"

#include <algorithm>
#include <vector>

#include "engine/plugin/target.h"
#include "engine/plugin/vector_unit.h"
#include "isa/portable/selection/call_lowering.h"

namespace usm::portable {

void VectorHomes::start(const TargetMachine& machine, const CallingConvention& convention) {
  machine_ = &machine;
  convention_ = &convention;
  if (!homes_.empty()) homes_ = {};
}

unsigned VectorHomes::registerBits() const {
  const VectorUnit* unit = machine_->target().vectorUnit;
  return unit != nullptr ? unit->registerBits(*machine_) : 0;
}

bool VectorHomes::isInRegister(Type vector) const {
  const unsigned lanes = laneCountOf(vector);
  return lanes >= 2 && std::has_single_bit(lanes) && !isMask(vector) && bitsOf(vector) <= registerBits();
}

Operand VectorHomes::newSlotFor(const LoweringBuilder& builder, Type vector) {
  return builder.allocate(std::max(bytesOf(vector), 16U),
                          builder.function->symbol().options.stackAlignment != 0 ? 8 : 16);
}

Operand VectorHomes::addressOf(const LoweringBuilder& builder, const Operand& vector) {
  if (vector.isUndefined()) return Operand::undefined(Type::I64);
  if (isInRegister(vector.type)) {
    const Operand slot = newSlotFor(builder, vector.type);
    builder.store(slot, 0, vector);
    return slot;
  }
  const auto [home, isNew] = homes_.try_emplace(vector.id);
  if (isNew) home->second = newSlotFor(builder, vector.type);
  return home->second;
}

void VectorHomes::store(const LoweringBuilder& builder, const Operand& address, const Operand& vector) {
  if (vector.isUndefined()) return;
  isInRegister(vector.type) ? builder.store(address, 0, vector)
                            : copy(builder, address, addressOf(builder, vector), vector.type);
}

void VectorHomes::define(const LoweringBuilder& builder, const Operand& target, const Operand& address) {
  if (isInRegister(target.type)) {
    builder.add(Load, {target}, {address});
  } else if (const auto [home, isNew] = homes_.try_emplace(target.id, address); !isNew) {
    // A use has been lowered before the definition.
    copy(builder, home->second, address, target.type);
  }
}

// A vector is copied a register at a time, as a load that spans two recent stores has to wait for both.
void VectorHomes::copy(const LoweringBuilder& builder, const Operand& to, const Operand& from,
                       Type type) const {
  constexpr uint64_t mostRegisters = 8;  // beyond that, memcpy is worth its call
  const uint64_t size = builder.function->module().types.sizeOf(type);
  const uint64_t step = isVector(type) ? std::min<uint64_t>(size, registerBits() / 8) : 0;
  if (step < 16 || size > mostRegisters * step) return copyMemory(builder, *convention_, to, from, size);
  for (uint64_t done = 0; done < size; done += step)
    builder.store(to, done, builder.load(vectorType(Type::I8, static_cast<unsigned>(step)), from, done));
}

void VectorHomes::lowerJoinOrSplit(const LoweringBuilder& builder) {
  Function& function = *builder.function;
  const InstructionId id = builder.before;
  const bool joins = function[id].opcode == Join;
  const Operand whole = joins ? function.defs(id)[0] : function.uses(id)[0];
  const auto named = joins ? function.uses(id) : function.defs(id);
  uint64_t offset = 0;
  for (const Operand& part : std::vector(named.begin(), named.end())) {
    if (whole.isUndefined()) {
      builder.copy(part, Operand::undefined(part.type));
    } else if (!joins) {
      builder.add(Load, {part}, {builder.offset(addressOf(builder, whole), offset)});
    } else if (!part.isUndefined()) {
      builder.store(addressOf(builder, whole), offset, part);
    }
    offset += bytesOf(part.type);
  }
  function.remove(builder.block, id);
}

}  // namespace usm::portable
