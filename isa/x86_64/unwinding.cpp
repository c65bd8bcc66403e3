// The System V AMD64 psABI, "DWARF Register Number Mapping".
#include "engine/code/unwinding.h"
#include "engine/plugin/target_parts.h"
#include "isa/x86_64/instructions.h"

namespace usm::x86_64 {
namespace {

using Kind = FrameStep::Kind;

uint8_t dwarfNumber(MachineRegister reg) {
  constexpr std::array<uint8_t, 8> first{0, 2, 1, 3, 7, 6, 4, 5};
  return reg < R8 ? first[reg] : reg < Xmm0 ? reg : reg + 1;
}

void describe(const Function& function, InstructionId id, std::vector<FrameStep>& steps) {
  const size_t row = function[id].opcode - function.isa->firstOpcode;
  const auto uses = function.uses(id);
  const auto target = [&] { return function.defs(id)[0].machineRegister(); };
  const auto is = [&](Op op, Shape shape) { return row == rowFor(op, Size::Q, shape); };
  const auto access = [&](Kind kind, MachineRegister reg) {
    if (uses[0].isMachine() && uses[1].isNone())
      steps.push_back({kind, reg, uses[0].machineRegister(), uses[0].value});
  };
  if (is(Op::Push, Shape::None)) {
    steps.push_back({Kind::Save, uses[0].machineRegister(), Rsp, -8});
    steps.push_back({Kind::Set, Rsp, Rsp, -8});
  } else if (is(Op::Pop, Shape::None)) {
    steps.push_back({Kind::Restore, target(), Rsp, 0});
    steps.push_back({Kind::Set, Rsp, Rsp, 8});
  } else if (is(Op::Add, Shape::RI) || is(Op::Sub, Shape::RI)) {
    steps.push_back({Kind::Set, target(), target(), is(Op::Add, Shape::RI) ? uses[1].value : -uses[1].value});
  } else if (is(Op::Mov, Shape::RR)) {
    steps.push_back({Kind::Set, target(), uses[0].machineRegister(), 0});
  } else if (is(Op::Probe, Shape::None)) {
    steps.push_back({Kind::Probe, Rsp, uses[0].machineRegister(), 0});
  } else if (is(Op::Lea, Shape::RM)) {
    access(Kind::Set, target());
  } else if (is(Op::Mov, Shape::RM)) {
    access(Kind::Restore, target());
  } else if (is(Op::Mov, Shape::MR)) {
    access(Kind::Save, uses[2].machineRegister());
  }
}

}  // namespace

const Unwinding unwinding{
    .dwarfNumber = dwarfNumber, .returnColumn = 16, .describe = describe, .landingRegisters = {Rax, Rdx}};

}  // namespace usm::x86_64
