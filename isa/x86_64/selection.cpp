#include <algorithm>
#include <optional>

#include "engine/frame/frame_options.h"
#include "engine/plugin/target_parts.h"
#include "isa/portable/atomics.h"
#include "isa/x86_64/atomics.h"
#include "isa/x86_64/bit_manipulation.h"
#include "isa/x86_64/convention.h"
#include "isa/x86_64/emit.h"
#include "isa/x86_64/expansions.h"
#include "isa/x86_64/float_functions.h"
#include "isa/x86_64/intrinsics/selection.h"
#include "isa/x86_64/selector.h"
#include "isa/x86_64/vector/instructions.h"
#include "isa/x86_64/vector/selection/selection.h"
#include "isa/x86_64/x87.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

constexpr ByOpcode<Cc> integerConditions{{Eq, Cc::E},  {Ne, Cc::NE}, {Lt, Cc::L},  {Le, Cc::LE},
                                         {Gt, Cc::G},  {Ge, Cc::GE}, {ULt, Cc::B}, {ULe, Cc::BE},
                                         {UGt, Cc::A}, {UGe, Cc::AE}};

Cc conditionFor(const FlagTest& test) {
  const bool overflows = isSignedOperation(test.arithmetic) || test.arithmetic == UMulOverflow;
  return overflows ? (test.isNegated ? Cc::NO : Cc::O) : (test.isNegated ? Cc::AE : Cc::B);
}

constexpr int64_t largestLeaFactor = 9;  // a base, plus the same register times 8

Size wholeSizeOf(Type type) { return sizeOf(containerOf(type)); }
bool isShortImmediate(const Operand& operand) {
  return operand.isImmediate() && isInteger(operand.type) && fitsSigned(operand.value, 32);
}

class ScalarSelector final : public X86Selector {
 protected:
  void prepare(Function& /*lowered*/) override {
    x87_ = X87Writer(machine().has(feature::Avx));
    isCleanPhi_.clear();
  }

  // Assumes that all 32-bit phis have clear upper halves, and strikes out those with an input that may not.
  void studyPhis(std::span<const InstructionId> phis) override {
    constexpr int mostRounds = 6;
    const size_t count = function().instructionCount();
    isCleanPhi_.assign(count, false);
    for (const InstructionId phi : phis) isCleanPhi_[phi.index] = function().defs(phi)[0].type == Type::I32;
    const auto isClean = [&](const Operand& use) {
      return use.isBlock() || use.isImmediate() ||
             (use.isRegister() && use.id < firstTemporary() && isZeroExtended(use));
    };
    for (int round = 0; round < mostRounds; round++) {
      bool hasChanged = false;
      for (const InstructionId phi : phis) {
        const auto uses = function().uses(phi);
        if (!isCleanPhi_[phi.index] ||
            (uses.size() == 2 * predecessorCountOf(phi) && std::ranges::all_of(uses, isClean)))
          continue;
        isCleanPhi_[phi.index] = false;
        hasChanged = true;
      }
      if (!hasChanged) return;
    }
    isCleanPhi_.clear();
  }

  void materialize(const Operand& target, const Operand& constant) override {
    if (constant.isImmediate()) {
      if (!isFloat(constant.type)) {
        const IntegerMove move(constant);
        emit(move.row, {target}, {move.immediate});
      } else if (constant.value == 0) {
        emit(rowFor(Vec::Xorps, Form::Sse), {target},
             {Operand::undefined(constant.type), Operand::undefined(constant.type)});
      } else {
        emit(rowFor(Op::MovFloat, sizeOf(constant.type), Shape::RM), {target}, {constant, noIndex});
      }
    } else if (constant.value != 0 && (!isNear(constant) || !fitsSigned(constant.value, 24))) {
      const Operand start = use(constant.withValue(0).withType(Type::I64));
      const bool isShort = fitsSigned(constant.value, 32);
      emit(lea, {target},
           {isShort ? start.withValue(constant.value) : start,
            isShort ? noIndex : use(word(constant.value)).withValue(1)});
    } else if (isNear(constant)) {
      emit(lea, {target}, {constant, noIndex});
    } else {
      emit(rowFor(Op::Mov, Size::Q, Shape::RM), {target}, {constant.withDetail(modifier::Got), noIndex});
    }
  }

