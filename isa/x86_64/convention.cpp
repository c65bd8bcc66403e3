// The System V AMD64 psABI, sections 3.2.3 (parameter passing) and 3.5.7 (variable argument lists).
#include "isa/x86_64/convention.h"

#include <algorithm>
#include <optional>

#include "isa/x86_64/features.h"
#include "isa/x86_64/registers.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

constexpr uint64_t largestPair = 16;  // anything larger has to fit one vector register

// A va_list, and the register save area that it points to.
constexpr uint64_t integerOffsetField = 0;
constexpr uint64_t floatOffsetField = 4;
constexpr uint64_t overflowAreaField = 8;
constexpr uint64_t saveAreaField = 16;
constexpr uint32_t integerStride = 8;
constexpr uint32_t floatStride = 16;
constexpr uint32_t integerAreaEnd = 6 * integerStride;
constexpr uint32_t floatAreaEnd = integerAreaEnd + 8 * floatStride;

enum class Class : uint8_t { None, Integer, Sse, SseUp, X87, X87Up, Memory };

unsigned vectorRegisterBytes(const TargetMachine& machine) { return machine.has(feature::Avx) ? 32 : 16; }

// The psABI knows no vector of less than 8 bytes, nor one of a single float. Those go as gcc has them.
Class classOf(Type scalar, bool isUpperHalf) {
  if (isVector(scalar) && laneCountOf(scalar) == 1 && hasFloatLanes(scalar)) return Class::Memory;
  if (isVector(scalar) && bytesOf(scalar) < 8) return Class::Integer;
  if (scalar == Type::F80) return isUpperHalf ? Class::X87Up : Class::X87;
  if (isInteger(scalar)) return Class::Integer;
  return isUpperHalf ? Class::SseUp : Class::Sse;
}

Class merge(Class a, Class b) {
  if (a == b || a == Class::None) return b;
  if (a == Class::Memory || b == Class::Memory) return Class::Memory;
  if (a == Class::Integer || b == Class::Integer) return Class::Integer;
  return a >= Class::X87 || b >= Class::X87 ? Class::Memory : Class::Sse;
}

// The eightbytes of a value, without their registers, or nothing if it is passed in memory.
std::optional<Placement> classify(const CallShape& shape, const Parameter& value, bool isNamed = true) {
  Placement placement;
  if (!isComposite(value.type)) {
    placement.add(scalarPiece(value, Type::I32));
    return placement;
  }
  const uint64_t size = shape.types->sizeOf(value.type);
  if (size > largestPair && (!isNamed || size != vectorRegisterBytes(*shape.machine) ||
                             shape.types->alignmentOf(value.type) < size))
    return std::nullopt;
  const Flattened flat = flatten(*shape.types, value.type);
  if (flat.hasOpaque) return std::nullopt;
  std::array<Class, 4> classes{};
  for (const Field& scalar : flat.scalars) {
    for (uint64_t at = scalar.offset; at < scalar.offset + bytesOf(scalar.type); at += 8)
      classes.at(at / 8) = merge(classes.at(at / 8), classOf(scalar.type, at != scalar.offset));
  }
  if (std::ranges::max(classes) >= Class::X87) return std::nullopt;
  if (size > 8 && classes[0] == Class::Sse &&
      8 * static_cast<uint64_t>(1 + std::ranges::count(classes, Class::SseUp)) == size) {
    placement.add({.type = size == 16 ? Type::V128 : Type::V256, .size = static_cast<uint8_t>(size)});
    return placement;
  }
  if (size > largestPair) return std::nullopt;
  for (uint32_t offset = 0; offset < size; offset += 8) {
    const auto length = static_cast<uint8_t>(std::min<uint64_t>(size - offset, 8));
    const Class kind = classes[offset / 8];
    const Type type = kind == Class::Integer ? Type::I64 : (length == 8 ? Type::F64 : Type::F32);
    if (kind != Class::None) placement.add({.type = type, .size = length, .offset = offset});
  }
  return placement;
}

