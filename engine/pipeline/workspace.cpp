#include "engine/pipeline/workspace.h"

namespace usm {

const ControlFlowGraph& Workspace::controlFlow(const Function& function) {
  if (analysed_ != &function || stamp_ != function.analysisStamp_) {
    controlFlow_.compute(function);
    analysed_ = &function;
    function.analysisStamp_ = ++stamp_;
    hasDominators_ = hasLoops_ = hasFrequencies_ = false;
  }
  return controlFlow_;
}

const DominatorTree& Workspace::dominators(const Function& function) {
  const ControlFlowGraph& graph = controlFlow(function);
  if (!hasDominators_) dominators_.compute(graph);
  hasDominators_ = true;
  return dominators_;
}

const LoopForest& Workspace::loops(const Function& function) {
  const DominatorTree& tree = dominators(function);
  if (!std::exchange(hasLoops_, true)) loops_.compute(controlFlow_, tree);
  return loops_;
}

const BlockFrequency& Workspace::frequencies(const Function& function) {
  const LoopForest& forest = loops(function);
  if (!std::exchange(hasFrequencies_, true)) frequencies_.compute(function, controlFlow_, forest);
  return frequencies_;
}

}  // namespace usm
