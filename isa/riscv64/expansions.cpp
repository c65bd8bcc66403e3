// What the hardware has no one instruction for.
#include "isa/riscv64/expansions.h"

#include "engine/frame/frame_layout.h"
#include "engine/frame/frame_options.h"
#include "isa/riscv64/atomics.h"

namespace usm::riscv64 {
namespace {

constexpr int64_t lowPart(int64_t value) { return signExtend(value, 12); }
constexpr int64_t withoutLowPart(int64_t value) {
  return static_cast<int64_t>(static_cast<uint64_t>(value) - static_cast<uint64_t>(lowPart(value)));
}

Word withImmediate(Op op, MachineRegister rd, MachineRegister rs1, int64_t immediate) {
  return {op, rd, rs1, Zero, static_cast<int32_t>(immediate)};
}

bool names(const Function& function, MachineRegister reg) {
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      for (const Operand& operand : function.operands(id)) {
        if (operand.isMachine() && operand.id == reg) return true;
      }
    }
  }
  return false;
}

// Any other expansion that needs the scratch register asks takeScratch for it.
std::string_view userOfScratch(const Function& function, InstructionId id) {
  return Encoding::of(function.rowOf(id)).op == Op::Probe ? "a stack probe" : "";
}

}  // namespace

MachineRegister scratchOf(const Function& function) {
  if (function.symbol().options.reservedRegisters.empty()) return scratch;
  const RegisterMask reserved = reservedRegistersOf(function, registerFile());
  for (const MachineRegister reg : {T6, T3, T2, T1}) {
    if ((reserved & maskOf(reg)) == 0) return reg;
  }
  fail(function.symbol().location, "reserving all of %t1, %t2, %t3 and %t6 is not supported");
}

Operand expand(const portable::LoweringBuilder& builder, Opcode opcode, Type result,
               std::span<const Operand> uses) {
  return opcode == portable::Select && isFloat(result) ? builder.selectByBits(uses[0], uses[1], uses[2])
                                                       : Operand();
}

// Takes off the low 12 bits and then the zeros, until what is left has 32 bits: at most eight instructions.
void Sequence::addBySteps(MachineRegister rd, int64_t value) {
  const int64_t low = lowPart(value);
  const int64_t high = withoutLowPart(value);
  if (high == 0) return add(withImmediate(Op::AddI, rd, Zero, low));
  const bool isShort = fitsSigned(value, 32);
  if (isShort) {
    add(withImmediate(Op::Lui, rd, Zero, high >> 12 & 0xFFFFF));
  } else {
    int shift = std::countr_zero(static_cast<uint64_t>(high));
    // lui brings twelve zeros of its own.
    if (shift > 12 && !fitsImmediate(high >> shift) && fitsSigned(high >> shift, 20)) shift -= 12;
    addBySteps(rd, high >> shift);
    add(withImmediate(Op::SllI, rd, rd, shift));
  }
  if (low != 0) add(withImmediate(isShort ? Op::AddIW : Op::AddI, rd, rd, low));
}

// A mask such as 0xffffffff is shorter as a negative number shifted right.
void Sequence::addConstant(MachineRegister rd, int64_t value) {
  const size_t start = count_;
  addBySteps(rd, value);
  if (count_ - start <= 2 || value < 0) return;
  const int zeros = std::countl_zero(static_cast<uint64_t>(value));
  Sequence shifted;
  shifted.addBySteps(rd, static_cast<int64_t>(~(~static_cast<uint64_t>(value) << zeros)));
  shifted.add(withImmediate(Op::SrlI, rd, rd, zeros));
  if (shifted.count_ >= count_ - start) return;
  count_ = start;
  for (const Word& word : shifted.words()) add(word);
}

Expander::Expander(const Function& function, ConstantPool& pool)
    : function_(function), pool_(pool), temporary_(scratchOf(function)) {
  if (function.module().isa != function.isa || !names(function, temporary_)) return;
  requireFreeScratch(function, registerFile(), temporary_, userOfScratch);
  temporary_ = noMachineRegister;
}

Word Expander::wordOf(InstructionId id) const {
  const OpcodeRow& row = function_.rowOf(id);
  const Encoding encoding = Encoding::of(row);
  Word word{.op = encoding.op, .immediate = encoding.immediate};
  // Only a call has more definitions than roles, and it has no role for any.
  const Operand* operand = function_.uses(id).data() - row.defCount;
  for (size_t i = 0; i < size_t{row.defCount} + row.useCount; i++, operand++) {
    switch (row.roles[i].format) {
      case field::Rd: word.rd = operand->machineRegister(); break;
      case field::Pointer:
      case field::Rs1: word.rs1 = operand->machineRegister(); break;
      case field::Rs2: word.rs2 = operand->machineRegister(); break;
      case field::Rs3: word.rs3 = operand->machineRegister(); break;
      case field::Signed:
      case field::Unsigned: word.immediate = static_cast<int32_t>(operand->value); break;
      default: break;
    }
  }
  return word;
}

