// An operation of up to 32 bits takes its W form, which reads the low half of its operands and sign-extends
// its result. Comparisons read whole registers, so they extend the operands that may lack that.
#include "engine/code/runtime_symbols.h"
#include "engine/plugin/target_parts.h"
#include "isa/riscv64/atomics.h"
#include "isa/riscv64/convention.h"
#include "isa/riscv64/emit.h"
#include "isa/riscv64/expansions.h"
#include "isa/riscv64/selector.h"

namespace usm::riscv64 {
namespace {

using namespace portable;

constexpr FeatureSet bitExtensions = featureSet(feature::Zba, feature::Zbb, feature::Zbs);
// A constant that needs more instructions than this is loaded from memory.
constexpr size_t longestConstant = 3;

bool isShortImmediate(const Operand& operand) {
  return operand.isImmediate() && fitsImmediate(operand.value);
}
Operand negatedConstant(const Operand& constant) {
  return Operand::constant(constant.type, static_cast<int64_t>(-static_cast<uint64_t>(constant.value)));
}
size_t lengthOf(int64_t constant) {
  if (fitsSigned(constant, 32)) return fitsImmediate(constant) || (constant & 0xFFF) == 0 ? 1 : 2;
  Sequence sequence;
  sequence.addConstant(scratch, constant);
  return sequence.words().size();
}

Op loadOf(Type type, bool isSigned) {
  if (isFloat(type)) return sized(Op::Fld, type);
  const auto width = static_cast<size_t>(std::countr_zero(bytesOf(type)));
  return (isSigned || width == 3 ? Op::Lb : Op::Lbu) + width;
}

// An integer comparison as the hardware has them: equal or less, perhaps negated, perhaps with its operands
// swapped.
struct BranchChoice {
  Op branch;
  bool swaps;
};
// By opcode, from Eq on.
constexpr ByOpcode<BranchChoice> branchesFor{
    {Eq, {Op::Beq, false}},  {Ne, {Op::Bne, false}},  {Lt, {Op::Blt, false}},   {Le, {Op::Bge, true}},
    {Gt, {Op::Blt, true}},   {Ge, {Op::Bge, false}},  {ULt, {Op::BltU, false}}, {ULe, {Op::BgeU, true}},
    {UGt, {Op::BltU, true}}, {UGe, {Op::BgeU, false}}};

class BaseSelector final : public RiscvSelector {
 protected:
  void materialize(const Operand& target, const Operand& constant) override {
    if (constant.isImmediate()) return materializeNumber(target, constant);
    if (isNear(constant) && fitsSigned(constant.value, constant.isSlot() ? 31 : 24)) {
      put(Op::Lea, target, {constant.withType(Type::I64), noIndex});
    } else if (constant.value == 0) {
      put(Op::Ld, target, {constant.withType(Type::I64).withDetail(modifier::Got), noIndex});
    } else {
      binary(Op::Add, Op::AddI, target, constant.withValue(0).withType(Type::I64), word(constant.value));
    }
  }

  void select(const Node& node) override {
    if (isComparison(node.opcode)) {
      setIf(node.result, conditionOf(node));
    } else if (isConditionalJump(node.opcode)) {
      selectBranch(node);
    } else if (isOperator(node.opcode) || isMathFunction(node.opcode)) {
      isFloat(node.result.type) ? selectFloatArithmetic(node) : selectIntegerArithmetic(node);
    } else if (isConversion(node.opcode)) {
      selectConversion(node);
    } else {
      selectOther(node);
    }
  }

 private:
  void materializeNumber(const Operand& target, const Operand& constant) {
    const Type type = constant.type;
    const Operand bits = word(type == Type::F32 ? signExtend(constant.value, 32) : constant.value);
    if (lengthOf(bits.value) + (isFloat(type) ? 1 : 0) > longestConstant) {
      put(loadOf(type, true), target, {constant, noIndex});
    } else if (isFloat(type)) {
      put(sized(Op::FMvDX, type), target, {read(bits)});
    } else {
      put(Op::Li, target, {bits});
    }
  }

