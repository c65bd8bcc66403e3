// Below the incoming arguments come the argument registers of a variadic function, the saved registers and
// then the locals. A frame pointer points just above the saved ra and s0, as the psABI's frame record has it.
#include "engine/frame/frame_layout.h"
#include "engine/plugin/target_parts.h"
#include "isa/riscv64/emit.h"
#include "isa/riscv64/expansions.h"

namespace usm::riscv64 {
namespace {

// In a larger frame the stack pointer moves in two steps, so that saves keep their compressed forms.
constexpr int64_t largestInOneStep = 496;
// Calls do not touch the stack, so a caller, its callee and the saves between them have to fit in a page.
constexpr uint64_t largestUnprobed = 1024;

int64_t aligned(uint64_t size) { return static_cast<int64_t>(alignUp(size, FrameLayout::stackAlignment)); }
Operand addressAt(MachineRegister base, int64_t offset) { return Operand::machine(base).withValue(offset); }

void setPointer(FrameCode& code, MachineRegister to, MachineRegister from, int64_t offset) {
  if (to == from && offset == 0) return;
  emitAt(code, Op::Lea, {Operand::machine(to)}, {addressAt(from, offset), noIndex});
  code.sets(to, from, offset);
}

}  // namespace

void buildFrame(Function& function, PassContext& context) {
  auto& frame = context.workspace.scratch<FrameLayout>();
  frame.compute(function, registerFile(), context, largestUnprobed, maskOf(scratchOf(function)));
  const FunctionOptions& options = function.symbol().options;
  if (options.marksBranchTargets || options.signsReturnAddress != When::Never)
    fail(function.symbol().location, "branch protection is not supported on {}", targetName);
  const bool savesRa = frame.clobbersLink(function, registerFile(), Ra) || frame.hasFramePointer();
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

  const auto writePrologue = [&](FrameCode& code) {
    setPointer(code, Sp, Sp, -firstStep);
    int64_t offset = savesEnd;
    for (const MachineRegister reg : RegistersIn{saved}) {
      storeRegister(code, addressAt(Sp, offset -= wordSize), reg);
      code.saves(reg, offset);
    }
    if (frame.hasFramePointer()) setPointer(code, S0, Sp, savesEnd);
    if (frame.probeLimit == noMachineRegister) return setPointer(code, Sp, Sp, firstStep - total);
    setPointer(code, frame.probeLimit, Sp, firstStep - total);
    code.probe(rowFor(Op::Probe), frame.probeLimit);
  };
  const auto writeEpilogue = [&](FrameCode& code) {
    frame.isDynamic ? setPointer(code, Sp, S0, -savesEnd) : setPointer(code, Sp, Sp, total - firstStep);
    int64_t offset = savesEnd;
    for (const MachineRegister reg : RegistersIn{saved}) {
      loadRegister(code, reg, addressAt(Sp, offset -= wordSize));
      code.restores(reg);
    }
    setPointer(code, Sp, Sp, firstStep);
  };
  frame.addCode(function, writePrologue, writeEpilogue);
}

}  // namespace usm::riscv64
