#include "isa/aarch64/intrinsics/selection.h"
#include "engine/plugin/target_parts.h"
#include "isa/aarch64/atomics.h"
#include "isa/aarch64/convention.h"
#include "isa/aarch64/features.h"
#include "isa/aarch64/math_functions.h"
#include "isa/aarch64/selector.h"
#include "isa/aarch64/vector/pairs.h"
#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {
namespace {

using namespace portable;

// By comparison, from Eq. A NaN sets C and V, so of the float ones only Ne and Vs hold for it.
constexpr ByOpcode<Cc> integerConditions{{Eq, Cc::Eq},  {Ne, Cc::Ne}, {Lt, Cc::Lt},  {Le, Cc::Le},
                                         {Gt, Cc::Gt},  {Ge, Cc::Ge}, {ULt, Cc::Cc}, {ULe, Cc::Ls},
                                         {UGt, Cc::Hi}, {UGe, Cc::Cs}};
constexpr ByOpcode<uint8_t> shiftCodes{{Shl, 0}, {Shr, 1}, {Sar, 2}};
constexpr ByOpcode<Cc> floatConditions{{Eq, Cc::Eq}, {Ne, Cc::Ne}, {Lt, Cc::Mi},      {Le, Cc::Ls},
                                       {Gt, Cc::Gt}, {Ge, Cc::Ge}, {Ordered, Cc::Vc}, {Unordered, Cc::Vs}};

constexpr unsigned nearOffsetBits = 21;    // of what is added to a symbol or slot
constexpr int64_t debugTrapCode = 0xF000;  // by which debuggers know to step over it

// A subtraction clears the carry flag if it borrows.
Cc conditionFor(const FlagTest& test) {
  const Cc ifSet = isSignedOperation(test.arithmetic)    ? Cc::Vs
                   : uncheckedOf(test.arithmetic) == Add ? Cc::Cs
                                                         : Cc::Cc;
  return test.isNegated ? !ifSet : ifSet;
}

// Adding a negated constant other than zero gives the same result and the same flags as subtracting it.
Op oppositeOf(Op sum) {
  switch (sum) {
    case Op::Add: return Op::Sub;
    case Op::Sub: return Op::Add;
    case Op::Adds: return Op::Subs;
    case Op::Subs: return Op::Adds;
    case Op::Cmp: return Op::Cmn;
    default: return Op::Cmp;
  }
}

Size wholeSizeOf(Type type) { return sizeOf(containerOf(type)); }
bool isZero(const Operand& operand) { return operand.isImmediate() && operand.value == 0; }
int64_t negated(int64_t value) { return static_cast<int64_t>(-static_cast<uint64_t>(value)); }
bool isExtension(const Node& node) { return node.opcode == SExt || node.opcode == ZExt; }

struct Index {
  Operand value;
  int64_t scale = 1;
  Indexing indexing = Indexing::Whole;
};

// A second operand with what the instruction can do to it on the way. Its register has not been asked for.
struct Source {
  Operand value;
  Form form = Form::Plain;
  uint8_t variant = 0;
  int64_t amount = 0;
};

class ScalarSelector final : public ArmSelector {
 protected:
  void materialize(const Operand& target, const Operand& constant) override {
    if (constant.isImmediate()) return materializeNumber(target, constant);
    if (constant.value != 0 && (!isNear(constant) || !fitsSigned(constant.value, nearOffsetBits))) {
      return emitSum(Op::Add, Size::X, {target}, constant.withValue(0).withType(Type::I64),
                     number(constant.value));
    }
    if (constant.isSlot()) {
      emit(rowFor(Op::Lea), {target}, {constant, noIndex});
    } else if (isNear(constant)) {
      emit(rowFor(Op::Add, Size::X, Form::Symbol), {target},
           {pageOf(constant), constant.withDetail(modifier::Low12)});
    } else {
      emit(rowFor(Op::Load, Size::X, Form::Symbol), {target},
           {pageOf(constant.withDetail(modifier::Got)), constant.withDetail(modifier::GotLow12)});
    }
  }

