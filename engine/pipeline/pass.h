#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/pipeline/workspace.h"
#include "engine/plugin/target_machine.h"

namespace usm {

// From `name(option=value)`.
struct PassOption {
  std::string name;
  std::string value;
};

// Empty if the option is not given.
inline std::string_view valueOf(std::span<const PassOption> options, std::string_view name) {
  for (const PassOption& option : options) {
    if (option.name == name) return option.value;
  }
  return {};
}

// How many more rewrites the passes of a job may make. With it, the job has one thread.
struct Fuel {
  uint64_t left = 0;
  uint64_t spent = 0;
  // Where the last of it went.
  std::string_view pass;
  SymbolId function;
  Location location;
};

struct PassContext {
  // An optimisation asks just before each change that it could do without, when it is sure to make it.
  bool mayRewrite(const Function& function, Location location) const {
    function.isRewritten = true;
    if (fuel == nullptr) return true;
    if (fuel->left == 0) return false;
    *fuel = {fuel->left - 1, fuel->spent + 1, passName, function.symbolId(), location};
    return true;
  }
  bool mayRewrite(const Function& function, InstructionId id) const {
    return mayRewrite(function, function[id].location);
  }

  // The option `optimize=yes` of the passes that generate code.
  bool optimizes() const { return valueOf(options, "optimize") == "yes"; }

  Workspace& workspace;
  const TargetMachine* machine = nullptr;  // set if any pass of the pipeline needs a target
  bool runsInMemory = false;               // the code is for the in-memory loader, not for a linker
  bool verifies = false;                   // a pass that can check its own work should
  std::span<const PassOption> options;
  std::string_view passName;
  Fuel* fuel = nullptr;  // null: no limit
};

class WholeModule;

// A transformation of one function. It keeps no state outside the workspace, since functions go
// through it on several threads.
struct Pass {
  std::string_view name;
  std::string_view summary;
  void (*run)(Function&, PassContext&) = nullptr;
  bool needsTarget = false;
  std::vector<std::string_view> optionNames;
  // Instead of `run`, for a pass over all functions at once. If it has the option `each`, that names a phase
  // which it runs on functions as it sees fit.
  void (*runOnModule)(WholeModule&) = nullptr;
  bool keepsDominance = false;  // Function::isReadAsSsa still holds after it
};

// A name for a list of passes and phases.
struct Phase {
  std::string_view name;
  std::string_view summary;
  std::string_view steps;  // as for --passes
};

// What a pass over a whole module works on. Every function has been through the passes before it.
class WholeModule {
 public:
  using Work = std::function<void(size_t index, PassContext&)>;

  WholeModule(Module& owner, std::vector<Function>& allBodies) : module(owner), bodies(allBodies) {}

  // Does the work for each of these functions, on the job's threads, in any order. The work may change its
  // own function, and read those that are not in the list. The error that gets out is that of the first in
  // the list.
  virtual void forEach(std::span<const size_t> indices, const Work& work) = 0;
  // From within that work: runs the phase that the pass's option `each` names.
  virtual void runNested(Function& function, PassContext& context) = 0;
  // `library` is portable USM text that outlives the job. Of its functions and data, adds those that the
  // module names without defining them, and what they need.
  virtual void link(std::string_view library) = 0;
  // Shows the user text that they have asked for.
  virtual void report(std::string_view text) = 0;

  Module& module;
  std::vector<Function>& bodies;  // in the order of Module::functions; a pass adds to or removes from both
  std::span<const PassOption> options;

 protected:
  ~WholeModule() = default;
};

}  // namespace usm
