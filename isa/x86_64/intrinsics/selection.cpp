#include "isa/x86_64/intrinsics/selection.h"

#include <algorithm>

#include "engine/frame/frame_options.h"
#include "isa/x86_64/intrinsics/table.h"
#include "isa/x86_64/vector/selection/writer.h"

namespace usm::x86_64 {
namespace intrinsic {
namespace {

bool matchesLetter(const Operand& value, char letter) {
  if (letter == '#') return isInteger(value.type);
  if (letter == 'm') return value.type == vectorType(Type::I8, 8);
  if (letter <= '9') return value.type == integerType(8 * static_cast<unsigned>(letter - '0'));
  constexpr std::array lanes{Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64};
  const size_t position = std::string_view("bwdqspBWDQSP").find(letter);
  const Type lane = lanes[position % lanes.size()];
  return value.type == vectorType(lane, (position < lanes.size() ? 128 : 256) / bitsOf(lane));
}

// Its vector registers have 256 bits if any of its values has.
Type registerTypeFor(const Row& row) {
  return row.signature.view().find_first_of("BWDQSP") == std::string_view::npos ? Type::V128 : Type::V256;
}

// Selects one use of an intrinsic. Once it is constructed, the types, constants and features are right.
class UseSelector {
 public:
  UseSelector(X86Selector& selector, const portable::Node& node)
      : s_(selector),
        use_(selector.function(), node),
        row_(rowAt(use_.index())),
        vec_(row_.instruction.vec),
        op_(row_.instruction.op),
        w_(selector, registerTypeFor(row_)),
        in_(use_.operands()) {
    checkSignature();
    checkFeatures();
    if (!use_.results().empty()) result_ = use_.results()[0];
  }

  void select() {
    switch (row_.kind) {
      case Kind::Predicate:
        if (use_.immediate(2, 0, 31) > 7) use_.requireFeature(s_.machine(), feature::Avx);
        [[fallthrough]];
      case Kind::Plain: return define(plain());
      case Kind::Fused: return define(fused());
      case Kind::Blend: return define(blend());
      case Kind::ShiftByScalar: return define(shiftByScalar());
      case Kind::FirstLane: return define(firstLane());
      case Kind::FloatTest:
      case Kind::BitTest:
      case Kind::StringTest: return defineAsFlag(result_, test());
      case Kind::String: return define(compareStrings());
      case Kind::Load: return define(load());
      case Kind::Store: return store();
      case Kind::Gather: return define(gather());
      case Kind::ByteStore: return storeBytes();
      case Kind::Scalar: return scalar();
      case Kind::Random: return random();
      case Kind::Counter: return counter();
      case Kind::OnState: return onState();
      case Kind::Carry: use_.refuseTypes();
      default: return define(mmx());
    }
  }

  Cc test() {
    if (row_.kind == Kind::StringTest) {
      compareStrings();
      return row_.condition;
    }
    const Operand first = w_.inRegister(in_[row_.has(Swapped) ? 1 : 0]);
    const Source second = w_.sourceFor(vec_, in_[row_.has(Swapped) ? 0 : 1]);
    emitAround(
        row_.has(Quiet) ? rowFor(Op::FloatCompare, laneSizeOf(in_[0]), second.shape) : vecRow(second.shape),
        {}, {first}, second);
    if (row_.kind == Kind::BitTest || !isAnyOf(row_.condition, Cc::E, Cc::NE)) return row_.condition;
    // A NaN sets ZF as equality does, and PF too.
    const Operand unequal = setByte(Cc::NE);
    const Operand unordered = setByte(Cc::P);
    s_.emit(rowFor(Op::Or, Size::B, Shape::RR), {s_.temporary(Type::I8)}, {unequal, unordered});
    return row_.condition;
  }

 private:
  void checkSignature() {
    const std::string_view signature = row_.signature.view();
    const size_t equals = signature.find('=');
    if (!std::ranges::equal(use_.results(), signature.substr(0, equals), matchesLetter) ||
        !std::ranges::equal(in_, signature.substr(equals + 1), matchesLetter))
      use_.refuseTypes();
    if (!signature.ends_with('#')) return;
    immediate_ = static_cast<unsigned>(use_.immediate(in_.size() - 1, 0, UINT8_MAX));
    in_ = in_.first(in_.size() - 1);
  }

