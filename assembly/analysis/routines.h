#pragma once

#include "assembly/reader/listing.h"

namespace usm::assembly {

using RoutineId = Id<struct RoutineTag>;

// Instructions that run in a row. A call ends its block.
struct CodeBlock {
  // How control leaves the routine here, besides going to any successors.
  enum class Exit : uint8_t {
    None,
    Return,
    TailCall,       // by its last instruction, a jump or a branch, or by falling into another routine
    MaybeTailCall,  // an indirect jump that may as well go to the successors
  };
  struct Edge {
    BlockId to;
    bool isTaken = false;  // of a branch
    // Probably never followed: after a call that seems not to return, or of a MaybeTailCall.
    bool isDoubtful = false;
  };

  Range instructions;  // in Routine::instructions; none in a block that only fans out to a table's targets
  Range successors;    // in Routine::edges
  StatementId start;   // its first label, or else its first instruction
  Exit exit = Exit::None;
  bool fallsOut = false;  // the TailCall is no jump: control runs on into the next routine
  RoutineId callee;       // of its Call, if that is sure to reach a routine of this file
  RoutineId tailCallee;   // likewise
};

// The code that is reachable from one entry. Routines may share instructions.
struct Routine {
  std::span<const StatementId> instructionsOf(BlockId block) const {
    return blocks[block].instructions.of(instructions);
  }
  std::span<const CodeBlock::Edge> successorsOf(BlockId block) const {
    return blocks[block].successors.of(edges);
  }

  LabelId label;
  IdVector<BlockId, CodeBlock> blocks;  // in reverse postorder, so the entry is first
  std::vector<StatementId> instructions;
  std::vector<CodeBlock::Edge> edges;
  // Code elsewhere may call it, or none here does: it is global, its address is taken, or it is unused.
  bool followsConvention = true;
  bool returns = true;
  bool isRecursive = false;
  bool sharesCode = false;
  // Why its control flow is not all known, and where. Its blocks are then only the part that is.
  std::string obstacle;
  StatementId obstacleAt;
};

struct Routines {
  IdVector<RoutineId, Routine> all;           // in the order of the file
  std::vector<RoutineId> calleesFirst;        // but within a cycle of calls
  std::vector<StatementId> deadInstructions;  // that no routine reaches
};

// Recovers functions and their control flow: jump tables, tail calls, calls that do not return and cold
// parts.
Routines findRoutines(const Listing& listing);

}  // namespace usm::assembly