  void select(const Node& node) override {
    // Calls move the aggregates that they pass in vector registers, even in a function with no vector.
    const bool mayBeVector =
        function().mayHaveVectors || isVector(node.result.type) || isVector(node[1].type);
    if (mayBeVector && selectVector(*this, node)) return;
    if (isComparison(node.opcode)) return selectComparison(node);
    if (isConditionalJump(node.opcode)) {
      emit(rowFor(Op::Jcc + compare(conditionOfJump(node))), {}, {node[1], node[2]});
    } else if (isOperator(node.opcode)) {
      isFloat(node.result.type) ? selectFloatArithmetic(node) : selectIntegerArithmetic(node);
    } else if (isConversion(node.opcode)) {
      selectConversion(node);
    } else if (isMathFunction(node.opcode)) {
      selectFunction(node);
    } else if (has(node.opcode, traits::OnF80)) {
      selectF80(node);
    } else {
      isChecked(node.opcode) ? selectWithFlag(node) : selectOther(node);
    }
  }

  void emitFlagToRegister(Opcode arithmetic, const Operand& target) override {
    emit(rowFor(Op::MovZxB, Size::L, Shape::RR), {target}, {setByte(conditionFor({arithmetic}))});
  }

  // Negation borrows unless the value is zero.
  void emitCarryFromRegister(Opcode /*arithmetic*/, const Operand& carry) override {
    emit(rowFor(Op::Neg, sizeOf(carry.type)), {temporary(carry.type)}, {carry});
  }

 private:
  const size_t lea = rowFor(Op::Lea, Size::Q, Shape::RM);
  X87Writer x87_;
  std::vector<bool> isCleanPhi_;  // by instruction

  // The operand as an index and a scale, if it is a small shift.
  std::optional<Operand> scaledIndexOf(const Operand& value) const {
    const Node node = localDefinitionOf(value);
    if (node.opcode != Shl || node.result.type != value.type || !node[0].isRegister() ||
        !node[1].isImmediate() || node[1].value > 3) {
      return std::nullopt;
    }
    return node[0].withValue(int64_t{1} << node[1].value);
  }

  Address combine(Operand left, Operand right, int64_t offset) {
    if (!right.isRegister() || (left.isRegister() && scaledIndexOf(left))) std::swap(left, right);
    const Operand index = scaledIndexOf(right).value_or(right);
    const Sum sum = sumOf(left);
    const Operand base = sum.base.isSlot() && sum.base.value == 0 ? sum.base : use(sum.base);
    return {base.withValue(sum.offset + offset),
            use(index).withValue(index.isRegister() && index.value != 0 ? index.value : 1)};
  }

  Address addressOf(const Operand& value) override {
    const Sum sum = sumOf(value);
    if (isNear(sum.base) && sum.base.value == 0 && fitsSigned(sum.offset, 24))
      return {sum.base.withValue(sum.offset), noIndex};
    if (const Node node = localDefinitionOf(sum.base); node.opcode == Add && node.result.type == Type::I64 &&
                                                       fitsSigned(sum.offset, 24) && !node[1].isImmediate()) {
      return combine(node[0], node[1], sum.offset);
    }
    return {use(sum.base).withValue(sum.offset), noIndex};
  }

  Source inRegisterOrMemory(const Operand& value) override {
    if (value.isImmediate() && isFloat(value.type)) return {Shape::RM, value, noIndex};
    if (const Node load = foldableLoad(value)) {
      const Address address = addressOf(load[0]);
      return {Shape::RM, address.base, address.index};
    }
    return {Shape::RR, use(value)};
  }

  Source sourceOf(const Operand& value) {
    if (isShortImmediate(value)) return {Shape::RI, value.withType(containerOf(value.type))};
    // The operation is wider than such a load.
    return containerOf(value.type) == value.type ? inRegisterOrMemory(value) : Source{Shape::RR, use(value)};
  }

  void selectTwoAddress(Op op, const Node& node) {
    Operand left = node[0];
    Operand right = node[1];
    const bool commutes = node.opcode != Sub && node.opcode != Div;
    if (commutes && !right.isImmediate() &&
        (left.isImmediate() || (foldableLoad(left) && !foldableLoad(right)) ||
         (isFloat(left.type) && !foldableLoad(right) && endsHere(right) && !endsHere(left))))
      std::swap(left, right);
    const Operand first = use(left);
    emitWith(op, wholeSizeOf(node.result.type), {node.result}, first, sourceOf(right));
  }

