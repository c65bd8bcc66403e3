#include "engine/pipeline/workspace.h"

namespace usm {

const ControlFlowGraph& Workspace::controlFlow(const Function& function) {
  if (analysed_ != &function || stamp_ != function.analysisStamp_) {
    controlFlow_.compute(function);
    analysed_ = &function;
    function.analysisStamp_ = ++stamp_;
    hasDominators_ = false;
  }
  return controlFlow_;
}

const DominatorTree& Workspace::dominators(const Function& function) {
  const ControlFlowGraph& graph = controlFlow(function);
  if (!hasDominators_) dominators_.compute(graph);
  hasDominators_ = true;
  return dominators_;
}

}  // namespace usm
