#include "isa/aarch64/math_functions.h"

#include "isa/aarch64/vector/instructions.h"

namespace usm::aarch64 {
namespace {

using namespace portable;

// Those that are one instruction with the same operands.
constexpr ByOpcode<std::optional<Op>> directFunctions{
    {MulHigh, Op::Smulh},    {UMulHigh, Op::Umulh}, {BSwap, Op::Rev},        {BitReverse, Op::Rbit},
    {Clz, Op::Clz},          {FAbs, Op::Fabs},      {Sqrt, Op::Fsqrt},       {Fma, Op::Fmadd},
    {Min, Op::Fminnm},       {Max, Op::Fmaxnm},     {Minimum, Op::Fmin},     {Maximum, Op::Fmax},
    {Floor, Op::Frintm},     {Ceil, Op::Frintp},    {RoundZero, Op::Frintz}, {RoundEven, Op::Frintn},
    {RoundAway, Op::Frinta}, {Rint, Op::Frintx}};

class MathFunctions {
 public:
  MathFunctions(ArmSelector& selector, const Node& node)
      : selector_(selector), node_(node), type_(node.result.type), size_(sizeOf(containerOf(type_))) {}

  void select() {
    switch (node_.opcode) {
      case Rotl:
      case Rotr: return rotate();
      case Ctz:
        return finish(rowFor(Op::Clz, size_), {selector_.compute(rowFor(Op::Rbit, size_), type_, {use(0)})});
      case Popcount: return countOnes();
      case Abs: return absolute();
      case CopySign: return copySign();
      case FromHalf:
        return finish(rowFor(Op::FcvtFromHalf, Size::W),
                      {selector_.compute(rowFor(Op::FmovFromInteger, Size::W), Type::F32, {use(0)})});
      case ToHalf:
        return finish(
            rowFor(Op::FmovToInteger, Size::W),
            {selector_.compute(rowFor(Op::FcvtToHalf, sizeOf(node_[0].type)), Type::F32, {use(0)})});
      default: direct();
    }
  }

 private:
  Operand use(size_t i) { return selector_.use(node_[i]); }
  void finish(size_t row, OperandList uses) const { selector_.emit(row, {node_.result}, uses); }

  void direct() {
    const std::optional<Op> op = directFunctions[node_.opcode];
    if (!op) selector_.refuse(node_);
    std::array<Operand, 3> uses;
    const size_t count = operandCountOf(node_.opcode);
    for (size_t i = 0; i < count; i++) uses[i] = use(i);
    finish(rowFor(*op, size_), std::span<const Operand>(uses.data(), count));
  }

  // The hardware rotates only to the right.
  void rotate() {
    const bool isLeft = node_.opcode == Rotl;
    if (node_[1].isImmediate()) {
      const int64_t count = (isLeft ? -node_[1].value : node_[1].value) & (widthOf(size_) - 1);
      return finish(rowFor(Op::Ror, size_, Form::Immediate), {use(0), number(count)});
    }
    const Operand count = isLeft ? selector_.compute(rowFor(Op::Neg, Size::W), Type::I32, {use(1)}) : use(1);
    finish(rowFor(Op::Ror, size_), {use(0), count});
  }

  // Only the vector unit counts, and it counts each byte.
  void countOnes() {
    const Operand bytes = selector_.compute(rowFor(Op::FmovFromInteger, size_), Type::F64, {use(0)});
    const Operand counts = selector_.compute(rowFor(Simd::Cnt, Arrangement::B8), Type::F64, {bytes});
    finish(rowFor(Op::FmovToInteger, Size::W),
           {selector_.compute(rowFor(Simd::Addv, Arrangement::B8), Type::F64, {counts})});
  }

  void absolute() {
    const Operand value = use(0);
    selector_.emit(rowFor(Op::Cmp, size_, Form::Immediate), {}, {value, number(0)});
    finish(rowFor(Op::Cneg, size_), {value});
  }

  void copySign() {
    const auto sign = static_cast<int64_t>(uint64_t{1} << (widthOf(size_) - 1));
    finish(rowFor(Simd::Bit, Arrangement::B8),
           {use(1), selector_.use(Operand::immediate(type_, sign)), use(0)});
  }

  ArmSelector& selector_;
  const Node& node_;
  const Type type_;
  const Size size_;
};

}  // namespace

void selectMathFunction(ArmSelector& selector, const Node& node) { MathFunctions(selector, node).select(); }

}  // namespace usm::aarch64