  // x * (2^n + 1) + y as (y + x) + (x << n), and likewise for 2^n - 1. The shift and the first sum overlap,
  // so the step of a polynomial hash takes two cycles in place of three or four.
  bool selectMultiplyAdd(const Node& node, size_t side) {
    const Node product = endsHere(node[side]) ? definitionOf(node[side]) : Node();
    const int64_t factor = product.opcode == Mul && product[1].isImmediate() ? product[1].value : 0;
    const bool adds = std::has_single_bit(static_cast<uint64_t>(factor) - 1);
    if (factor <= largestLeaFactor || factor > INT32_MAX || product.result.type != node.result.type ||
        !node[1 - side].isRegister() || (!adds && !std::has_single_bit(static_cast<uint64_t>(factor) + 1)))
      return false;
    const Type type = containerOf(node.result.type);
    const Operand x = use(product[0]);
    const Operand sum = temporary(type);
    const Operand shifted = temporary(type);
    emitWith(adds ? Op::Add : Op::Sub, sizeOf(type), {sum}, use(node[1 - side]), {Shape::RR, x});
    emit(rowFor(Op::Shl, sizeOf(type), Shape::RI), {shifted},
         {x, Operand::immediate(Type::I8,
                                std::countr_zero(static_cast<uint64_t>(adds ? factor - 1 : factor + 1)))});
    emitWith(Op::Add, sizeOf(type), {node.result}, shifted, {Shape::RR, sum});
    return true;
  }

  // `lea` needs no copy of an operand that lives on, and can take in a shift or a slot's address.
  void selectAdd(const Node& node) {
    if (optimizes() && (selectMultiplyAdd(node, 0) || selectMultiplyAdd(node, 1))) return;
    const size_t row = rowFor(Op::Lea, wholeSizeOf(node.result.type), Shape::RM);
    const bool isAddress = node.result.type == Type::I64;
    Address address;
    if (isAddress && node[1].isImmediate() && node[0].isSlot() && fitsSigned(node[1].value, 24)) {
      address = addressOf(node.result);
    } else if (isShortImmediate(node[1]) && node[0].isRegister() && (!hasOneUse(node[0]) || optimizes())) {
      address = {use(node[0]).withValue(node[1].value), noIndex};
    } else if (!node[1].isImmediate() && (isAddress || (node[0].isRegister() && node[1].isRegister())) &&
               (scaledIndexOf(node[0]) || scaledIndexOf(node[1]) || node[0].isSlot())) {
      address = combine(node[0], node[1], 0);
    } else if (node[0].isRegister() && node[1].isRegister() && !foldableLoad(node[0]) &&
               !foldableLoad(node[1]) && (optimizes() || (!endsHere(node[0]) && !endsHere(node[1])))) {
      address = {use(node[0]), use(node[1]).withValue(1)};
    } else {
      return selectTwoAddress(Op::Add, node);
    }
    emit(row, {node.result}, {address.base, address.index});
  }

  void selectDivision(const Node& node) {
    const Type type = containerOf(node.result.type);
    const bool isSigned = node.opcode == Div || node.opcode == Rem;
    const Operand divisor = use(node[1]);
    const Operand low = use(node[0]).withDetail(Rax);
    const Operand high = temporary(type).withDetail(Rdx);
    if (isSigned) {
      emit(rowFor(Op::SignFill, sizeOf(type)), {high}, {low});
    } else {
      materialize(high, Operand::immediate(type, 0));
    }
    const bool wantsQuotient = node.opcode == Div || node.opcode == UDiv;
    const Operand unused = temporary(type);
    emit(rowFor(isSigned ? Op::IDiv : Op::Div, sizeOf(type)),
         {(wantsQuotient ? node.result : unused).withDetail(Rax),
          (wantsQuotient ? unused : node.result).withDetail(Rdx)},
         {divisor, low, high});
  }

  void selectShift(Op op, const Node& node) {
    const Operand value = use(node[0]);
    const bool isConstant = node[1].isImmediate();
    const int64_t countMask = bitsOf(containerOf(node.result.type)) - 1;
    emit(rowFor(op, wholeSizeOf(node.result.type), isConstant ? Shape::RI : Shape::RR), {node.result},
         {value, isConstant ? Operand::immediate(Type::I8, node[1].value & countMask)
                            : use(node[1]).withDetail(Rcx)});
  }

  void selectMultiplication(const Node& node) {
    const int64_t factor = node[1].isImmediate() ? node[1].value : 0;
    if (factor < 3 || factor > INT32_MAX || !std::has_single_bit(static_cast<uint64_t>(factor - 1)))
      return selectTwoAddress(Op::IMul, node);
    const Operand value = use(node[0]);
    if (factor > largestLeaFactor) {
      const Size size = wholeSizeOf(node.result.type);
      const Operand shifted = temporary(containerOf(node.result.type));
      emit(rowFor(Op::Shl, size, Shape::RI), {shifted},
           {value, Operand::immediate(Type::I8, std::countr_zero(static_cast<uint64_t>(factor - 1)))});
      return emitWith(Op::Add, size, {node.result}, shifted, {Shape::RR, value});
    }
    emit(rowFor(Op::Lea, wholeSizeOf(node.result.type), Shape::RM), {node.result},
         {value, value.withValue(factor - 1)});
  }

