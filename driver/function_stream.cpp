// Threads only work ahead. They stop at the first trouble of any kind, and a single thread then goes
// through the functions in order and compiles whichever are missing. So the error that gets out is always
// the first in the input, and a job that runs short of memory or threads goes on with what it has.
#include "driver/function_stream.h"

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "driver/reached_functions.h"
#include "driver/threads.h"
#include "driver/workbench.h"

namespace usm {
namespace {

class Worker {
 public:
  Worker(const Job& job, const FunctionSink& sink, WorkerState& state, bool measures)
      : job_(job), sink_(sink), function_(state.function), workspace_(state.workspace) {
    if (measures) statistics.emplace(job.pipeline);
  }

  void compile(size_t index, FunctionOutput& output) {
    measure(job_.firstStep == 0 ? &JobStatistics::read : &JobStatistics::fetch,
            [&] { job_.reader->read(job_.module.functions[index], function_, workspace_); });
    job_.pipeline.run(function_, workspace_, statistics ? statistics->passes : std::span<StageStatistics>(),
                      job_.firstStep);
    output.isa = function_.isa;
    output.text.clear();
    measure(&JobStatistics::emit, [&] { sink_.emit(index, function_, workspace_, output); });
  }

  std::optional<JobStatistics> statistics;

 private:
  template <class Work>
  void measure(StageStatistics JobStatistics::* stage, Work work) {
    if (!statistics) return work();
    const auto start = StageStatistics::Clock::now();
    work();
    (*statistics.*stage).record(start, function_);
  }

  const Job& job_;
  const FunctionSink& sink_;
  Function& function_;
  Workspace& workspace_;
};

using Outputs = std::vector<std::optional<FunctionOutput>>;

Outputs workAhead(const Job& job, const FunctionSink& sink, JobStatistics* statistics, size_t threadCount) {
  Outputs outputs(job.module.functions.size());
  std::atomic<size_t> next = 0;
  std::mutex statisticsMutex;
  auto work = [&] {
    try {
      WorkerState state;
      Worker worker(job, sink, state, statistics != nullptr);
      for (size_t index = next++; index < outputs.size(); index = next++) {
        FunctionOutput output;
        worker.compile(index, output);
        outputs[index] = std::move(output);
      }
      const std::lock_guard lock(statisticsMutex);
      if (statistics != nullptr) *statistics += *worker.statistics;
    } catch (const std::exception&) {
      next = outputs.size();
    }
  };
  runOnThreads(threadCount, work);
  return outputs;
}

}  // namespace

void streamFunctions(const Job& job, const FunctionSink& sink, JobStatistics* statistics) {
  const size_t threadCount = threadCountFor(job);
  Outputs ready = threadCount > 1 ? workAhead(job, sink, statistics, threadCount) : Outputs();

  Workbench* const workbench = job.options.workbench;
  std::unique_ptr<WorkerState> state = workbench != nullptr ? std::move(workbench->workerState) : nullptr;
  const Isa* const targetIsa = job.pipeline.machine ? &job.machine().isa() : nullptr;
  if (!state || state->targetIsa != targetIsa) state = std::make_unique<WorkerState>();
  state->targetIsa = targetIsa;
  Worker worker(job, sink, *state, statistics != nullptr);
  FunctionOutput output;
  for (size_t index = 0; index < job.module.functions.size(); index++) {
    if (index < ready.size() && ready[index]) {
      sink.collect(index, *ready[index]);
      ready[index].reset();
    } else {
      worker.compile(index, output);
      sink.collect(index, output);
    }
  }
  if (statistics != nullptr) *statistics += *worker.statistics;
  if (workbench != nullptr) workbench->workerState = std::move(state);
}

// The sections depend on which functions there are, so all outputs wait until that is known.
void streamNeededFunctions(Job& job, const FunctionSink& sink, const std::function<void()>& begin,
                           JobStatistics* statistics) {
  if (!hasDefinitionsOnDemand(job.module)) {
    begin();
    return streamFunctions(job, sink, statistics);
  }
  struct Thread {
    Thread(const Job& job, const FunctionSink& sink, bool measures) : worker(job, sink, state, measures) {}
    WorkerState state;
    Worker worker;
    FunctionOutput output;  // its buffers have grown to size, so each function gets an exact copy
  };
  std::deque<Thread> threads;
  for (size_t i = std::max<size_t>(threadCountFor(job), 1); i > 0; i--)
    threads.emplace_back(job, sink, statistics != nullptr);
  Outputs outputs(job.module.functions.size());
  const auto compile = [&](size_t index, size_t number, std::vector<SymbolId>& references) {
    Thread& thread = threads[number];
    try {
      thread.worker.compile(index, thread.output);
    } catch (...) {
      // It may be in any state, and the function may be tried again.
      thread.state.workspace = {};
      throw;
    }
    appendReferences(thread.state.function, references);
    outputs[index] = thread.output;
  };
  const Reachability reachability = visitReachedFunctions(job.module, threads.size(), compile);
  for (const Thread& thread : threads) {
    if (statistics != nullptr) *statistics += *thread.worker.statistics;
  }
  std::vector<Function> noBodies;
  removeDefinitions(job.module, noBodies, [&](SymbolId symbol) { return !reachability.isReached(symbol); });
  begin();
  for (size_t index = 0; std::optional<FunctionOutput> & output : outputs) {
    if (output) sink.collect(index++, *output);
    output.reset();
  }
}

}  // namespace usm
