#pragma once

#include <string>
#include <vector>

#include "engine/pipeline/pipeline.h"

namespace usm {

// Where a job's time went.
struct JobStatistics {
  using Clock = StageStatistics::Clock;

  explicit JobStatistics(const Pipeline& pipeline) : passes(pipeline.steps().size()) {}
  JobStatistics& operator+=(const JobStatistics& other);
  std::string table(const Pipeline& pipeline) const;

  Clock::duration index{};  // with loading plugins
  StageStatistics read;
  StageStatistics fetch;  // of a function that a pass over the module has left
  std::vector<StageStatistics> passes;
  StageStatistics emit;
  Clock::duration finish{};
};

}  // namespace usm