  // An extension needs no copy of its operand, and no long constant.
  void selectAnd(const Node& node) {
    const int64_t mask = node[1].isImmediate() ? node[1].value : 0;
    if (mask != UINT8_MAX && mask != UINT16_MAX && mask != UINT32_MAX) return selectTwoAddress(Op::And, node);
    const Type kept = integerType(std::popcount(static_cast<uint64_t>(mask)));
    emitWith(extensionOf(kept, false), Size::L, {node.result}, {}, {Shape::RR, use(node[0])});
  }

  bool selectsWithFeatures(const Node& node) {
    return (machine().features() & bitManipulationFeatures) != 0 && selectBitManipulation(*this, node);
  }

  void selectIntegerArithmetic(const Node& node) {
    if (selectsWithFeatures(node)) return;
    switch (node.opcode) {
      case Add: return selectAdd(node);
      case Sub: return selectTwoAddress(Op::Sub, node);
      case Mul: return selectMultiplication(node);
      case And: return selectAnd(node);
      case Or: return selectTwoAddress(Op::Or, node);
      case Xor: return selectTwoAddress(Op::Xor, node);
      case Shl: return selectShift(Op::Shl, node);
      case Shr: return selectShift(Op::Shr, node);
      case Sar: return selectShift(Op::Sar, node);
      case Neg: emit(rowFor(Op::Neg, wholeSizeOf(node.result.type)), {node.result}, {use(node[0])}); return;
      default: return isDivision(node.opcode) ? selectDivision(node) : refuse(node);
    }
  }

  void selectWithFlag(const Node& node) {
    static constexpr ByOpcode<Op> operations{
        {AddOverflow, Op::Add},  {UAddOverflow, Op::Add}, {AddCarry, Op::Adc},    {SubOverflow, Op::Sub},
        {USubOverflow, Op::Sub}, {SubBorrow, Op::Sbb},    {MulOverflow, Op::IMul}};
    const Type type = node[0].type;
    if (node.opcode == UMulOverflow) return emitWholeProduct(Op::MulWide, node, node.result, {});
    const bool swaps =
        has(node.opcode, traits::Commutative) && !node[1].isImmediate() && foldableLoad(node[0]);
    const Operand first = use(node[swaps ? 1 : 0]);
    const Operand& second = node[swaps ? 0 : 1];
    const Source source = isShortImmediate(second) ? Source{Shape::RI, second} : inRegisterOrMemory(second);
    if (operations[node.opcode] == Op::Sub && node.result.isNone())
      return emitWith(Op::Cmp, sizeOf(type), {}, first, source);
    emitWith(operations[node.opcode], sizeOf(type), {node.result.isNone() ? temporary(type) : node.result},
             first, source);
  }

  // Either half may be none.
  void emitWholeProduct(Op op, const Node& node, const Operand& lower, const Operand& upper) {
    const Type type = node[0].type;
    const Operand factor = use(node[0]);
    const auto in = [&](const Operand& half, MachineRegister reg) {
      return (half.isNone() ? temporary(type) : half).withDetail(reg);
    };
    emit(rowFor(op, sizeOf(type)), {in(lower, Rax), in(upper, Rdx)}, {use(node[1]), factor.withDetail(Rax)});
  }

  void selectUpperProduct(Node node) {
    const Operand lower = function()[node.id].defCount == 2 ? function().defs(node.id)[1] : Operand();
    if (isDemanded(node.result))
      return emitWholeProduct(node.opcode == MulHigh ? Op::IMulWide : Op::MulWide, node, lower, node.result);
    node.result = lower;
    selectMultiplication(node);
  }

  void selectFloatArithmetic(const Node& node) {
    switch (node.opcode) {
      case Add: return selectTwoAddress(Op::FloatAdd, node);
      case Sub: return selectTwoAddress(Op::FloatSub, node);
      case Mul: return selectTwoAddress(Op::FloatMul, node);
      case Div: return selectTwoAddress(Op::FloatDiv, node);
      case Neg: break;
      default: refuse(node);
    }
    const Type type = node.result.type;
    const Operand sign = Operand::immediate(type, static_cast<int64_t>(uint64_t{1} << (bitsOf(type) - 1)));
    emit(rowFor(Vec::Xorps, Form::Sse), {node.result}, {use(node[0]), use(sign)});
  }

