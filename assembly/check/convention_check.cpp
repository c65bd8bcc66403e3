#include "assembly/check/convention_check.h"

#include <algorithm>

#include "assembly/analysis/code_map.h"
#include "assembly/check/routine_checker.h"

namespace usm::assembly {
namespace {

using Verdicts = IdVector<RoutineId, RoutineChecker::Verdict>;

// A round takes a fact one call further and may visit every routine, so this keeps the time linear.
constexpr int roundLimit = 64;

// gcc keeps values in scratch registers across calls within a cycle too.
void findUnclobbered(const Listing& listing, const Routines& routines, Summaries& summaries) {
  for (const RoutineId id : routines.calleesFirst) {
    const Routine& routine = routines.all[id];
    RegisterMask written = routine.obstacleAt ? ~RegisterMask{0} : 0;
    for (const CodeBlock& block : routine.blocks) {
      const auto instructions = block.instructions.of(routine.instructions);
      const bool calls =
          !instructions.empty() && isCall(listing.statements[instructions.back()].control.flow);
      const bool goesOn = block.exit != CodeBlock::Exit::None && block.exit != CodeBlock::Exit::Return;
      if ((calls && !block.callee) || (goesOn && !block.tailCallee)) written = ~RegisterMask{0};
    }
    for (size_t i = 0; i < routine.instructions.size() && ~written != 0; i++) {
      for (const Mention& mention : listing.mentionsOf(listing.statements[routine.instructions[i]])) {
        if (mention.writes != 0) written |= maskOf(mention.reg);
      }
    }
    summaries[id].unclobbered = ~written;
  }
  bool hasChanged = true;
  for (int round = 0; std::exchange(hasChanged, false); round++) {
    for (const RoutineId id : routines.calleesFirst) {
      RegisterMask unclobbered = round < roundLimit ? summaries[id].unclobbered : 0;
      for (const CodeBlock& block : routines.all[id].blocks) {
        if (block.callee) unclobbered &= summaries[block.callee].unclobbered;
        if (block.tailCallee) unclobbered &= summaries[block.tailCallee].unclobbered;
      }
      hasChanged |= std::exchange(summaries[id].unclobbered, unclobbered) != unclobbered;
    }
  }
}

// Callees come first. A call to a routine that has no summary yet follows the convention, as in a compiler.
// But private routines that call each other start from "never returns", and are judged again and again.
Verdicts checkAll(const Listing& listing, const Routines& routines, bool wantsStackFacts) {
  Summaries summaries;
  summaries.assign(routines.all.size());
  findUnclobbered(listing, routines, summaries);
  Verdicts verdicts;
  verdicts.assign(routines.all.size());
  RoutineChecker checker(listing, summaries, wantsStackFacts);
  const auto isPrivateCycle = [&](RoutineId id) {
    const Routine& routine = routines.all[id];
    return routine.isRecursive && !routine.followsConvention && !listing.isFromCompiler;
  };
  for (auto first = routines.calleesFirst.begin(); first != routines.calleesFirst.end();) {
    const auto cycleEnd = std::find_if_not(first, routines.calleesFirst.end(), isPrivateCycle);
    const std::span<const RoutineId> group(first, std::max(cycleEnd, first + 1));
    for (auto at = first; at != cycleEnd; ++at) summaries[*at].isKnown = true;
    // Each round takes what a routine changes one call further, and two more carry its values.
    for (int round = 0, last = cycleEnd == first ? 0 : 2; round <= last; round++) {
      for (const RoutineId id : group) {
        verdicts[id] = checker.check(routines.all[id]);
        const Summary before = std::exchange(summaries[id], std::move(verdicts[id].summary));
        const bool hasGrown = before.touched != summaries[id].touched ||
                              before.registers.size() != summaries[id].registers.size();
        if (hasGrown && last != 0) last = round + 2;
      }
      if (round == roundLimit) {
        fail(locationOf(listing.labels[routines.all[*first].label].definition),
             "this cycle of local functions is too long to analyse: the limit is about {}", roundLimit);
      }
    }
    first += std::ssize(group);
  }
  return verdicts;
}

// Instructions before any function's label.
StatementId findStrayInstruction(const Listing& listing, const Routines& routines) {
  if (routines.deadInstructions.empty()) return {};
  const StatementId first = routines.deadInstructions.front();
  const auto precedes = [&](const Routine& routine) {
    return listing.labels[routine.label].definition < first;
  };
  return std::ranges::any_of(routines.all, precedes) ? StatementId() : first;
}

}  // namespace

std::vector<Finding> checkConvention(const Listing& listing, const Routines& routines) {
  std::vector<Finding> findings;
  for (RoutineChecker::Verdict& verdict : checkAll(listing, routines, false)) {
    std::ranges::move(verdict.findings, std::back_inserter(findings));
  }
  if (const StatementId stray = findStrayInstruction(listing, routines)) {
    findings.push_back({true, stray, "this code cannot be analysed: it is in no function"});
  }
  std::ranges::stable_sort(findings, {}, &Finding::statement);
  return findings;
}

IdVector<RoutineId, RoutineFacts> gatherFacts(const Listing& listing, const Routines& routines) {
  IdVector<RoutineId, RoutineFacts> facts;
  for (RoutineChecker::Verdict& verdict : checkAll(listing, routines, true))
    facts.push(std::move(verdict.facts));
  return facts;
}

}  // namespace usm::assembly
