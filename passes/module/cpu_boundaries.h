#pragma once

#include <optional>

#include "engine/ir/function.h"
#include "engine/plugin/target_machine.h"

// What may cross between functions that are compiled for different features.
namespace usm::passes {

// What a function's code asks of the machine of any function that it is copied into.
class MachineNeeds {
 public:
  MachineNeeds() = default;
  // `machine` is the module's, and may be null.
  MachineNeeds(const Function& function, const TargetMachine* machine);

  // Whether the code of `callee` is right in this function too.
  bool canHost(const MachineNeeds& callee) const;

 private:
  std::optional<TargetMachine> machine_;  // none if all functions have the same
  bool needsFeatures_ = false;
  unsigned widestPassedVector_ = 0;  // in bits, of the calls that it makes
};

}  // namespace usm::passes
