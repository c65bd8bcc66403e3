#include "driver/module_stages.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <mutex>
#include <new>
#include <numeric>

#include "driver/library_linker.h"
#include "driver/reached_functions.h"
#include "driver/threads.h"
#include "engine/ir/body_copier.h"
#include "engine/pipeline/pass.h"

namespace usm {
namespace {

class StoredBodies final : public BodyReader {
 public:
  StoredBodies(Module& module, std::vector<Function> bodies) : bodies_(std::move(bodies)) {
    for (uint32_t i = 0; i < module.functions.size(); i++) module.functions[i].sourceOffset = i;
  }

  void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const override {
    workspace.scratch<BodyCopier>().compact(bodies_[definition.sourceOffset], function);
  }

 private:
  const std::vector<Function> bodies_;
};

class ModuleStages final : public WholeModule {
 public:
  ModuleStages(Job& job, std::vector<Function>& allBodies, bool measures)
      : WholeModule(job.module, allBodies), job_(job), pipeline_(job.pipeline) {
    for (size_t i = std::max<size_t>(threadCountFor(job), 1); i > 0; i--) {
      workers_.emplace_back();
      if (measures) workers_.back().statistics.emplace(pipeline_);
    }
  }

  // Gives the step after the last module pass.
  size_t run() {
    const auto& steps = pipeline_.steps();
    size_t done = 0;
    for (step_ = 0; step_ < steps.size(); step_++) {
      if (steps[step_].pass->runOnModule == nullptr) continue;
      done == 0 ? readAll() : forAll([&](size_t index, PassContext& context) {
        runSteps(bodies[index], context, done, step_);
      });
      runModulePass();
      done = step_ + 1 + steps[step_].nestedCount;
    }
    return done;
  }

  void addStatisticsTo(JobStatistics& total) const {
    for (const Worker& worker : workers_) total += *worker.statistics;
  }

  void forEach(std::span<const size_t> indices, const Work& work) override {
    std::atomic<size_t> next = 0;
    std::atomic<size_t> nextWorker = 0;
    std::mutex failureMutex;
    std::pair<size_t, std::exception_ptr> failure{indices.size(), nullptr};
    runOnThreads(std::min(workers_.size(), indices.size()), [&] {
      PassContext context = pipeline_.contextFor(step_, workers_[nextWorker++].workspace);
      for (size_t at = next++; at < indices.size(); at = next++) {
        const auto stopWith = [&](const std::exception_ptr& exception) {
          next = indices.size();
          const std::lock_guard lock(failureMutex);
          if (at < failure.first) failure = {at, exception};
        };
        try {
          work(indices[at], context);
        } catch (const std::bad_alloc&) {
          // A plugin's may lie in the reserve of another C++ runtime, which our exception_ptr cannot free.
          stopWith(std::make_exception_ptr(std::bad_alloc()));
        } catch (...) {
          stopWith(std::current_exception());
        }
      }
    });
    if (failure.second) std::rethrow_exception(failure.second);
  }

  void runNested(Function& function, PassContext& context) override {
    Worker& worker = workerOf(context);
    const auto start = StageStatistics::Clock::now();
    pipeline_.finishStep(step_, function, context.workspace);
    runSteps(function, context, step_ + 1, step_ + 1 + pipeline_.steps()[step_].nestedCount);
    worker.nestedTime += StageStatistics::Clock::now() - start;
  }

  void link(std::string_view library) override { linkLibrary(library, *job_.registry, module, bodies); }
  void report(std::string_view text) override {
    if (job_.options.report) job_.options.report(text);
  }

 private:
  struct Worker {
    Workspace workspace;
    Function function;
    std::optional<JobStatistics> statistics;
    StageStatistics::Clock::duration nestedTime{};
  };

  Worker& workerOf(const PassContext& context) {
    return *std::ranges::find(workers_, &context.workspace, [](Worker& it) { return &it.workspace; });
  }

  void forAll(const Work& work) {
    std::vector<size_t> indices(bodies.size());
    std::iota(indices.begin(), indices.end(), 0);
    forEach(indices, work);
  }

  void runSteps(Function& function, PassContext& context, size_t first, size_t end) {
    std::optional<JobStatistics>& statistics = workerOf(context).statistics;
    pipeline_.run(function, context.workspace, statistics ? statistics->passes : std::span<StageStatistics>(),
                  first, end);
  }

  void read(size_t index, Worker& worker) {
    const auto start = StageStatistics::Clock::now();
    job_.reader->read(module.functions[index], worker.function, worker.workspace);
    if (worker.statistics) worker.statistics->read.record(start, worker.function);
    PassContext context = pipeline_.contextFor(step_, worker.workspace);
    runSteps(worker.function, context, 0, step_);
    bodies[index] = worker.workspace.scratch<BodyCopier>().compacted(worker.function);
  }

  void readAll() {
    bodies.resize(module.functions.size());
    // A dialect's lowering may add references, and the reaper cannot explain what it has not seen.
    if (!module.dialects.empty() || !job_.options.why.empty() || !hasDefinitionsOnDemand(module))
      return forAll([&](size_t index, PassContext& context) { read(index, workerOf(context)); });
    const auto visit = [&](size_t index, size_t thread, std::vector<SymbolId>& references) {
      try {
        read(index, workers_[thread]);
      } catch (...) {
        // It may be in any state, and the function may be tried again.
        workers_[thread].workspace = {};
        throw;
      }
      appendReferences(bodies[index], references);
    };
    const Reachability reachability = visitReachedFunctions(module, workers_.size(), visit);
    std::vector<Function> reached;
    for (size_t i = 0; i < bodies.size(); i++) {
      if (reachability.isReached(module.functions[i].symbol)) reached.push_back(std::move(bodies[i]));
    }
    bodies = std::move(reached);
    removeDefinitions(module, bodies, [&](SymbolId symbol) { return !reachability.isReached(symbol); });
  }

  void runModulePass() {
    const Pipeline::Step& step = pipeline_.steps()[step_];
    Worker& own = workers_.front();
    options = step.options;
    own.nestedTime = {};
    auto start = StageStatistics::Clock::now();
    step.pass->runOnModule(*this);
    start += own.nestedTime;
    for (Function& function : bodies) {
      if (own.statistics) own.statistics->passes[step_].record(start, function);
      if (step.nestedCount == 0) pipeline_.finishStep(step_, function, own.workspace);
      start = StageStatistics::Clock::now();
    }
  }

  Job& job_;
  const Pipeline& pipeline_;
  std::deque<Worker> workers_;
  size_t step_ = 0;
};

}  // namespace

void runModuleStages(Job& job, JobStatistics* statistics) {
  const auto isOverModule = [](const Pipeline::Step& step) { return step.pass->runOnModule != nullptr; };
  if (std::ranges::none_of(job.pipeline.steps(), isOverModule)) return;
  std::vector<Function> bodies;
  ModuleStages stages(job, bodies, statistics != nullptr);
  job.firstStep = stages.run();
  if (statistics != nullptr) stages.addStatisticsTo(*statistics);
  job.reader = std::make_unique<StoredBodies>(job.module, std::move(bodies));
}

}  // namespace usm
