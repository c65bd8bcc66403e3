#pragma once

#include "engine/ir/function.h"

namespace usm {

class ReachingDefinitionsSet;
class VariableAccesses;

// What an ISA tells the engine so that it can build SSA. The engine decides where phis go and which
// definition reaches where; the scheme knows what an instruction reads and writes. A variable is named
// by its base register. Any hook may fail with a located error.
class SsaConstructionScheme {
 public:
  virtual ~SsaConstructionScheme() = default;

  // Reports the block's reads and writes of variables in the order in which they happen. Called once
  // per block, before any other hook. Neither it nor renameBasicBlock may rely on the order of blocks.
  virtual void listAccesses(BlockId block, VariableAccesses& accesses) = 0;

  // Puts a phi that assigns `base` and has no inputs at the top of the block.
  virtual InstructionId newPhiInstruction(BlockId block, RegisterId base, size_t predecessorCount) = 0;
  // A fresh register, on every call, for one definition of `base`.
  virtual RegisterId newRenamedRegister(RegisterId base) = 0;
  // Rewrites the accesses that listAccesses reported, and the targets of new phis. The inputs of phis
  // are left to the engine.
  virtual void renameBasicBlock(BlockId block, ReachingDefinitionsSet& definitions) = 0;
  // Gives a new phi its input from one predecessor. Not called for an edge with no definition.
  virtual void addForwardingRegister(InstructionId phi, BlockId predecessor, RegisterId value) = 0;

  // Called once when every block is renamed.
  virtual void finish() {}
};

}  // namespace usm
