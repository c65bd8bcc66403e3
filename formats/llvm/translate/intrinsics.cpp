#include "formats/llvm/translate/intrinsics.h"

#include <algorithm>

#include "engine/support/characters.h"
#include "formats/llvm/translate/floats.h"
#include "formats/llvm/translate/intrinsic_table.h"
#include "formats/llvm/translate/memory_intrinsics.h"
#include "isa/portable/type_rules.h"

namespace usm::llvm {
namespace {

using namespace portable;
using Kind = Intrinsic::Kind;

// Matches types with the letters of Intrinsic::shape.
class Shape {
 public:
  bool fits(char letter, const IrType* type) {
    const IrType* lane = type->lane();
    const auto isInteger = [&](unsigned bits) { return lane->isInteger() && lane->bits == bits; };
    switch (letter) {
      case 'n': return type->isInteger() && !type->isWide();
      case 'w': return type->isScalar() && isInteger(32);
      case 'b': return type->isScalar() && isInteger(1);
      case 'p': return type->isPointer();
      case 'v': return type->isVoid();
      case 'V': return type->isVector();
      case 'T': return lane->isInteger() && isShared(type);
      case 'F': return lane->isFloat() && isShared(type);
      case 'A': return type->isVector() && isShared(type);
      case 'N': return lane->isInteger() && hasSharedLength(type);
      case 'G': return lane->isFloat() && hasSharedLength(type);
      case 'W': return isInteger(32) && hasSharedLength(type);
      case 'H': return isInteger(16) && hasSharedLength(type);
      case 'B': return isInteger(1) && hasSharedLength(type);
      case 'P': return lane->isPointer() && hasSharedLength(type);
      case 'L': return shared_->isVector() && type == shared_->element;
      case 'D':
        return type->members.size() == 2 && fits('F', type->members[0].type) &&
               fits('F', type->members[1].type);
      case 'O':
      case 'E':
        return type->members.size() == 2 && fits(letter == 'O' ? 'T' : 'F', type->members[0].type) &&
               fits(letter == 'O' ? 'B' : 'W', type->members[1].type);
      default: return true;
    }
  }

 private:
  bool isShared(const IrType* type) {
    if (shared_ == nullptr) shared_ = type;
    return type == shared_ && hasSharedLength(type);
  }
  bool hasSharedLength(const IrType* type) {
    if (!length_) length_ = type->count;
    return type->count == *length_;
  }

  const IrType* shared_ = nullptr;
  std::optional<uint64_t> length_;  // 0 for scalars
};

// From the end, where the vector of a reduction stands.
void checkShape(const IntrinsicCall& call) {
  std::string_view letters = call.intrinsic.shape;
  // From LLVM 22 on, the alignment of a masked access is an attribute, and no longer an argument.
  std::string shorter;
  if (call.intrinsic.kind == Kind::MaskedAccess && call.arguments.size() + 2 == letters.size())
    letters = shorter.assign(letters).erase(letters.find('w'), 1);
  call.require(call.arguments.size() + 1 == letters.size());
  Shape shape;
  for (size_t i = call.arguments.size(); i != 0; i--) call.require(shape.fits(letters[i], call[i - 1].type));
  call.require(shape.fits(letters[0], call.result));
}

// The intrinsics that belong to no family.
class Expansion {
 public:
  explicit Expansion(const IntrinsicCall& call) : in_(call), out_(call.out), intrinsic_(call.intrinsic) {}

  Value run() const {
    if (!in_.result->isVoid()) return {in_.result, compute()};
    perform();
    return {in_.result};
  }

 private:
  void perform() const {
    switch (intrinsic_.kind) {
      case Kind::StackRestore: out_.add(StackRestore, {}, {in_[0].operand}); break;
      case Kind::VaStart:
        if (!out_.function->signature().isVariadic)
          fail(out_.location, "llvm.va_start needs a variadic function");
        out_.add(VaStart, {}, {in_[0].operand});
        break;
      case Kind::VaCopy:
        out_.add(Blit, {}, {in_[0].operand, in_[1].operand, word(out_.context.facts.variadicListSize)});
        break;
      case Kind::Instruction: out_.add(intrinsic_.opcode, {}, {}); break;
      case Kind::SetRoundingMode: setRoundingMode(); break;
      case Kind::SetEnvironment:
      case Kind::SetModes: setEnvironment(); break;
      case Kind::LongJump: longJump(); break;
      case Kind::Prefetch: prefetch(); break;
      case Kind::ClearCache:
        out_.add(Barrier, {}, {in_[0].operand, in_[1].operand});
        if (!out_.context.facts.cacheFlushRoutine.empty())
          callRoutineOf(in_, in_.result, std::array{in_[0], in_[1], Value{in_[0].type, word(0)}});
        break;
      default: writeMemory();
    }
  }

