// Threads only work ahead. They stop at the first trouble of any kind, and a single thread then goes
// through the functions in order and compiles whichever are missing. So the error that gets out is always
// the first in the input, and a job that runs short of memory or threads goes on with what it has.
#include "api/function_stream.h"

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <thread>

namespace usm {
namespace {

// With less text than this to read, a thread costs more than it saves.
constexpr size_t sourceBytesPerThread = 32 * 1024;
// A thread's stack and its arena in malloc reserve 72 MiB. Together they may take a quarter of a limit.
constexpr uint64_t addressSpacePerThread = uint64_t{4} * 72 << 20;

size_t threadCountFor(const Job& job) {
  if (job.options.threads <= 1 || job.pipeline.observer) return 1;
  rlimit addressSpace{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addressSpace);
  return std::min<size_t>({job.options.threads, job.module.functions.size(),
                           job.module.source.size() / sourceBytesPerThread,
                           addressSpace.rlim_cur / addressSpacePerThread});
}

class Worker {
 public:
  Worker(const Job& job, const FunctionSink& sink, bool measures) : job_(job), sink_(sink) {
    if (measures) statistics.emplace(job.pipeline);
  }

  void compile(size_t index, FunctionOutput& output) {
    measure(&JobStatistics::read,
            [&] { job_.reader->read(job_.module.functions[index], function_, workspace_); });
    job_.pipeline.run(function_, workspace_, statistics ? statistics->passes : std::span<StageStatistics>());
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
  Function function_;
  Workspace workspace_;
};

using Outputs = std::vector<std::optional<FunctionOutput>>;

Outputs workAhead(const Job& job, const FunctionSink& sink, JobStatistics* statistics, size_t threadCount) {
  Outputs outputs(job.module.functions.size());
  std::atomic<size_t> next = 0;
  std::mutex statisticsMutex;
  auto work = [&] {
    try {
      Worker worker(job, sink, statistics != nullptr);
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

  std::vector<std::jthread> threads;
  try {
    while (threads.size() + 1 < threadCount) threads.emplace_back(work);
  } catch (const std::system_error&) {
    // Those that did start share the work.
  }
  work();
  threads.clear();
  return outputs;
}

}  // namespace

void streamFunctions(const Job& job, const FunctionSink& sink, JobStatistics* statistics) {
  const size_t threadCount = threadCountFor(job);
  Outputs ready = threadCount > 1 ? workAhead(job, sink, statistics, threadCount) : Outputs();

  Worker worker(job, sink, statistics != nullptr);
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
}

}  // namespace usm