  void select(const Node& node) override {
    if (function().mayHaveVectors && (selectWithIntrinsic(*this, node) || VectorSelector(*this).select(node)))
      return;
    if (isComparison(node.opcode)) {
      emit(rowFor(Op::Cset, Size::W, Form::Plain, compare(conditionOf(node))), {node.result}, {});
    } else if (isConditionalJump(node.opcode)) {
      selectBranch(conditionOfJump(node), node[1], node[2]);
    } else if (isOperator(node.opcode)) {
      isFloat(node.result.type) ? selectFloatArithmetic(node) : selectIntegerArithmetic(node);
    } else if (isConversion(node.opcode)) {
      isExtension(node) ? selectExtension(node) : selectConversion(node);
    } else if (isMathFunction(node.opcode)) {
      selectMathFunction(*this, node);
    } else {
      isChecked(node.opcode) ? selectWithFlag(node) : selectOther(node);
    }
  }

  void emitFlagToRegister(Opcode arithmetic, const Operand& target) override {
    emit(rowFor(Op::Cset, Size::W, Form::Plain, conditionFor({arithmetic})), {target}, {});
  }

  void emitCarryFromRegister(Opcode arithmetic, const Operand& carry) override {
    const Size size = sizeOf(carry.type);
    arithmetic == AddCarry ? emit(rowFor(Op::Cmp, size, Form::Immediate), {}, {carry, number(1)})
                           : emit(rowFor(Op::Cmp, size), {}, {Operand::machine(Zero), carry});
  }

 private:
  Operand pageOf(const Operand& symbol) const { return compute(rowFor(Op::Adrp), Type::I64, {symbol}); }

  // A load from the pool is two instructions. Building a float takes one for each of these, and a move.
  static int nonzeroHalvesOf(int64_t bits) {
    int count = 0;
    for (unsigned shift = 0; shift < 64; shift += 16) count += (bits >> shift & 0xFFFF) != 0 ? 1 : 0;
    return count;
  }

  // An integer stays a move, which the allocator spells out.
  void materializeNumber(const Operand& target, const Operand& constant) {
    if (!isFloat(constant.type)) return emitCopy(target, constant);
    const Size size = sizeOf(constant.type);
    if (floatImmediate(constant.value, size)) {
      emit(rowFor(Op::Fmov, size, Form::Immediate), {target}, {constant});
    } else if (nonzeroHalvesOf(constant.value) > 2) {
      emit(rowFor(Op::LoadFloat, size), {target}, {constant, noIndex});
    } else {
      emit(rowFor(Op::FmovFromInteger, size), {target},
           {useOrZero(Operand::constant(integerType(widthOf(size)), constant.value))});
    }
  }

  // What defines the value in a register of the same width, if its user can take that instruction's place.
  Node foldable(const Operand& value) const {
    const Node node = hasOneUse(value) ? localDefinitionOf(value) : Node();
    return node && containerOf(node.result.type) == containerOf(value.type) ? node : Node();
  }

  Source sourceOf(const Operand& value, bool mayExtend) const {
    const Node node = foldable(value);
    const bool isShifted = isShift(node.opcode) && node[1].isImmediate();
    constexpr int64_t mostAfterExtension = 4;
    const bool shiftsLittle = isShifted && node.opcode == Shl && node[1].value <= mostAfterExtension;
    if (const Node inner = shiftsLittle ? foldable(node[0]) : node; mayExtend && isExtension(inner)) {
      const auto half = static_cast<unsigned>(sizeOf(inner[0].type));
      const unsigned sign = inner.opcode == SExt ? 1 : 0;
      const unsigned kind =
          inner[0].type == Type::I32 ? static_cast<unsigned>(Extension::Uxtw) + sign : 2 * sign + half;
      return {inner[0], Form::Extended, static_cast<uint8_t>(kind), shiftsLittle ? node[1].value : 0};
    }
    if (isShifted) return {node[0], Form::Shifted, shiftCodes[node.opcode], node[1].value};
    return {value};
  }

