#pragma once

#include "assembly/analysis/routines.h"

namespace usm::assembly {

// Where the routines break the calling convention, or cannot be analysed, in the order of the file.
std::vector<Finding> checkConvention(const Listing& listing, const Routines& routines);

// What following values through a routine shows, for those who would change it.
struct RoutineFacts {
  // A step whose `left` is known to hold the stack pointer's value on entry, plus `offset`.
  struct StackStep {
    StatementId statement;
    uint32_t step;
    int64_t offset;
  };

  // A sum or copy whose result is known to be that value plus `offset`.
  struct StackResult {
    StatementId statement;
    uint32_t step;
    int64_t offset;
    std::optional<int64_t> source;  // the same of its `left`
  };

  bool isSound = false;      // it can be analysed, and every exit has the stack and the return address right
  RegisterMask changed = 0;  // what may differ after a call to it, in any byte
  std::vector<StackStep> stackSteps;
  std::vector<StackResult> stackResults;
  // Before each of Routine::instructions: the stack pointer, less its value on entry, if that is a constant.
  std::vector<std::optional<int64_t>> stackOffsets;
};

// Virtual registers are followed too, up to a limit past which their values are unknown.
IdVector<RoutineId, RoutineFacts> gatherFacts(const Listing& listing, const Routines& routines);

}  // namespace usm::assembly
