// AAPCS64: "Parameter passing", whose rules the comments name, "Result return" and "Variable argument lists".
// Variadic arguments travel as named ones do.
#include "isa/aarch64/convention.h"

#include <set>

#include "engine/plugin/target_parts.h"
#include "isa/aarch64/registers.h"

namespace usm::aarch64 {
namespace {

using namespace portable;

constexpr uint64_t largestInRegisters = 16;
constexpr uint64_t mostHomogeneousMembers = 4;
constexpr uint64_t largestHomogeneous = mostHomogeneousMembers * bytesOf(Type::V128);
constexpr uint32_t argumentRegisterCount = 8;

// A va_list. Each bank's saved registers lie below its top, and its offset counts up to zero.
constexpr uint64_t stackField = 0;
constexpr RegisterFile::PerBank<uint64_t> topFields{8, 16};
constexpr RegisterFile::PerBank<uint64_t> offsetFields{24, 28};
constexpr RegisterFile::PerBank<uint32_t> strides{8, 16};

constexpr bool isShortVector(Type type) {
  return isVector(type) && (bytesOf(type) == 8 || bytesOf(type) == 16);
}

// Finds out whether floats of one type, or short vectors of one size, fill an aggregate, and each of its
// members, without padding.
class HomogeneityTest {
 public:
  explicit HomogeneityTest(const CallShape& shape) : shape_(shape) {}

  bool holds(Type type) {
    if (isInteger(type) || (isVector(type) && !isShortVector(type))) return false;
    if (!isAggregate(type)) {
      if (isVector(type)) type = vectorType(Type::I8, bytesOf(type));
      if (member == Type::None) member = type;
      return member == type;
    }
    if (!passed_.insert(type).second) return true;
    const Aggregate& aggregate = (*shape_.types)[type];
    if (aggregate.kind == Aggregate::Kind::Opaque || aggregate.count == 0) return false;
    uint64_t filled = 0;
    for (const Field& field : aggregate.fields) {
      if (!holds(field.type)) return false;
      const uint64_t size = shape_.types->sizeOf(field.type) * aggregate.count;
      filled = aggregate.kind == Aggregate::Kind::Union ? std::max(filled, size) : filled + size;
    }
    return filled == aggregate.size;
  }

  Type member = Type::None;

 private:
  const CallShape& shape_;
  std::set<Type> passed_;  // keeps nested unions of one type from taking exponential time
};

// Stage B: the pieces of a value, without their registers.
Placement classify(const CallShape& shape, const Parameter& value) {
  Placement placement;
  if (!isComposite(value.type)) {
    placement.add(scalarPiece(value, Type::I32));
    return placement;
  }
  const uint64_t size = shape.types->sizeOf(value.type);
  if (value.passing == Passing::InRegisters) {
    for (uint32_t offset = 0; offset < size; offset += 2)
      placement.add({.type = Type::F32, .size = 2, .offset = offset});
    return placement;
  }
  refuseF80(shape, value.type, targetName);
  HomogeneityTest test(shape);
  const bool isHomogeneous = size != 0 && size <= largestHomogeneous && test.holds(value.type) &&
                             size <= mostHomogeneousMembers * bytesOf(test.member);
  if (!isHomogeneous && size > largestInRegisters) {
    placement.mode = Placement::Mode::Indirect;
    placement.add({Type::I64});
    return placement;
  }
  Type unit = isHomogeneous ? test.member : Type::I64;
  if (!isInteger(unit) && unit != Type::F32) unit = bytesOf(unit) == 16 ? Type::V128 : Type::F64;
  for (uint32_t offset = 0; offset < size; offset += bytesOf(unit)) {
    const auto length = static_cast<uint8_t>(std::min<uint64_t>(size - offset, bytesOf(unit)));
    placement.add({.type = unit, .size = length, .offset = offset});
  }
  return placement;
}

size_t bankIndexOf(Type type) { return isInteger(type) ? 0 : 1; }

// All of the pieces get registers, or none does and the bank is closed (C.3, C.13).
bool assignRegisters(Placement& placement, const Convention::Registers& registers, uint32_t& used) {
  const std::span<const MachineRegister> bank = registers[bankIndexOf(placement.storage[0].type)];
  if (used + placement.pieceCount > bank.size()) {
    used = static_cast<uint32_t>(bank.size());
    return false;
  }
  for (Piece& piece : std::span(placement.storage).first(placement.pieceCount)) piece.reg = bank[used++];
  return true;
}

Placement placeResult(const CallShape& shape) {
  Placement placement = classify(shape, shape.result);
  uint32_t used = 0;
  assignRegisters(placement, shape.registers->results, used);
  if (placement.mode == Placement::Mode::Indirect) placement.storage[0].reg = ResultAddress;
  return placement;
}

void placeArgument(const CallShape& shape, const Parameter& argument, Placement& placement, CallPlan& plan) {
  if (argument.passing == Passing::Environment) return placement.add({Type::I64, Environment});
  if (argument.passing == Passing::ResultAddress) return placement.add({Type::I64, ResultAddress});
  if (isByValue(*shape.types, argument)) {
    const uint64_t size = shape.types->sizeOf(argument.type);
    placement.mode = Placement::Mode::OnStack;
    return placement.add(
        {.stackOffset = plan.takeStack(size, std::max(shape.types->alignmentOf(argument.type), 8U))});
  }
  placement = classify(shape, argument);
  if (placement.pieceCount == 0) return;
  const bool isWhole = isComposite(argument.type) && placement.mode == Placement::Mode::Pieces;
  const uint32_t alignment = isWhole && shape.types->alignmentOf(argument.type) >= 16 ? 16 : 8;  // B.6
  const size_t bank = bankIndexOf(placement.storage[0].type);
  uint32_t& used = plan.registersUsed[bank];
  if (bank == 0 && alignment == 16) used += used % 2;  // C.10
  if (assignRegisters(placement, shape.registers->arguments, used)) return;
  if (isWhole) placement.mode = Placement::Mode::OnStack;
  placement.storage[0].stackOffset =
      plan.takeStack(isWhole ? shape.types->sizeOf(argument.type) : 8, alignment);
}

class Aapcs64 final : public CallingConvention {
 public:
  void place(const CallShape& shape, CallPlan& plan) const override {
    if (shape.result.type != Type::None) plan.result = placeResult(shape);
    if (shape.registers->arguments[0][0] != X0) {
      // There the address for a result is the first argument.
      if (plan.result.mode == Placement::Mode::Indirect)
        plan.result.storage[0].reg = shape.registers->arguments[0][plan.registersUsed[0]++];
      placeInOwnRegisters(shape, registerFile().cConvention(), plan);
    }
    for (size_t i = 0; i < shape.arguments.size(); i++) {
      if (plan.arguments[i].pieceCount == 0)
        placeArgument(shape, shape.arguments[i], plan.arguments[i], plan);
    }
  }

