#include "engine/ir/verifier.h"

#include "engine/ir/exceptions.h"
#include "engine/pipeline/workspace.h"
#include "engine/plugin/target.h"
#include "engine/support/list_pool.h"

namespace usm {
namespace {

struct VerifierTables {
  IdVector<BlockId, uint8_t> isPlaced;
  ListPool<BlockId, BlockId> predecessors;
  IdVector<BlockId, BlockId> isPredecessorOf;
  IdVector<BlockId, InstructionId> namedBy;
  IdVector<RegisterId, BlockId> definingBlock;
  bool hasExceptions = false;
};

void verifyOperandIds(const Function& function, InstructionId id, const VerifierTables& tables) {
  const Location location = function[id].location;
  const bool mayNameBlocks = function.isPhi(id) || function.rowOf(id).has(trait::Terminator);
  for (const Operand& operand : function.defs(id)) {
    if (!operand.isRegister() && !operand.isMachine()) fail(location, "only a register can be assigned");
  }
  for (const Operand& operand : function.operands(id)) {
    if (operand.isRegister() && operand.id >= function.registers.size()) fail(location, "unknown register");
    if (operand.isSlot() && operand.id >= function.slots.size()) fail(location, "unknown frame slot");
    if (!operand.isBlock()) continue;
    if (!mayNameBlocks) fail(location, "'{}' takes no label", function.rowOf(id).name());
    if (operand.id >= function.blockCount() || tables.isPlaced[operand.block()] == 0) {
      fail(location, "the label names a block that is not in the function");
    }
  }
}

void verifyCoreShape(const Function& function, InstructionId id) {
  const Instruction& instruction = function[id];
  const auto uses = function.uses(id);
  if (instruction.opcode == core::Copy && (instruction.defCount != 1 || uses.size() != 1)) {
    fail(instruction.location, "a move has one target and one operand");
  }
  if (instruction.opcode == core::Entry &&
      (function.isa->target == nullptr || id != function[function.entry()].first || !uses.empty())) {
    fail(instruction.location, "'entry' has no operands and can only open a machine function");
  }
  if (core::isAssembly(instruction.opcode) && function.isa->target == nullptr) {
    fail(instruction.location, "'{}' can only stand in machine code", function.rowOf(id).name());
  }
  if (instruction.opcode != core::Phi) return;
  if (instruction.defCount != 1) fail(instruction.location, "a phi has one target");
  bool isPaired = uses.size() % 2 == 0;
  for (size_t i = 0; i < uses.size(); i++) isPaired = isPaired && uses[i].isBlock() == (i % 2 == 0);
  if (!isPaired) fail(instruction.location, "a phi's operands are pairs of a label and then a value");
}

void verifyBlock(const Function& function, BlockId block, VerifierTables& tables) {
  if (!function[block].last) fail(function.symbol().location, "a block is empty");
  bool phisAreOver = false;
  for (const InstructionId id : function.instructionsOf(block)) {
    const Instruction& instruction = function[id];
    if (function.rowOf(id).has(trait::Terminator) == static_cast<bool>(instruction.next)) {
      fail(instruction.location, "a block must end with its only jump or return");
    }
    if (function.isPhi(id) && phisAreOver)
      fail(instruction.location, "a phi must be at the top of its block");
    phisAreOver = !function.isPhi(id);
    verifyOperandIds(function, id, tables);
    if (isAnyOf(instruction.opcode, core::Unwind, core::Landing)) {
      tables.hasExceptions = true;
      continue;
    }
    verifyCoreShape(function, id);
    if (function.isa->target != nullptr) verifyMachineInstruction(function, id);
    if (function.isa->verify != nullptr) function.isa->verify(function, id);
  }
}

}  // namespace

// An unreachable predecessor counts, so the cached graph, which leaves those out, will not do.
void verifyPhiLabels(const Function& function, Workspace& workspace) {
  auto& tables = workspace.scratch<VerifierTables>();
  tables.predecessors.reset(function.blockCount());
  tables.isPredecessorOf.assign(function.blockCount());
  tables.namedBy.assign(function.blockCount());
  for (const BlockId block : function.layout()) {
    for (const Operand& operand : function.uses(function[block].last)) {
      if (operand.isBlock() && function.hasPhis(operand.block()))
        tables.predecessors.add(operand.block(), block);
    }
  }
  for (const BlockId block : function.layout()) {
    for (const BlockId predecessor : tables.predecessors[block]) tables.isPredecessorOf[predecessor] = block;
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      for (const Operand& label : function.uses(phi)) {
        if (!label.isBlock()) continue;
        const std::string_view name = function.nameOf(function[label.block()].name);
        if (tables.isPredecessorOf[label.block()] != block) {
          fail(function[phi].location, "the phi names '{}', which is not a predecessor of its block", name);
        }
        if (std::exchange(tables.namedBy[label.block()], phi) == phi) {
          fail(function[phi].location, "the phi names '{}' twice", name);
        }
      }
    }
  }
}

// In preorder, a definition that dominates a use has been seen by the time the use is.
InstructionId findSsaViolation(const Function& function, Workspace& workspace) {
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  const DominatorTree& dominators = workspace.dominators(function);
  auto& definingBlock = workspace.scratch<VerifierTables>().definingBlock;
  definingBlock.assign(function.registers.size());
  for (const Operand& parameter : function.parameters) {
    if (parameter.isRegister()) definingBlock[parameter.reg()] = function.entry();
  }
  for (const RegisterId value : function.entryValues) definingBlock[value] = function.entry();
  auto isAvailable = [&](const Operand& use, BlockId block) {
    if (!use.isRegister()) return true;
    const BlockId home = definingBlock[use.reg()];
    return home == block || (home && dominators.dominates(home, block));
  };

  for (const BlockId block : dominators.preorder()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (!function.isPhi(id)) {
        for (const Operand& use : function.uses(id)) {
          if (!isAvailable(use, block)) return id;
        }
      }
      for (const Operand& def : function.defs(id)) {
        if (def.isRegister() && std::exchange(definingBlock[def.reg()], block)) return id;
      }
    }
  }
  for (const BlockId block : dominators.preorder()) {
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      const auto uses = function.uses(phi);
      for (size_t i = 0; i < uses.size(); i += 2) {
        if (graph.isReachable(uses[i].block()) && !isAvailable(uses[i + 1], uses[i].block())) return phi;
      }
    }
  }
  return {};
}

void verify(const Function& function, Workspace& workspace) {
  if (function.layout().empty())
    fail(function.symbol().location, "a function needs at least one instruction");
  if (function.isa->target != nullptr) verifyMachineSignature(function);
  auto& tables = workspace.scratch<VerifierTables>();
  tables.isPlaced.assign(function.blockCount());
  for (const BlockId block : function.layout()) {
    if (tables.isPlaced[block]++ != 0) fail(function.symbol().location, "a block is in the layout twice");
  }
  tables.hasExceptions = function.mayHaveInvokes();
  for (const BlockId block : function.layout()) verifyBlock(function, block, tables);
  if (tables.hasExceptions) verifyExceptions(function);
  verifyPhiLabels(function, workspace);
  if (!function.isSsa) return;
  if (const InstructionId id = findSsaViolation(function, workspace)) {
    fail(function[id].location,
         "not in SSA form: a register is assigned twice or read before its definition");
  }
}

}  // namespace usm
