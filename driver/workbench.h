#pragma once

#include <memory>

#include "engine/pipeline/workspace.h"
#include "engine/plugin/registry.h"

namespace usm {

// Where one thread compiles function after function.
struct WorkerState {
  const Isa* targetIsa = nullptr;  // that the workspace has been used for
  Function function;
  Workspace workspace;
};

// What a job leaves for the next: the loaded plugins, and tables that have grown to size.
struct Workbench {
  std::shared_ptr<Registry> registry;
  std::unique_ptr<WorkerState> workerState;  // a job that fails keeps it, as it may be in any state
};

}  // namespace usm