  void checkFeatures() {
    use_.requireFeature(s_.machine(), row_.instruction.needs);
    if (op_ != Op::Vector) return;
    const bool isSse = w_.form() == Form::Sse;
    const auto exists = [&](Form form) { return hasRow(vec_, form) || hasRow(vec_, form, Shape::RM); };
    // SHA has no VEX forms, and what has only those needs AVX.
    form_ = exists(w_.form()) ? w_.form() : (isSse ? Form::Vex128 : Form::Sse);
    if (const std::optional<size_t> missing = missingFeatureOf(s_.machine(), vec_, form_))
      use_.requireFeature(s_.machine(), *missing);
    w_.setForm(form_);
  }

  static Size laneSizeOf(const Operand& vector) { return sizeOf(laneTypeOf(vector.type)); }
  size_t vecRow(Shape shape) const { return rowFor(vec_, form_, shape); }
  Operand immediateOrNone() const { return immediate_ ? immediateByte(*immediate_) : Operand(); }
  Operand newResult() const {
    return s_.temporary(isInteger(result_.type) ? result_.type : w_.registerType());
  }
  Source inMemory(const Operand& pointer) const {
    const Address address = s_.addressOf(pointer);
    return {Shape::RM, address.base, address.index};
  }

  void emitAround(size_t row, OperandList defs, OperandList leading, const Source& source,
                  OperandList trailing = {}) const {
    std::array<Operand, OpcodeRow::roleLimit> uses;
    Operand* end = std::ranges::copy(leading, uses.data()).out;
    *end++ = source.first;
    if (source.shape == Shape::RM) *end++ = source.index;
    end = std::ranges::copy(trailing, end).out;
    s_.emit(row, defs, std::span<const Operand>(uses.data(), end));
  }

  // Passes over machine code would otherwise move or share it if its operands are constants.
  void pinLastInstruction() const {
    Function& function = *s_.inserter().function;
    function.setRecord(function[s_.inserter().before].previous, volatileAccess);
  }

  void define(const Operand& value) const {
    if (row_.has(Rounds)) pinLastInstruction();
    w_.define(result_, value);
  }

  Operand setByte(Cc cc) const {
    const Operand byte = s_.temporary(Type::I8);
    s_.emit(rowFor(Op::SetCc + cc), {byte}, {Operand::undefined(Type::I64)});
    return byte;
  }
  void defineAsFlag(const Operand& result, Cc cc) const {
    s_.emit(rowFor(Op::MovZxB, Size::L, Shape::RR), {result}, {setByte(cc)});
  }

  Operand plain() const {
    if (row_.has(Doubled)) return w_.binary(vec_, in_[0], in_[0]);
    if (row_.has(Swapped)) return w_.binary(vec_, in_[1], in_[0]);
    if (in_.size() == 2) return w_.binary(vec_, in_[0], in_[1], immediate_);
    const Operand value = row_.has(ClearsUpperHalf) ? w_.unary(Vec::Movq, in_[0]) : in_[0];
    return w_.compute(vec_, isInteger(result_.type) ? result_.type : w_.registerType(), {},
                      w_.sourceFor(vec_, value), {immediateOrNone()});
  }

  Operand fused() const {
    const Operand first = w_.inRegister(in_[0]);
    const Operand second = w_.inRegister(in_[1]);
    return w_.compute(vec_, w_.registerType(), {first, second}, w_.sourceFor(vec_, in_[2]));
  }

  Operand blend() const { return w_.blendv(vec_, in_[2], in_[1], in_[0]); }

  Operand shiftByScalar() const {
    if (!in_[1].isImmediate()) return w_.shift(vec_, in_[0], w_.inRegister(in_[1]));
    const uint64_t count = std::min<uint64_t>(zeroExtend(in_[1].value, 32), UINT8_MAX);
    return w_.shift(vec_, in_[0], immediateByte(static_cast<unsigned>(count)));
  }

  Operand firstLane() const {
    const Size size = laneSizeOf(in_.back());
    const Operand first = in_.size() == 2 ? w_.inRegister(in_[0]) : Operand();
    // These read as much of memory as the instruction does.
    const Source source = w_.sourceFor(size == Size::L ? Vec::Comiss : Vec::Comisd, in_.back());
    const size_t row = rowFor(op_, size, source.shape);
    const Operand value = newResult();
    if (first.isNone()) {
      emitAround(row, {value}, {}, source);
    } else if (isMerging(op_)) {
      emitAround(row, {value}, {}, source, {first});
    } else {
      emitAround(row, {value}, {first}, source);
    }
    return value;
  }

