#include "engine/plugin/target_machine.h"

#include "engine/plugin/target.h"

namespace usm {

TargetMachine::TargetMachine(const Isa& hardware)
    : isa_(&hardware), platform_(&hardware.target->platforms.front()) {
  for (size_t i = 0; i < target().features.size(); i++) {
    if (!target().features[i].isBaseline) continue;
    features_ |= uint64_t{1} << i;
    native_ |= target().features[i].operations;
  }
}

const Target& TargetMachine::target() const { return *isa_->target; }

std::string TargetMachine::triple() const {
  return fmt::format("{}-{}-{}", target().architecture, system().name, system().environment);
}

}  // namespace usm