  void writeMemory() const {
    const Kind kind = intrinsic_.kind;
    const bool fills = kind == Kind::Fill || kind == Kind::InlineFill;
    in_.require(!fills || in_[1].bits() == 8);
    emitBlockWrite(
        out_,
        {.kind = fills                ? BlockWrite::Kind::Fill
                 : kind == Kind::Move ? BlockWrite::Kind::Move
                                      : BlockWrite::Kind::Copy,
         .destination = in_[0].operand,
         .source = in_[1].operand,
         .size = out_.resize(in_[2].operand, Type::I64),
         .alignment = std::max(
             std::min(in_.arguments[0].passed.alignment, in_.arguments[fills ? 0 : 1].passed.alignment), 1U),
         .isVolatile = in_.immediate(3, 1) != 0,
         .mayCall = kind != Kind::InlineCopy && kind != Kind::InlineFill});
  }

  void prefetch() const {
    const bool writes = in_.immediate(1, 1) != 0;
    const bool isOfCode = in_.immediate(3, 1) == 0;
    const PrefetchPurpose purpose = isOfCode ? PrefetchPurpose::Execute
                                    : writes ? PrefetchPurpose::Write
                                             : PrefetchPurpose::Read;
    out_.add(Prefetch, {},
             {in_[0].operand, word(static_cast<int64_t>(purpose)), word(in_.immediate(2, highestLocality))});
  }

  // Where no pass will look again, the answer is given now, so that the branch on it goes.
  Operand isConstant(const Value& value) const {
    const bool canWait = out_.context.module.mayBeOptimized || out_.context.module.needsInlining;
    Operand all = Operand::constant(Type::I1, 1);
    for (size_t i = 0; i < value.type->partCount; i++) {
      const Operand part = out_.laneIfUniform(out_.part(value, i));
      if (part.isImmediate() || (isWide(part.type) && out_.wordsOfConstant(part))) continue;
      if (!canWait || !part.isRegister() || isVector(part.type)) return Operand::constant(Type::I1, 0);
      const Operand own = out_.compute(IsConstant, Type::I1, {part});
      all = all.isImmediate() ? own : out_.binary(And, all, own);
    }
    return all;
  }

  Operand objectSize() const {
    const Operand unknown = word(in_.immediate(1, 1) != 0 ? 0 : -1);
    const Operand size =
        out_.compute(ObjectSize, Type::I64, {in_[0].operand, unknown, word(in_.immediate(3, 1))});
    if (in_.result->bits == 64) return size;
    const Operand fits = out_.binary(Eq, out_.binary(Shr, size, in_.result->bits), 0);
    return out_.resize(out_.select(fits, size, unknown), in_.result->portable());
  }

  // From the C library's FE_ constant to FLT_ROUNDS.
  Operand roundingMode() const {
    const Operand current = callRoutineOf(in_, in_.result, {});
    const auto modes = out_.context.facts.roundingModes;
    in_.require(!modes.empty());
    Operand found = Operand::constant(Type::I32, 0);
    for (uint32_t i = 1; i < modes.size(); i++)
      found = out_.select(out_.binary(Eq, current, modes[i]), Operand::constant(Type::I32, i), found);
    return found;
  }

  // The other way. LLVM leaves it undefined what a mode does that the target lacks.
  void setRoundingMode() const {
    const auto modes = out_.context.facts.roundingModes;
    in_.require(!modes.empty());
    Operand mode = Operand::constant(Type::I32, modes[0]);
    for (uint32_t i = 1; i < modes.size(); i++)
      mode = out_.select(out_.binary(Eq, in_[0].operand, i), Operand::constant(Type::I32, modes[i]), mode);
    callRoutineOf(in_, in_[0].type, std::array{Value{in_[0].type, mode}});
  }

  // The integer holds the first bytes of the C library's fenv_t or femode_t.
  Operand roomForEnvironment(const IrType* type) const {
    constexpr uint64_t size = 32;  // the most that either has on any target
    in_.require(type->isInteger() && type->size <= size);
    const Operand room = out_.stackSlot(size, 8);
    for (uint64_t offset = 0; offset < size; offset += 8) out_.store(room, offset, word(0));
    return room;
  }
  void callWithEnvironment(const Operand& address) const {
    callRoutineOf(in_, out_.types.integer(32), std::array{Value{&out_.types.pointer, address}});
  }
  Operand environment() const {
    const Operand room = roomForEnvironment(in_.result);
    callWithEnvironment(room);
    return out_.load(in_.result, room).operand;
  }
  void setEnvironment() const {
    constexpr Operand theDefault = word(-1);  // FE_DFL_ENV and FE_DFL_MODE
    if (in_.arguments.empty()) return callWithEnvironment(theDefault);
    const Operand room = roomForEnvironment(in_[0].type);
    out_.store(room, in_[0]);
    callWithEnvironment(room);
  }

