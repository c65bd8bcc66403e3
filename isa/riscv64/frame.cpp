// Below the incoming arguments come the argument registers of a variadic function, the saved registers and
// then the locals. A frame pointer points just above the saved ra and s0, as the psABI's frame record has it.
#include "engine/frame/frame_layout.h"
#include "engine/frame/frame_options.h"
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

// The frame record comes first. It gives `visit` each register, with its offset from `end`.
template <class Visit>
void forEachSaved(RegisterMask saved, int64_t end, Visit visit) {
  constexpr RegisterMask record = maskOf(Ra) | maskOf(S0);
  for (const RegisterMask group : {saved & record, saved & ~record}) {
    for (const MachineRegister reg : RegistersIn{group}) visit(reg, end -= wordSize);
  }
}

bool namesLastFastArgument(std::span<const Operand> operands, uint8_t convention) {
  return isFast(registerFile().conventions[convention]) &&
         std::ranges::any_of(operands,
                             [](const Operand& it) { return it.isMachine() && it.id == lastFastArgument; });
}

void moveRegister(const Inserter& at, MachineRegister to, MachineRegister from) {
  emitAt(at, Op::AddI, {Operand::machine(to)}, {Operand::machine(from), Operand::immediate(Type::I64, 0)});
}

// Just before each call, and after any epilogue, nothing else can need the scratch register.
void passLastFastArguments(Function& function, std::span<const FrameLayout::Site> calls) {
  for (const FrameLayout::Site& call : calls) {
    const auto arguments = function.uses(call.id).subspan(function.rowOf(call.id).useCount);
    if (!namesLastFastArgument(arguments, function.callSiteOf(call.id).convention)) continue;
    requireUnreserved(function, registerFile(), maskOf(scratch), "a call");
    moveRegister(call.inserter(function), scratch, lastFastArgument);
  }
}

}  // namespace

void buildFrame(Function& function, PassContext& context) {
  auto& frame = context.workspace.scratch<FrameLayout>();
  const bool receivesScratch =
      namesLastFastArgument(function.defs(function[function.entry()].first), function.signature().convention);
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
    forEachSaved(saved, savesEnd, [&](MachineRegister reg, int64_t offset) {
      storeRegister(code, addressAt(Sp, offset), reg);
      code.saves(reg, offset);
    });
    if (frame.hasFramePointer()) setPointer(code, S0, Sp, savesEnd);
    if (frame.probeLimit == noMachineRegister) return setPointer(code, Sp, Sp, firstStep - total);
    setPointer(code, frame.probeLimit, Sp, firstStep - total);
    code.probe(rowFor(Op::Probe), frame.probeLimit);
  };
  const auto writeEpilogue = [&](FrameCode& code) {
    frame.isDynamic ? setPointer(code, Sp, S0, -savesEnd) : setPointer(code, Sp, Sp, total - firstStep);
    forEachSaved(saved, savesEnd, [&](MachineRegister reg, int64_t offset) {
      loadRegister(code, reg, addressAt(Sp, offset));
      code.restores(reg);
    });
    setPointer(code, Sp, Sp, firstStep);
  };
  frame.addCode(function, writePrologue, writeEpilogue);
  passLastFastArguments(function, frame.unusualCalls);
  if (receivesScratch) {
    const BlockId entry = function.entry();
    moveRegister({&function, entry, function[entry].first, function.symbol().location}, lastFastArgument,
                 scratch);
  }
}

}  // namespace usm::riscv64