Word Expander::branch(InstructionId id, bool isNegated) const {
  Word word = wordOf(id);
  if (isNegated) word.op = negated(word.op);
  return word;
}

MachineRegister Expander::takeScratch(InstructionId id) const {
  if (temporary_ == noMachineRegister)
    fail(function_[id].location, "reaching this address takes %{}, which the function uses itself",
         registerFile().registers[scratchOf(function_)].name);
  return temporary_;
}

// `access` is a load, a store or an addi, and lacks its base and displacement.
void Expander::addAccess(InstructionId id, Word access, const Operand& base) {
  if (base.isMachine() && fitsImmediate(base.value)) {
    access.rs1 = base.machineRegister();
    access.immediate = static_cast<int32_t>(base.value);
    return sequence_.add(access);
  }
  // The stack pointer must never hold half an address: a signal may come at any time.
  const bool targetServes =
      access.rd != Zero && access.rd != Sp && access.rd < F0 && (!base.isMachine() || base.id != access.rd);
  const MachineRegister temporary = access.rs1 = targetServes ? access.rd : takeScratch(id);
  if (base.isImmediate()) {
    sequence_.pooled = pool_.addNumber(base.value, access.op == Op::Ld || access.op == Op::Fld ? 8 : 4);
    sequence_.add({Op::Auipc, temporary});
  } else if (base.isSymbol()) {
    sequence_.target = base;
    const bool isAbsolute = base.detail == modifier::LocalThreadOffset;
    sequence_.add({isAbsolute ? Op::Lui : Op::Auipc, temporary});
  } else if (access.op == Op::AddI) {
    sequence_.addConstant(temporary, base.value);
    access = {Op::Add, access.rd, base.machineRegister(), temporary};
  } else {
    sequence_.addConstant(temporary, withoutLowPart(base.value));
    sequence_.add({Op::Add, temporary, temporary, base.machineRegister()});
    access.immediate = static_cast<int32_t>(lowPart(base.value));
  }
  sequence_.add(access);
}

void Expander::addJumpTable(InstructionId id, const Word& operands) {
  const MachineRegister start = operands.rd;
  const MachineRegister entry = operands.rs2;
  sequence_.pooled = pool_.addJumpTable(function_.uses(id).subspan(1));
  sequence_.add({Op::Auipc, start});
  sequence_.add({Op::AddI, start, start});
  sequence_.add(withImmediate(Op::SllI, entry, operands.rs1, 2));
  sequence_.add({Op::Add, entry, entry, start});
  sequence_.add({Op::Lw, entry, entry});
  sequence_.add({Op::Add, start, start, entry});
  sequence_.add({Op::Jalr, Zero, start});
}

// A signal may come at any time, so sp never passes the limit. No word of the loop can be compressed, so the
// distances hold.
void Expander::addProbe(MachineRegister limit) {
  const MachineRegister next = scratchOf(function_);
  const Word touch{Op::Ld, Zero, Sp};
  constexpr int32_t halfPage = FrameLayout::pageSize / 2;
  for (const Word& word : {touch,
                           withImmediate(Op::AddI, next, Sp, -halfPage),
                           withImmediate(Op::AddI, next, next, -halfPage),
                           {Op::BgeU, Zero, limit, next, 12},
                           {Op::OrI, Sp, next},
                           {Op::BgeU, Zero, Zero, Zero, -20},
                           {Op::AddI, Sp, limit},
                           touch})
    sequence_.add(word);
}

const Sequence& Expander::expand(InstructionId id) {
  sequence_.clear();
  const Word word = wordOf(id);
  const auto uses = function_.uses(id);
  switch (word.op) {
    case Op::Li: sequence_.addConstant(word.rd, uses[0].value); break;
    case Op::Lea: addAccess(id, {Op::AddI, word.rd}, uses[0]); break;
    case Op::JumpTable: addJumpTable(id, word); break;
    case Op::CasD:
    case Op::CasW:
    case Op::CasMasked:
    case Op::SwapMasked:
    case Op::AddMasked: addReservationLoop(function_, id, sequence_); break;
    case Op::Probe: addProbe(word.rs1); break;
    case Op::Ret: sequence_.add({Op::Jalr, Zero, Ra}); break;
    case Op::Jalr: sequence_.add({Op::Jalr, Ra, word.rs1}); break;
    case Op::TailCallRegister: sequence_.add({Op::Jalr, Zero, word.rs1}); break;
    case Op::TailCall:
      sequence_.target = uses[0];
      sequence_.add({Op::Auipc, T1});
      sequence_.add({Op::Jalr, Zero, T1});
      break;
    case Op::Call:
      sequence_.target = uses[0];
      sequence_.add({Op::Auipc, Ra});
      sequence_.add({Op::Jalr, Ra, Ra});
      break;
    default:
      isLoad(word.op) || isStore(word.op) ? addAccess(id, word, uses[isStore(word.op) ? 1 : 0])
                                          : sequence_.add(word);
  }
  return sequence_;
}

}  // namespace usm::riscv64