  // The buffer of __builtin_setjmp has five words, of which the caller has filled the first and the third.
  // The second gets the address of a jmp_buf in this frame, and the C library does the rest.
  static constexpr uint64_t placeOfJumpBuffer = 8;
  Operand setJump() const {
    constexpr uint64_t jumpBufferSize = 512;  // more than a C library's on any target
    const Value buffer{in_[0].type, out_.stackSlot(jumpBufferSize, 16)};
    out_.store(in_[0].operand, placeOfJumpBuffer, buffer.operand);
    return callRoutine(out_, runtime::setJump, in_.result, {&buffer, 1}, {.returnsTwice = true}).operand;
  }
  void longJump() const {
    const Value buffer{in_[0].type, out_.load(Type::I64, in_[0].operand, placeOfJumpBuffer)};
    const Value one{out_.types.integer(32), Operand::constant(Type::I32, 1)};
    callRoutine(out_, runtime::longJump, in_.result, std::array{buffer, one});
  }

  Operand expected(const Operand& value, bool isNotZero) const {
    const Operand result = out_.function->addTemporary(value.type);
    (*out_.function)[out_.add(core::Copy, {result}, {value})].flags =
        isNotZero ? Instruction::Likely : Instruction::Unlikely;
    return result;
  }

  Operand compute() const {
    switch (intrinsic_.kind) {
      case Kind::Zero: return word(0);
      case Kind::True: return Operand::constant(Type::I1, 1);
      case Kind::TypeTest: return out_.unary(core::Copy, Operand::constant(Type::I1, 1));
      case Kind::SetJump: return setJump();
      case Kind::IsConstant: return isConstant(in_[0]);
      case Kind::ObjectSize: return objectSize();
      case Kind::Expect:
        if (in_.result->isVector() || in_.result->isWide() || !in_[1].operand.isImmediate())
          return in_[0].operand;
        return expected(in_[0].operand, in_[1].operand.value != 0);
      case Kind::Instruction: return out_.compute(intrinsic_.opcode, Type::I64, {});
      case Kind::FrameRecord:
        return out_.compute(intrinsic_.opcode, Type::I64, {word(in_.immediate(0, deepestFrameLevel))});
      case Kind::PlaceOfReturnAddress: {
        const std::optional<int8_t> offset = out_.context.facts.returnAddressOffset;
        if (!offset)
          fail(out_.location, "'llvm.addressofreturnaddress' is not supported on {}",
               out_.context.module.targetName);
        return out_.offset(out_.compute(FrameAddress, Type::I64, {word(0)}), static_cast<uint64_t>(*offset));
      }
      case Kind::LoadRelative: {
        const Operand entry = out_.binary(Add, in_[0].operand, out_.resize(in_[1].operand, Type::I64, true));
        const Operand distance = out_.resize(out_.load(Type::I32, entry), Type::I64, true);
        // Passes would take the sum for an address within the table.
        return out_.unary(Hide, out_.binary(Add, in_[0].operand, distance));
      }
      case Kind::RoundingMode: return roundingMode();
      case Kind::GetEnvironment:
      case Kind::GetModes: return environment();
      case Kind::TypeId:
        if (!in_[0].operand.isSymbol() && in_[0].operand != word(0))
          fail(out_.location, "the type of an exception must be a global or null");
        return out_.compute(TypeId, Type::I32, {in_[0].operand});
      default: return in_[0].operand;
    }
  }