  Operand addressOf(const Operand& value) {
    const Sum sum = sumOf(value);
    if (isNear(sum.base) && sum.base.value == 0 && (sum.base.isSlot() || fitsSigned(sum.offset, 24)))
      return sum.base.withValue(sum.offset);
    return fitsImmediate(sum.offset) ? use(sum.base).withValue(sum.offset) : use(value);
  }

  void binary(Op op, const Operand& target, const Operand& left, const Operand& right) {
    put(op, target, {read(left), read(right)});
  }
  void binary(Op op, Op withImmediate, const Operand& target, const Operand& left, const Operand& right) {
    isShortImmediate(right) ? put(withImmediate, target, {read(left), word(right.value)})
                            : binary(op, target, left, right);
  }
  void subtract(const Operand& target, Type type, const Operand& left, const Operand& right) {
    if (!right.isImmediate()) return binary(sized(Op::Sub, type), target, left, right);
    binary(sized(Op::Add, type), sized(Op::AddI, type), target, left, negatedConstant(right));
  }
  // The low `bits` of the value, extended and then shifted left.
  void extend(const Operand& target, const Operand& value, int64_t bits, bool isSigned, int64_t shift = 0) {
    if (selectShortExtension(*this, target, value, bits, isSigned, shift)) return;
    const Operand raised = compute(Op::SllI, {use(value), word(64 - bits)});
    put(isSigned ? Op::SraI : Op::SrlI, target, {raised, word(64 - bits - shift)});
  }

  void selectShift(Op op, Op withImmediate, const Node& node) {
    const Type type = node.result.type;
    if (!node[1].isImmediate()) return binary(sized(op, type), node.result, node[0], node[1]);
    const int64_t count = node[1].value & (bitsOf(containerOf(type)) - 1);
    // An unsigned index is extended and scaled by the same two shifts.
    if (const Node index =
            op == Op::Sll && type == Type::I64 && count < 32 ? localDefinitionOf(node[0]) : Node();
        index.opcode == ZExt && index[0].type == Type::I32 && index.result.type == type &&
        hasOneUse(node[0])) {
      return extend(node.result, index[0], 32, false, count);
    }
    put(sized(withImmediate, type), node.result, {read(node[0]), word(count)});
  }

  void selectIntegerArithmetic(const Node& node) {
    if ((machine().features() & bitExtensions) != 0 && selectBitManipulation(*this, node)) return;
    const Operand& result = node.result;
    const Type type = result.type;
    const bool swaps = node[0].isImmediate() && function().rowOf(node.id).has(trait::Commutative);
    const Operand& left = node[swaps ? 1 : 0];
    const Operand& right = node[swaps ? 0 : 1];
    switch (node.opcode) {
      case Add:
        if (const Sum sum = type == Type::I64 && left.isSlot() ? sumOf(result) : Sum();
            sum.base.isSlot() && sum.base.value == 0)
          return materialize(result, sum.base.withValue(sum.offset));
        return binary(sized(Op::Add, type), sized(Op::AddI, type), result, left, right);
      case Sub: return subtract(result, type, left, right);
      case Neg: return put(sized(Op::Sub, type), result, {zero, read(left)});
      case Mul: return binary(sized(Op::Mul, type), result, left, right);
      case MulHigh: return binary(Op::MulH, result, left, right);
      case UMulHigh: return binary(Op::MulHU, result, left, right);
      case Div: return binary(sized(Op::Div, type), result, left, right);
      case UDiv: return binary(sized(Op::DivU, type), result, left, right);
      case Rem: return binary(sized(Op::Rem, type), result, left, right);
      case URem: return binary(sized(Op::RemU, type), result, left, right);
      case And:
        if (const auto mask = static_cast<uint64_t>(right.value);
            right.isImmediate() && !isShortImmediate(right) && std::has_single_bit(mask + 1))
          return extend(result, left, std::popcount(mask), false);
        return binary(Op::And, Op::AndI, result, left, right);
      case Or: return binary(Op::Or, Op::OrI, result, left, right);
      case Xor: return binary(Op::Xor, Op::XorI, result, left, right);
      case Shl: return selectShift(Op::Sll, Op::SllI, node);
      case Shr: return selectShift(Op::Srl, Op::SrlI, node);
      case Sar: return selectShift(Op::Sra, Op::SraI, node);
      default: refuse(node);
    }
  }

