// Below the return address come the pushed registers, any saved vectors and then the locals. If there is a
// frame pointer, %rbp is pushed first, as debuggers expect. A realigned frame has padding above the locals,
// so it finds those from %rsp, and the arguments from %rbp.
#include "engine/frame/frame_layout.h"
#include "engine/frame/frame_options.h"
#include "engine/plugin/target_parts.h"
#include "isa/x86_64/emit.h"
#include "isa/x86_64/vector/instructions.h"
#include "isa/x86_64/zero_idioms.h"

namespace usm::x86_64 {
namespace {

constexpr uint64_t wordSize = 8;
// Every call touches the stack. This leaves room for the padding and the next return address.
constexpr uint64_t largestUnprobed = FrameLayout::pageSize - 2 * wordSize;
constexpr Operand rsp = Operand::machine(Rsp);
constexpr Operand rbp = Operand::machine(Rbp);

void push(FrameCode& code, MachineRegister reg) {
  emitAt(code, rowFor(Op::Push), {}, {Operand::machine(reg)});
  code.sets(Rsp, Rsp, -int64_t{wordSize});
  code.saves(reg, 0);
}

void pop(FrameCode& code, MachineRegister reg) {
  emitAt(code, rowFor(Op::Pop), {Operand::machine(reg)}, {});
  code.sets(Rsp, Rsp, wordSize);
  code.restores(reg);
}

void moveStackPointer(FrameCode& code, int64_t distance) {
  if (distance == 0) return;
  emitAt(code, rowFor(distance < 0 ? Op::Sub : Op::Add, Size::Q, Shape::RI), {rsp},
         {rsp, Operand::immediate(Type::I64, std::abs(distance))});
  code.sets(Rsp, Rsp, distance);
}

// They need no unwind steps, as no unwinder restores them.
void moveVectors(FrameCode& code, RegisterMask saved, Shape shape) {
  const size_t row = rowFor(Vec::Movups, formFor(bitsOf(Type::V128), false), shape);
  int64_t offset = 0;
  for (const MachineRegister reg : RegistersIn{saved}) {
    shape == Shape::MR ? emitAt(code, row, {}, {rsp.withValue(offset), noIndex, Operand::machine(reg)})
                       : emitAt(code, row, {Operand::machine(reg)}, {rsp.withValue(offset), noIndex});
    offset += bytesOf(Type::V128);
  }
}

void setPointer(FrameCode& code, MachineRegister to, MachineRegister from, int64_t offset) {
  emitAt(code, rowFor(Op::Lea, Size::Q, Shape::RM), {Operand::machine(to)},
         {Operand::machine(from).withValue(offset), noIndex});
  code.sets(to, from, offset);
}

// Only with a frame pointer, so the unwind tables need not hear of it.
void roundDown(FrameCode& code, MachineRegister reg, uint32_t alignment) {
  emitAt(code, rowFor(Op::And, Size::Q, Shape::RI), {Operand::machine(reg)},
         {Operand::machine(reg), Operand::immediate(Type::I64, -int64_t{alignment})});
}

}  // namespace

void buildFrame(Function& function, PassContext& context) {
  if (context.optimizes() && function.module().isa->target == nullptr) useZeroIdioms(function);
  auto& frame = context.workspace.scratch<FrameLayout>();
  frame.compute(function, registerFile(), context, largestUnprobed);
  if (function.symbol().options.signsReturnAddress != When::Never)
    fail(function.symbol().location, "signing return addresses is not supported on {}", targetName);
  const RegisterMask vectors = frame.savedRegisters & registerFile().allocatable[1];
  const int64_t vectorSize = int64_t{bytesOf(Type::V128)} * std::popcount(vectors);
  const RegisterMask pushed = frame.savedRegisters & ~vectors & ~(frame.hasFramePointer() ? maskOf(Rbp) : 0);
  const uint64_t above =
      wordSize * (1 + static_cast<uint64_t>(std::popcount(frame.savedRegisters & ~vectors))) +
      static_cast<uint64_t>(vectorSize);
  const bool needsAlignment = frame.localSize != 0 || frame.hasCalls || frame.isDynamic;
  const uint64_t total =
      needsAlignment ? alignUp(above + frame.localSize, FrameLayout::stackAlignment) : above;
  frame.resolveSlots(function, registerFile(), total, total - 2 * wordSize);

  const auto localSize = static_cast<int64_t>(total - above);
  const auto writePrologue = [&](FrameCode& code) {
    if (frame.hasFramePointer()) {
      push(code, Rbp);
      emitAt(code, rowFor(Op::Mov, Size::Q, Shape::RR), {rbp}, {rsp});
      code.sets(Rbp, Rsp, 0);
    }
    for (const MachineRegister reg : RegistersIn{pushed}) push(code, reg);
    moveStackPointer(code, -vectorSize);
    moveVectors(code, vectors, Shape::MR);
    const bool probes = frame.probeLimit != noMachineRegister;
    probes ? setPointer(code, frame.probeLimit, Rsp, -localSize) : moveStackPointer(code, -localSize);
    if (frame.isRealigned())
      roundDown(code, probes ? frame.probeLimit : MachineRegister{Rsp}, frame.alignment);
    if (probes) code.probe(rowFor(Op::Probe), frame.probeLimit);
  };
  const auto writeEpilogue = [&](FrameCode& code) {
    frame.isDynamic || frame.isRealigned()
        ? setPointer(code, Rsp, Rbp, -int64_t{wordSize} * std::popcount(pushed) - vectorSize)
        : moveStackPointer(code, localSize);
    moveVectors(code, vectors, Shape::RM);
    moveStackPointer(code, vectorSize);
    for (MachineRegister reg = R15 + 1; reg-- > Rax;) {
      if ((pushed & maskOf(reg)) != 0) pop(code, reg);
    }
    if (frame.hasFramePointer()) pop(code, Rbp);
  };
  frame.addCode(function, writePrologue, writeEpilogue);
  markBranchTargets(function, rowFor(Op::EndBranch), rowFor(Op::EndBranch));
}

}  // namespace usm::x86_64
