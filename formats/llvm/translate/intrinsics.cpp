#include "formats/llvm/translate/intrinsics.h"

#include <algorithm>

#include "engine/support/characters.h"
#include "formats/llvm/translate/floats.h"
#include "formats/llvm/translate/integer_intrinsics.h"
#include "formats/llvm/translate/intrinsic_table.h"
#include "formats/llvm/translate/memory_intrinsics.h"

namespace usm::llvm {
namespace {

using namespace portable;
using Kind = Intrinsic::Kind;

constexpr size_t mostArguments = 5;

// Whether an instruction does what the library's function would.
bool isInstruction(const ModuleContext& context, Opcode opcode, unsigned bits) {
  return bits <= 64 && (opcode == Sqrt || (opcode == Fma && context.machine.isNative(Fma, Type::F64)));
}

// `shared` is what T or F has stood for so far.
bool fits(char letter, const IrType* type, const IrType*& shared) {
  switch (letter) {
    case 'n': return type->isInteger() && !type->isWide();
    case 'w': return type->isInteger() && type->bits == 32;
    case 'b': return type->isInteger() && type->bits == 1;
    case 'p': return type->isPointer();
    case 'v': return type->isVoid();
    case 'O':
    case 'E':
      return type->members.size() == 2 && type->members[0].type->isScalar() &&
             fits(letter == 'O' ? 'T' : 'F', type->members[0].type, shared) &&
             fits(letter == 'O' ? 'b' : 'w', type->members[1].type, shared);
    case 'T':
    case 'F':
      if (shared == nullptr) shared = type;
      return type == shared && (letter == 'T' ? type->lane()->isInteger() : type->lane()->isFloat());
    default: return true;
  }
}

// Whether the rest of an intrinsic's name is empty or starts with a type, such as .i32, .p0 or .v2f32. Any
// other word makes it another intrinsic.
bool namesTypes(std::string_view rest) {
  return rest.empty() || (rest.size() > 2 && rest[0] == '.' && isDigit(rest[2])) ||
         rest.starts_with(".sl_") || rest.starts_with(".s_");
}

class Expansion {
 public:
  Expansion(const Emitter& out, const Intrinsic& intrinsic, const IrType* result,
            std::span<const Argument> arguments)
      : out_(out), floats_{out}, intrinsic_(intrinsic), result_(result), arguments_(arguments) {}

  Value run() {
    checkShape();
    if (intrinsic_.kind == Kind::Zero) return {result_, word(0)};
    if (intrinsic_.kind == Kind::IsConstant) return {result_, isConstant(arguments_[0].value)};
    takeLane(0);
    if (result_->isVoid()) {
      perform();
      return {result_};
    }
    if (result_->isAggregate()) {
      const std::array<Operand, 2> pair = computePair();
      return out_.valueOf(result_, [&](size_t i) { return pair[i]; });
    }
    return out_.valueOf(result_, [&](size_t i) {
      if (i != 0) takeLane(i);
      return compute();
    });
  }

 private:
  void require(bool holds) const {
    if (!holds) fail(out_.location, "llvm.{} is not supported with these types", intrinsic_.name);
  }

  void checkShape() const {
    const IrType* shared = nullptr;
    require(arguments_.size() + 1 == intrinsic_.shape.size() && fits(intrinsic_.shape[0], result_, shared));
    for (size_t i = 0; i < arguments_.size(); i++) {
      const IrType* type = arguments_[i].value.type;
      require(fits(intrinsic_.shape[i + 1], type, shared));
      require(type->isScalar() || type == result_ || intrinsic_.kind == Kind::IsConstant);
    }
  }

  void takeLane(size_t lane) {
    for (size_t i = 0; i < arguments_.size(); i++) in_.at(i) = out_.lane(arguments_[i].value, lane);
  }

  Operand call(const IrType* result, std::span<const Value> arguments) const {
    const Module& module = out_.context.module;
    const std::string_view name =
        routineFor(out_.context, intrinsic_, arguments.empty() ? result : in_[0].type);
    if (intrinsic_.mayDefineRoutine &&
        module.symbols[runtime::calleeFor(module, name, out_.location)].isDefined) {
      fail(out_.location,
           "llvm.{} needs the C library's {}, but this module defines that name, which is not supported",
           intrinsic_.name, name);
    }
    return callRoutine(out_, name, result, arguments).operand;
  }