  void selectFloatArithmetic(const Node& node) {
    static constexpr ByOpcode<Op> operations{
        {Add, Op::FAddD}, {Sub, Op::FSubD}, {Mul, Op::FMulD}, {Div, Op::FDivD}};
    const Type type = node.result.type;
    if (mayWrap(node.opcode) || node.opcode == Div)
      return binary(sized(operations[node.opcode], type), node.result, node[0], node[1]);
    const Operand value = use(node[0]);
    switch (node.opcode) {
      case Neg: return put(sized(Op::FSgnjnD, type), node.result, {value, value});
      case FAbs: return put(sized(Op::FSgnjxD, type), node.result, {value, value});
      case CopySign: return put(sized(Op::FSgnjD, type), node.result, {value, use(node[1])});
      case Min: return put(sized(Op::FMinD, type), node.result, {value, use(node[1])});
      case Max: return put(sized(Op::FMaxD, type), node.result, {value, use(node[1])});
      case Sqrt: return put(sized(Op::FSqrtD, type), node.result, {value});
      case Fma: return put(sized(Op::FMAddD, type), node.result, {value, use(node[1]), use(node[2])});
      default: refuse(node);
    }
  }

  // The hardware's comparisons are false for a NaN, so the two that hold for one are its negations.
  static bool holdsForNan(Opcode comparison) { return comparison == Ne || comparison == Unordered; }

  // Sets the target to the comparison, or if that holds for a NaN to its negation.
  void compareFloats(const Operand& target, const Condition& condition) {
    const Type type = condition.left.type;
    const Operand left = use(condition.left);
    const Operand right = use(condition.right);
    const Op equal = sized(Op::FEqD, type);
    switch (condition.comparison) {
      case Eq:
      case Ne: return put(equal, target, {left, right});
      case Lt: return put(sized(Op::FLtD, type), target, {left, right});
      case Le: return put(sized(Op::FLeD, type), target, {left, right});
      case Gt: return put(sized(Op::FLtD, type), target, {right, left});
      case Ge: return put(sized(Op::FLeD, type), target, {right, left});
      default: return put(Op::And, target, {compute(equal, {left, left}), compute(equal, {right, right})});
    }
  }

  void setIfEqual(const Operand& target, const Condition& condition) {
    const auto& [comparison, left, right] = condition;
    const Operand difference = isZero(right) ? readWhole(left) : temporary(Type::I64);
    if (!isZero(right)) subtract(difference, left.type, left, right);
    comparison == Eq ? put(Op::SltIU, target, {difference, word(1)})
                     : put(Op::SltU, target, {zero, difference});
  }

  void setIfOrdered(const Operand& target, Condition condition) {
    auto& [comparison, left, right] = condition;
    const auto [branch, swaps] = branchesFor[comparison];
    const bool isSigned = !isUnsignedBranch(branch);
    bool isNegated = branch == Op::Bge || branch == Op::BgeU;
    if (branch != Op::Blt && branch != Op::BltU && swaps && isShortImmediate(right) && right.value != -1) {
      right.value++;  // x <= c is x < c + 1
      isNegated = false;
    } else if (swaps) {
      std::swap(left, right);
    }
    const Operand less = isNegated ? temporary(Type::I64) : target;
    if (isShortImmediate(right)) {
      put(isSigned ? Op::SltI : Op::SltIU, less, {readWhole(left), word(right.value)});
    } else {
      put(isSigned ? Op::Slt : Op::SltU, less, {readWhole(left), readWhole(right)});
    }
    if (isNegated) put(Op::XorI, target, {less, word(1)});
  }

