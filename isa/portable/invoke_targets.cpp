#include "isa/portable/invoke_targets.h"

#include "engine/ir/exceptions.h"
#include "engine/pipeline/workspace.h"
#include "isa/portable/builder.h"

namespace usm::portable {

// It cannot show if each use is dominated by the normal successor, which only the invoke leads to.
void assignTargetsOnReturn(Function& function, Workspace& workspace) {
  struct Target {
    BlockId normal;
    bool mayShow = false;
  };
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  const DominatorTree& dominators = workspace.dominators(function);
  IdVector<RegisterId, Target> targets;
  targets.assign(function.registers.size());
  std::vector<std::pair<BlockId, InstructionId>> invokes;
  for (const BlockId block : graph.preorder()) {
    if (!endsWithInvoke(function, block)) continue;
    const auto [normal, call] =
        invokes.emplace_back(normalSuccessorOf(function, block), invokeOf(function, block));
    for (const Operand& def : function.defs(call))
      targets[def.reg()].mayShow |= static_cast<bool>(std::exchange(targets[def.reg()].normal, normal));
  }
  for (const BlockId block : graph.preorder()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      BlockId reader = block;
      for (const Operand& use : function.uses(id)) {
        if (use.isBlock() && function.isPhi(id)) reader = use.block();
        if (!use.isRegister() || !targets[use.reg()].normal || !graph.isReachable(reader)) continue;
        targets[use.reg()].mayShow |= !dominators.dominates(targets[use.reg()].normal, reader);
      }
    }
  }
  for (const auto& [normal, call] : invokes) {
    const Builder onReturn{{&function, normal, function[normal].first, function[call].location}};
    for (size_t i = 0; i < function[call].defCount; i++) {
      const Operand target = plain(function.defs(call)[i]);
      if (!targets[target.reg()].mayShow) continue;
      const Operand fresh = function.addTemporary(target.type);
      function.defs(call)[i].replaceValue(fresh);
      onReturn.copy(target, fresh);
    }
  }
}

}  // namespace usm::portable
