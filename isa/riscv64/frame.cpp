// Below the incoming arguments come the argument registers of a variadic function, the saved registers and
// then the locals. A frame pointer points just above the saved ra and s0, as the psABI's frame record has it.
#include "engine/frame/frame_layout.h"
#include "engine/frame/reserved_registers.h"
#include "engine/plugin/target_parts.h"
#include "isa/riscv64/emit.h"

namespace usm::riscv64 {
namespace {

// In a larger frame the stack pointer moves in two steps, so that saves keep their compressed forms.
constexpr int64_t largestInOneStep = 496;
// Calls do not touch the stack, so a caller, its callee and the saves between them have to fit in a page.
constexpr uint64_t largestUnprobed = 1024;

int64_t aligned(uint64_t size) { return static_cast<int64_t>(alignUp(size, FrameLayout::stackAlignment)); }
Operand addressAt(MachineRegister base, int64_t offset) { return Operand::machine(base).withValue(offset); }

void setPointer(const Inserter& at, MachineRegister to, MachineRegister from, int64_t offset) {
  if (to != from || offset != 0)
    emitAt(at, Op::Lea, {Operand::machine(to)}, {addressAt(from, offset), noIndex});
}

}  // namespace

void buildFrame(Function& function, PassContext& context) {
  auto& frame = context.workspace.scratch<FrameLayout>();
  frame.compute(function, registerFile(), context, largestUnprobed);
  const FunctionOptions& options = function.symbol().options;
  if (options.marksBranchTargets || options.signsReturnAddress != When::Never)
    fail(function.symbol().location, "branch protection is not supported on {}", targetName);
  if (frame.hasCalls) requireUnreserved(function, registerFile(), maskOf(Ra), "a call");
  const bool savesRa =
      frame.hasCalls || frame.hasFramePointer() || (frame.writtenRegisters & maskOf(Ra)) != 0;
  const RegisterMask saved = frame.savedRegisters | (savesRa ? maskOf(Ra) : 0);
  const uint64_t variadicSize = function.slots[incomingSlot].size;
  if (variadicSize % wordSize != 0 || variadicSize > 8 * wordSize)
    fail(function.symbol().location, "on {} the size of &incoming is that of up to eight registers",
         targetName);
  const auto above = variadicSize + static_cast<uint64_t>(wordSize * std::popcount(saved));
  const int64_t total = aligned(above + frame.localSize);
  const int64_t firstStep = total <= largestInOneStep ? total : aligned(above);
  const int64_t savesEnd = firstStep - static_cast<int64_t>(variadicSize);
  frame.resolveSlots(function, registerFile(), static_cast<uint64_t>(total),
                     static_cast<uint64_t>(total) - variadicSize);

  for (const Inserter& prologue : frame.prologues) {
    setPointer(prologue, Sp, Sp, -firstStep);
    int64_t offset = savesEnd;
    for (const MachineRegister reg : RegistersIn{saved})
      storeRegister(prologue, addressAt(Sp, offset -= wordSize), reg);
    if (frame.hasFramePointer()) setPointer(prologue, S0, Sp, savesEnd);
    if (frame.probeLimit == noMachineRegister) {
      setPointer(prologue, Sp, Sp, firstStep - total);
    } else {
      setPointer(prologue, frame.probeLimit, Sp, firstStep - total);
      emitAt(prologue, Op::Probe, {Operand::machine(Sp)}, {Operand::machine(frame.probeLimit)});
    }
  }

  for (const FrameLayout::Site& site : frame.returns) {
    const Inserter epilogue{&function, site.block, site.id, function[site.id].location};
    setPointer(epilogue, Sp, frame.isDynamic ? S0 : Sp, frame.isDynamic ? -savesEnd : total - firstStep);
    int64_t offset = savesEnd;
    for (const MachineRegister reg : RegistersIn{saved})
      loadRegister(epilogue, reg, addressAt(Sp, offset -= wordSize));
    setPointer(epilogue, Sp, Sp, firstStep);
  }
}

}  // namespace usm::riscv64
