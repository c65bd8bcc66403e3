#pragma once

#include <functional>

#include "engine/pipeline/pass.h"

namespace usm {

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
