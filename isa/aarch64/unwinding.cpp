// DWARF for the Arm 64-bit Architecture (aadwarf64), "DWARF register names".
#include "engine/code/unwinding.h"
#include "engine/plugin/target_parts.h"
#include "isa/aarch64/instructions.h"

namespace usm::aarch64 {
namespace {

using Kind = FrameStep::Kind;

uint8_t dwarfNumber(MachineRegister reg) { return reg < V0 ? reg : reg - V0 + 64; }

// `address` is a base and then an index or, in the forms that move the base, a step.
void describeAccess(Kind kind, Form form, std::span<const Operand> values, std::span<const Operand> address,
                    std::vector<FrameStep>& steps) {
  const bool movesBase = form == Form::PreIndexed || form == Form::PostIndexed;
  if (!address[0].isMachine() || (!movesBase && (form != Form::Plain || !address[1].isNone()))) return;
  const MachineRegister base = address[0].machineRegister();
  int64_t offset = form == Form::PreIndexed ? address[1].value : address[0].value;
  for (const Operand& value : values) {
    steps.push_back({kind, value.machineRegister(), base, offset});
    offset += 8;
  }
  if (movesBase) steps.push_back({Kind::Set, base, base, address[1].value});
}

void describe(const Function& function, InstructionId id, std::vector<FrameStep>& steps) {
  const Encoding encoding = Encoding::of(function.rowOf(id));
  if (encoding.size != Size::X) return;
  const auto defs = function.defs(id);
  const auto uses = function.uses(id);
  const auto set = [&](int64_t offset) {
    if (uses[0].isMachine())
      steps.push_back({Kind::Set, defs[0].machineRegister(), uses[0].machineRegister(), offset});
  };
  const size_t count = isPairAccess(encoding.op) ? 2 : 1;
  switch (encoding.op) {
    case Op::Add:
    case Op::Sub:
      if (encoding.form == Form::Immediate) set(encoding.op == Op::Add ? uses[1].value : -uses[1].value);
      return;
    case Op::Mov:
    case Op::Lea: return set(uses[0].value);
    case Op::Probe: return steps.push_back({Kind::Probe, Sp, uses[0].machineRegister(), 0});
    case Op::Sign:
    case Op::Authenticate: return steps.push_back({Kind::Sign, Link, Sp, encoding.variant});
    case Op::Load:
    case Op::LoadFloat:
    case Op::LoadPair:
    case Op::LoadFloatPair:
      return describeAccess(Kind::Restore, encoding.form, defs.first(count), uses, steps);
    case Op::Store:
    case Op::StoreFloat:
    case Op::StorePair:
    case Op::StoreFloatPair:
      return describeAccess(Kind::Save, encoding.form, uses.first(count), uses.subspan(count), steps);
    default: return;
  }
}

}  // namespace

const Unwinding unwinding{.dwarfNumber = dwarfNumber,
                          .returnColumn = Link,
                          .link = Link,
                          .describe = describe,
                          .landingRegisters = {X0, X0 + 1}};

}  // namespace usm::aarch64