  void perform() const {
    const Operand& first = in_[0].operand;
    const Operand& second = in_[1].operand;
    switch (intrinsic_.kind) {
      case Kind::StackRestore: out_.add(StackRestore, {}, {first}); break;
      case Kind::VaStart:
        if (!out_.function->signature().isVariadic)
          fail(out_.location, "llvm.va_start needs a variadic function");
        out_.add(VaStart, {}, {first});
        break;
      case Kind::VaCopy:
        out_.add(Blit, {}, {first, second, word(out_.context.facts.variadicListSize)});
        break;
      case Kind::Instruction: out_.add(intrinsic_.opcode, {}, {}); break;
      case Kind::Prefetch: prefetch(); break;
      case Kind::ClearCache:
        out_.add(Barrier, {}, {first, second});
        if (!out_.context.facts.cacheFlushRoutine.empty())
          call(result_, std::array{in_[0], in_[1], Value{in_[0].type, word(0)}});
        break;
      default: writeMemory();
    }
  }

  // The LangRef has such an argument as an immarg.
  int64_t immediate(size_t i, int64_t limit) const {
    const Operand& operand = in_.at(i).operand;
    const auto value = static_cast<int64_t>(zeroExtend(operand.value, bitsOf(operand.type)));
    if (!operand.isImmediate() || value > limit)
      fail(out_.location, "argument {} of llvm.{} must be a constant from 0 to {}", i + 1, intrinsic_.name,
           limit);
    return value;
  }

  void writeMemory() const {
    const Kind kind = intrinsic_.kind;
    const bool fills = kind == Kind::Fill || kind == Kind::InlineFill;
    require(!fills || in_[1].bits() == 8);
    emitBlockWrite(
        out_, {.kind = fills                ? BlockWrite::Kind::Fill
                       : kind == Kind::Move ? BlockWrite::Kind::Move
                                            : BlockWrite::Kind::Copy,
               .destination = in_[0].operand,
               .source = in_[1].operand,
               .size = out_.resize(in_[2].operand, Type::I64),
               .alignment = std::max(
                   std::min(arguments_[0].passed.alignment, arguments_[fills ? 0 : 1].passed.alignment), 1U),
               .isVolatile = immediate(3, 1) != 0,
               .mayCall = kind != Kind::InlineCopy && kind != Kind::InlineFill});
  }

  void prefetch() const {
    const bool writes = immediate(1, 1) != 0;
    const bool isOfCode = immediate(3, 1) == 0;
    const PrefetchPurpose purpose = isOfCode ? PrefetchPurpose::Execute
                                    : writes ? PrefetchPurpose::Write
                                             : PrefetchPurpose::Read;
    out_.add(Prefetch, {},
             {in_[0].operand, word(static_cast<int64_t>(purpose)), word(immediate(2, highestLocality))});
  }

  // Where no pass will look again, the answer is given now, so that the branch on it goes.
  Operand isConstant(const Value& value) const {
    const bool canWait = out_.context.module.mayBeOptimized || out_.context.module.needsInlining;
    Operand all = Operand::constant(Type::I1, 1);
    for (size_t i = 0; i < value.type->partCount; i++) {
      const Operand part = out_.part(value, i);
      if (part.isImmediate() || (isWide(part.type) && out_.wordsOfConstant(part))) continue;
      if (!canWait || !part.isRegister()) return Operand::constant(Type::I1, 0);
      const Operand own = out_.compute(IsConstant, Type::I1, {part});
      all = all.isImmediate() ? own : out_.binary(And, all, own);
    }
    return all;
  }

  Operand objectSize() const {
    const Operand unknown = word(immediate(1, 1) != 0 ? 0 : -1);
    const Operand size =
        out_.compute(ObjectSize, Type::I64, {in_[0].operand, unknown, word(immediate(3, 1))});
    if (result_->bits == 64) return size;
    const Operand fits = out_.binary(Eq, out_.binary(Shr, size, result_->bits), 0);
    return out_.resize(out_.select(fits, size, unknown), result_->portable());
  }

  std::array<Operand, 2> computePair() const {
    if (intrinsic_.kind == Kind::Checked)
      return withOverflow(out_, intrinsic_.opcode, in_[0].operand, in_[1].operand);
    const Value exponent{&out_.types.pointer, out_.stackSlot(4, 4)};
    return {call(in_[0].type, std::array{in_[0], exponent}), out_.load(Type::I32, exponent.operand)};
  }

  // From the C library's FE_ constant to FLT_ROUNDS.
  Operand roundingMode() const {
    const Operand current = call(result_, {});
    const auto modes = out_.context.facts.roundingModes;
    require(!modes.empty());
    Operand found = Operand::constant(Type::I32, 0);
    for (uint32_t i = 1; i < modes.size(); i++)
      found = out_.select(out_.binary(Eq, current, modes[i]), Operand::constant(Type::I32, i), found);
    return found;
  }

  Operand instruction(Opcode opcode) const {
    std::array<Operand, mostArguments> uses;
    for (size_t i = 0; i < arguments_.size(); i++) uses[i] = in_[i].operand;
    return out_.compute(opcode, uses[0].type, std::span<const Operand>(uses.data(), arguments_.size()));
  }

