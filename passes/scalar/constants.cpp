// Wegman and Zadeck's sparse conditional constants. An edge is taken if the terminator, as rewritten, has it.
#include "passes/scalar/constants.h"

#include "isa/portable/builder.h"
#include "isa/portable/evaluate.h"
#include "passes/analysis/instructions.h"
#include "passes/analysis/rounding.h"

namespace usm::passes {
namespace {

using namespace portable;
using dataflow::Node;

// After so many visits a block's phis are given up, or a long cycle of them would cost a visit each.
constexpr uint32_t mostHopefulVisits = 8;

uint64_t keyOf(BlockId from, BlockId to) { return uint64_t{from.index} << 32 | to.index; }

}  // namespace

void ConstantPropagation::start(dataflow::Worklist& worklist) {
  worklist_ = &worklist;
  values_.assign(function_.registers.size());
  takenEdges_.clear();
  for (const Operand& parameter : function_.parameters) values_[parameter.reg()] = plain(parameter);
}

void ConstantPropagation::follow(BlockId from, BlockId to) {
  if (function_.hasPhis(to) && takenEdges_.insert(keyOf(from, to)).second) worklist_->add(to);
}

bool ConstantPropagation::isVariable(const Operand& value) const {
  return value.isRegister() && std::ranges::binary_search(variables_, value.reg());
}

Operand ConstantPropagation::valueOf(const Operand& use, const Node& node) {
  if (!use.isRegister()) return use;
  if (use.id >= values_.size()) values_.resize(function_.registers.size());
  const Operand& value = values_[use.reg()];
  const bool isProposed = node.uses.data() != function_.uses(node.origin).data();
  if (isProposed && !isSameValue(value, use)) worklist_->noteReader(use.reg());
  return value;
}

void ConstantPropagation::raise(const Operand& def, const Operand& value) {
  if (def.id >= values_.size()) values_.resize(function_.registers.size());
  Operand& old = values_[def.reg()];
  if (value.isNone() || isSameValue(old, value) || isSameValue(old, def)) return;
  // A variable may have changed by the time that its copy is read.
  const bool isLasting =
      !value.isUndefined() && !isVariable(value) && !(value.isRegister() && isVariable(def));
  const bool isFirst = old.isNone();
  old = isFirst && isLasting ? plain(value) : plain(def);
  // A definition is visited before its readers are, and a phi is visited again for each new edge.
  if (!isFirst) worklist_->noteRise(def.reg(), height());
}

// A register may stand for the phi only if it arrives on every edge, and so dominates it.
Operand ConstantPropagation::evaluatePhi(const Node& phi) {
  const Operand& result = phi.defs[0];
  if (worklist_->visitCountOf(block_) > mostHopefulVisits || isSameValue(values_[result.reg()], result))
    return result;
  Operand only;
  for (size_t i = 0; i < phi.uses.size(); i += 2) {
    if (phi.uses[i + 1].isUndefined() || !takenEdges_.contains(keyOf(phi.uses[i].block(), block_))) continue;
    const Operand input = valueOf(phi.uses[i + 1], phi);
    if (!only.isNone() && !isSameValue(only, input)) return result;
    only = input;
  }
  const bool isWhole = phi.uses.size() == 2 * graph_.predecessors(block_).size() &&
                       std::ranges::none_of(phi.uses, &Operand::isUndefined);
  return only.isNone() || (only.isRegister() && !isWhole) ? result : only;
}

Operand ConstantPropagation::evaluate(const Node& node) {
  if (node.opcode == core::Phi) return evaluatePhi(node);
  if (node.opcode == core::Copy) return valueOf(node.uses[0], node);
  std::array<Operand, 3> known;
  bool isConstant = isComputable(node.defs[0].type);
  for (size_t i = 0; i < node.uses.size(); i++) {
    known[i] = valueOf(node.uses[i], node);
    isConstant &= known[i].isImmediate() && isComputable(known[i].type);
  }
  if (node.opcode == Select && known[0].isImmediate()) return known[known[0].value != 0 ? 1 : 2];
  if (!isConstant) return node.defs[0];
  const Operand folded =
      fold(function_, node.opcode, node.defs[0].type, std::span(known).first(node.uses.size()));
  return folded.isNone() ? node.defs[0] : folded;
}

void ConstantPropagation::transfer(const Node& node, Fact& /*fact*/) {
  const bool computes = node.opcode == core::Phi || node.opcode == core::Copy || isArithmetic(node.opcode);
  for (const Operand& def : node.defs) raise(def, computes ? evaluate(node) : def);
}

bool ConstantPropagation::rewrite(const Node& node, const Fact& /*fact*/, dataflow::Rewriter& out) {
  bool hasChanged = false;
  for (size_t i = 0; i < node.uses.size(); i++) {
    const Operand value = valueOf(node.uses[i], node);
    if (value.isNone() || isSameValue(value, node.uses[i])) continue;
    if (!std::exchange(hasChanged, true)) uses_.assign(node.uses.begin(), node.uses.end());
    uses_[i].replaceValue(value);
  }
  if (!hasChanged) return false;
  const bool mayBeDecided = node.opcode == Switch || isConditionalJump(node.opcode);
  if (const BlockId successor = mayBeDecided ? knownSuccessor(node.opcode, uses_) : BlockId()) {
    out.add(Jump, {}, {Operand::of(successor)});
  } else {
    out.add(node.opcode, node.defs, uses_, node.flags);
  }
  return true;
}

}  // namespace usm::passes
