#pragma once

#include <vector>

#include "engine/ir/def_use.h"
#include "engine/pipeline/pass.h"

namespace usm::dataflow {

// The blocks that wait for a visit. They come in sweeps, in reverse postorder or its reverse, so a loop's
// header is visited once for all its back edges.
class Worklist {
 public:
  void reset(const Function& function, const PassContext& context, bool isBackward);

  // The block is reached from now on.
  void add(BlockId block);
  // None at the fixed point.
  BlockId next();
  bool isReached(BlockId block) const { return blocks_[block].visitCount != 0 || blocks_[block].isWaiting; }
  uint32_t visitCountOf(BlockId block) const { return blocks_[block].visitCount; }
  std::span<const BlockId> order() const { return order_; }

  // A fact at the block has risen. Fails if that has happened more often than a lattice of this height
  // allows.
  void noteRise(BlockId block, uint32_t height);
  // The same for a fact that a client keeps once for a whole register: its readers are visited again.
  void noteRise(RegisterId reg, uint32_t height);
  // The block being visited reads the register, although none of the function's instructions there does.
  void noteReader(RegisterId reg);

 private:
  struct BlockState {
    uint32_t rank = 0;
    uint32_t visitCount = 0;
    uint32_t riseCount = 0;
    bool isWaiting = false;
  };
  struct RegisterState {
    uint32_t riseCount = 0;
    std::vector<BlockId> laterReaders;
  };

  RegisterState& stateOf(RegisterId reg);
  [[noreturn]] void refuse(BlockId block) const;

  const Function* function_ = nullptr;
  std::string_view passName_;
  std::vector<BlockId> order_;
  IdVector<BlockId, BlockState> blocks_;
  IdVector<RegisterId, RegisterState> registers_;
  UseLists readers_;
  size_t listedCount_ = 0;         // of registers in `readers_`; 0 until one rises
  std::vector<uint64_t> waiting_;  // a heap, by sweep and rank
  uint64_t current_ = 0;
  BlockId block_;
  bool isBackward_ = false;
};

}  // namespace usm::dataflow
