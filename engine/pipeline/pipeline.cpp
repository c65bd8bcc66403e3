#include "engine/pipeline/pipeline.h"

#include <algorithm>

#include "engine/ir/exceptions.h"
#include "engine/ir/verifier.h"

namespace usm {
namespace {

bool contains(const std::vector<std::string_view>& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

template <class Item>
const Item* findNamed(const std::deque<Item>& items, std::string_view name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const Item& it) { return it.name == name; });
  return found == items.end() ? nullptr : &*found;
}

class StepScanner {
 public:
  explicit StepScanner(std::string_view text) : whole_(text), rest_(text) { skipSpaces(); }

  bool isAtEnd() const { return rest_.empty(); }

  bool accept(char punctuation) {
    if (!rest_.starts_with(punctuation)) return false;
    rest_.remove_prefix(1);
    skipSpaces();
    return true;
  }

  std::string_view word(std::string_view meaning) {
    const auto ends = [](char c) { return c == ',' || c == '(' || c == ')' || c == '=' || c == ' '; };
    const std::string_view found(rest_.begin(), std::ranges::find_if(rest_, ends));
    if (found.empty()) expected(meaning);
    rest_.remove_prefix(found.size());
    skipSpaces();
    return found;
  }

  std::vector<PassOption> options() {
    std::vector<PassOption> found;
    if (!accept('(') || accept(')')) return found;
    do {
      const std::string_view name = word("an option's name");
      if (!accept('=')) expected("'='");
      found.push_back({std::string(name), std::string(word("an option's value"))});
    } while (accept(','));
    if (!accept(')')) expected("',' or ')'");
    return found;
  }

  [[noreturn]] void expected(std::string_view what) const {
    if (isAtEnd()) fail({}, "expected {} at the end of the passes '{}'", what, whole_);
    fail({}, "expected {} before '{}' in the passes '{}'", what, rest_, whole_);
  }

 private:
  void skipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  std::string_view whole_;
  std::string_view rest_;
};

void checkOptions(const Pass& pass, const std::vector<PassOption>& options) {
  std::vector<std::string_view> seen;
  for (const PassOption& option : options) {
    if (!contains(pass.optionNames, option.name)) {
      fail({}, "the pass '{}' has no option '{}'", pass.name, option.name);
    }
    if (contains(seen, option.name)) fail({}, "the pass '{}' is given '{}' twice", pass.name, option.name);
    seen.push_back(option.name);
  }
}

void verifyAfter(const Pass* pass, const Function& function, Workspace& workspace) {
  try {
    verify(function, workspace);
  } catch (const CompileError& error) {
    fail(error.location(), "'{}' is invalid after {}: {}", function.symbol().name,
         pass == nullptr ? "reading" : fmt::format("the pass '{}'", pass->name), error.what());
  }
}

}  // namespace

void StageStatistics::record(Clock::time_point start, const Function& function) {
  time += Clock::now() - start;
  blocks += function.layout().size();
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      instructions++;
      if (function.isPhi(id)) phis++;
    }
  }
}

StageStatistics& StageStatistics::operator+=(const StageStatistics& other) {
  time += other.time;
  instructions += other.instructions;
  blocks += other.blocks;
  phis += other.phis;
  return *this;
}

void Pipeline::append(std::string_view text, const Registry& registry) {
  std::vector<std::string_view> openPhases;
  expand(text, registry, openPhases);
}

void Pipeline::expand(std::string_view text, const Registry& registry,
                      std::vector<std::string_view>& openPhases) {
  StepScanner scanner(text);
  if (scanner.isAtEnd()) return;
  do {
    const std::string_view name = scanner.word("the name of a pass");
    std::vector<PassOption> options = scanner.options();
    if (const Pass* pass = findNamed(registry.passes(), name)) {
      checkOptions(*pass, options);
      steps_.push_back({pass, std::move(options)});
      if (pass->runOnModule != nullptr) expandNested(registry, openPhases);
    } else if (const Phase* phase = findNamed(registry.phases(), name)) {
      if (!options.empty()) fail({}, "'{}' is a phase, and only a pass takes options", name);
      expandPhase(*phase, registry, openPhases);
    } else {
      fail({}, "unknown pass or phase '{}'{}", name,
           openPhases.empty() ? "" : fmt::format(" in the phase '{}'", openPhases.back()));
    }
  } while (scanner.accept(','));
  if (!scanner.isAtEnd()) scanner.expected("','");
}

