#pragma once

#include <functional>
#include <string_view>

#include "engine/plugin/target_machine.h"
#include "engine/support/error.h"

// What a module says about the target that it was made for.
namespace usm::llvm {

struct Triple {
  std::string_view text;  // empty if the module has none
  Location location{0};

  std::string_view architecture() const { return text.substr(0, text.find('-')); }
  // Fails if the triple names another system, or if the target cannot take LLVM IR at all.
  void checkSystem(const TargetMachine& machine) const;
};

// Gives the machine that a module is compiled for, or fails.
using TargetChooser = std::function<TargetMachine(const Triple&)>;

// An empty layout stands for the target's own.
void checkDataLayout(const TargetMachine& machine, std::string_view layout, Location location);

}  // namespace usm::llvm
