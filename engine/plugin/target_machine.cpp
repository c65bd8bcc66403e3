#include "engine/plugin/target_machine.h"

#include "engine/plugin/target.h"

namespace usm {

NativeOperations& NativeOperations::operator|=(const NativeOperations& more) {
  rotates |= more.rotates;
  swapsBytes |= more.swapsBytes;
  countsZeros |= more.countsZeros;
  fusesMultiplyAdd |= more.fusesMultiplyAdd;
  checkedSums |= more.checkedSums;
  checkedProducts |= more.checkedProducts;
  multipliesWhole |= more.multipliesWhole;
  return *this;
}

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
