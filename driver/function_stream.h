#pragma once

#include <functional>

#include "driver/job.h"
#include "driver/statistics.h"
#include "engine/code/machine_code.h"

namespace usm {

// What one function becomes.
struct FunctionOutput {
  const Isa* isa = nullptr;
  std::string text;
  MachineCode code;
  DescribedFunction described;
};

// In both of these, `index` is the function's place in Module::functions.
struct FunctionSink {
  // Called on any thread, in any order, with an output whose text is empty.
  std::function<void(size_t index, const Function&, Workspace&, FunctionOutput&)> emit;
  // Called on the caller's thread, in order.
  std::function<void(size_t index, const FunctionOutput&)> collect;
};

// Takes each function from its text through the job's passes to the sink. What is collected, and which
// error is thrown, does not depend on the number of threads. `statistics` may be null.
void streamFunctions(const Job& job, const FunctionSink& sink, JobStatistics* statistics);

// The same, but it neither reads nor collects what may be dropped and is unused, and removes that from the
// module. It calls `begin` once the module's definitions are final, before it collects the first.
void streamNeededFunctions(Job& job, const FunctionSink& sink, const std::function<void()>& begin,
                           JobStatistics* statistics);

}  // namespace usm
