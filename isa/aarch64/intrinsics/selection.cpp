#include "isa/aarch64/intrinsics/selection.h"

#include "isa/aarch64/intrinsics/plan.h"
#include "isa/aarch64/intrinsics/structures.h"

namespace usm::aarch64 {
namespace {

using portable::IntrinsicUse;
using portable::Node;

// Leaves the result in the first lane of `target`.
void emitReduction(ArmSelector& selector, const IntrinsicUse& use, Arrangement arrangement,
                   const Operand& target) {
  const IntrinsicEntry& entry = entryOf(use);
  Operand value = use.operands()[0];
  if (entry.mnemonic != Simd::Count && hasRow(entry.mnemonic, arrangement)) {
    selector.emit(rowFor(entry.mnemonic, arrangement), {target}, {selector.use(value)});
    return;
  }
  if (!hasRow(entry.pairwise, arrangement)) use.refuseTypes();
  value = selector.use(value);
  // Neighbours are added first, which matters for floats.
  if (arrangement == Arrangement::S4) {
    value = selector.compute(rowFor(entry.pairwise, arrangement), value.type, {value, value});
    arrangement = Arrangement::S2;
  }
  const size_t row =
      rowFor(entry.pairwise, arrangement,
             hasRow(entry.pairwise, arrangement, SimdForm::Across) ? SimdForm::Across : SimdForm::Plain);
  rows()[row].useCount == 1 ? selector.emit(row, {target}, {value})
                            : selector.emit(row, {target}, {value, value});
}

void selectReduction(ArmSelector& selector, const IntrinsicUse& use, Type key) {
  const Operand& result = use.results()[0];
  if (isFloat(result.type)) return emitReduction(selector, use, arrangementOf(key), result);
  const Operand reduced = selector.temporary(Type::F64);
  emitReduction(selector, use, arrangementOf(key), reduced);
  const char letter = entryOf(use).signature.view()[0];
  const unsigned bits = laneBitsOf(key) * (isAnyOf(letter, 'S', 'U') ? 2 : 1);
  const Simd move = isAnyOf(letter, 's', 'S') && bits < 32 ? Simd::Smov : Simd::Umov;
  selector.emit(rowFor(move, scalarArrangement(sizeOf(integerType(bits)))), {result}, {reduced, number(0)});
}

// The operands after the address: for writing, the level of the cache, for one use, and of data.
void selectPrefetchIntrinsic(ArmSelector& selector, const IntrinsicUse& use) {
  const int64_t writes = use.immediate(1, 0, 1);
  const int64_t level = use.immediate(2, 0, 3);
  const int64_t streams = use.immediate(3, 0, 1);
  const int64_t isData = use.immediate(4, writes, 1);
  const int64_t purpose = isData != 0 ? 2 * writes : 1;
  selector.emit(rowFor(Op::Prfm), {},
                {number(purpose << 3 | level << 1 | streams), selector.use(use.operands()[0]), noIndex});
}

// A scalar conversion to an integer of another width. It is done in 64 bits: a float widens exactly, and the
// integer saturates as it narrows. False for any other use.
bool selectResizingConversion(ArmSelector& selector, const Node& node, const IntrinsicEntry& entry) {
  if (entry.signature.view() != "i=f" || entry.kind != IntrinsicKind::Instruction) return false;
  const bool widens = node[1].type == Type::F32 && node.result.type == Type::I64;
  if (!widens && (node[1].type != Type::F64 || node.result.type != Type::I32)) return false;
  Operand value = selector.use(node[1]);
  if (widens) value = selector.compute(rowFor(Op::Fcvt, Size::X), Type::F64, {value});
  value = selector.compute(rowFor(entry.mnemonic, scalarArrangement(Size::X)), Type::F64, {value});
  const Arrangement arrangement = scalarArrangement(sizeOf(node.result.type));
  if (!widens) {
    const Simd narrowing = entry.name.view().ends_with('u') ? Simd::Uqxtn : Simd::Sqxtn;
    value = selector.compute(rowFor(narrowing, arrangement), Type::F64, {value});
  }
  selector.emit(rowFor(Simd::Umov, arrangement), {node.result}, {value, number(0)});
  return true;
}

}  // namespace

void selectIntrinsic(ArmSelector& selector, const Node& node) {
  const IntrinsicUse use(selector.function(), node);
  const IntrinsicEntry& entry = entryOf(use);
  if (use.operands().size() == 1 && selectResizingConversion(selector, node, entry)) return;
  const Type key = checkUse(use, selector.machine());
  switch (entry.kind) {
    case IntrinsicKind::Instruction:
      if (entry.op == Op::Nop || isVector(key))
        return planInstruction(selector, use, key).emit(selector, node.result);
      selector.emit(rowFor(entry.op, sizeOf(key)), {node.result},
                    {selector.use(node[1]), selector.use(node[2])});
      return;
    case IntrinsicKind::Reduction: return selectReduction(selector, use, key);
    case IntrinsicKind::Structures:
    case IntrinsicKind::OneStructure: return selectStructures(selector, use, key);
    case IntrinsicKind::LeadingSigns:
      selector.emit(rowFor(entry.op, sizeOf(node[1].type)), {node.result}, {selector.use(node[1])});
      return;
    case IntrinsicKind::System:
      selector.emit(
          rowFor(entry.op, Size::X, Form::Immediate), {},
          {number(use.immediate(0, 0, entry.op == Op::Hint ? lastWaitingHint : lastBarrierOption))});
      return;
    case IntrinsicKind::Prefetch: return selectPrefetchIntrinsic(selector, use);
    case IntrinsicKind::Portable: use.refuseTypes();
  }
}

}  // namespace usm::aarch64
