#pragma once

#include "engine/ir/function.h"

namespace usm {

// Copies the blocks of one function of a module into another, with new ids for all that they name.
class BodyCopier {
 public:
  // Makes `to` the same as `from`, without the instructions, registers and blocks that are no longer in use.
  void compact(const Function& from, Function& to);
  // The same, as a new function that is to be kept, and so has no room to spare.
  Function compacted(const Function& from);

  // Adds the blocks to `to`, but not to its layout. `from` has no frame slots of its own.
  void copyBlocks(const Function& from, Function& to);
  // These two are about the last copy.
  BlockId copyOf(BlockId block) const { return blocks_[block]; }
  Operand copyOf(Operand operand);

 private:
  NameId copyOf(NameId name) const { return name ? to_->addName(from_->nameOf(name)) : name; }

  void copyVariables();

  const Function* from_ = nullptr;
  Function* to_ = nullptr;
  IdVector<RegisterId, RegisterId> registers_;
  IdVector<BlockId, BlockId> blocks_;
};

}  // namespace usm