// Class X87, or COMPLEX_X87, which is what a record of two $f80 stands for.
bool placeOnX87Stack(const CallShape& shape, Placement& result) {
  constexpr uint8_t size = bytesOf(Type::F80);
  const Type type = shape.result.type;
  if (shape.types->alignmentOf(type) != size || shape.types->sizeOf(type) > uint64_t{2} * size) return false;
  const Flattened flat = flatten(*shape.types, type);
  if (flat.hasOpaque || flat.scalars.empty() || flat.scalars.size() * size != shape.types->sizeOf(type) ||
      std::ranges::any_of(flat.scalars, [](const Field& scalar) { return scalar.type != Type::F80; })) {
    return false;
  }
  for (uint32_t i = 0; i < flat.scalars.size(); i++)
    result.add({.type = Type::F80, .size = size, .offset = i * size});
  return true;
}

// All of the pieces get registers, or none does.
bool assignRegisters(Placement& placement, const Convention::Registers& registers,
                     RegisterFile::PerBank<uint32_t>& used) {
  auto wanted = used;
  for (const Piece& piece : placement.pieces()) wanted[isInteger(piece.type) ? 0 : 1]++;
  if (wanted[0] > registers[0].size() || wanted[1] > registers[1].size()) return false;
  for (Piece& piece : std::span(placement.storage).first(placement.pieceCount)) {
    const size_t bank = isInteger(piece.type) ? 0 : 1;
    piece.reg = registers[bank][used[bank]++];
  }
  return true;
}

// What classify and assignRegisters come to for most values. False if no register is left.
bool placeScalar(const Parameter& scalar, const Convention::Registers& registers,
                 RegisterFile::PerBank<uint32_t>& used, Placement& placement) {
  const size_t bank = isInteger(scalar.type) ? 0 : 1;
  if (used[bank] == registers[bank].size()) return false;
  placement.add(scalarPiece(scalar, Type::I32));
  placement.storage[0].reg = registers[bank][used[bank]++];
  return true;
}

void placeResult(const CallShape& shape, CallPlan& plan) {
  RegisterFile::PerBank<uint32_t> used{};
  if (!isComposite(shape.result.type) &&
      placeScalar(shape.result, shape.registers->results, used, plan.result))
    return;
  if (placeOnX87Stack(shape, plan.result)) return;
  if (const auto pieces = classify(shape, shape.result)) {
    plan.result = *pieces;
    assignRegisters(plan.result, shape.registers->results, used);
    return;
  }
  plan.result.mode = Placement::Mode::Indirect;
  plan.result.add({Type::I64, shape.registers->arguments[0][plan.registersUsed[0]++]});
  plan.resultAddressReturnedIn = Rax;
}

void placeArgument(const CallShape& shape, const Parameter& argument, bool isNamed, Placement& placement,
                   CallPlan& plan) {
  if (argument.passing == Passing::Environment) {
    return placement.add({Type::I64, Rax});
  }
  if (argument.passing == Passing::ResultAddress) plan.resultAddressReturnedIn = Rax;
  if (!isComposite(argument.type) &&
      placeScalar(argument, shape.registers->arguments, plan.registersUsed, placement))
    return;
  if (const auto pieces = classify(shape, argument, isNamed)) {
    placement = *pieces;
    if (assignRegisters(placement, shape.registers->arguments, plan.registersUsed)) return;
  }
  if (isComposite(argument.type)) placement.mode = Placement::Mode::OnStack;
  placement.storage[0].stackOffset = plan.takeStack(shape.types->sizeOf(argument.type),
                                                    std::max(shape.types->alignmentOf(argument.type), 8U));
}

