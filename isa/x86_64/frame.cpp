// Below the return address come the pushed registers and then the locals. If there is a frame pointer, %rbp
// is pushed first, as debuggers expect.
#include "engine/frame/branch_targets.h"
#include "engine/frame/frame_layout.h"
#include "engine/plugin/target_parts.h"
#include "isa/x86_64/emit.h"

namespace usm::x86_64 {
namespace {

constexpr uint64_t wordSize = 8;
// Every call touches the stack. This leaves room for the padding and the next return address.
constexpr uint64_t largestUnprobed = FrameLayout::pageSize - 2 * wordSize;
constexpr Operand rsp = Operand::machine(Rsp);
constexpr Operand rbp = Operand::machine(Rbp);

void adjustStack(const Inserter& at, Op op, uint64_t size) {
  if (size == 0) return;
  emitAt(at, rowFor(op, Size::Q, Shape::RI), {rsp},
         {rsp, Operand::immediate(Type::I64, static_cast<int64_t>(size))});
}

}  // namespace

void buildFrame(Function& function, PassContext& context) {
  auto& frame = context.workspace.scratch<FrameLayout>();
  frame.compute(function, registerFile(), context, largestUnprobed);
  if (function.symbol().options.signsReturnAddress != When::Never)
    fail(function.symbol().location, "signing return addresses is not supported on {}", targetName);
  const RegisterMask pushed = frame.savedRegisters & ~(frame.hasFramePointer() ? maskOf(Rbp) : 0);
  const uint64_t above = wordSize * (1 + static_cast<uint64_t>(std::popcount(frame.savedRegisters)));
  const bool needsAlignment = frame.localSize != 0 || frame.hasCalls || frame.isDynamic;
  const uint64_t total =
      needsAlignment ? alignUp(above + frame.localSize, FrameLayout::stackAlignment) : above;
  frame.resolveSlots(function, registerFile(), total, total - 2 * wordSize);

  for (const Inserter& prologue : frame.prologues) {
    if (frame.hasFramePointer()) {
      emitAt(prologue, rowFor(Op::Push), {}, {rbp});
      emitAt(prologue, rowFor(Op::Mov, Size::Q, Shape::RR), {rbp}, {rsp});
    }
    for (const MachineRegister reg : RegistersIn{pushed})
      emitAt(prologue, rowFor(Op::Push), {}, {Operand::machine(reg)});
    if (frame.probeLimit == noMachineRegister) {
      adjustStack(prologue, Op::Sub, total - above);
      continue;
    }
    const Operand limit = Operand::machine(frame.probeLimit);
    emitAt(prologue, rowFor(Op::Lea, Size::Q, Shape::RM), {limit},
           {rsp.withValue(-static_cast<int64_t>(total - above)), noIndex});
    emitAt(prologue, rowFor(Op::Probe), {rsp}, {limit});
  }

  for (const FrameLayout::Site& site : frame.returns) {
    const Inserter epilogue{&function, site.block, site.id, function[site.id].location};
    if (frame.isDynamic) {
      emitAt(epilogue, rowFor(Op::Lea, Size::Q, Shape::RM), {rsp},
             {rbp.withValue(-int64_t{wordSize} * std::popcount(pushed)), noIndex});
    } else {
      adjustStack(epilogue, Op::Add, total - above);
    }
    for (MachineRegister reg = R15; reg > Rax; reg--) {
      if ((pushed & maskOf(reg)) != 0) emitAt(epilogue, rowFor(Op::Pop), {Operand::machine(reg)}, {});
    }
    if (frame.hasFramePointer()) emitAt(epilogue, rowFor(Op::Pop), {rbp}, {});
  }
  markBranchTargets(function, rowFor(Op::EndBranch), rowFor(Op::EndBranch));
}

}  // namespace usm::x86_64