  // The scan gives the position of a bit, and sets ZF if there is none.
  void selectZeroCount(const Node& node) {
    const Type type = node.result.type;
    const Size size = sizeOf(type);
    const bool isLeading = node.opcode == Clz;
    const int64_t width = bitsOf(type);
    const Operand ifZero = use(Operand::immediate(type, isLeading ? 2 * width - 1 : width));
    const Operand value = use(node[0]);
    const Operand position = temporary(type);
    const Operand chosen = isLeading ? temporary(type) : node.result;
    emit(rowFor(isLeading ? Op::Bsr : Op::Bsf, size, Shape::RR), {position}, {value, value});
    emit(rowFor(Op::CMovCc + Cc::E, size, Shape::RR), {chosen}, {position, ifZero});
    if (isLeading)
      emit(rowFor(Op::Xor, size, Shape::RI), {node.result}, {chosen, Operand::immediate(type, width - 1)});
  }

  void selectFunction(const Node& node) {
    const Type type = node.result.type;
    if (isFloat(type) && node.opcode != Sqrt && node.opcode != FAbs) return selectFloatFunction(*this, node);
    if (selectsWithFeatures(node)) return;
    if (portable::isRotation(node.opcode)) return selectShift(node.opcode == Rotl ? Op::Rol : Op::Ror, node);
    if (node.opcode == MulHigh || node.opcode == UMulHigh) return selectUpperProduct(node);
    if (node.opcode == Clz || node.opcode == Ctz) return selectZeroCount(node);
    const Operand value = use(node[0]);
    switch (node.opcode) {
      case BSwap: emit(rowFor(Op::BSwap, sizeOf(type)), {node.result}, {value}); return;
      case Sqrt: return emitWith(Op::FloatSqrt, sizeOf(type), {node.result}, {}, {Shape::RR, value}, value);
      case FAbs:
        emit(rowFor(Vec::Andps, Form::Sse), {node.result},
             {value, use(Operand::immediate(type, type == Type::F32 ? INT32_MAX : INT64_MAX))});
        return;
      default: refuse(node);
    }
  }

  // Emits `op` of a value with a short immediate, in memory if the value is a load that folds.
  void emitWithImmediate(Op op, const Operand& value, const Operand& immediate) {
    const Source source = inRegisterOrMemory(value);
    if (source.shape == Shape::RM) {
      emit(rowFor(op, sizeOf(value.type), Shape::MI), {}, {source.first, source.index, immediate});
    } else if (op == Op::Cmp && immediate.value == 0) {
      emit(rowFor(Op::Test, sizeOf(value.type), Shape::RR), {}, {source.first, source.first});
    } else {
      emit(rowFor(op, sizeOf(value.type), Shape::RI), {}, {source.first, immediate});
    }
  }

  // Two bytes that are extended alike need no extension if one of them can stay in memory.
  std::optional<Cc> compareBytes(const Condition& condition, const Node& left) {
    const Node right = hasOneUse(condition.right) ? localDefinitionOf(condition.right) : Node();
    if (right.opcode != left.opcode || right.result.type != left.result.type || right[0].type != Type::I8)
      return std::nullopt;
    const bool swaps = !foldableLoad(right[0]);
    if (swaps && !foldableLoad(left[0])) return std::nullopt;
    const Operand first = use((swaps ? right : left)[0]);
    emitWith(Op::Cmp, Size::B, {}, first, inRegisterOrMemory((swaps ? left : right)[0]));
    const Opcode comparison = left.opcode == ZExt ? withoutSign(condition.comparison) : condition.comparison;
    return integerConditions[swaps ? mirrorOf(comparison) : comparison];
  }

  Cc compareIntegers(const Condition& condition) {
    const auto& [comparison, left, right] = condition;
    const Node mask = hasOneUse(left) ? localDefinitionOf(left) : Node();
    if (mask.opcode == Intrinsic && isAnyOf(comparison, Eq, Ne) && right.isImmediate() && right.value == 0) {
      if (const std::optional<Cc> holds = testByIntrinsic(*this, mask))
        return static_cast<Cc>(static_cast<unsigned>(*holds) ^ (comparison == Eq ? 1 : 0));
    }
    // A byte needs no extension to be compared with a constant that it can equal.
    if (isAnyOf(mask.opcode, ZExt, SExt) && mask[0].isRegister() && mask[0].type == Type::I8 &&
        mask.result.type == left.type && right.isImmediate() &&
        (mask.opcode == SExt
             ? fitsSigned(right.value, 8)
             : static_cast<uint64_t>(right.value) <= UINT8_MAX && !isSignedOperation(comparison)))
      return compareIntegers({comparison, mask[0], Operand::constant(Type::I8, right.value)});
    if (isAnyOf(mask.opcode, ZExt, SExt) && mask[0].type == Type::I8 && mask.result.type == left.type) {
      if (const std::optional<Cc> holds = compareBytes(condition, mask)) return *holds;
    }
    if (const Node load = right.isRegister() && !foldableLoad(right) ? foldableLoad(left) : Node()) {
      const Address address = addressOf(load[0]);
      emit(rowFor(Op::Cmp, sizeOf(left.type), Shape::MR), {}, {address.base, address.index, use(right)});
    } else if (!isShortImmediate(right)) {
      const Operand first = use(left);
      emitWith(Op::Cmp, sizeOf(left.type), {}, first, sourceOf(right));
    } else if (right.value == 0 && mask.opcode == And && mask.result.type == left.type &&
               isShortImmediate(mask[1])) {
      emitWithImmediate(Op::Test, mask[0], mask[1]);
    } else {
      emitWithImmediate(Op::Cmp, left, right);
    }
    return integerConditions[comparison];
  }

