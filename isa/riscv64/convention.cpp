// The RISC-V ELF psABI, "Integer Calling Convention" and "Hardware Floating-Point Calling Convention",
// for LP64D.
#include "isa/riscv64/convention.h"

#include "engine/plugin/target_parts.h"
#include "isa/riscv64/registers.h"

namespace usm::riscv64 {
namespace {

using namespace portable;

constexpr uint32_t registersPerBank = 8;
constexpr uint64_t largestInRegisters = 2 * wordSize;

// Adds a piece for each scalar. False at a third one, a union, a pointer, a vector or anything else that
// rules out float registers. Size does not, as padding may make two fields any size, so this cannot use
// `flatten`.
bool addFields(const TypeTable& types, Type type, uint64_t offset, Placement& fields) {
  if (!isAggregate(type)) {
    if (fields.pieceCount == 2 || isVector(type) || bytesOf(type) > wordSize || offset > UINT32_MAX)
      return false;
    fields.add({.type = isFloat(type) ? type : Type::I64,
                .size = static_cast<uint8_t>(bytesOf(type)),
                .offset = static_cast<uint32_t>(offset)});
    return true;
  }
  const Aggregate& aggregate = types[type];
  if (aggregate.size == 0) return true;
  if (aggregate.kind == Aggregate::Kind::Union || aggregate.kind == Aggregate::Kind::Opaque) return false;
  for (const Field& field : aggregate.fields) {
    for (uint64_t i = 0; i < aggregate.count; i++) {
      if (field.isPointer ||
          !addFields(types, field.type, offset + field.offset + i * types.sizeOf(field.type), fields))
        return false;
    }
  }
  return true;
}

// For a float, or a record of one float, two floats, or a float and an integer, if there are registers for
// all.
bool placeWithFloats(const CallShape& shape, const Convention::Registers& registers, Type type,
                     Placement& placement, CallPlan& plan) {
  Placement fields;
  if (isFloat(type)) {
    fields.add({type});
  } else if (!isAggregate(type) || !addFields(*shape.types, type, 0, fields)) {
    return false;
  }
  auto used = plan.registersUsed;
  for (Piece& piece : std::span(fields.storage).first(fields.pieceCount)) {
    const size_t bank = isFloat(piece.type) ? 1 : 0;
    if (used[bank] >= registers[bank].size()) return false;
    piece.reg = registers[bank][used[bank]++];
  }
  if (used[1] == plan.registersUsed[1]) return false;
  plan.registersUsed = used;
  placement = fields;
  return true;
}

Piece inNextWord(Piece piece, const Convention::Registers& registers, CallPlan& plan,
                 uint32_t stackAlignment = wordSize) {
  if (uint32_t& used = plan.registersUsed[0]; used < registers[0].size()) {
    piece.reg = registers[0][used++];
  } else {
    piece.stackOffset = plan.takeStack(wordSize, stackAlignment);
  }
  return piece;
}

Piece integerPiece(const Parameter& scalar) {
  if (isFloat(scalar.type)) return {integerType(bitsOf(scalar.type))};
  // Even if it is unsigned. That holds for a C scalar, but a plain one may be a member of a struct.
  if (scalar.type == Type::I32)
    return {.type = Type::I64, .isSigned = true, .mayLackExtension = scalar.passing == Passing::Plain};
  return scalarPiece(scalar, Type::I64);
}

void placeValue(const CallShape& shape, const Convention::Registers& registers, const Parameter& value,
                bool isNamed, Placement& placement, CallPlan& plan) {
  if (value.passing == Passing::Environment)
    return placement.add({.type = Type::I64, .reg = T5, .isSigned = true});
  if (isNamed && placeWithFloats(shape, registers, value.type, placement, plan)) return;
  // The convention `fast` puts no float in an integer register, and packs those on the stack.
  if (isFast(*shape.registers) && isFloat(value.type)) {
    const uint64_t offset = alignUp(plan.stackSize, bytesOf(value.type));
    plan.stackSize = offset + bytesOf(value.type);
    return placement.add({.type = value.type, .stackOffset = offset});
  }
  if (!isAggregate(value.type)) return placement.add(inNextWord(integerPiece(value), registers, plan));

  const Aggregate& aggregate = (*shape.types)[value.type];
  refuseF80(shape, value.type, targetName);
  if (aggregate.size > largestInRegisters || isByValue(*shape.types, value)) {
    placement.mode = Placement::Mode::Indirect;
    return placement.add(inNextWord({Type::I64}, registers, plan));
  }
  const uint32_t alignment = isFast(*shape.registers) ? wordSize : std::max(aggregate.alignment, wordSize);
  if (!isNamed && alignment > wordSize && aggregate.size != 0)
    plan.registersUsed[0] += plan.registersUsed[0] % 2;
  for (uint32_t offset = 0; offset < aggregate.size; offset += wordSize) {
    const auto size = static_cast<uint8_t>(std::min<uint64_t>(aggregate.size - offset, wordSize));
    placement.add(inNextWord({.type = Type::I64, .size = size, .offset = offset}, registers, plan,
                             offset == 0 ? alignment : wordSize));
  }
}

// A va_list is one pointer, which runs through the saved registers and on into the stack arguments.
class Lp64d final : public CallingConvention {
 public:
  void place(const CallShape& shape, CallPlan& plan) const override {
    if (shape.result.type != Type::None) {
      placeValue(shape, shape.registers->results, shape.result, true, plan.result, plan);
      plan.registersUsed = {};
      // The address of the room for the result is the first argument.
      if (plan.result.mode == Placement::Mode::Indirect)
        plan.result.storage[0] = inNextWord({Type::I64}, shape.registers->arguments, plan);
    }
    for (size_t i = 0; i < shape.arguments.size(); i++)
      placeValue(shape, shape.registers->arguments, shape.arguments[i], i < shape.fixedCount,
                 plan.arguments[i], plan);
  }

  // The size of the incoming slot tells the frame how much to leave free below it.
  RegisterSaveArea allocateSaveArea(const LoweringBuilder& builder,
                                    const CallPlan& parameters) const override {
    builder.function->slots[incomingSlot].size = savedSize(parameters);
    return {{Operand::of(incomingSlot, -int64_t{registersPerBank} * wordSize)}, {wordSize}};
  }

  void startVariadicList(const LoweringBuilder& builder, const Operand& list, const CallPlan& parameters,
                         const RegisterSaveArea& /*area*/) const override {
    builder.store(
        list, 0,
        Operand::of(incomingSlot, static_cast<int64_t>(parameters.stackSize - savedSize(parameters))));
  }

  Operand nextVariadicArgument(const LoweringBuilder& builder, const Operand& list,
                               Type type) const override {
    const uint64_t size = wordSize * wordCountOf(bitsOf(type));
    if (size > largestInRegisters)
      return builder.load(Type::I64, nextVariadicArgument(builder, list, Type::I64));
    Operand address = builder.load(Type::I64, list);
    if (size > wordSize) address = builder.alignAddress(address, size);
    builder.store(list, 0, builder.offset(address, size));
    return address;
  }

  std::optional<FrameRecord> frameRecord() const override {
    return FrameRecord{-2 * int64_t{wordSize}, -int64_t{wordSize}};
  }
  MachineRegister tailCallRegister() const override { return T1; }

 private:
  static uint64_t savedSize(const CallPlan& parameters) {
    return uint64_t{wordSize} * (registersPerBank - parameters.registersUsed[0]);
  }
};

}  // namespace

const CallingConvention& callingConvention() {
  static const Lp64d convention;
  return convention;
}

}  // namespace usm::riscv64
