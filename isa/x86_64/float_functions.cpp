// Only the lowest lane of each register counts, so the bitwise instructions may do anything to the others.
#include "isa/x86_64/float_functions.h"

#include "isa/x86_64/features.h"
#include "isa/x86_64/vector/instructions.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

// The immediate of roundss. 8 suppresses the exception for an inexact result, and 4 takes the current mode.
constexpr ByOpcode<uint8_t> roundingControls{
    {RoundEven, 8}, {Floor, 9}, {Ceil, 10}, {RoundZero, 11}, {Rint, 4}};

class FloatFunctions {
 public:
  FloatFunctions(X86Selector& selector, const Node& node)
      : selector_(selector),
        node_(node),
        type_(node.result.type),
        form_(formFor(128, selector.machine().has(feature::Avx))) {}

  void select() {
    switch (node_.opcode) {
      case Min:
      case Max: return preferNumber(node_.opcode == Min ? Op::FloatMin : Op::FloatMax);
      case Minimum:
      case Maximum: return preferNan();
      case CopySign: return copySign();
      case Fma: return multiplyAdd();
      case FromHalf: return fromHalf();
      case ToHalf: return toHalf();
      default: isRounding(node_.opcode) ? round() : selector_.refuse(node_);
    }
  }

  void chooseBy(const Node& test) {
    static constexpr ByOpcode<uint8_t> predicates{{Eq, 0},        {Lt, 1}, {Le, 2},
                                                  {Unordered, 3}, {Ne, 4}, {Ordered, 7}};
    const size_t first = isAnyOf(test.opcode, Gt, Ge) ? 1 : 0;
    const Operand mask = compute(sized(Vec::Cmpss, Vec::Cmpsd),
                                 {selector_.use(test[first]), selector_.use(test[1 - first]),
                                  byte(predicates[first == 0 ? test.opcode : mirrorOf(test.opcode)])});
    const Operand zero = Operand::immediate(type_, 0);
    if (node_[1] == zero) return finish(Vec::Andnps, {mask, use(2)});
    if (node_[2] == zero) return finish(Vec::Andps, {mask, use(1)});
    finish(Vec::Orps, {compute(Vec::Andps, {use(1), mask}), compute(Vec::Andnps, {mask, use(2)})});
  }

 private:
  static Operand byte(int64_t value) { return Operand::immediate(Type::I8, value); }

  Operand use(size_t i) { return selector_.use(node_[i]); }
  Vec sized(Vec single, Vec twice) const { return type_ == Type::F32 ? single : twice; }
  Operand compute(size_t row, OperandList uses, Type type = Type::None) {
    const Operand result = selector_.temporary(type == Type::None ? type_ : type);
    selector_.emit(row, {result}, uses);
    return result;
  }
  Operand compute(Vec mnemonic, OperandList uses) { return compute(rowFor(mnemonic, form_), uses); }
  Operand compute(Op op, OperandList uses) { return compute(rowFor(op, sizeOf(type_), Shape::RR), uses); }
  void finish(Vec mnemonic, OperandList uses) {
    selector_.emit(rowFor(mnemonic, form_), {node_.result}, uses);
  }

  // All ones if either is a NaN.
  Operand unordered(const Operand& a, const Operand& b) {
    return compute(sized(Vec::Cmpss, Vec::Cmpsd), {a, b, byte(3)});
  }
  Operand signBit() const {
    return Operand::immediate(type_, static_cast<int64_t>(uint64_t{1} << (bitsOf(type_) - 1)));
  }
  int64_t magnitudeMask() const { return type_ == Type::F32 ? INT32_MAX : INT64_MAX; }
  bool isNumber(const Operand& value) const {
    const int64_t infinity = type_ == Type::F32 ? 0x7F80'0000 : 0x7FF0'0000'0000'0000;
    return value.isImmediate() && (value.value & magnitudeMask()) <= infinity;
  }

  void round() {
    const Operand value = use(0);
    finish(sized(Vec::Roundss, Vec::Roundsd), {value, value, byte(roundingControls[node_.opcode])});
  }

  // The hardware's gives its second operand if either is a NaN, or if both are zeros.
  void preferNumber(Op op) {
    for (size_t i = 0; i < 2; i++) {
      if (!isNumber(node_[i])) continue;
      const Operand other = use(1 - i);
      return selector_.emitWith(op, sizeOf(type_), {node_.result}, other,
                                selector_.inRegisterOrMemory(node_[i]));
    }
    const Operand a = use(0);
    const Operand b = use(1);
    const Operand isNan = unordered(b, b);
    const Operand ifNan = compute(Vec::Andps, {isNan, a});
    finish(Vec::Orps, {compute(Vec::Andnps, {isNan, compute(op, {a, b})}), ifNan});
  }

