// One backward walk for each register, from its reads up to the blocks that write it.
#include "engine/graph/live_registers.h"

#include "engine/support/list_pool.h"

namespace usm {

LiveRegisters findLiveRegisters(const Function& function, Workspace& workspace,
                                const std::function<bool(RegisterId)>& isChosen) {
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  ListPool<RegisterId, BlockId> readAtTop;
  ListPool<RegisterId, BlockId> readAtBottom;
  ListPool<RegisterId, BlockId> written;
  for (auto* lists : {&readAtTop, &readAtBottom, &written}) lists->reset(function.registers.size());
  for (const BlockId block : graph.preorder()) {
    const auto isWrittenHere = [&](RegisterId reg) {
      return !written[reg].empty() && *written[reg] == block;
    };
    for (const InstructionId id : function.instructionsOf(block)) {
      const auto uses = function.uses(id);
      for (size_t i = 0; i < uses.size(); i++) {
        if (!uses[i].isRegister()) continue;
        if (!function.isPhi(id)) {
          if (!isWrittenHere(uses[i].reg())) readAtTop.add(uses[i].reg(), block);
        } else if (graph.isReachable(uses[i - 1].block())) {
          readAtBottom.add(uses[i].reg(), uses[i - 1].block());
        }
      }
      for (const Operand& def : function.defs(id)) written.add(def.reg(), block);
    }
  }

  LiveRegisters live;
  live.resize(function.blockCount());
  IdVector<BlockId, RegisterId> writes;
  writes.assign(function.blockCount());
  std::vector<BlockId> toVisit;
  for (RegisterId reg(0); reg.index < function.registers.size(); reg.index++) {
    if (!isChosen(reg)) continue;
    const auto reachTop = [&](BlockId block) {
      if (!live[block].empty() && live[block].back() == reg) return;
      live[block].push_back(reg);
      toVisit.push_back(block);
    };
    const auto reachBottom = [&](BlockId block) {
      if (writes[block] != reg) reachTop(block);
    };
    for (const BlockId block : written[reg]) writes[block] = reg;
    for (const BlockId block : readAtTop[reg]) reachTop(block);
    for (const BlockId block : readAtBottom[reg]) reachBottom(block);
    while (!toVisit.empty()) {
      const BlockId block = toVisit.back();
      toVisit.pop_back();
      for (const BlockId predecessor : graph.predecessors(block)) reachBottom(predecessor);
    }
  }
  return live;
}

}  // namespace usm
