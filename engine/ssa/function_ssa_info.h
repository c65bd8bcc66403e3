#pragma once

#include <utility>
#include <vector>

#include "engine/graph/dominator_join_graph.h"
#include "engine/pipeline/workspace.h"
#include "engine/ssa/reaching_definitions_set.h"
#include "engine/ssa/variable_accesses.h"

namespace usm {

// Builds pruned SSA for the variables of a scheme, in two steps: a phi goes exactly where a variable's
// iterated dominance frontier and its liveness meet, and then a walk of the dominator tree renames.
// Every block must be reachable, and the entry must have no predecessor: see normalizeControlFlow.
class FunctionSsaInfo {
 public:
  void reset(Function& function, SsaConstructionScheme& scheme, Workspace& workspace);
  void insertPhiInstructions();
  // The same, unless the phis or the search for them are out of proportion to the function. Then it changes
  // nothing, and gives the variables without which they are not.
  std::vector<RegisterId> insertPhiInstructionsWithinBudget();
  void renameRegisters();
  // Of the last construction, if the module has debug information: the variable of each register that it
  // made.
  const IdVector<RegisterId, RegisterId>& basesOfVersions() const { return bases_; }

 private:
  struct NewPhi {
    InstructionId phi;
    RegisterId base;
  };
  struct OpenSubtree {
    uint32_t end;  // in the preorder of the dominator tree
    size_t mark;
  };

  void listAccesses();
  size_t startVariable(RegisterId base);
  void addPhi(BlockId block, RegisterId base);
  void feedSuccessors(BlockId block);

  Function* function_ = nullptr;
  SsaConstructionScheme* scheme_ = nullptr;
  Workspace* workspace_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  const DominatorTree* dominators_ = nullptr;
  DominatorJoinGraph joinGraph_;
  VariableAccesses accesses_;
  ReachingDefinitionsSet definitions_;
  IdVector<RegisterId, RegisterId> bases_;
  ListPool<BlockId, NewPhi> newPhis_;
  std::vector<std::pair<BlockId, RegisterId>> plannedPhis_;
  std::vector<OpenSubtree> openSubtrees_;
};

// Both steps, with the thread's own FunctionSsaInfo.
void constructSsa(Function& function, SsaConstructionScheme& scheme, Workspace& workspace);
// The same, within the budget. If it gives variables it has done nothing: the caller sees to it that they are
// kept in memory, and then calls constructSsa.
[[nodiscard]] std::vector<RegisterId> tryConstructSsa(Function& function, SsaConstructionScheme& scheme,
                                                      Workspace& workspace);

}  // namespace usm