  const IntrinsicCall& in_;
  const Emitter& out_;
  const Intrinsic& intrinsic_;
};

// Any word after the name that is no type makes it another intrinsic.
const Intrinsic* findAmong(std::span<const Intrinsic> intrinsics, std::string_view bare) {
  for (const Intrinsic& intrinsic : intrinsics) {
    if (!bare.starts_with(intrinsic.name)) continue;
    const std::string_view rest = bare.substr(intrinsic.name.size());
    if (rest.empty() || (rest[0] == '.' && startsWithType(rest.substr(1)))) return &intrinsic;
  }
  return nullptr;
}

const Intrinsic* findConstrained(std::string_view bare) {
  if (const Intrinsic* own = findAmong(table::constrained, bare)) return own;
  const Intrinsic* found = findAmong(table::intrinsics, bare);
  constexpr std::array kinds{Kind::Library, Kind::RoundToInteger, Kind::IntegerPower, Kind::FloatExtreme,
                             Kind::MultiplyAdd};
  return found != nullptr && std::ranges::count(kinds, found->kind) != 0 ? found : nullptr;
}

}  // namespace

void IntrinsicCall::require(bool holds) const {
  if (!holds) fail(out.location, "llvm.{} is not supported with these types", intrinsic.name);
}

int64_t IntrinsicCall::immediate(size_t i, int64_t limit) const {
  const Operand& operand = arguments[i].value.operand;
  const uint64_t value = zeroExtend(operand.value, bitsOf(operand.type));
  if (!operand.isImmediate() || value > static_cast<uint64_t>(limit))
    fail(out.location, "argument {} of llvm.{} must be a constant from 0 to {}", i + 1, intrinsic.name,
         limit);
  return static_cast<int64_t>(value);
}

bool startsWithType(std::string_view text) {
  if (text.starts_with("bf16") || text.starts_with("sl_") || text.starts_with("s_")) return true;
  return text.size() > 1 && std::string_view("ifpva").find(text[0]) != text.npos && isDigit(text[1]);
}

const Intrinsic* findIntrinsic(const ModuleContext& context, std::string_view name) {
  if (name.starts_with(table::constrainedPrefix))
    return findConstrained(name.substr(table::constrainedPrefix.size()));
  if (const Intrinsic* found = findAmong(table::intrinsics, name.substr(std::string_view("llvm.").size())))
    return found;
  return findTargetIntrinsic(context, name) ? &table::ofTarget : nullptr;
}

Opcode markerOf(const Intrinsic& intrinsic) {
  return intrinsic.kind == Kind::Lifetime ? intrinsic.opcode : Opcode{End};
}

bool isIgnored(const ModuleContext& context, const Intrinsic& intrinsic) {
  return intrinsic.kind == Kind::Ignored ||
         (intrinsic.kind == Kind::Lifetime && !context.module.mayBeOptimized);
}

bool testsType(const Intrinsic& intrinsic) { return intrinsic.kind == Kind::TypeTest; }

bool readsCycleCounter(const Intrinsic& intrinsic) { return intrinsic.kind == Kind::CycleCounter; }

bool mayNeedRoutine(const Intrinsic& intrinsic) {
  return intrinsic.routines != nullptr ||
         std::ranges::count(
             std::array{Kind::Copy, Kind::Move, Kind::Fill, Kind::IntegerPower, Kind::ClearCache,
                        Kind::RoundingMode, Kind::SetRoundingMode, Kind::SetJump, Kind::LongJump,
                        Kind::GetEnvironment, Kind::SetEnvironment, Kind::GetModes, Kind::SetModes},
             intrinsic.kind) != 0;
}

std::string_view routineFor(const ModuleContext& context, const Intrinsic& intrinsic, const IrType* first) {
  switch (intrinsic.kind) {
    case Kind::Copy: return runtime::copyMemory;
    case Kind::Move: return runtime::moveMemory;
    case Kind::Fill: return runtime::fillMemory;
    case Kind::IntegerPower: return libgccRoutine(runtime::integerPower, first->lane());
    case Kind::ClearCache: return context.facts.cacheFlushRoutine;
    case Kind::RoundingMode: return runtime::roundingMode;
    case Kind::SetRoundingMode: return runtime::setRoundingMode;
    case Kind::GetEnvironment: return runtime::getEnvironment;
    case Kind::SetEnvironment: return runtime::setEnvironment;
    case Kind::GetModes: return runtime::getModes;
    case Kind::SetModes: return runtime::setModes;
    case Kind::SetJump: return runtime::setJump;
    case Kind::LongJump: return runtime::longJump;
    default: return mathRoutine(context, *intrinsic.routines, first->lane());
  }
}

Operand callRoutineOf(const IntrinsicCall& call, const IrType* result, std::span<const Value> arguments) {
  const Emitter& out = call.out;
  const Module& module = out.context.module;
  const std::string_view name =
      routineFor(out.context, call.intrinsic, arguments.empty() ? result : arguments[0].type);
  if (call.intrinsic.mayDefineRoutine &&
      module.symbols[runtime::calleeFor(module, name, out.location)].isDefined) {
    fail(out.location,
         "llvm.{} needs the C library's {}, but this module defines that name, which is not supported",
         call.intrinsic.name, name);
  }
  return callRoutine(out, name, result, arguments).operand;
}

Value emitIntrinsic(const IntrinsicCall& call) {
  const Kind kind = call.intrinsic.kind;
  if (kind == Kind::OfTarget) return emitTargetIntrinsic(call);
  checkShape(call);
  if (kind == Kind::NamedRegister) return emitRegisterIntrinsic(call);
  if (kind == Kind::SaveRegisters) return emitSaveOfRegisters(call);
  if (kind < Kind::Operation) return Expansion(call).run();
  for (const IrType::Part& part : call.result->parts()) call.out.noteType(part.type);
  if (call.name.starts_with(table::constrainedPrefix)) return emitConstrainedIntrinsic(call);
  return kind < Kind::Reduction ? emitArithmeticIntrinsic(call) : emitVectorIntrinsic(call);
}

}  // namespace usm::llvm
