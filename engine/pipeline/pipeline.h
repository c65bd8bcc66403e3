#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/plugin/registry.h"

namespace usm {

// The time that a stage took and the size of what it left, summed over functions.
struct StageStatistics {
  using Clock = std::chrono::steady_clock;

  Clock::duration time{};
  uint64_t instructions = 0;
  uint64_t blocks = 0;
  uint64_t phis = 0;

  // For a stage that began at `start` and has just ended.
  void record(Clock::time_point start, const Function& function);
  StageStatistics& operator+=(const StageStatistics& other);
};

// A list of passes with their options. Once it is set up, any number of threads may run it.
class Pipeline {
 public:
  struct Step {
    const Pass* pass;
    std::vector<PassOption> options;
    std::vector<std::string_view> endedPhases;
    bool isWatched = false;
    size_t nestedCount = 0;  // how many of the steps after a module pass are its own to run
  };

  // Appends the steps of "a,b(option=value,other=value),phase". Fails for anything else.
  void append(std::string_view text, const Registry& registry);
  // Gives the option to each step of that pass that does not have it, or only to the last.
  void supplyOption(std::string_view pass, const PassOption& option, bool isForLastOnly);
  // Has `observer` called after each pass or phase of that name, or after every pass for "all".
  void watch(std::string_view name);

  const std::vector<Step>& steps() const { return steps_; }
  bool needsTarget() const;

  // The steps from `first` up to `end`, none of which may be a module pass. `statistics` is empty or has an
  // entry per step.
  void run(Function& function, Workspace& workspace, std::span<StageStatistics> statistics = {},
           size_t first = 0, size_t end = SIZE_MAX) const;
  // For whoever runs a module pass. The second shows and verifies what a step has left.
  PassContext contextFor(size_t step, Workspace& workspace) const;
  void finishStep(size_t step, Function& function, Workspace& workspace) const;

  std::optional<TargetMachine> machine;
  bool runsInMemory = false;
  bool verifies = false;  // before the first pass and after each
  Fuel* fuel = nullptr;
  // It may rename registers. It gets no step for a function that has just been read.
  std::function<void(Function&, const Step*)> observer;

 private:
  void expand(std::string_view text, const Registry& registry, std::vector<std::string_view>& openPhases);
  void expandNested(const Registry& registry, std::vector<std::string_view>& openPhases);
  void expandPhase(const Phase& phase, const Registry& registry, std::vector<std::string_view>& openPhases);

  std::vector<Step> steps_;
};

}  // namespace usm