class SystemV final : public CallingConvention {
 public:
  void place(const CallShape& shape, CallPlan& plan) const override {
    if (shape.result.type != Type::None) placeResult(shape, plan);
    if (shape.registers->arguments[0][0] != Rdi) {
      placeInOwnRegisters(shape, registerFile().cConvention(), plan);
      if (!shape.arguments.empty() && shape.arguments[0].passing == Passing::ResultAddress)
        plan.resultAddressReturnedIn = Rax;
    }
    for (size_t i = 0; i < shape.arguments.size(); i++) {
      if (plan.arguments[i].pieceCount == 0)
        placeArgument(shape, shape.arguments[i], i < shape.fixedCount, plan.arguments[i], plan);
    }
    if ((shape.registers->alsoRestored & maskOf(Rax)) != 0) plan.resultAddressReturnedIn = noMachineRegister;
    // %al bounds the number of vector registers in use. With none in use, whatever an environment leaves
    // there will do.
    const bool hasEnvironment =
        !shape.arguments.empty() && shape.arguments[0].passing == Passing::Environment;
    if (shape.isVariadic && (!hasEnvironment || plan.registersUsed[1] != 0))
      plan.hiddenArgument = Operand::immediate(Type::I32, plan.registersUsed[1]).withDetail(Rax);
  }

  RegisterSaveArea allocateSaveArea(const LoweringBuilder& builder,
                                    const CallPlan& /*parameters*/) const override {
    const Operand area = builder.allocate(floatAreaEnd, floatStride);
    return {{area, builder.offset(area, integerAreaEnd)}, {integerStride, floatStride}};
  }

  void startVariadicList(const LoweringBuilder& builder, const Operand& list, const CallPlan& parameters,
                         const RegisterSaveArea& area) const override {
    const auto [integers, floats] = parameters.registersUsed;
    builder.store(list, integerOffsetField, Operand::immediate(Type::I32, int64_t{integers} * integerStride));
    builder.store(list, floatOffsetField,
                  Operand::immediate(Type::I32, integerAreaEnd + int64_t{floats} * floatStride));
    builder.store(list, overflowAreaField, builder.offset(Operand::of(incomingSlot), parameters.stackSize));
    builder.store(list, saveAreaField, area.base[0]);
  }

  Operand nextVariadicArgument(const LoweringBuilder& builder, const Operand& list,
                               Type type) const override {
    const Class kind = classOf(type, false);
    const bool inFloats = kind == Class::Sse;
    const uint64_t offsetField = inFloats ? floatOffsetField : integerOffsetField;
    const Operand offset = builder.load(Type::I32, list, offsetField);
    const Operand overflow = builder.load(Type::I64, list, overflowAreaField);
    const size_t words = wordCountOf(isVector(type) ? 8 * bytesOf(type) : bitsOf(type));
    const bool isAligned = words == 2 || (words > 2 && isVector(type));
    const Operand onStack = isAligned ? builder.alignAddress(overflow, 8 * words) : overflow;
    if (words > 2 || kind == Class::Memory) {
      builder.store(list, overflowAreaField, builder.offset(onStack, 8 * words));
      return onStack;
    }
    const auto size = static_cast<uint32_t>(inFloats ? floatStride : integerStride * words);
    const Operand saved = builder.binary(Add, builder.load(Type::I64, list, saveAreaField),
                                         builder.extend(offset, Type::I64, false));
    const Operand isSaved =
        builder.binary(ULt, offset, inFloats ? floatAreaEnd : integerAreaEnd + integerStride - size);
    builder.store(list, offsetField, builder.select(isSaved, builder.binary(Add, offset, size), offset));
    builder.store(list, overflowAreaField,
                  builder.select(isSaved, overflow, builder.offset(onStack, 8 * words)));
    return builder.select(isSaved, saved, onStack);
  }

  std::optional<FrameRecord> frameRecord() const override { return FrameRecord(); }
  MachineRegister tailCallRegister() const override { return R10; }

  // LLVM returns a third and a fourth scalar float on the x87 stack.
  std::optional<InRegisterRules> inRegisterRules(const TargetMachine& machine) const override {
    static constexpr std::array<MachineRegister, 3> integers{Rax, Rdx, Rcx};
    static constexpr std::array vectors{xmm(0), xmm(1), xmm(2), xmm(3)};
    return InRegisterRules{.narrowestBits = 128,
                           .widestBits = 8 * vectorRegisterBytes(machine),
                           .results = {integers, vectors},
                           .floatResultCount = 2,
                           .x87ResultCount = 2};
  }
};

}  // namespace

const CallingConvention& callingConvention() {
  static const SystemV convention;
  return convention;
}

}  // namespace usm::x86_64