  void emitWith(Op op, Size size, OperandList defs, const Operand& left, const Source& source) {
    const Operand first = source.form == Form::Extended ? use(left) : useOrZero(left);
    const Operand second = use(source.value);
    source.form == Form::Plain
        ? emit(rowFor(op, size), defs, {first, second})
        : emit(rowFor(op, size, source.form, source.variant), defs, {first, second, number(source.amount)});
  }

  // Folds the left operand instead if only that one can be.
  void emitCommutative(Op op, Size size, OperandList defs, const Operand& left, const Operand& right) {
    const Source source = sourceOf(right, op == Op::Add);
    const Source other = source.form == Form::Plain ? sourceOf(left, op == Op::Add) : Source();
    other.form == Form::Plain ? emitWith(op, size, defs, left, source)
                              : emitWith(op, size, defs, right, other);
  }

  // Add, Sub, or one of the four that set the flags.
  void emitSum(Op op, Size size, OperandList defs, const Operand& left, const Operand& right) {
    if (right.isImmediate() && arithmeticImmediate(right.value)) {
      emit(rowFor(op, size, Form::Immediate), defs, {use(left), number(right.value)});
    } else if (right.isImmediate() && arithmeticImmediate(negated(right.value))) {
      emit(rowFor(oppositeOf(op), size, Form::Immediate), defs, {use(left), number(-right.value)});
    } else if (op == Op::Add) {
      emitCommutative(op, size, defs, left, right);
    } else {
      emitWith(op, size, defs, left, sourceOf(right, true));
    }
  }

  // And, Orr, Eor or Tst.
  void emitLogic(Op op, Size size, OperandList defs, const Operand& left, const Operand& right) {
    if (right.isImmediate() && logicalImmediate(right.value, size)) {
      emit(rowFor(op, size, Form::Immediate), defs, {use(left), number(right.value)});
    } else if (op == Op::Eor && right.isImmediate() && right.value == -1) {
      emit(rowFor(Op::Mvn, size), defs, {use(left)});
    } else {
      emitCommutative(op, size, defs, left, right);
    }
  }

  void selectSum(const Node& node, Size size) {
    const bool adds = node.opcode == Add;
    if (adds && node.result.type == Type::I64 && node[0].isSlot() && node[1].isImmediate()) {
      if (const Sum sum = sumOf(node.result); sum.base.isSlot() && sum.base.value == 0)
        return materialize(node.result, sum.base.withValue(sum.offset));
    }
    for (size_t i = adds && !node[1].isImmediate() ? 0 : 1; i < 2; i++) {
      if (const Node product = foldable(node[i]); product.opcode == Mul) {
        emit(rowFor(adds ? Op::Madd : Op::Msub, size), {node.result},
             {use(product[0]), use(product[1]), useOrZero(node[1 - i])});
        return;
      }
    }
    emitSum(adds ? Op::Add : Op::Sub, size, {node.result}, node[0], node[1]);
  }

  void selectAnd(const Node& node, Size size) {
    const Node shift = foldable(node[0]);
    if (shift.opcode == Shr && shift[1].isImmediate() && node[1].isImmediate() && node[1].value > 0 &&
        std::has_single_bit(static_cast<uint64_t>(node[1].value) + 1)) {
      const int64_t width = std::min<int64_t>(std::popcount(static_cast<uint64_t>(node[1].value)),
                                              widthOf(size) - shift[1].value);
      emit(rowFor(Op::Ubfx, size), {node.result}, {use(shift[0]), number(shift[1].value), number(width)});
    } else {
      emitLogic(Op::And, size, {node.result}, node[0], node[1]);
    }
  }

