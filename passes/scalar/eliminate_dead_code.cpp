// Marks the instructions that have an effect and, transitively, the definitions of what they read.
// The rest goes, cycles of phis included. A slot's lifetime markers stay only if the slot does.
#include <algorithm>

#include "engine/plugin/target.h"
#include "isa/portable/opcodes.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

struct Liveness {
  IdVector<RegisterId, InstructionId> definition;
  IdVector<InstructionId, uint8_t> isLive;
  IdVector<RegisterId, uint8_t> isRead;
  std::vector<InstructionId> toVisit;
  std::vector<InstructionId> markers;
  std::vector<InstructionId> checks;  // the live checked arithmetic

  void mark(InstructionId id) {
    if (id && std::exchange(isLive[id], 1) == 0) toVisit.push_back(id);
  }
};

// The caller sees the stack pointer and the callee-saved registers although no operand says so.
bool isSeenOutsideSsa(const Function& function, const Operand& def) {
  if (def.isMachine()) return true;
  const MachineRegister home = function.registers[def.reg()].home;
  if (home == noMachineRegister) return false;
  const RegisterFile& file = function.isa->target->registerFile();
  return file.survives(home, file.conventions[function.signature().convention]);
}

bool hasEffect(const Function& function, InstructionId id) {
  const OpcodeRow& row = function.rowOf(id);
  const auto defs = function.defs(id);
  return row.has(trait::Terminator | trait::WritesMemory | trait::Effect | trait::Call) ||
         function.isVolatile(id) || defs.size() < row.defCount ||
         (function.isa->target != nullptr &&
          std::ranges::any_of(defs, [&](const Operand& def) { return isSeenOutsideSsa(function, def); }));
}

// An operation that takes a carry has no plain form.
void dropFlag(Function& function, InstructionId id) {
  if (portable::takesCarry(function[id].opcode)) return;
  const auto operands = function.operands(id);
  function[id].opcode = portable::uncheckedOf(function[id].opcode);
  function.setOperands(id, {operands[0]}, {operands[2], operands[3]});
  function.isRewritten = true;
}

}  // namespace

void eliminateDeadCode(Function& function, PassContext& context) {
  requireSsa(function, context);
  auto& liveness = context.workspace.scratch<Liveness>();
  liveness.definition.assign(function.registers.size());
  liveness.isLive.assign(function.instructionCount());
  liveness.markers.clear();
  liveness.checks.clear();
  liveness.isRead.assign(function.registers.size());
  for (const BlockId block : function.layout()) {
    for (InstructionId id = function[block].first; id; id = function[id].next) {
      for (const Operand& def : function.defs(id)) {
        if (def.isRegister()) liveness.definition[def.reg()] = id;
      }
      if (portable::isLifetimeMarker(function[id].opcode)) {
        liveness.markers.push_back(id);
      } else if (hasEffect(function, id)) {
        liveness.mark(id);
      }
    }
  }
  const auto slotOf = [&](InstructionId marker) {
    const Operand& address = function.uses(marker)[0];
    const InstructionId made = address.isRegister() ? liveness.definition[address.reg()] : InstructionId();
    return made && function[made].opcode == portable::StackSlot ? made : InstructionId();
  };
  for (const InstructionId marker : liveness.markers) {
    if (!slotOf(marker)) liveness.mark(marker);
  }
  while (!liveness.toVisit.empty()) {
    const InstructionId id = liveness.toVisit.back();
    liveness.toVisit.pop_back();
    for (const Operand& use : function.uses(id)) {
      if (use.isRegister() && std::exchange(liveness.isRead[use.reg()], 1) == 0)
        liveness.mark(liveness.definition[use.reg()]);
    }
    if (portable::isChecked(function[id].opcode)) liveness.checks.push_back(id);
  }
  for (const InstructionId id : liveness.checks) {
    if (liveness.isRead[function.defs(id)[1].reg()] == 0) dropFlag(function, id);
  }
  for (const InstructionId marker : liveness.markers) {
    if (const InstructionId slot = slotOf(marker)) liveness.isLive[marker] = liveness.isLive[slot];
  }
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (liveness.isLive[id] == 0) function.remove(block, id);
    }
  }
}

}  // namespace usm::passes