  void setIf(const Operand& target, const Condition& condition) {
    if (isInteger(condition.left.type))
      return isEquality(condition.comparison) ? setIfEqual(target, condition)
                                              : setIfOrdered(target, condition);
    if (!holdsForNan(condition.comparison)) return compareFloats(target, condition);
    const Operand opposite = temporary(Type::I64);
    compareFloats(opposite, condition);
    put(Op::XorI, target, {opposite, word(1)});
  }

  void selectBranch(const Node& node) {
    const Condition condition = conditionOfJump(node);
    if (isFloat(condition.left.type)) {
      const Operand bit = temporary(Type::I64);
      compareFloats(bit, condition);
      emit(rowFor(holdsForNan(condition.comparison) ? Op::Beq : Op::Bne), {}, {bit, zero, node[1], node[2]});
      return;
    }
    const auto [branch, swaps] = branchesFor[condition.comparison];
    const Operand left = readWhole(condition.left);
    const Operand right = readWhole(condition.right);
    emit(rowFor(branch), {}, {swaps ? right : left, swaps ? left : right, node[1], node[2]});
  }

  // ifSet ^ ((ifSet ^ otherwise) & mask), where the mask is all ones unless the condition holds. That reads
  // a value twice, which an undefined one does not bear.
  void selectWithoutBranch(const Node& node) {
    if (node[1].isUndefined() || node[2].isUndefined()) {
      return put(Op::AddI, node.result, {read(node[node[1].isUndefined() ? 2 : 1]), word(0)});
    }
    const Operand holds = temporary(Type::I64);
    setIf(holds, conditionOf(node[0], Ne));
    if (isZero(node[2])) return put(Op::And, node.result, {compute(Op::Sub, {zero, holds}), read(node[1])});
    const Operand mask = compute(Op::AddI, {holds, word(-1)});
    if (isZero(node[1])) return put(Op::And, node.result, {mask, read(node[2])});
    const Operand ifSet = read(node[1]);
    const Operand difference = compute(Op::Xor, {read(node[2]), ifSet});
    put(Op::Xor, node.result, {compute(Op::And, {mask, difference}), ifSet});
  }

  void selectExtension(const Node& node) {
    const Type from = node[0].type;
    const bool isSigned = node.opcode == SExt;
    if (const Node load = foldableLoad(node[0])) {
      put(loadOf(from, isSigned), node.result, {addressOf(load[0]), noIndex});
    } else if (isSigned && from == Type::I32) {
      put(Op::AddIW, node.result, {use(node[0]), word(0)});
    } else if (!isSigned && from == Type::I8) {
      put(Op::AndI, node.result, {use(node[0]), word(UINT8_MAX)});
    } else {
      extend(node.result, node[0], bitsOf(from), isSigned);
    }
  }

  Op conversionOf(const Node& node, Type from, Type to) const {
    switch (node.opcode) {
      case FExt: return Op::FCvtDS;
      case FTrunc: return Op::FCvtSD;
      case SToF: return sized(from == Type::I64 ? Op::FCvtDL : Op::FCvtDW, to);
      case UToF: return sized(Op::FCvtDLU, to);
      case FToSSat:
      case FToS: return sized(isIntegerUpTo(to, 32) ? Op::TruncWD : Op::TruncLD, from);
      case FToUSat:
      case FToU: return sized(isIntegerUpTo(to, 32) ? Op::TruncWUD : Op::TruncLUD, from);
      case Bitcast: return sized(isFloat(to) ? Op::FMvDX : Op::FMvXD, to);
      default: refuse(node);
    }
  }