  void selectShift(Op op, const Node& node, Size size) {
    if (!node[1].isImmediate()) {
      emit(rowFor(op, size), {node.result}, {use(node[0]), use(node[1])});
    } else if (const Node inner = foldable(node[0]); op == Op::Lsl && isExtension(inner)) {
      const int64_t width = std::min<int64_t>(bitsOf(inner[0].type), widthOf(size) - node[1].value);
      emit(rowFor(inner.opcode == SExt ? Op::Sbfiz : Op::Ubfiz, size), {node.result},
           {use(inner[0]), number(node[1].value), number(width)});
    } else {
      emit(rowFor(op, size, Form::Immediate), {node.result}, {use(node[0]), number(node[1].value)});
    }
  }

  void selectRemainder(Op division, const Node& node, Size size) {
    const Operand dividend = use(node[0]);
    const Operand divisor = use(node[1]);
    const Operand quotient =
        compute(rowFor(division, size), containerOf(node.result.type), {dividend, divisor});
    emit(rowFor(Op::Msub, size), {node.result}, {quotient, divisor, dividend});
  }

  void selectPlain(Op op, const Node& node, Size size) {
    node[1].isNone() ? emit(rowFor(op, size), {node.result}, {use(node[0])})
                     : emit(rowFor(op, size), {node.result}, {use(node[0]), use(node[1])});
  }

  void selectIntegerArithmetic(const Node& node) {
    const Size size = wholeSizeOf(node.result.type);
    switch (node.opcode) {
      case Mul: return selectPlain(Op::Mul, node, size);
      case Div: return selectPlain(Op::Sdiv, node, size);
      case UDiv: return selectPlain(Op::Udiv, node, size);
      case Rem: return selectRemainder(Op::Sdiv, node, size);
      case URem: return selectRemainder(Op::Udiv, node, size);
      case And: return selectAnd(node, size);
      case Or: return emitLogic(Op::Orr, size, {node.result}, node[0], node[1]);
      case Xor: return emitLogic(Op::Eor, size, {node.result}, node[0], node[1]);
      case Shl: return selectShift(Op::Lsl, node, size);
      case Shr: return selectShift(Op::Lsr, node, size);
      case Sar: return selectShift(Op::Asr, node, size);
      case Neg: return selectPlain(Op::Neg, node, size);
      case Add:
      case Sub: return selectSum(node, size);
      default: refuse(node);
    }
  }

  void selectWithFlag(const Node& node) {
    const Size size = sizeOf(node[0].type);
    const bool adds = uncheckedOf(node.opcode) == Add;
    if (takesCarry(node.opcode)) {
      emit(rowFor(adds ? Op::Adcs : Op::Sbcs, size),
           {node.result.isNone() ? Operand::machine(Zero) : node.result},
           {useOrZero(node[0]), useOrZero(node[1])});
    } else if (node.result.isNone()) {
      emitSum(adds ? Op::Cmn : Op::Cmp, size, {}, node[0], node[1]);
    } else {
      emitSum(adds ? Op::Adds : Op::Subs, size, {node.result}, node[0], node[1]);
    }
  }

  void selectFloatArithmetic(const Node& node) {
    static constexpr ByOpcode<Op> operations{
        {Add, Op::Fadd}, {Sub, Op::Fsub}, {Mul, Op::Fmul}, {Div, Op::Fdiv}, {Neg, Op::Fneg}};
    selectPlain(operations[node.opcode], node, sizeOf(node.result.type));
  }

  // The `and` whose result the condition tests for being zero, if any.
  Node testedMask(const Condition& condition) const {
    if (!isEquality(condition.comparison) || !isZero(condition.right)) return {};
    const Node node = foldable(condition.left);
    return node.opcode == And && node.result.type == condition.left.type ? node : Node();
  }

  // That a float comparison is false, as that comparison; no portable one is its negation.
  std::optional<Condition> deniedFloatCondition(const Condition& condition) const {
    if (condition.comparison != Eq || !isInteger(condition.left.type) || !isZero(condition.right)) return {};
    const Condition denied = conditionOf(condition.left, Ne);
    return isFloat(denied.left.type) ? std::optional(denied) : std::nullopt;
  }

