#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/pipeline/workspace.h"

namespace usm {

// From `name(option=value)`.
struct PassOption {
  std::string name;
  std::string value;
};

struct PassContext {
  Workspace& workspace;
  const Isa* targetIsa = nullptr;  // set if any pass of the pipeline needs a target
  bool runsInMemory = false;       // the code is for the in-memory loader, not for a linker
  bool verifies = false;           // a pass that can check its own work should
  std::span<const PassOption> options;
};

// A transformation of one function. It keeps no state outside the workspace, since functions go
// through it on several threads.
struct Pass {
  std::string_view name;
  std::string_view summary;
  void (*run)(Function&, PassContext&) = nullptr;
  bool needsTarget = false;
  std::vector<std::string_view> optionNames;
};

// A name for a list of passes and phases.
struct Phase {
  std::string_view name;
  std::string_view summary;
  std::string_view steps;  // as for --passes
};

}  // namespace usm