  Operand expected(const Operand& value, bool isNotZero) const {
    const Operand result = out_.function->addTemporary(value.type);
    (*out_.function)[out_.add(core::Copy, {result}, {value})].flags =
        isNotZero ? Instruction::Likely : Instruction::Unlikely;
    return result;
  }

  Operand compute() const {
    const Operand& a = in_[0].operand;
    const Operand& b = in_[1].operand;
    const Opcode opcode = intrinsic_.opcode;
    switch (intrinsic_.kind) {
      case Kind::ObjectSize: return objectSize();
      case Kind::Expect: return isWide(a.type) || !b.isImmediate() ? a : expected(a, b.value != 0);
      case Kind::Instruction: return out_.compute(opcode, Type::I64, {});
      case Kind::PointerMask: return out_.binary(And, a, out_.resize(b, Type::I64));
      case Kind::LoadRelative: {
        const Operand doubled = out_.binary(Shl, out_.resize(b, Type::I64, true), 1);
        return out_.load(Type::I64, out_.binary(Add, a, doubled));
      }
      case Kind::Saturating: return saturating(out_, opcode, a, b);
      case Kind::Extreme: return out_.select(out_.binary(opcode, a, b), a, b);
      case Kind::ThreeWay: {
        const Operand isAbove = out_.resize(out_.binary(opcode, b, a), result_->portable());
        return out_.select(out_.binary(opcode, a, b), Operand::constant(isAbove.type, -1), isAbove);
      }
      case Kind::Magnitude: return magnitude(out_, a);
      case Kind::Count: return out_.compute(opcode, a.type, {a});
      case Kind::SwapBytes: require(bitsOf(a.type) % 16 == 0); return instruction(BSwap);
      case Kind::ReverseBits: return reverseBits(out_, a);
      case Kind::Funnel: return funnelShift(out_, opcode == Shl, a, b, in_[2].operand);
      case Kind::FloatMagnitude: return floats_.magnitude(in_[0]);
      case Kind::CopySign: return floats_.copySign(in_[0], in_[1]);
      case Kind::RoundingMode: return roundingMode();
      case Kind::MultiplyAdd:
        if (isInstruction(out_.context, Fma, in_[0].bits())) return instruction(Fma);
        return floats_
            .binary(FloatOperation::Add, floats_.binary(FloatOperation::Mul, in_[0], in_[1]), in_[2])
            .operand;
      case Kind::FloatClass: return floats_.isInClass(in_[0], b);
      case Kind::IntegerPower:
      case Kind::Library:
        if (isInstruction(out_.context, opcode, in_[0].bits())) return instruction(opcode);
        return call(result_->lane(), {in_.data(), arguments_.size()});
      default: return a;
    }
  }

  const Emitter& out_;
  const Floats floats_;
  const Intrinsic& intrinsic_;
  const IrType* result_;
  std::span<const Argument> arguments_;
  std::array<Value, mostArguments> in_;
};

}  // namespace

const Intrinsic* findIntrinsic(std::string_view name) {
  name.remove_prefix(std::string_view("llvm.").size());
  for (const Intrinsic& intrinsic : table::intrinsics) {
    if (name.starts_with(intrinsic.name) && namesTypes(name.substr(intrinsic.name.size()))) return &intrinsic;
  }
  return nullptr;
}

Opcode markerOf(const Intrinsic& intrinsic) {
  return intrinsic.kind == Kind::Lifetime ? intrinsic.opcode : Opcode{End};
}

bool isIgnored(const ModuleContext& context, const Intrinsic& intrinsic) {
  return intrinsic.kind == Kind::Ignored ||
         (intrinsic.kind == Kind::Lifetime && !context.module.mayBeOptimized);
}

bool readsRelativeTable(const Intrinsic& intrinsic) { return intrinsic.kind == Kind::LoadRelative; }

std::string_view routineFor(const ModuleContext& context, const Intrinsic& intrinsic, const IrType* first) {
  switch (intrinsic.kind) {
    case Kind::Copy: return runtime::copyMemory;
    case Kind::Move: return runtime::moveMemory;
    case Kind::Fill: return runtime::fillMemory;
    case Kind::IntegerPower: return libgccRoutine(runtime::integerPower, first->lane());
    case Kind::ClearCache: return context.facts.cacheFlushRoutine;
    case Kind::RoundingMode: return runtime::roundingMode;
    case Kind::SplitExponent:
    case Kind::Library:
      if (isInstruction(context, intrinsic.opcode, first->lane()->bits)) return {};
      return mathRoutine(context, *intrinsic.routines, first->lane());
    default: return {};
  }
}

Value emitIntrinsic(const Emitter& out, const Intrinsic& intrinsic, const IrType* result,
                    std::span<const Argument> arguments) {
  return Expansion(out, intrinsic, result, arguments).run();
}

}  // namespace usm::llvm