  // A NaN sets ZF, PF and CF, so "above" is false for it and "below" is not: less-than swaps its operands.
  Cc compareFloats(Condition condition) {
    auto& [comparison, left, right] = condition;
    if (comparison == Lt || comparison == Le) std::swap(left, right);
    const Operand first = use(left);
    emitWith(Op::FloatCompare, sizeOf(left.type), {}, first, sourceOf(right));
    if (comparison == Lt || comparison == Gt) return Cc::A;
    if (comparison == Le || comparison == Ge) return Cc::AE;
    if (comparison == Ordered || comparison == Unordered) return comparison == Ordered ? Cc::NP : Cc::P;
    const Operand unequal = setByte(Cc::NE);
    const Operand unordered = setByte(Cc::P);
    emit(rowFor(Op::Or, Size::B, Shape::RR), {temporary(Type::I8)}, {unequal, unordered});
    return comparison == Eq ? Cc::E : Cc::NE;
  }

  // Sets the flags, and gives the code under which the condition holds.
  Cc compare(const Condition& condition) override {
    if (const auto test = flagTestOf(condition)) return conditionFor(*test);
    if (const auto code = function().mayHaveVectors ? testVector(*this, condition) : std::nullopt)
      return *code;
    return isFloat(condition.left.type) ? compareFloats(condition) : compareIntegers(condition);
  }

  Operand setByte(Cc cc) {
    const Operand byte = temporary(Type::I8);
    emit(rowFor(Op::SetCc + cc), {byte}, {Operand::undefined(Type::I64)});
    return byte;
  }

  void selectComparison(const Node& node) {
    emit(rowFor(Op::MovZxB, Size::L, Shape::RR), {node.result}, {setByte(compare(conditionOf(node)))});
  }

  static Op extensionOf(Type from, bool isSigned) {
    if (from == Type::I8) return isSigned ? Op::MovSxB : Op::MovZxB;
    if (from == Type::I16) return isSigned ? Op::MovSxW : Op::MovZxW;
    return isSigned ? Op::MovSxL : Op::Mov;
  }

  // A load or a 32-bit operation clears the rest of its register, and a comparison all but one bit.
  bool isZeroExtended(const Operand& value) const {
    const Node node = definitionOf(value);
    if (isComparison(node.opcode) || (isChecked(node.opcode) && isFlag(value))) return true;
    if (node.opcode == SignBits) return laneCountOf(node[0].type) <= bitsOf(value.type);
    if (node.result.type != value.type) return false;
    if (node.opcode == core::Phi) return node.id.index < isCleanPhi_.size() && isCleanPhi_[node.id.index];
    if (node.opcode == And && node[1].isImmediate() && node[1].value >= 0) return true;
    const bool isWhole = isOperator(node.opcode) || node.opcode == SExt || node.opcode == ZExt ||
                         node.opcode == Select || isAnyOf(node.opcode, Rotl, Rotr, BSwap, Clz, Ctz, Popcount);
    return node.opcode == Load || (value.type == Type::I32 && isWhole);
  }

  void selectConversion(const Node& node) {
    const Type from = node[0].type;
    const Type to = node.result.type;
    switch (node.opcode) {
      case SExt:
        return emitWith(extensionOf(from, true), wholeSizeOf(to), {node.result}, {},
                        inRegisterOrMemory(node[0]));
      case ZExt:
        if (isZeroExtended(node[0]) && !foldableLoad(node[0])) return emitCopy(node.result, use(node[0]));
        return emitWith(extensionOf(from, false), Size::L, {node.result}, {}, inRegisterOrMemory(node[0]));
      case FExt:
      case FTrunc: {
        const Operand value = use(node[0]);
        return emitWith(Op::FloatResize, sizeOf(from), {node.result}, {}, {Shape::RR, value}, value);
      }
      case SToF: {
        // Merging into a fresh zero keeps it from waiting for whatever the register held.
        const Source value = inRegisterOrMemory(node[0]);
        return emitWith(from == Type::I64 ? Op::Int64ToFloat : Op::Int32ToFloat, sizeOf(to), {node.result},
                        {}, value, use(Operand::immediate(to, 0)));
      }
      case FToS:
      case FToU: {
        const bool fits32 = node.opcode == FToS ? isIntegerUpTo(to, 32) : isIntegerBelow(to, 32);
        return emitWith(fits32 ? Op::FloatToInt32 : Op::FloatToInt64, sizeOf(from), {node.result}, {},
                        inRegisterOrMemory(node[0]));
      }
      case FromHalf:
      case ToHalf: return selectFloatFunction(*this, node);
      case Bitcast:
        emit(rowFor(isFloat(to) ? Op::MovToXmm : Op::MovFromXmm, sizeOf(to), Shape::RR), {node.result},
             {use(node[0])});
        return;
      default: refuse(node);
    }
  }

