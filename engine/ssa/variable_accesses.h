#pragma once

#include <vector>

#include "engine/ir/function.h"
#include "engine/support/list_pool.h"

namespace usm {

// Where each variable is written, and where it is read before any write in the same block.
class VariableAccesses {
 public:
  void read(RegisterId base) {
    Variable& variable = variables_[base];
    if (variable.lastWrite == block_ || variable.lastExposedRead == block_) return;
    noteExposed(base);
    variable.lastExposedRead = block_;
    exposedReads_.add(base, block_);
  }

  void write(RegisterId base) {
    if (std::exchange(variables_[base].lastWrite, block_) != block_) writes_.add(base, block_);
  }

  // Use number `useIndex` of a phi that is already there reads `base` at the end of `predecessor`.
  void readOnEdge(RegisterId base, BlockId predecessor, InstructionId phi, uint32_t useIndex) {
    noteExposed(base);
    readsAtEnd_.add(base, predecessor);
    edgeReads_.add(predecessor, {phi, useIndex});
  }

 private:
  friend class FunctionSsaInfo;

  struct Variable {
    BlockId lastWrite;
    BlockId lastExposedRead;
    bool isExposed = false;
  };
  struct EdgeRead {
    InstructionId phi;
    uint32_t useIndex;
  };

  void reset(const Function& function) {
    variables_.assign(function.registers.size());
    writes_.reset(function.registers.size());
    exposedReads_.reset(function.registers.size());
    readsAtEnd_.reset(function.registers.size());
    edgeReads_.reset(function.blockCount());
    exposed_.clear();
  }
  void noteExposed(RegisterId base) {
    if (!std::exchange(variables_[base].isExposed, true)) exposed_.push_back(base);
  }

  BlockId block_;
  IdVector<RegisterId, Variable> variables_;
  std::vector<RegisterId> exposed_;  // the only variables that can need a phi
  ListPool<RegisterId, BlockId> writes_;
  ListPool<RegisterId, BlockId> exposedReads_;
  ListPool<RegisterId, BlockId> readsAtEnd_;
  ListPool<BlockId, EdgeRead> edgeReads_;
};

}  // namespace usm