  Operand compareStrings() const {
    const bool hasLengths = in_.size() == 4;
    const Operand first = w_.inRegister(in_[0]);
    const Source second = w_.sourceFor(vec_, in_[hasLengths ? 2 : 1]);
    const size_t row = vecRow(second.shape);
    const Operand value = newResult();
    const Operand target = value.withDetail(rows()[row].def(0).fixed);
    if (hasLengths) {
      emitAround(row, {target}, {first}, second,
                 {immediateOrNone(), s_.use(in_[1]).withDetail(Rax), s_.use(in_[3]).withDetail(Rdx)});
    } else {
      emitAround(row, {target}, {first}, second, {immediateOrNone()});
    }
    return value;
  }

  Operand load() const {
    const Source source = inMemory(in_[0]);
    if (in_.size() == 1) return w_.compute(vec_, w_.registerType(), {}, source);
    return w_.compute(vec_, w_.registerType(), {w_.inRegister(in_[1])}, source);
  }

  void store() const {
    const Source place = inMemory(in_[0]);
    if (in_.size() == 2) return emitAround(vecRow(Shape::MR), {}, {}, place, {w_.inRegister(in_[1])});
    emitAround(vecRow(Shape::MR), {}, {}, place, {w_.inRegister(in_[1]), w_.inRegister(in_[2])});
  }

  Operand gather() const {
    if (!std::has_single_bit(*immediate_) || *immediate_ > 8) use_.refuseOperand(4, "1, 2, 4 or 8");
    const auto defined = [&](const Operand& vector) {
      return w_.inRegister(vector.isUndefined() ? w_.zero() : vector);
    };
    const Operand value = s_.temporary(result_.type);
    s_.emit(vecRow(Shape::RM), {value, s_.temporary(result_.type)},
            {defined(in_[0]), s_.use(in_[1]), defined(in_[2]).withValue(*immediate_), defined(in_[3])});
    return value;
  }

  void storeBytes() const {
    Operand value = in_[0];
    Operand mask = in_[1];
    Operand address = s_.use(in_[2]);
    if (bitsOf(value.type) == 64) {
      // The instruction may fault on the 8 bytes that MMX would not touch. So they lie towards the middle of
      // the page: in its upper half, the store starts 8 bytes early.
      const Operand early = withConstant(Op::And, withConstant(Op::Shr, address, 8), 8);
      const Operand start = s_.temporary(Type::I64);
      s_.emit(rowFor(Op::Sub, Size::Q, Shape::RR), {start}, {address, early});
      address = start;
      portable::VectorConstant offsets = portable::VectorConstant::splat(16, 32, 0);
      offsets.setLane(32, 2, 8);
      offsets.setLane(32, 3, 8);
      const Operand chosen =
          w_.binary(Vec::Pcmpeqd, w_.unary(Vec::Pshufd, w_.inRegister(early), 0), w_.constant(offsets));
      value = w_.binary(Vec::Punpcklqdq, value, value);
      mask = w_.binary(Vec::Pand, w_.binary(Vec::Punpcklqdq, mask, mask), chosen);
    }
    s_.emit(vecRow(Shape::RR), {}, {w_.inRegister(value), w_.inRegister(mask), address.withDetail(Rdi)});
  }