  void selectLoad(const Node& node) {
    const Type type = node.result.type;
    const Address address = addressOf(node[0]);
    const Op narrow = sizeOf(type) == Size::B ? Op::MovZxB : Op::MovZxW;
    const Op op = isFloat(type) ? Op::MovFloat : (sizeOf(type) >= Size::L ? Op::Mov : narrow);
    emit(rowFor(op, wholeSizeOf(type), Shape::RM), {node.result}, {address.base, address.index});
  }

  // A store of what is made from a load of the same place is one instruction.
  bool selectUpdate(const Node& store, const Address& address) {
    const Node change = hasOneUse(store[1]) ? localDefinitionOf(store[1]) : Node();
    const Type type = store[1].type;
    const bool commutes = change.opcode == Add || isBitwise(change.opcode);
    if ((!commutes && change.opcode != Sub) || change.result.type != type || !isInteger(type) ||
        function().isVolatile(store.id))
      return false;
    for (size_t i = 0; i < (commutes ? 2 : 1); i++) {
      const Node load = foldableLoad(change[i]);
      if (!load || load[0] != store[0]) continue;
      const Op op = change.opcode == Add   ? Op::Add
                    : change.opcode == Sub ? Op::Sub
                    : change.opcode == And ? Op::And
                    : change.opcode == Or  ? Op::Or
                                           : Op::Xor;
      const Operand& other = change[1 - i];
      emit(rowFor(op, sizeOf(type), isShortImmediate(other) ? Shape::MI : Shape::MR), {},
           {address.base, address.index, isShortImmediate(other) ? other : use(other)});
      return true;
    }
    return false;
  }

  void selectStore(const Node& node) {
    if (selectsWithFeatures(node)) return;
    const Operand& value = node[1];
    const Address address = addressOf(node[0]);
    if (selectUpdate(node, address)) return;
    const bool isImmediate = isShortImmediate(value);
    emit(rowFor(isFloat(value.type) ? Op::MovFloat : Op::Mov, sizeOf(value.type),
                isImmediate ? Shape::MI : Shape::MR),
         {}, {address.base, address.index, isImmediate ? value : use(value)});
  }

  void selectF80(const Node& node) {
    std::array<Address, 3> addresses;
    const size_t count = node.opcode == F80From ? 1 : function()[node.id].useCount;
    for (size_t i = 0; i < count; i++) addresses[i] = addressOf(node[i]);
    const bool takesValue = node.opcode == F80From && !node[1].isNone();
    x87_.write(inserter(), node.opcode, takesValue ? use(node[1]).withType(node[1].type) : node.result,
               addresses);
  }

  void emitChoice(const Operand& result, const Operand& condition, const Operand& ifSet,
                  const Operand& otherwise) {
    emit(rowFor(Op::CMovCc + compare(conditionOf(condition, Ne)), wholeSizeOf(result.type), Shape::RR),
         {result}, {otherwise, ifSet});
  }

  // `min` and `max` give their second operand unless the first is strictly beyond it. Any other comparison of
  // such floats gives a mask, and all else goes through integer registers.
  void selectFloatChoice(const Node& node) {
    const Size size = sizeOf(node.result.type);
    Node test = definitionOf(node[0]);
    if ((test.opcode == Lt || test.opcode == Gt) && test[0] != node[1])
      test = {mirrorOf(test.opcode), test.id, {}, {test[1], test[0]}};
    if ((test.opcode == Lt || test.opcode == Gt) && test[0] == node[1] && test[1] == node[2]) {
      const Operand first = use(node[1]);
      return emitWith(test.opcode == Lt ? Op::FloatMin : Op::FloatMax, size, {node.result}, first,
                      sourceOf(node[2]));
    }
    if (isComparison(test.opcode) && test[0].type == node.result.type) return selectByMask(*this, node, test);
    const Type bits = integerType(bitsOf(node.result.type));
    std::array<Operand, 2> choices;
    for (size_t i = 0; i < choices.size(); i++) {
      const Operand& value = node[i + 1];
      choices[i] = value.isImmediate() ? use(Operand::constant(bits, value.value)) : temporary(bits);
      if (!value.isImmediate()) emit(rowFor(Op::MovFromXmm, size, Shape::RR), {choices[i]}, {use(value)});
    }
    const Operand chosen = temporary(bits);
    emitChoice(chosen, node[0], choices[0], choices[1]);
    emit(rowFor(Op::MovToXmm, size, Shape::RR), {node.result}, {chosen});
  }

