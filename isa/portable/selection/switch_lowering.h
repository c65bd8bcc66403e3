#pragma once

#include <vector>

#include "engine/graph/control_flow_edits.h"
#include "isa/portable/selection/lowering_builder.h"

namespace usm::portable {

// Breaks a switch into a binary search whose leaves are comparisons or jump tables. A table is a Switch
// whose operands are an I64 index that is known to be in range, and one block per index.
class SwitchLowering {
 public:
  // The new blocks are appended to `layout`, and the edges that phis have to hear of to `rerouted`.
  SwitchLowering(std::vector<BlockId>& layout, std::vector<ReroutedEdge>& rerouted)
      : layout_(layout), rerouted_(rerouted) {}

  void lower(Function& function, BlockId block);

 private:
  struct Case {
    int64_t value;
    BlockId target;
  };

  LoweringBuilder startBlock(BlockId block);
  void search(const LoweringBuilder& builder, std::span<const Case> cases);
  void compareEach(LoweringBuilder builder, std::span<const Case> cases);
  void jumpThroughTable(const LoweringBuilder& builder, std::span<const Case> cases);

  std::vector<BlockId>& layout_;
  std::vector<ReroutedEdge>& rerouted_;
  Function* function_ = nullptr;
  Location location_;
  Operand value_;
  BlockId otherwise_;
};

}  // namespace usm::portable
