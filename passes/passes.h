#pragma once

#include "engine/ir/exceptions.h"
#include "engine/pipeline/pass.h"
#include "isa/portable/wide/legalizer.h"

// Each is in the file of its name, and summarised in standard_passes.cpp.
namespace usm::passes {

void buildSsa(Function& function, PassContext& context);
void eliminateDeadCode(Function& function, PassContext& context);
void foldConstants(Function& function, PassContext& context);
void homeVariables(Function& function, PassContext& context);
void promoteSlots(Function& function, PassContext& context);
void simplifyControlFlow(Function& function, PassContext& context);

void allowTailCalls(Function& function, PassContext& context);
void answerQueries(Function& function, PassContext& context);
void applyExpectations(Function& function, PassContext& context);
void checkCpuBoundaries(Function& function, PassContext& context);
void cleanControlFlow(Function& function, PassContext& context);
void convertIfs(Function& function, PassContext& context);
void eliminateDeadStores(Function& function, PassContext& context);
void expandDivisions(Function& function, PassContext& context);
void hoistConstants(Function& function, PassContext& context);
void hoistInvariants(Function& function, PassContext& context);
void inlineCalls(WholeModule& whole);
void layOutBlocks(Function& function, PassContext& context);
void legalizeVectors(Function& function, PassContext& context);
void loopTailRecursion(Function& function, PassContext& context);
void mergeAccesses(Function& function, PassContext& context);
void mergeLandingPads(Function& function, PassContext& context);
void numberValues(Function& function, PassContext& context);
void propagate(Function& function, PassContext& context);
void pruneInvokes(Function& function, PassContext& context);
void reap(WholeModule& whole);
void recoverSwitches(Function& function, PassContext& context);
void reduceStrength(Function& function, PassContext& context);
void rotateLoops(Function& function, PassContext& context);
void duplicateTails(Function& function, PassContext& context);
void shareSlots(Function& function, PassContext& context);
void sinkValues(Function& function, PassContext& context);
void splitConditions(Function& function, PassContext& context);
void splitReturns(Function& function, PassContext& context);
void splitSlots(Function& function, PassContext& context);
void threadJumps(Function& function, PassContext& context);
void unrollLoops(Function& function, PassContext& context);

// In code_generation.cpp.
void selectInstructions(Function& function, PassContext& context);
void assignRegisters(Function& function, PassContext& context);
void buildFrame(Function& function, PassContext& context);

inline bool isPortable(const Function& function) { return function.isa->firstOpcode == core::Count; }
inline bool isMachineCode(const Function& function) { return function.isa->target != nullptr; }

// What a pass that needs SSA form begins with.
inline void requireSsa(Function& function, PassContext& context) {
  if (!function.isSsa) buildSsa(function, context);
}

inline void legalize(Function& function, PassContext& context) {
  if (!isPortable(function)) return;
  requireSsa(function, context);
  portable::legalizeWideIntegers(function, context);
}

// What an optimisation begins with, so that it meets no arithmetic on wide integers but what legalizer.h
// lists. False if it does not apply.
inline bool prepareToOptimize(Function& function, PassContext& context) {
  legalize(function, context);
  // One pass may run another, with no step of the pipeline between them.
  if (function.mayHaveInvokes()) restoreInvokes(function);
  return isPortable(function);
}

}  // namespace usm::passes