  void selectThreadAddress(const Node& node) {
    switch (symbolOf(node[0]).threadModel) {
      case ThreadModel::GeneralDynamic:
        requireUnreserved(function(), registerFile(), maskOf(Rdi), "thread-local data");
        emit(rowFor(Op::ThreadCall), {node.result.withDetail(Rax)}, {node[0]});
        return;
      case ThreadModel::LocalExec: emit(rowFor(Op::ThreadLocal), {node.result}, {node[0]}); return;
      case ThreadModel::InitialExec: break;
    }
    const Operand thread = temporary(Type::I64);
    emit(rowFor(Op::LoadThreadPointer), {thread}, {});
    emitWith(Op::Add, Size::Q, {node.result}, thread,
             {Shape::RM, node[0].withDetail(modifier::ThreadOffset), noIndex});
  }

  // The baseline can only ask for data, and cannot say that it will be written.
  void selectPrefetch(const Node& node) {
    if (static_cast<PrefetchPurpose>(node[1].value) == PrefetchPurpose::Execute) return;
    const Address address = addressOf(node[0]);
    emit(rowFor(Op::Prefetch, static_cast<Size>(node[2].value)), {}, {address.base, address.index});
  }

  void selectSwapOfPair(const Node& node) {
    const auto in = [&](size_t i, MachineRegister reg) {
      return use(Operand(function().uses(node.id)[i])).withDetail(reg);
    };
    const Operand upper = function().defs(node.id)[1];
    emit(rowFor(Op::LockCmpXchg16), {node.result.withDetail(Rax), upper.withDetail(Rdx)},
         {use(node[0]), in(1, Rax), in(2, Rdx), in(3, Rbx), in(4, Rcx)});
  }

  void selectAtomic(const Node& node) {
    if (function()[node.id].defCount == 2) return selectSwapOfPair(node);
    AtomicOperation atomic{node.opcode, orderingOf(function(), node.id), node[1].type};
    if (node.opcode != Fence) {
      if (node.result.isRegister() && isDemanded(node.result)) atomic.result = node.result;
      atomic.address = addressOf(node[0]);
      atomic.value = atomic.takesImmediate() && isShortImmediate(node[1]) ? node[1] : use(node[1]);
      if (node.opcode == CompareAndSwap) atomic.replacement = use(node[2]);
    }
    writeAtomic(inserter(), atomic);
  }

  void selectOther(const Node& node) {
    switch (node.opcode) {
      case Select: {
        if (isFloat(node.result.type)) return selectFloatChoice(node);
        const Operand otherwise = use(node[2]);
        return emitChoice(node.result, node[0], use(node[1]), otherwise);
      }
      case Load: return selectLoad(node);
      case Store: return selectStore(node);
      case ThreadAddress: return selectThreadAddress(node);
      case ThreadPointer: emit(rowFor(Op::LoadThreadPointer), {node.result}, {}); return;
      case Prefetch: return selectPrefetch(node);
      case DebugTrap: emit(rowFor(Op::Int3), {}, {}); return;
      case StackProbe: emit(rowFor(Op::Probe), {Operand::machine(Rsp)}, {use(node[0])}); return;
      case Call: return emitCall(rowFor(Op::Call), rowFor(Op::Call, Size::Q, Shape::RR), node);
      case TailCall: return emitCall(rowFor(Op::TailCall), rowFor(Op::TailCall, Size::Q, Shape::RR), node);
      case Ret: return emitReturn(rowFor(Op::Ret), node);
      case Switch: return emitJumpTable(rowFor(Op::JumpTable), node);
      case Trap: emit(rowFor(Op::Ud2), {}, {}); return;
      case Intrinsic:
      case IntrinsicEffect: return selectIntrinsic(*this, node);
      default: isAtomic(node.opcode) ? selectAtomic(node) : refuse(node);
    }
  }
};

}  // namespace

void selectInstructions(Function& function, PassContext& context) {
  context.workspace.scratch<ScalarSelector>().run(
      function, {&registerFile(), &callingConvention(), expand, atomicSupportFor}, context);
}

}  // namespace usm::x86_64
