#include "formats/llvm/translate/intrinsics.h"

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
bool isInstruction(const ModuleIndex& index, Opcode opcode, unsigned bits) {
  return bits <= 64 && (opcode == Sqrt || (opcode == Fma && index.architecture != Architecture::X86_64));
}

// Empty if there is none.
std::string routineOf(const ModuleIndex& index, const Intrinsic& intrinsic, const IrType* first) {
  const unsigned bits = first->lane()->bits;
  switch (intrinsic.kind) {
    case Kind::Copy:
    case Kind::Move:
    case Kind::Fill: return std::string(intrinsic.name);
    case Kind::IntegerPower: return fmt::format("__powi{}2", modeOf(bits));
    case Kind::ClearCache: {
      constexpr std::array names{"", "__clear_cache", "__riscv_flush_icache"};  // by Architecture
      return names.at(static_cast<size_t>(index.architecture));
    }
    case Kind::RoundingMode: return "fegetround";
    case Kind::SplitExponent:
    case Kind::Library:
      if (isInstruction(index, intrinsic.opcode, bits)) return {};
      return mathRoutine(index, intrinsic.routine.empty() ? intrinsic.name : intrinsic.routine, bits);
    default: return {};
  }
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
      : out_(out),
        integers_{out},
        floats_{out},
        intrinsic_(intrinsic),
        result_(result),
        arguments_(arguments) {}

  Value run() {
    checkShape();
    if (intrinsic_.kind == Kind::Zero) return out_.valueOf(numberOf(result_, 0));
    if (intrinsic_.kind == Kind::IsConstant) return out_.valueOf(result_, isConstant(arguments_[0].value));
    if (result_->isVector()) {
      std::array<Operand, IrType::mostLanes> lanes;
      for (size_t i = 0; i < result_->count; i++) {
        takeLane(i);
        lanes[i] = compute().low;
      }
      const Value value = out_.startValue(result_);
      std::copy_n(lanes.data(), result_->count, out_.parts.extend(result_->count));
      return value;
    }
    takeLane(0);
    if (result_->isAggregate()) return computePair();
    if (!result_->isVoid()) return out_.valueOf(compute());
    perform();
    return {result_};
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

  Number call(const IrType* result, std::span<const Number> arguments) const {
    const std::string name = routineOf(out_.index, intrinsic_, arguments.empty() ? result : in_[0].type);
    if (intrinsic_.mayDefineRoutine &&
        out_.index.module.symbols[out_.index.routine(name, out_.location)].isDefined) {
      fail(out_.location,
           "llvm.{} needs the C library's {}, but this module defines that name, which is not supported",
           intrinsic_.name, name);
    }
    return callRoutine(out_, name, result, arguments);
  }

  void perform() const {
    switch (intrinsic_.kind) {
      case Kind::StackRestore: out_.add(StackRestore, {}, {in_[0].low}); break;
      case Kind::VaStart:
        if (!out_.function->signature().isVariadic)
          fail(out_.location, "llvm.va_start needs a variadic function");
        out_.add(VaStart, {}, {in_[0].low});
        break;
      case Kind::VaCopy: {
        constexpr std::array<int64_t, 3> listSizes{24, 32, 8};  // by Architecture
        out_.add(Blit, {},
                 {in_[0].low, in_[1].low, word(listSizes[static_cast<size_t>(out_.index.architecture)])});
        break;
      }
      case Kind::Instruction: out_.add(intrinsic_.opcode, {}, {}); break;
      case Kind::Prefetch: prefetch(); break;
      case Kind::ClearCache:
        out_.add(Barrier, {}, {in_[0].low, in_[1].low});
        // The third argument is riscv64's, and asks for all threads.
        if (out_.index.architecture != Architecture::X86_64)
          call(result_, std::array{in_[0], in_[1], numberOf(in_[0].type, 0)});
        break;
      default: writeMemory();
    }
  }

  // The LangRef has such an argument as an immarg.
  int64_t immediate(size_t i, int64_t limit) const {
    const Operand& operand = in_.at(i).low;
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
               .destination = in_[0].low,
               .source = in_[1].low,
               .size = integers_.resize(in_[2], 64).low,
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
             {in_[0].low, word(static_cast<int64_t>(purpose)), word(immediate(2, highestLocality))});
  }

  // Where no pass will look again, the answer is given now, so that the branch on it goes.
  Operand isConstant(Value value) const {
    const bool canWait = out_.index.module.mayBeOptimized || out_.index.module.needsInlining;
    Operand all = Operand::constant(Type::I1, 1);
    for (size_t i = 0; i < value.type->partCount; i++) {
      const Operand part = out_.part(value, i);
      if (part.isImmediate()) continue;
      if (!canWait || !part.isRegister()) return Operand::constant(Type::I1, 0);
      const Operand own = out_.compute(IsConstant, Type::I1, {part});
      all = all.isImmediate() ? own : out_.binary(And, all, own);
    }
    return all;
  }

  Number objectSize() const {
    const Operand unknown = word(immediate(1, 1) != 0 ? 0 : -1);
    const Operand size = out_.compute(ObjectSize, Type::I64, {in_[0].low, unknown, word(immediate(3, 1))});
    if (result_->bits == 64) return {result_, size};
    const Operand fits = out_.binary(Eq, out_.binary(Shr, size, result_->bits), 0);
    return integers_.resize({out_.types.integer(64), out_.select(fits, size, unknown)}, result_->bits);
  }

  Value computePair() const {
    Checked pair;
    if (intrinsic_.kind == Kind::Checked) {
      pair = withOverflow(integers_, intrinsic_.opcode, intrinsic_.isSigned, in_[0], in_[1]);
    } else {
      const Number exponent{&out_.types.pointer, out_.stackSlot(4, 4)};
      pair = {call(in_[0].type, std::array{in_[0], exponent}), out_.loadPart(Type::I32, exponent.low)};
    }
    const Value first = out_.valueOf(pair.result);
    out_.parts.push_back(pair.overflows);
    return {result_, first.firstPart};
  }

  // From the target's FE_ constants to FLT_ROUNDS, by a table with a hexadecimal digit for each mode.
  Number roundingMode() const {
    // By Architecture: the mode's place in the constant, and the table.
    constexpr std::array<std::pair<int, int>, 3> encodings{{{10, 0x0231}, {22, 0x0321}, {0, 0x42301}}};
    const auto [place, digits] = encodings.at(static_cast<size_t>(out_.index.architecture));
    const Operand position = out_.binary(Shl, out_.binary(Shr, call(result_, {}).low, place), 2);
    return {result_, out_.binary(And, out_.binary(Shr, Operand::constant(Type::I32, digits), position), 0xF)};
  }

  Number instruction(Opcode opcode) const {
    std::array<Operand, mostArguments> uses;
    for (size_t i = 0; i < arguments_.size(); i++) uses[i] = in_[i].low;
    return {in_[0].type,
            out_.compute(opcode, uses[0].type, std::span<const Operand>(uses.data(), arguments_.size()))};
  }

  Number expected(const Number& value, bool isNotZero) const {
    const Operand result = out_.function->addTemporary(value.low.type);
    (*out_.function)[out_.add(core::Copy, {result}, {value.low})].flags =
        isNotZero ? Instruction::Likely : Instruction::Unlikely;
    return {value.type, result};
  }

  Number compute() const {
    const auto& [a, b, c, fourth, fifth] = in_;
    const Opcode opcode = intrinsic_.opcode;
    switch (intrinsic_.kind) {
      case Kind::ObjectSize: return objectSize();
      case Kind::Expect: return a.type->isWide() || !b.low.isImmediate() ? a : expected(a, b.low.value != 0);
      case Kind::Instruction: return {result_, out_.compute(opcode, Type::I64, {})};
      case Kind::PointerMask: return {result_, out_.binary(And, a.low, out_.resize(b.low, Type::I64))};
      case Kind::LoadRelative: {
        const Operand doubled = out_.binary(Shl, out_.resize(b.low, Type::I64, true), 1);
        return {result_, out_.loadPart(Type::I64, out_.binary(Add, a.low, doubled))};
      }
      case Kind::Saturating: return saturating(integers_, opcode, intrinsic_.isSigned, a, b);
      case Kind::Extreme: return integers_.select(integers_.compare(opcode, a, b), a, b);
      case Kind::ThreeWay: {
        const Number isAbove =
            integers_.resize(integers_.flag(integers_.compare(opcode, b, a)), result_->bits);
        return integers_.select(integers_.compare(opcode, a, b), numberOf(result_, UINT64_MAX), isAbove);
      }
      case Kind::Magnitude: return integers_.magnitude(a);
      case Kind::Count: return countBits(integers_, opcode, a);
      case Kind::SwapBytes: require(a.bits() % 16 == 0); return reverse(integers_, a, false);
      case Kind::ReverseBits: return reverse(integers_, a, true);
      case Kind::Funnel: return funnelShift(integers_, opcode == Shl, a, b, c);
      case Kind::FloatMagnitude:
        return !a.type->isWide() ? instruction(FAbs) : floats_.copySign(a, numberOf(a.type, 0));
      case Kind::CopySign: return floats_.copySign(a, b);
      case Kind::RoundingMode: return roundingMode();
      case Kind::MultiplyAdd:
        if (isInstruction(out_.index, Fma, a.bits())) return instruction(Fma);
        return floats_.binary(Add, floats_.binary(Mul, a, b), c);
      case Kind::FloatClass: return {result_, floats_.isInClass(a, b.low)};
      case Kind::IntegerPower:
      case Kind::Library:
        if (isInstruction(out_.index, opcode, a.bits())) return instruction(opcode);
        return call(result_->lane(), {in_.data(), arguments_.size()});
      default: return a;
    }
  }

  const Emitter& out_;
  const Integers integers_;
  const Floats floats_;
  const Intrinsic& intrinsic_;
  const IrType* result_;
  std::span<const Argument> arguments_;
  std::array<Number, mostArguments> in_;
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
  return isLifetimeMarker(intrinsic.opcode) ? intrinsic.opcode : Opcode{End};
}

bool isIgnored(const Intrinsic& intrinsic) { return intrinsic.kind == Kind::Ignored; }

bool readsRelativeTable(const Intrinsic& intrinsic) { return intrinsic.kind == Kind::LoadRelative; }

void declareRoutineFor(const ModuleIndex& index, const Intrinsic& intrinsic, const IrType* first,
                       Location location) {
  const std::string name = routineOf(index, intrinsic, first);
  if (!name.empty()) index.routine(name, location);
}

Value emitIntrinsic(const Emitter& out, const Intrinsic& intrinsic, const IrType* result,
                    std::span<const Argument> arguments) {
  return Expansion(out, intrinsic, result, arguments).run();
}

}  // namespace usm::llvm