  Cc compareFloats(const Condition& condition) {
    const auto& [comparison, left, right] = condition;
    const Size size = sizeOf(left.type);
    isZero(right) ? emit(rowFor(Op::Fcmp, size, Form::Immediate), {}, {use(left), right})
                  : emit(rowFor(Op::Fcmp, size), {}, {use(left), use(right)});
    return floatConditions[comparison];
  }

  Cc compare(const Condition& condition) override {
    if (const auto test = flagTestOf(condition)) return conditionFor(*test);
    if (isFloat(condition.left.type)) return compareFloats(condition);
    if (const auto denied = deniedFloatCondition(condition)) return !compareFloats(*denied);
    const Size size = sizeOf(condition.left.type);
    const Node mask = testedMask(condition);
    mask ? emitLogic(Op::Tst, size, {}, mask[0], mask[1])
         : emitSum(Op::Cmp, size, {}, condition.left, condition.right);
    return integerConditions[condition.comparison];
  }

  void selectBranch(const Condition& condition, const Operand& taken, const Operand& otherwise) {
    const auto& [comparison, left, right] = condition;
    const auto testBit = [&](const Operand& value, int64_t bit, bool jumpsIfSet) {
      emit(rowFor(Op::Tbz, Size::X, Form::Plain, jumpsIfSet), {},
           {use(value), number(bit), taken, otherwise});
    };
    if (const auto test = flagTestOf(condition)) {
      emit(rowFor(Op::BCond, Size::X, Form::Plain, conditionFor(*test)), {}, {taken, otherwise});
      return;
    }
    if (isInteger(left.type) && isZero(right) && !deniedFloatCondition(condition)) {
      if (comparison == Lt || comparison == Ge) return testBit(left, bitsOf(left.type) - 1, comparison == Lt);
      const Node mask = testedMask(condition);
      const uint64_t bits = mask[1].isImmediate() ? zeroExtend(mask[1].value, bitsOf(left.type)) : 0;
      if (std::has_single_bit(bits)) return testBit(mask[0], std::countr_zero(bits), comparison == Ne);
      if (isEquality(comparison) && !mask) {
        emit(rowFor(Op::Cbz, sizeOf(left.type), Form::Plain, comparison == Ne), {},
             {use(left), taken, otherwise});
        return;
      }
    }
    emit(rowFor(Op::BCond, Size::X, Form::Plain, compare(condition)), {}, {taken, otherwise});
  }

  // The value as the index of an access: scaled by its size and extended from 32 bits, as far as it is.
  Index indexOf(Operand value, Size size) const {
    int64_t scale = 1;
    Node node = localDefinitionOf(value);
    if (node.opcode == Shl && node.result.type == Type::I64 && node[1].isImmediate() &&
        node[1].value == static_cast<int64_t>(size)) {
      scale <<= node[1].value;
      node = localDefinitionOf(value = node[0]);
    }
    if (!isExtension(node) || node[0].type != Type::I32) return {value, scale};
    return {node[0], scale, node.opcode == SExt ? Indexing::Sxtw : Indexing::Uxtw};
  }

  Address addressOf(const Operand& value, Size size) override {
    const Sum sum = sumOf(value);
    if (sum.base.isSlot() && sum.base.value == 0 && fitsSigned(sum.offset, nearOffsetBits))
      return {sum.base.withValue(sum.offset)};
    if (sum.offset != 0 && displacement(sum.offset, field::Address, size))
      return {use(sum.base).withValue(sum.offset)};
    const Node node = localDefinitionOf(value);
    if (node.opcode != Add || node.result.type != Type::I64 || foldable(node[1]).opcode == Mul)
      return {use(value)};
    const size_t indexed = indexOf(node[0], size).value != node[0] ? 0 : 1;
    const auto [index, scale, indexing] = indexOf(node[indexed], size);
    if (index == node[indexed] && sourceOf(index, true).form != Form::Plain) return {use(value)};
    return {use(node[1 - indexed]), use(index).withValue(scale), indexing};
  }