  void selectConversion(const Node& node) {
    if (node.opcode == SExt || node.opcode == ZExt) return selectExtension(node);
    const Op op = conversionOf(node, node[0].type, node.result.type);
    const Operand value = read(node[0]);
    if (node.opcode != FToSSat && node.opcode != FToUSat) return put(op, node.result, {value});
    // The hardware saturates, but gives the highest number for a NaN.
    const Operand isNumber = compute(sized(Op::FEqD, value.type), {value, value});
    put(Op::And, node.result, {compute(op, {value}), compute(Op::Sub, {zero, isNumber})});
  }

  void selectStore(const Node& node) {
    const Operand& value = node[1];
    const Op op = isFloat(value.type) ? sized(Op::Fsd, value.type)
                                      : Op::Sb + static_cast<size_t>(std::countr_zero(bytesOf(value.type)));
    emit(rowFor(op), {}, {read(value), addressOf(node[0]), noIndex});
  }

  // No operand of a loop may be %zero, and a cas compares whole registers.
  void selectAtomic(const Node& node) {
    std::array<Operand, 3> uses;
    const size_t count = function()[node.id].useCount;
    for (size_t i = 0; i < count; i++) {
      const bool isCompared = node.opcode == CompareAndSwap && i == 1 && node[i].type == Type::I32;
      uses[i] = isCompared && !isZero(node[i]) ? readWhole(node[i]) : use(node[i]);
    }
    writeAtomic(inserter(), std::span(uses).first(count));
  }

  void selectThreadAddress(const Node& node) {
    const ThreadModel model = symbolOf(node[0]).threadModel;
    if (model == ThreadModel::GeneralDynamic) {
      const Operand index = compute(Op::Lea, {node[0].withDetail(modifier::ThreadIndex), noIndex});
      return put(Op::Call, node.result.withDetail(A0),
                 {Operand::of(function().module().find(runtime::threadLocalLookup)), index.withDetail(A0)});
    }
    const Operand offset = model == ThreadModel::InitialExec
                               ? compute(Op::Ld, {node[0].withDetail(modifier::ThreadOffset), noIndex})
                               : compute(Op::Lea, {node[0].withDetail(modifier::LocalThreadOffset), noIndex});
    put(Op::Add, node.result, {offset, Operand::machine(Tp)});
  }

  void selectOther(const Node& node) {
    switch (node.opcode) {
      case Select: return selectWithoutBranch(node);
      case Load:
        return put(loadOf(node.result.type, !isIntegerUpTo(node.result.type, 16)), node.result,
                   {addressOf(node[0]), noIndex});
      case Store: return selectStore(node);
      case ThreadAddress: return selectThreadAddress(node);
      case ThreadPointer: return put(Op::AddI, node.result, {Operand::machine(Tp), word(0)});
      case Prefetch:
        emit(rowFor(Op::PrefetchR + static_cast<size_t>(node[1].value)), {}, {use(node[0])});
        return;
      case DebugTrap: emit(rowFor(Op::EBreak), {}, {}); return;
      case StackProbe: return put(Op::Probe, Operand::machine(Sp), {use(node[0])});
      case Call: return emitCall(rowFor(Op::Call), rowFor(Op::Jalr), node);
      case TailCall: return emitCall(rowFor(Op::TailCall), rowFor(Op::TailCallRegister), node);
      case Ret: return emitReturn(rowFor(Op::Ret), node);
      case Switch: return emitJumpTable(rowFor(Op::JumpTable), node);
      case Trap: emit(rowFor(Op::Unimp), {}, {}); return;
      default: isAtomic(node.opcode) ? selectAtomic(node) : refuse(node);
    }
  }
};

}  // namespace

void selectInstructions(Function& function, PassContext& context) {
  context.workspace.scratch<BaseSelector>().run(
      function, {&registerFile(), &callingConvention(), expand, atomicSupportFor}, context);
}

}  // namespace usm::riscv64
