#pragma once

#include "engine/code/constant_pool.h"
#include "isa/portable/selection/lowering_builder.h"
#include "isa/riscv64/instructions.h"

namespace usm::riscv64 {

// For LoweringRules::expand.
Operand expand(const portable::LoweringBuilder& builder, Opcode opcode, Type result,
               std::span<const Operand> uses);

// What the function's instructions that stand for several may overwrite: `scratch`, unless that is reserved.
MachineRegister scratchOf(const Function& function);

// The hardware's instructions for one row.
class Sequence {
 public:
  void clear() {
    count_ = 0;
    target = {};
    pooled = {};
  }
  void add(const Word& word) { words_[count_++] = word; }
  void addConstant(MachineRegister rd, int64_t value);
  std::span<const Word> words() const { return {words_.data(), count_}; }

  // If there is either, the first word is an auipc, and with the second it reaches this symbol or entry of
  // the pool. For a local thread offset it is a lui.
  Operand target;
  PoolId pooled;
  bool startsWithPair() const { return pooled || !target.isNone(); }

 private:
  void addBySteps(MachineRegister rd, int64_t value);

  std::array<Word, 10> words_;
  size_t count_ = 0;
};

// Turns finished code into what the encoder encodes and the printer prints.
class Expander {
 public:
  Expander(const Function& function, ConstantPool& pool);

  // Of anything but a jump or branch. It lasts until the next call.
  const Sequence& expand(InstructionId id);
  // Without its distance.
  Word branch(InstructionId id, bool isNegated) const;
  // Machine code may keep values of its own in the scratch register.
  bool isScratchFree() const { return temporary_ == scratch; }

 private:
  Word wordOf(InstructionId id) const;
  MachineRegister takeScratch(InstructionId id) const;
  void addAccess(InstructionId id, Word access, const Operand& base);
  void addJumpTable(InstructionId id, const Word& operands);
  void addProbe(MachineRegister limit);

  const Function& function_;
  ConstantPool& pool_;
  MachineRegister temporary_;  // none if the function uses it itself
  Sequence sequence_;
};

// By rising reach. A jump has no Branch form. In the last two, a branch is its opposite, over a jump.
enum class JumpForm : uint8_t { Compressed, Branch, Jal, Far };

constexpr bool canCompressBranch(const Word& branch) {
  return isAnyOf(branch.op, Op::Beq, Op::Bne) && isCompact(branch.rs1) && branch.rs2 == Zero;
}
// The assembler compresses every branch that it can, but not one with the zero register first.
constexpr Word uncompressed(const Word& branch) {
  return canCompressBranch(branch) ? Word{branch.op, Zero, Zero, branch.rs1} : branch;
}

}  // namespace usm::riscv64
