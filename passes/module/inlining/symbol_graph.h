#pragma once

#include "engine/ir/function.h"

namespace usm::passes {

// Which of a module's functions refer to which, by index among the bodies.
class SymbolGraph {
 public:
  static constexpr uint32_t noBody = UINT32_MAX;

  SymbolGraph(const Module& module, const std::vector<Function>& bodies);

  // An alias that is sure to stand for a function has its body.
  uint32_t bodyOf(SymbolId symbol) const { return bodies_[symbol]; }
  // Something outside the module's code may reach it, or a function that is so reached refers to it.
  bool isLive(size_t body) const { return nodes_[body].isLive; }
  // From live code. What is reached from outside has at least two.
  uint32_t referenceCount(size_t body) const { return nodes_[body].referenceCount; }
  // A live function's level is above those of the functions that it refers to, but within a cycle.
  uint32_t levelOf(size_t body) const { return nodes_[body].level; }
  const std::vector<std::vector<size_t>>& levels() const { return levels_; }

 private:
  struct Node {
    std::vector<uint32_t> referred;
    uint32_t referenceCount = 0;
    uint32_t level = 0;
    bool isLive = false;
    bool isFinished = false;
  };

  void search(uint32_t root);

  IdVector<SymbolId, uint32_t> bodies_;
  std::vector<Node> nodes_;
  std::vector<std::vector<size_t>> levels_;
};

// It also forgets those that are only available.
void removeUnusedDefinitions(Module& module, std::vector<Function>& bodies);

// Sets Symbol::dataIndex and Symbol::isOnlyAccessedByName. When optimising, small data that is only ever
// loaded becomes read-only. Otherwise a debugger may want to set it.
void describeData(Module& module, const std::vector<Function>& bodies, bool isOptimizing);

}  // namespace usm::passes
