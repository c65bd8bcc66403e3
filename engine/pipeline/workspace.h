#pragma once

#include <memory>
#include <typeinfo>
#include <vector>

#include "engine/graph/block_frequency.h"

namespace usm {

// What one thread keeps from function to function, so that its tables are allocated once.
class Workspace {
 public:
  // These are recomputed only if the function's shape has changed since they were last asked for. A
  // pass that edits the graph may go on using the old answer until it asks again.
  const ControlFlowGraph& controlFlow(const Function& function);
  const DominatorTree& dominators(const Function& function);
  const LoopForest& loops(const Function& function);
  const BlockFrequency& frequencies(const Function& function);

  // Says that the function still has the blocks and edges that were last analysed, whatever its edits.
  void keepGraphOf(const Function& function) {
    assert(analysed_ == &function);
    function.analysisStamp_ = stamp_;
    hasFrequencies_ = false;
  }

  // The thread's one T, as its last user left it.
  template <class T>
  T& scratch() {
    for (const Scratch& entry : scratch_) {
      if (entry.type == &typeid(T)) return *static_cast<T*>(entry.object.get());
    }
    scratch_.push_back({&typeid(T), {new T(), [](void* object) { delete static_cast<T*>(object); }}});
    return *static_cast<T*>(scratch_.back().object.get());
  }

 private:
  struct Scratch {
    const std::type_info* type;
    std::unique_ptr<void, void (*)(void*)> object;
  };

  const Function* analysed_ = nullptr;
  uint64_t stamp_ = 0;
  bool hasDominators_ = false;
  bool hasLoops_ = false;
  bool hasFrequencies_ = false;
  ControlFlowGraph controlFlow_;
  DominatorTree dominators_;
  LoopForest loops_;
  BlockFrequency frequencies_;
  std::vector<Scratch> scratch_;
};

}  // namespace usm