  RegisterSaveArea allocateSaveArea(const LoweringBuilder& builder,
                                    const CallPlan& /*parameters*/) const override {
    return {{builder.allocate(uint64_t{argumentRegisterCount} * strides[0], 16),
             builder.allocate(uint64_t{argumentRegisterCount} * strides[1], 16)},
            strides};
  }

  void startVariadicList(const LoweringBuilder& builder, const Operand& list, const CallPlan& parameters,
                         const RegisterSaveArea& area) const override {
    builder.store(list, stackField, builder.offset(Operand::of(incomingSlot), parameters.stackSize));
    for (size_t bank = 0; bank < allocatableBankCount; bank++) {
      const int64_t unused = argumentRegisterCount - parameters.registersUsed[bank];
      builder.store(list, topFields[bank],
                    builder.offset(area.base[bank], uint64_t{argumentRegisterCount} * strides[bank]));
      builder.store(list, offsetFields[bank], Operand::immediate(Type::I32, -unused * strides[bank]));
    }
  }

  Operand nextVariadicArgument(const LoweringBuilder& builder, const Operand& list,
                               Type type) const override {
    const size_t bank = isFloat(type) || isShortVector(type) ? 1 : 0;
    const auto words = static_cast<uint32_t>(wordCountOf(bitsOf(type)));
    const int64_t savedSize = int64_t{strides[bank]} * (bank == 0 ? words : 1);
    if (words > 2) return builder.load(Type::I64, nextVariadicArgument(builder, list, Type::I64));
    Operand offset = builder.load(Type::I32, list, offsetFields[bank]);
    const Operand stack = builder.load(Type::I64, list, stackField);
    const Operand onStack = words == 2 ? builder.alignAddress(stack, 16) : stack;
    if (words == 2 && bank == 0) offset = builder.binary(And, builder.binary(Add, offset, 15), -16);
    const Operand saved = builder.binary(Add, builder.load(Type::I64, list, topFields[bank]),
                                         builder.extend(offset, Type::I64, true));
    const Operand isSaved = builder.binary(Lt, offset, 0);
    builder.store(list, offsetFields[bank],
                  builder.select(isSaved, builder.binary(Add, offset, savedSize), offset));
    builder.store(list, stackField,
                  builder.select(isSaved, stack, builder.offset(onStack, uint64_t{8} * words)));
    return builder.select(isSaved, saved, onStack);
  }

  std::optional<FrameRecord> frameRecord() const override { return FrameRecord{.mayBeSigned = true}; }
  MachineRegister tailCallRegister() const override { return X17; }

  std::optional<InRegisterRules> inRegisterRules(const TargetMachine& /*machine*/) const override {
    return InRegisterRules{.narrowestBits = 64,
                           .widestBits = 128,
                           .results = registerFile().cConvention().arguments,
                           .floatResultCount = argumentRegisterCount,
                           .mostHalves = mostHomogeneousMembers};
  }
};

}  // namespace

const CallingConvention& callingConvention() {
  static const Aapcs64 convention;
  return convention;
}

}  // namespace usm::aarch64