  // The upper half of an MMX value's register holds anything.
  Operand mmx() const {
    switch (row_.kind) {
      case Kind::MmxJoined: {
        const Operand both = w_.binary(Vec::Punpcklqdq, in_[0], in_[1]);
        return w_.binary(vec_, both, both);
      }
      case Kind::MmxUpperUnpack: return w_.unary(Vec::Pshufd, w_.binary(vec_, in_[0], in_[1]), 0b11'10'11'10);
      case Kind::MmxAlign:
        return w_.shift(Vec::Psrldq, w_.binary(Vec::Punpcklqdq, in_[1], in_[0]), immediateOrNone());
      case Kind::MmxShuffle: return w_.binary(vec_, in_[0], w_.binary(Vec::Pand, in_[1], w_.splat(0x87)));
      case Kind::MmxWord: {
        const Operand lane = immediateByte(*immediate_ & 3);
        const Operand vector = w_.inRegister(in_[0]);
        if (in_.size() == 1) return w_.compute(vec_, Type::I32, {}, {Shape::RR, vector}, {lane});
        return w_.compute(vec_, Type::V128, {vector}, {Shape::RR, s_.use(in_[1])}, {lane});
      }
      default: {
        const Operand floats = w_.unary(vec_, w_.unary(Vec::Movq, in_[1]));
        pinLastInstruction();
        return w_.binary(Vec::Movsd, in_[0], floats);
      }
    }
  }

  Operand withConstant(Op op, const Operand& value, int64_t constant) const {
    const Operand made = s_.temporary(Type::I64);
    s_.emit(rowFor(op, Size::Q, Shape::RI), {made}, {value, Operand::immediate(Type::I8, constant)});
    return made;
  }

  void scalar() const {
    const Size size = sizeOf(in_[1].type);
    const bool isFirstInMemory = isAnyOf(op_, Op::Bextr, Op::Bzhi);
    const Operand other = s_.use(in_[isFirstInMemory ? 1 : 0]);
    const Source source = s_.inRegisterOrMemory(in_[isFirstInMemory ? 0 : 1]);
    const size_t row = rowFor(op_, size, source.shape);
    isFirstInMemory ? emitAround(row, {result_}, {}, source, {other})
                    : emitAround(row, {result_}, {other}, source);
  }

  void random() const {
    const size_t row = rowFor(op_, sizeOf(result_.type));
    const Operand rest = Operand::undefined(Type::I64);
    s_.emit(row, {result_}, std::span(&rest, rows()[row].useCount));
    defineAsFlag(use_.results()[1], Cc::B);
  }

  void counter() const {
    const Operand low = s_.temporary(Type::I64);
    const Operand high = s_.temporary(Type::I64);
    const std::array defs{low.withDetail(Rax), high.withDetail(Rdx), use_.results().back().withDetail(Rcx)};
    const Operand which = in_.empty() ? Operand() : s_.use(in_[0]).withDetail(Rcx);
    s_.emit(rowFor(op_), std::span(defs).first(1 + use_.results().size()), std::span(&which, in_.size()));
    s_.emit(rowFor(Op::Or, Size::Q, Shape::RR), {result_}, {withConstant(Op::Shl, high, 32), low});
  }

  void onState() const {
    const size_t index = rowFor(op_);
    const OpcodeRow& row = rows()[index];
    if (row.useCount != 0 && row.use(0).accepts == OperandRole::Accepts::Base)
      return emitAround(index, {}, {}, inMemory(in_[0]));
    std::vector<Operand> defs;
    std::vector<Operand> uses;
    for (size_t i = 0; i < in_.size(); i++) uses.push_back(s_.use(in_[i]).withDetail(row.use(i).fixed));
    if (row.has(trait::MoreRegisters)) {
      // No value stays in a vector register across it.
      const RegisterMask reserved = reservedRegistersOf(s_.function(), registerFile());
      for (const MachineRegister reg : RegistersIn{registerFile().allocatable[1] & ~reserved})
        defs.push_back(s_.temporary(Type::V128).withDetail(reg));
    }
    s_.emit(index, defs, uses);
  }

  X86Selector& s_;
  const portable::IntrinsicUse use_;
  const Row& row_;
  const Vec vec_;
  const Op op_;
  VectorWriter w_;
  Form form_ = Form::Sse;
  std::span<const Operand> in_;  // without the immediate
  std::optional<unsigned> immediate_;
  Operand result_;
};

}  // namespace
}  // namespace intrinsic

void selectIntrinsic(X86Selector& selector, const portable::Node& node) {
  intrinsic::UseSelector(selector, node).select();
}

std::optional<Cc> testByIntrinsic(X86Selector& selector, const portable::Node& node) {
  using enum intrinsic::Kind;
  if (!isAnyOf(intrinsic::rowAt(static_cast<uint32_t>(node[0].value)).kind, FloatTest, BitTest, StringTest))
    return std::nullopt;
  return intrinsic::UseSelector(selector, node).test();
}

}  // namespace usm::x86_64