  void emitLoad(Op op, const Operand& target, const Node& load) {
    const Size size = sizeOf(load.result.type);
    const Address address = addressOf(load[0], size);
    emit(rowFor(op, size, Form::Plain, address.indexing), {target}, {address.base, address.index});
  }

  void selectStore(const Node& node) {
    const Operand& value = node[1];
    const Size size = sizeOf(value.type);
    const Address address = addressOf(node[0], size);
    emit(rowFor(isInteger(value.type) ? Op::Store : Op::StoreFloat, size, Form::Plain, address.indexing), {},
         {useOrZero(value), address.base, address.index});
  }

  // A load or a 32-bit operation clears the rest of its register, and a comparison all but one bit.
  bool isZeroExtended(const Operand& value) const {
    const Node node = definitionOf(value);
    if (isComparison(node.opcode) || (isChecked(node.opcode) && isFlag(value))) return true;
    return node.result.type == value.type && (node.opcode == Load || isAtomic(node.opcode) ||
                                              (value.type == Type::I32 && isOperator(node.opcode)));
  }

  void selectExtension(const Node& node) {
    const Size from = sizeOf(node[0].type);
    const Size to = wholeSizeOf(node.result.type);
    const Node load = foldableLoad(node[0]);
    if (node.opcode == SExt) {
      if (load) return emitLoad(to == Size::X ? Op::LoadSigned64 : Op::LoadSigned32, node.result, load);
      return selectPlain(from == Size::B ? Op::Sxtb : (from == Size::H ? Op::Sxth : Op::Sxtw), node, to);
    }
    if (load) return emitLoad(Op::Load, node.result, load);
    if (isZeroExtended(node[0])) return emitCopy(node.result, use(node[0]));
    selectPlain(from == Size::B ? Op::Uxtb : (from == Size::H ? Op::Uxth : Op::Mov), node, Size::W);
  }

  void selectConversion(const Node& node) {
    const Size from = wholeSizeOf(node[0].type);
    const Size to = wholeSizeOf(node.result.type);
    switch (node.opcode) {
      case SToF: return selectPlain(from == Size::X ? Op::Scvtf64 : Op::Scvtf32, node, to);
      case UToF: return selectPlain(Op::Ucvtf64, node, to);
      case FromHalf:
      case ToHalf: return selectMathFunction(*this, node);
      case FToSSat:
      case FToS: return selectPlain(to == Size::X ? Op::Fcvtzs64 : Op::Fcvtzs32, node, from);
      case FToUSat:
      case FToU: return selectPlain(to == Size::X ? Op::Fcvtzu64 : Op::Fcvtzu32, node, from);
      case Bitcast:
        return selectPlain(isFloat(node.result.type) ? Op::FmovFromInteger : Op::FmovToInteger, node, to);
      case FExt:
      case FTrunc: return selectPlain(Op::Fcvt, node, to);
      default: refuse(node);
    }
  }

  void selectChoice(const Node& node) {
    const Operand ifSet = useOrZero(node[1]);
    const Operand otherwise = useOrZero(node[2]);
    const Cc cc = compare(conditionOf(node[0], Ne));
    emit(rowFor(isFloat(node.result.type) ? Op::Fcsel : Op::Csel, wholeSizeOf(node.result.type), Form::Plain,
                cc),
         {node.result}, {ifSet, otherwise});
  }

  Operand threadOffsetOf(const Operand& variable) {
    if (symbolOf(variable).threadModel == ThreadModel::InitialExec) {
      return compute(
          rowFor(Op::Load, Size::X, Form::ThreadSymbol), Type::I64,
          {pageOf(variable.withDetail(modifier::ThreadGot)), variable.withDetail(modifier::ThreadGotLow12)});
    }
    const Operand offset = temporary(Type::I64);
    emit(rowFor(Op::ThreadCall), {offset.withDetail(X0)}, {variable});
    return offset;
  }

