#pragma once

#include "engine/graph/loop_forest.h"

namespace usm {

// A guess at how often each block runs per call of its function, for any ISA.
class BlockFrequency {
 public:
  // The iterations that a loop is taken to make each time it is entered.
  static constexpr float tripCount = 12;
  // Frequencies count from the entry's 1. Above this, a block runs in most iterations of some loop, or in
  // many.
  static constexpr float hot = 2;
  // Below this, a block is behind an unlikely branch or many even ones, and its size matters more than its
  // speed.
  static constexpr float rare = 0.01F;
  // Code leaves a loop only if it runs this many times as often there, since its result then takes a register
  // all through the loop.
  static constexpr float leastGainOfHoisting = 1.5F;

  void compute(const Function& function, const ControlFlowGraph& graph, const LoopForest& loops);

  float operator[](BlockId block) const { return nodes_[block].frequency; }
  // Of the edge to ControlFlowGraph::successors(from)[successor].
  float probability(BlockId from, size_t successor) const {
    return probabilities_[nodes_[from].firstEdge + successor];
  }
  // Every way to it is marked unlikely, or every way from it ends in a trap.
  bool isCold(BlockId block) const { return nodes_[block].isDoomed || !nodes_[block].isWarm; }

 private:
  struct Node {
    float frequency = 0;
    uint32_t firstEdge = 0;
    bool isDoomed = false;
    bool isWarm = false;
  };
  // Flow that leaves a loop, and waits until it is known how much does in all.
  struct Exit {
    BlockId to;
    float flow;
  };
  struct OpenLoop {
    NaturalLoopId id;
    float inflow;
    size_t firstExit;
  };

  void weighEdges(const Function& function, const ControlFlowGraph& graph, const LoopForest& loops,
                  BlockId block);
  void closeLoop(const LoopForest& loops);

  IdVector<BlockId, Node> nodes_;
  std::vector<float> probabilities_;
  std::vector<Exit> exits_;
  std::vector<OpenLoop> open_;
};

}  // namespace usm
