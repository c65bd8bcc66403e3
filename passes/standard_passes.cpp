#include "passes/standard_passes.h"

#include "passes/passes.h"

namespace usm {
namespace {

using namespace passes;

constexpr bool needsTarget = true;

// clang-format off
std::vector<Pass> standardPasses() {
  return {
      {"ssa", "Builds pruned SSA with the scheme of the function's ISA", buildSsa},
      {.name = "home-variables", .summary = "Finds the slots in which a debugger sees variables, or gives them slots",
       .run = homeVariables, .optionNames = {"pin"}, .keepsDominance = true},
      {"promote", "Turns stack slots whose address does not escape into registers", promoteSlots},
      {"legalize", "Turns arithmetic on more than 64 bits into arithmetic on words", legalize},
      {"fold", "Propagates moves and constants", foldConstants},
      {"dce", "Removes instructions whose results are never needed", eliminateDeadCode},
      {.name = "simplify-cfg", .summary = "Removes decided branches and needless blocks",
       .run = simplifyControlFlow, .keepsDominance = true},

      {"clean-cfg", "simplify-cfg, and phis with nothing to choose", cleanControlFlow},
      {"prune-invokes", "Removes the unwind edges that no exception takes, or that only resume", pruneInvokes},
      {"recover-switches", "Turns trees of comparisons into switches", recoverSwitches},
      {"expect", "Carries likely and unlikely from values to branches", applyExpectations},
      {"tail-recursion", "Turns a function's tail calls of itself into a loop", loopTailRecursion},
      {"reaper", "Removes what the whole program never uses, and makes calls direct", nullptr, false,
       {"preserve-direct-calls", "why"}, reap},
      {"inline", "Inlines calls bottom-up, and drops unused local functions", nullptr, false, {"each", "only"},
       inlineCalls},
      {"answer-queries", "Settles objectsize and isconstant, and drops checks that cannot fail", answerQueries},
      {"split-slots", "Splits aggregates on the stack into registers", splitSlots},
      {"number", "Value numbering, algebra and load forwarding", numberValues, false, {"if", "vectors"}},
      {"propagate", "Conditional constants and copies, also through slots", propagate, false, {"only", "if"}},
      {"dead-stores", "Removes stores to slots that are never read", eliminateDeadStores, false, {"if"}},
      {"thread-jumps", "Skips branches that the way in decides", threadJumps},
      {"if-convert", "Turns small branches into selects", convertIfs},
      {"rotate-loops", "Moves a loop's test to its bottom", rotateLoops},
      {"unroll", "Unrolls short loops of a fixed length", unrollLoops},
      {"hoist", "Moves invariant code out of loops", hoistInvariants},
      {"reduce-strength", "Gives addresses in loops counters of their own", reduceStrength},
      {"merge-accesses", "Finds wide loads, stores and byte swaps in bytewise code", mergeAccesses},
      {"expand-division", "Multiplies in place of dividing by a constant", expandDivisions},
      {"share-slots", "Gives slots the same memory if their lifetimes do not overlap", shareSlots},
      {"split-conditions", "Turns a branch on two conditions into two branches", splitConditions},
      {"sink", "Moves values down to the rarer block that needs them", sinkValues},
      {"split-returns", "Gives early exits a return that needs no frame", splitReturns},
      {"tail-calls", "Marks the calls that may become tail calls", allowTailCalls},

      {.name = "check-cpus", .summary = "Refuses calls that cannot work between functions for different CPUs",
       .run = checkCpuBoundaries, .needsTarget = true, .keepsDominance = true},
      {"legalize-vectors", "Splits, pads or scalarises the vectors that the machine lacks", legalizeVectors, needsTarget,
       {"optimize"}},
      {"select", "Turns portable instructions into the target's", selectInstructions, needsTarget, {"optimize"}},
      {"hoist-constants", "Builds a loop's constants before it", hoistConstants, needsTarget},
      {"allocate", "Assigns machine registers and spill slots", assignRegisters, needsTarget, {"optimize", "locations"}},
      {"frame", "Adds the prologue and epilogues", buildFrame, needsTarget, {"optimize"}},
      {"merge-pads", "Lets invokes share equal landing pads", mergeLandingPads, needsTarget},
      {"layout", "Orders blocks by frequency, and aligns loops", layOutBlocks, needsTarget},
      {"duplicate-tails", "Gives each case of an interpreter its own dispatch", duplicateTails, needsTarget},
  };
}

constexpr std::array<Phase, 6> standardPhases{{
    {"codegen", "From portable or machine code to finished code", "select,allocate,frame"},
    {"O0", "Quick compilation", "home-variables(pin=all),simplify-cfg,promote,legalize,fold,codegen"},
    {"always-inline", "What comes before O0 if the input is only right once it is inlined",
     "home-variables(pin=callers),simplify-cfg,promote,inline(only=always),answer-queries"},
    {"simplify", "What makes a function smaller; the inliner runs it on each",
     "number,split-slots,number(if=rewritten),dce,prune-invokes,clean-cfg"},
    {"optimize", "All optimisation of portable code",
     "home-variables,simplify-cfg,recover-switches,promote,tail-recursion,legalize,expect,reaper,"
     "inline(each=simplify),answer-queries,"
     "rotate-loops,thread-jumps,number(if=rewritten),if-convert,unroll,split-slots,"
     "propagate(if=hot),dead-stores(if=hot),"
     "merge-accesses,hoist,reduce-strength,expand-division,number(if=rewritten),"
     "fold,dce,prune-invokes,share-slots,clean-cfg,if-convert,split-conditions,sink,split-returns"},
    {"O2", "Optimising compilation",
     "optimize,tail-calls,legalize-vectors(optimize=yes),select(optimize=yes),hoist-constants,"
     "allocate(optimize=yes),frame(optimize=yes),merge-pads,layout,duplicate-tails"},
}};
// clang-format on

}  // namespace

void installStandardPasses(Registry& registry) {
  for (Pass& pass : standardPasses()) registry.addPass(std::move(pass));
  for (const Phase& phase : standardPhases) registry.addPhase(phase);
}

}  // namespace usm
