#pragma once

#include "driver/job.h"
#include "driver/statistics.h"

namespace usm {

// If the job has a pass over the whole module, takes all functions through the passes up to the last such
// one. The job's reader then gives the functions as those left them, and its `firstStep` is the one that
// follows.
void runModuleStages(Job& job, JobStatistics* statistics);

}  // namespace usm
