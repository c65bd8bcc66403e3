#include "engine/regalloc/allocation_shape.h"

#include <algorithm>

#include "engine/ir/inline_assembly.h"
#include "engine/plugin/target.h"
#include "engine/regalloc/move_semantics.h"

namespace usm {

AllocationShape::AllocationShape(const Function& original, const Function& allocated)
    : original_(original), allocated_(allocated), file_(allocated.isa->target->registerFile()) {
  graph_.compute(allocated);
}

void AllocationShape::reject(InstructionId id, std::string_view cause) const {
  fail(allocated_[id].location, "wrong register allocation at '{}': {}", allocated_.rowOf(id).name(), cause);
}

bool AllocationShape::isRepeatable(InstructionId id) const {
  const OpcodeRow& row = original_.rowOf(id);
  const auto uses = original_.uses(id);
  const auto varies = [&](const Operand& use) {
    if (use.isSlot()) return use.slot() == outgoingSlot || use.slot() == dynamicSlot;
    return use.isRegister() || (use.isMachine() && !file_.registers[use.id].isConstant);
  };
  // A literal, or the GOT's entry for a symbol.
  const auto isConstantMemory = [&](const Operand& base) {
    return row.use(static_cast<size_t>(&base - uses.data())).accepts == OperandRole::Accepts::Base &&
           (base.isImmediate() || (base.isSymbol() && base.detail != Operand::noDetail));
  };
  // A use that is left out, such as the flags, is read all the same.
  if (row.defCount != 1 || uses.size() != row.useCount || original_[id].defCount != 1 ||
      !original_.defs(id)[0].isRegister())
    return false;
  if (row.has(trait::WritesMemory | trait::Effect | trait::Call | trait::Terminator)) return false;
  return std::ranges::none_of(uses, varies) &&
         (!row.has(trait::ReadsMemory) || std::ranges::any_of(uses, isConstantMemory));
}

void AllocationShape::check(BlockId block) const {
  if (!isOriginal(block)) return;
  InstructionId kept = allocated_[block].first;
  for (const InstructionId id : original_.instructionsOf(block)) {
    if (original_.isPhi(id) || original_[id].opcode == core::Copy) continue;
    while (kept && !isOriginal(kept)) kept = allocated_[kept].next;
    // A constant may be made only where it is needed. If it is not, the demand for it will go unmet.
    if (kept != id && isRepeatable(id)) continue;
    if (kept != id || allocated_.rowOf(id).name() != original_.rowOf(id).name() ||
        (allocated_[id].opcode != original_[id].opcode) != (foldedUseOf(id) != SIZE_MAX))
      reject(id, "it has been lost or moved");
    checkConstraints(id);
    kept = allocated_[kept].next;
  }
}

// The use that has become a spill slot and an index, if any.
size_t AllocationShape::foldedUseOf(InstructionId id) const {
  const auto uses = allocated_.uses(id);
  if (uses.size() != original_[id].useCount + 1 || !allocated_.rowOf(id).has(trait::ReadsMemory))
    return SIZE_MAX;
  const auto slot = std::ranges::find_if(uses.first(uses.size() - 1), &Operand::isSlot);
  const auto index = static_cast<size_t>(slot - uses.begin());
  return index + 1 < uses.size() && slot->value == 0 && slot[1].isNone() &&
                 originalUse(id, index).isRegister()
             ? index
             : SIZE_MAX;
}

const Operand& AllocationShape::allocatedUse(InstructionId id, size_t i) const {
  return allocated_.uses(id)[i > foldedUseOf(id) ? i + 1 : i];
}

const Operand& AllocationShape::originalUse(InstructionId id, size_t i) const {
  const bool isSwapped =
      (allocated_[id].flags & Instruction::Swapped) != 0 && original_.rowOf(id).has(trait::Commutative);
  return original_.uses(id)[isSwapped && i < 2 ? 1 - i : i];
}

void AllocationShape::checkOperand(InstructionId id, const Operand& before, const Operand& after) const {
  if (before.isBlock()) {
    // The allocator may have put a block on the edge.
    const BlockId destination =
        isOriginal(after.block()) ? after.block() : graph_.successors(after.block())[0];
    if (destination != before.block()) reject(id, "it jumps elsewhere");
  } else if (before.isRegister() || before.isUndefined()) {
    if (!after.isMachine() || after.value != before.value) reject(id, "an operand has no register");
    if (before.detail != Operand::noDetail && after.id != before.detail)
      reject(id, "an operand is not in its fixed register");
    const Type type = before.isRegister() ? original_.registers[before.reg()].type : before.type;
    if (before.isRegister() &&
        (maskOf(after.machineRegister()) & file_.allocatable[isInteger(type) ? 0 : 1]) == 0) {
      reject(id, "an operand is in a register that cannot hold it");
    }
  } else if (before != after) {
    reject(id, "an operand has changed");
  }
}

void AllocationShape::checkFoldedSlot(InstructionId id, const Slot& slot) const {
  const auto slotNeededBy = allocated_.isa->target->moveSemantics->slotNeededBy;
  if (slotNeededBy == nullptr) return;
  const Slot needed = slotNeededBy(allocated_, id);
  if (needed.size > slot.size) reject(id, "it reads past the end of a spill slot");
  // Such a function does not count on the stack that it is given.
  const bool mayBeMisaligned = allocated_.symbol().options.stackAlignment != 0;
  if (needed.alignment > (mayBeMisaligned ? 8 : slot.alignment))
    reject(id, "it needs a spill slot that is better aligned");
}

// The registers that the original has fixed are its author's choice, and may overlap.
void AllocationShape::checkAssembly(InstructionId id) const {
  const InlineAssembly assembly = original_.assemblyOf(id);
  const Constraints constraints(assembly.constraints, original_[id].location);
  const auto defs = allocated_.defs(id);
  const auto uses = allocated_.uses(id);
  RegisterMask written = 0;
  RegisterMask early = 0;
  for (size_t i = 0; i < defs.size(); i++) {
    const RegisterMask reg = maskOf(defs[i].machineRegister());
    if ((written & reg) != 0) reject(id, "two results share a register");
    written |= reg;
    early |= i >= constraints.defCount ? reg : 0;
  }
  for (const Constraint& each : constraints) {
    if (each.isDef() && each.isEarly) early |= maskOf(defs[each.position].machineRegister());
  }
  for (const Constraint& each : constraints) {
    if (!each.isUse()) continue;
    const Operand& before = original_.uses(id)[each.position];
    const MachineRegister reg = uses[each.position].machineRegister();
    if (each.isTied()) {
      if (reg != defs[constraints[each.tie].position].id) reject(id, "tied operands differ");
    } else if (before.isRegister() && before.detail == Operand::noDetail && (early & maskOf(reg)) != 0) {
      reject(id, "an early result overwrites an operand");
    }
  }
}

void AllocationShape::checkConstraints(InstructionId id) const {
  const OpcodeRow& row = allocated_.rowOf(id);
  const auto defs = allocated_.defs(id);
  const auto uses = allocated_.uses(id);
  const size_t folded = foldedUseOf(id);
  if (defs.size() != original_[id].defCount ||
      uses.size() != original_[id].useCount + (folded != SIZE_MAX ? 1 : 0))
    reject(id, "it has lost operands");
  if (folded != SIZE_MAX) checkFoldedSlot(id, allocated_.slots[uses[folded].slot()]);
  for (size_t i = 0; i < original_[id].useCount; i++) {
    if (i != folded) checkOperand(id, originalUse(id, i), allocatedUse(id, i));
  }
  for (size_t i = 0; i < defs.size(); i++) {
    checkOperand(id, original_.defs(id)[i], defs[i]);
    if (i >= row.defCount) continue;
    const auto sharesRegister = [&](const Operand& use) { return use.isMachine() && use.id == defs[i].id; };
    const bool isTied = row.def(i).tiedUse != OperandRole::untied && row.def(i).tiedUse < uses.size();
    if (isTied && !sharesRegister(uses[row.def(i).tiedUse])) reject(id, "tied operands differ");
    if (row.def(i).isEarly && std::ranges::count_if(uses, sharesRegister) > (isTied ? 1 : 0))
      reject(id, "an early result overwrites an operand");
  }
  if (allocated_[id].opcode == core::Asm) checkAssembly(id);
}

}  // namespace usm
