// A store gets a fresh register for what each cell under it then holds, and a move from there to the cell's
// variable. Facts come from those moves alone, so they are right whichever rewrites are made.
#include "passes/memory/slot_traffic.h"

#include "engine/ir/register_file.h"
#include "passes/analysis/instructions.h"

namespace usm::passes {

using namespace portable;
using dataflow::Node;

SlotTraffic::SlotTraffic(Function& function, const SlotCells& cells) : cells_(cells) {
  for (const SlotCells::Cell& cell : cells.all()) variables_.push_back(function.addRegister(cell.type));
}

bool SlotTraffic::join(Fact& into, const Fact& from) {
  bool hasRisen = (into.held & ~from.held) != 0;
  into.held &= from.held;
  for (const size_t cell : RegistersIn{into.held}) {
    if (!into.holders[cell] || into.holders[cell] == from.holders[cell]) continue;
    into.holders[cell] = {};
    hasRisen = true;
  }
  return hasRisen;
}

void SlotTraffic::transfer(const Node& node, Fact& fact) const {
  if (node.opcode != core::Copy) {
    if (!isArithmetic(node.opcode)) fact.held &= ~cells_.writtenBy(node.origin);
    return;
  }
  const size_t cell = node.defs[0].id - variables_[0].index;
  if (cell >= variables_.size()) return;
  fact.held |= CellMask{1} << cell;
  fact.holders[cell] = node.uses[0].isRegister() ? node.uses[0].reg() : RegisterId();
}

void SlotTraffic::keepStoredValue(const Node& store, size_t cell, dataflow::Rewriter& out) const {
  const auto& [place, type] = cells_.all()[cell];
  Operand value = store.uses[1];
  const int64_t shift = 8 * (place.offset - cells_.offsetOf(store.origin));
  if (!isComputable(value.type) || shift + bitsOf(type) > bitsOf(value.type)) return;
  const auto apply = [&](Opcode opcode, Type result, OperandList uses) {
    const Operand fresh = out.fresh(result);
    out.add(opcode, {fresh}, uses);
    value = fresh;
  };
  if (value.type == type) apply(core::Copy, type, {value});
  if (value.type != type && isFloat(value.type)) apply(Bitcast, integerType(bitsOf(value.type)), {value});
  if (shift != 0) apply(Shr, value.type, {value, Operand::immediate(Type::I32, shift)});
  if (bitsOf(type) < bitsOf(value.type)) apply(Trunc, integerType(bitsOf(type)), {value});
  if (value.type != type) apply(Bitcast, type, {value});
  out.add(core::Copy, {variableOf(cell)}, {value});
}

bool SlotTraffic::rewrite(const Node& node, const Fact& fact, dataflow::Rewriter& out) const {
  if (node.opcode == Store && cells_.coveredBy(node.origin) != 0) {
    out.add(Store, {}, node.uses);
    for (const size_t cell : RegistersIn{cells_.coveredBy(node.origin)}) keepStoredValue(node, cell, out);
    return true;
  }
  if (node.opcode != Load || cells_.namedBy(node.origin) == 0) return false;
  const size_t cell = lowestOf(cells_.namedBy(node.origin));
  if ((fact.held >> cell & 1) != 0) {
    const RegisterId holder = fact.holders[cell] ? fact.holders[cell] : variables_[cell];
    out.add(core::Copy, node.defs, {Operand::of(holder, node.defs[0].type)});
  } else {
    out.add(Load, node.defs, node.uses);
    out.add(core::Copy, {variableOf(cell)}, node.defs);
  }
  return true;
}

}  // namespace usm::passes