  // Taken both ways round, the results differ only for zeros and NaNs. A NaN stays one when bits are set.
  void preferNan() {
    const Op op = node_.opcode == Minimum ? Op::FloatMin : Op::FloatMax;
    const Operand a = use(0);
    const Operand b = use(1);
    const Operand first = compute(op, {a, b});
    const Operand second = compute(op, {b, a});
    if (node_.opcode == Minimum) return finish(Vec::Orps, {first, second});
    const Operand greater = compute(Vec::Andps, {first, second});
    finish(Vec::Orps, {greater, unordered(a, b)});
  }

  void copySign() {
    const Operand magnitude =
        node_[0].isImmediate()
            ? selector_.use(node_[0].withValue(node_[0].value & magnitudeMask()))
            : compute(Vec::Andps, {selector_.use(Operand::immediate(type_, magnitudeMask())), use(0)});
    finish(Vec::Orps, {compute(Vec::Andps, {selector_.use(signBit()), use(1)}), magnitude});
  }

  // The form 231 overwrites the addend, and 213 a factor. The last operand of each may be in memory.
  void multiplyAdd() {
    std::array<Operand, 3> terms{node_[0], node_[1], node_[2]};
    std::array<bool, 3> isNegated{};
    for (size_t i = 0; i < terms.size(); i++) {
      const Node negation = selector_.endsHere(terms[i]) ? selector_.localDefinitionOf(terms[i]) : Node();
      isNegated[i] = negation.opcode == Neg && negation.result.type == type_;
      if (isNegated[i]) terms[i] = negation[0];
    }
    auto& [left, right, addend] = terms;
    const auto isInMemory = [&](const Operand& it) { return it.isImmediate() || selector_.foldableLoad(it); };
    const auto mayBeOverwritten = [&](const Operand& it) { return selector_.endsHere(it); };
    if (isInMemory(left) || (!isInMemory(right) && mayBeOverwritten(right) && !mayBeOverwritten(left)))
      std::swap(left, right);
    const bool keepsAddend =
        isInMemory(addend) || (!mayBeOverwritten(addend) && mayBeOverwritten(left) && !isInMemory(right));

    using enum Vec;
    // By the form, then whether the product is negated, whether the addend is, and the precision.
    constexpr Vec mnemonics[] = {Vfmadd231ss,  Vfmadd231sd,  Vfmsub231ss,  Vfmsub231sd,
                                 Vfnmadd231ss, Vfnmadd231sd, Vfnmsub231ss, Vfnmsub231sd,
                                 Vfmadd213ss,  Vfmadd213sd,  Vfmsub213ss,  Vfmsub213sd,
                                 Vfnmadd213ss, Vfnmadd213sd, Vfnmsub213ss, Vfnmsub213sd};
    const Vec mnemonic = mnemonics[(keepsAddend ? 8 : 0) + (isNegated[0] != isNegated[1] ? 4 : 0) +
                                   (isNegated[2] ? 2 : 0) + (type_ == Type::F64 ? 1 : 0)];
    const Operand first = selector_.use(keepsAddend ? left : addend);
    const Operand second = selector_.use(keepsAddend ? right : left);
    const Source last = selector_.inRegisterOrMemory(keepsAddend ? addend : right);
    last.shape == Shape::RM
        ? selector_.emit(rowFor(mnemonic, form_, Shape::RM), {node_.result},
                         {first, second, last.first, last.index})
        : selector_.emit(rowFor(mnemonic, form_), {node_.result}, {first, second, last.first});
  }

  // The other lanes are cleared, so that converting them raises no exception.
  void fromHalf() {
    const Operand bits = selector_.temporary(Type::I32);
    selector_.emitWith(Op::MovZxW, Size::L, {bits}, {}, selector_.inRegisterOrMemory(node_[0]));
    finish(Vec::Vcvtph2ps, {compute(rowFor(Op::MovToXmm, Size::L, Shape::RR), {bits}, Type::F64)});
  }

  void toHalf() {
    constexpr int64_t clearsUpperLanes = 0x0E;
    constexpr int64_t toNearest = 0;
    const Operand value = use(0);
    const Operand alone =
        compute(rowFor(Vec::Insertps, form_), {value, value, byte(clearsUpperLanes)}, Type::V128);
    const Operand half = compute(rowFor(Vec::Vcvtps2ph, form_), {alone, byte(toNearest)}, Type::F32);
    selector_.emit(rowFor(Op::MovFromXmm, Size::L, Shape::RR), {node_.result}, {half});
  }

  X86Selector& selector_;
  const Node& node_;
  const Type type_;
  const Form form_;
};

}  // namespace

void selectFloatFunction(X86Selector& selector, const Node& node) { FloatFunctions(selector, node).select(); }

void selectByMask(X86Selector& selector, const Node& node, const Node& comparison) {
  FloatFunctions(selector, node).chooseBy(comparison);
}

}  // namespace usm::x86_64