  void selectThreadAddress(const Node& node) {
    if (symbolOf(node[0]).threadModel == ThreadModel::LocalExec) {
      emit(rowFor(Op::ThreadLocal), {node.result}, {node[0]});
      return;
    }
    const Operand offset = threadOffsetOf(node[0]);
    emit(rowFor(Op::Add), {node.result}, {compute(rowFor(Op::ThreadPointer), Type::I64, {}), offset});
  }

  // The kind has the purpose, the level of the cache from 0, and a bit for data that is used once.
  void selectPrefetch(const Node& node) {
    constexpr std::array<int64_t, 3> purposes{0, 2, 1};  // by PrefetchPurpose
    const int64_t locality = node[2].value;
    const int64_t kind = purposes.at(static_cast<size_t>(node[1].value)) << 3 |
                         (locality == 0 ? 1 : (highestLocality - locality) << 1);
    const Sum sum = sumOf(node[0]);
    const bool folds = sum.base.isRegister() && displacement(sum.offset, field::Address, Size::X);
    emit(rowFor(Op::Prfm), {},
         {number(kind), folds ? use(sum.base).withValue(sum.offset) : use(node[0]), noIndex});
  }

  void selectAtomic(const Node& node) {
    std::array<Operand, 3> uses;
    const size_t count = function()[node.id].useCount;
    for (size_t i = 0; i < count; i++)
      uses[i] = node.opcode == AtomicStore && i == 1 ? useOrZero(node[i]) : use(node[i]);
    writeAtomic(inserter(), std::span(uses).first(count), machine().has(feature::Lse));
  }

  void selectOther(const Node& node) {
    switch (node.opcode) {
      case Select: return selectChoice(node);
      case Load: return emitLoad(isInteger(node.result.type) ? Op::Load : Op::LoadFloat, node.result, node);
      case Store: return selectStore(node);
      case ThreadAddress: return selectThreadAddress(node);
      case ThreadPointer: emit(rowFor(Op::ThreadPointer), {node.result}, {}); return;
      case Intrinsic:
      case IntrinsicEffect: return selectIntrinsic(*this, node);
      case Prefetch: return selectPrefetch(node);
      case DebugTrap: emit(rowFor(Op::Brk), {}, {number(debugTrapCode)}); return;
      case StackProbe: emit(rowFor(Op::Probe), {Operand::machine(Sp)}, {use(node[0])}); return;
      case Call: return emitCall(rowFor(Op::Call, Size::X, Form::Symbol), rowFor(Op::Call), node);
      case TailCall: return emitCall(rowFor(Op::TailCall, Size::X, Form::Symbol), rowFor(Op::TailCall), node);
      case ReturnAddress:
        emitCopy(Operand::machine(Link), use(node[0]));
        emit(rowFor(Op::Strip), {Operand::machine(Link)}, {Operand::machine(Link)});
        return emitCopy(node.result, Operand::machine(Link));
      case Ret: return emitReturn(rowFor(Op::Ret), node, {Operand::machine(Link)});
      case Switch: return emitJumpTable(rowFor(Op::JumpTable), node);
      case Trap: emit(rowFor(Op::Udf), {}, {number(0)}); return;
      default: isAtomic(node.opcode) ? selectAtomic(node) : refuse(node);
    }
  }
};

}  // namespace

void selectInstructions(Function& function, PassContext& context) {
  const bool pairs = function.mayHaveVectors && context.optimizes() && mayPairAccesses(function);
  context.workspace.scratch<ScalarSelector>().run(
      function, {&registerFile(), &callingConvention(), nullptr, atomicSupportFor}, context);
  if (pairs) pairVectorAccesses(function);
}

}  // namespace usm::aarch64
