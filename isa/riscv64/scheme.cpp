#include "engine/plugin/target_parts.h"
#include "isa/riscv64/registers.h"
#include "schemes/machine_register_scheme.h"

namespace usm::riscv64 {
namespace {

// There are no flags and no partial writes, so the rows say nearly all.
class RiscvScheme final : public MachineRegisterScheme {
 public:
  using MachineRegisterScheme::MachineRegisterScheme;

 protected:
  MachineRegister linkRegister() const override { return Ra; }
};

}  // namespace

std::unique_ptr<SsaConstructionScheme> newScheme(Function& function) {
  return newMachineScheme<RiscvScheme>(function);
}

}  // namespace usm::riscv64
