#pragma once

#include "assembly/analysis/frame_directives.h"
#include "assembly/assign/interprocedural_liveness.h"

namespace usm::assembly {

// All that has to be known before a register is changed.
struct FileAnalysis {
  explicit FileAnalysis(const Listing& listing)
      : classes(listing),
        routines(findRoutines(listing)),
        facts(gatherFacts(listing, routines)),
        liveness(listing, routines, facts),
        regions(listing, routines) {}
  FileAnalysis(const FileAnalysis&) = delete;
  FileAnalysis& operator=(const FileAnalysis&) = delete;

  const RegisterClasses classes;
  const Routines routines;
  const IdVector<RoutineId, RoutineFacts> facts;
  const InterproceduralLiveness liveness;
  const FrameRegions regions;
};

inline void requireAnalysable(const Listing& listing, const Routine& routine) {
  if (!routine.obstacleAt) return;
  fail(locationOf(routine.obstacleAt), "'{}' cannot be analysed: {}", listing.labels[routine.label].name,
       routine.obstacle);
}

}  // namespace usm::assembly
