// The RISC-V ELF psABI, "DWARF Register Numbers", which are ours too.
#include "engine/code/unwinding.h"
#include "engine/plugin/target_parts.h"
#include "isa/riscv64/instructions.h"

namespace usm::riscv64 {
namespace {

using Kind = FrameStep::Kind;

void describe(const Function& function, InstructionId id, std::vector<FrameStep>& steps) {
  const auto uses = function.uses(id);
  const auto add = [&](Kind kind, const Operand& reg, const Operand& base, int64_t more = 0) {
    if (base.isMachine())
      steps.push_back({kind, reg.machineRegister(), base.machineRegister(), base.value + more});
  };
  switch (Encoding::of(function.rowOf(id)).op) {
    case Op::Lea: return add(Kind::Set, function.defs(id)[0], uses[0]);
    case Op::AddI:  // also `mv` and `nop`
      if (!uses.empty()) add(Kind::Set, function.defs(id)[0], uses[0], uses.size() > 1 ? uses[1].value : 0);
      return;
    case Op::Probe: return add(Kind::Probe, function.defs(id)[0], uses[0]);
    case Op::Ld:
    case Op::Fld: return add(Kind::Restore, function.defs(id)[0], uses[0]);
    case Op::Sd:
    case Op::Fsd: return add(Kind::Save, uses[0], uses[1]);
    default: return;
  }
}

}  // namespace

const Unwinding unwinding{.dwarfNumber = [](MachineRegister reg) { return reg; },
                          .returnColumn = Ra,
                          .link = Ra,
                          .describe = describe,
                          .landingRegisters = {A0, A0 + 1}};

}  // namespace usm::riscv64
