#include "engine/plugin/target_machine.h"

#include "engine/plugin/cpu_names.h"
#include "engine/plugin/target.h"

namespace usm {

TargetMachine::TargetMachine(const Isa& hardware, FeatureSet more)
    : isa_(&hardware), platform_(&hardware.target->platforms.front()) {
  features_ = ofModule_ = withImplied(cpus(), more);
  for (size_t i = 0; i < cpus().features.size(); i++) {
    if (cpus().features[i].changesConvention) ofConvention_ |= featureSet(i);
  }
  keepsConvention_ = ~withDependants(cpus(), ofConvention_);
}

TargetMachine TargetMachine::forFunction(const Module& module, const FunctionOptions& options) const {
  TargetMachine machine = *this;
  const FeatureSet own = options.cpu != 0 ? module.cpuOf(options).features : ofModule_;
  const bool wouldChangeConvention = (ofModule_ & ~own & ofConvention_) != 0;
  machine.features_ = own | (wouldChangeConvention ? ofModule_ & keepsConvention_ : ofModule_);
  return machine;
}

const Target& TargetMachine::target() const { return *isa_->target; }

const Cpus& TargetMachine::cpus() const { return *target().cpus; }

bool TargetMachine::isNative(Opcode opcode, Type type) const {
  return cpus().isNative != nullptr && cpus().isNative(*this, opcode, type);
}

std::string TargetMachine::triple() const {
  return fmt::format("{}-{}-{}", target().architecture, system().name, system().environment);
}

}  // namespace usm
