#include "isa/x86_64/upper_halves.h"

#include <algorithm>

#include "isa/x86_64/emit.h"

namespace usm::x86_64 {
namespace {

constexpr bool hasUpperHalf(Type type) { return isVector(type) && bitsOf(type) > 128; }

bool writesUpperHalf(const OpcodeRow& row) {
  return std::ranges::any_of(std::span(row.roles).first(row.defCount), [](const OperandRole& role) {
    return role.bank == Bank::Float && role.bits > 128;
  });
}

}  // namespace

UpperHalves::UpperHalves(const Function& function) {
  if (!function.mayHaveVectors || std::ranges::none_of(function.registers, hasUpperHalf, &Register::type) ||
      !function.asksForFrame())
    return;
  const auto isWhole = [&](const Operand& it) {
    return it.isRegister() && hasUpperHalf(function.registers[it.reg()].type);
  };
  takesValue_.resize(function.instructionCount());
  givesValue_.resize(function.instructionCount());
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const auto defs = function.defs(id);
      const auto count = static_cast<size_t>(std::ranges::count_if(defs, isWhole));
      valueCount_ += count;
      givesValue_[id.index] = count != 0;
      takesValue_[id.index] = std::ranges::any_of(function.uses(id), isWhole);
      movesStackPointer_ |= !defs.empty() && defs[0].isMachine() && defs[0].id == Rsp;
    }
  }
}

// Says whether the halves are dirty at the block's end.
bool UpperHalves::cleanBlock(Function& function, BlockId block, bool isDirty) const {
  for (const InstructionId id : function.instructionsOf(block)) {
    const OpcodeRow& row = function.rowOf(id);
    if (function[id].opcode == core::Entry) {
      isDirty = givesValue_[id.index];
    } else if (function[id].opcode == core::Asm) {
      isDirty |= givesValue_[id.index];
    } else if (row.has(trait::Call | trait::Return)) {
      if (isDirty && !takesValue_[id.index])
        emitAt({&function, block, id, function[id].location}, rowFor(Op::VZeroUpper), {}, {});
      // A callee that takes such a value need not clean up after it.
      isDirty = takesValue_[id.index] || givesValue_[id.index];
    } else {
      isDirty =
          !isAnyOf(Encoding::of(row).op, Op::VZeroUpper, Op::VZeroAll) && (isDirty || writesUpperHalf(row));
    }
  }
  return isDirty;
}

// Each block is first taken to start clean, and is walked once more if that turns out to be wrong.
void UpperHalves::clean(Function& function) const {
  if (valueCount_ == 0) return;
  std::vector<bool> startsDirty(function.blockCount());
  std::vector<BlockId> work(function.layout().rbegin(), function.layout().rend());
  while (!work.empty()) {
    const BlockId block = work.back();
    work.pop_back();
    if (!cleanBlock(function, block, startsDirty[block.index])) continue;
    for (const Operand& use : function.uses(function[block].last)) {
      if (!use.isBlock() || startsDirty[use.id]) continue;
      startsDirty[use.id] = true;
      work.push_back(use.block());
    }
  }
}

}  // namespace usm::x86_64