void Pipeline::expandNested(const Registry& registry, std::vector<std::string_view>& openPhases) {
  const size_t owner = steps_.size() - 1;
  expand(std::string(valueOf(steps_[owner].options, "each")), registry, openPhases);
  for (size_t i = owner + 1; i < steps_.size(); i++) {
    if (const Pass& pass = *steps_[i].pass; pass.runOnModule != nullptr || pass.needsTarget)
      fail({}, "'{}' cannot run inside '{}'", pass.name, steps_[owner].pass->name);
    steps_[owner].nestedCount++;
  }
}

void Pipeline::expandPhase(const Phase& phase, const Registry& registry,
                           std::vector<std::string_view>& openPhases) {
  if (contains(openPhases, phase.name)) fail({}, "the phase '{}' includes itself, in a cycle", phase.name);
  const size_t stepsBefore = steps_.size();
  openPhases.push_back(phase.name);
  expand(phase.steps, registry, openPhases);
  openPhases.pop_back();
  if (steps_.size() > stepsBefore) steps_.back().endedPhases.push_back(phase.name);
}

void Pipeline::supplyOption(std::string_view pass, const PassOption& option, bool isForLastOnly) {
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    if (step->pass->name != pass) continue;
    if (valueOf(step->options, option.name).empty()) step->options.push_back(option);
    if (isForLastOnly) return;
  }
}

void Pipeline::watch(std::string_view name) {
  bool isFound = false;
  std::string running;
  for (Step& step : steps_) {
    running.append(running.empty() ? "" : ",").append(step.pass->name);
    if (name == "all" || step.pass->name == name || contains(step.endedPhases, name)) {
      step.isWatched = isFound = true;
    }
  }
  if (!isFound) fail({}, "cannot print after '{}': the passes that run are '{}'", name, running);
}

bool Pipeline::needsTarget() const {
  return std::any_of(steps_.begin(), steps_.end(), [](const Step& step) { return step.pass->needsTarget; });
}

PassContext Pipeline::contextFor(size_t step, Workspace& workspace) const {
  return {workspace, machine ? &*machine : nullptr, runsInMemory,
          verifies,  steps_[step].options,          steps_[step].pass->name,
          fuel};
}

void Pipeline::finishStep(size_t step, Function& function, Workspace& workspace) const {
  if (function.mayHaveInvokes()) restoreInvokes(function);
  function.isReadAsSsa &= steps_[step].pass->keepsDominance;
  // Shown first, so that a function which fails the check can be seen.
  if (steps_[step].isWatched && observer) observer(function, &steps_[step]);
  if (verifies) verifyAfter(steps_[step].pass, function, workspace);
}

void Pipeline::run(Function& function, Workspace& workspace, std::span<StageStatistics> statistics,
                   size_t first, size_t end) const {
  if (observer && first == 0) observer(function, nullptr);
  if (verifies && first == 0) verifyAfter(nullptr, function, workspace);
  std::optional<TargetMachine> own;
  if (machine) own = machine->forFunction(function.module(), function.symbol().options);
  for (size_t i = first; i < std::min(end, steps_.size()); i++) {
    PassContext context = contextFor(i, workspace);
    if (own) context.machine = &*own;
    StageStatistics::Clock::time_point start;
    if (!statistics.empty()) start = StageStatistics::Clock::now();
    steps_[i].pass->run(function, context);
    if (!statistics.empty()) statistics[i].record(start, function);
    finishStep(i, function, workspace);
  }
}

}  // namespace usm
