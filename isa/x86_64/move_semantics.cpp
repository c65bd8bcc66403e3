// What moves, spills and constants do, by Intel's manual, for the allocation checker.
#include "engine/regalloc/move_semantics.h"

#include "engine/plugin/target_parts.h"
#include "isa/x86_64/vector/instructions.h"

namespace usm::x86_64 {
namespace {

constexpr uint8_t scalarSinglePrefix = 0xF3;

Vec mnemonicOf(const Function& function, InstructionId id) {
  return mnemonicOfRow(function[id].opcode - function.isa->firstOpcode);
}

Form formOf(const Encoding& encoding) {
  return formFor((encoding.escape & escape::Long) != 0 ? 256 : 128, encoding.isVex());
}

DecodedMove decode(const Function& function, InstructionId id) {
  const OpcodeRow& row = function.rowOf(id);
  const Encoding encoding = Encoding::of(row);
  const auto defs = function.defs(id);
  const auto uses = function.uses(id);
  const bool isStore = row.has(trait::WritesMemory);
  unsigned bits = isStore && row.useCount > 2 ? row.use(2).bits : row.def(0).bits;
  switch (encoding.op) {
    case Op::Mov:
    case Op::MovAbs: break;
    case Op::Vector:
      if (!isAnyOf(mnemonicOf(function, id), Vec::Movaps, Vec::Movups)) return {};
      bits = formOf(encoding) == Form::Vex256 ? 256 : 128;
      break;
    case Op::MovFloat: bits = encoding.prefix == scalarSinglePrefix ? 32 : 64; break;
    case Op::Xor:
      return !isStore && bits >= 32 && uses[0] == uses[1] ? constantMove(defs[0], 0) : DecodedMove();
    default: return {};
  }
  if (row.has(trait::ReadsMemory | trait::WritesMemory)) return slotMove(function, id, bits);
  if (!uses[0].isImmediate()) return {defs[0], uses[0], bits};
  // Only movabs has room for more than 32 bits. A write of 32 clears the rest, and a narrower one keeps it.
  const int64_t immediate = encoding.op == Op::MovAbs ? uses[0].value : signExtend(uses[0].value, 32);
  return constantMove(defs[0], zeroExtend(immediate, bits), bits < 32 ? UINT64_MAX << bits : 0);
}

Slot slotNeededBy(const Function& function, InstructionId id) {
  const Encoding encoding = Encoding::of(function.rowOf(id));
  if (encoding.op != Op::Vector) return {8, 1};
  const unsigned bytes = memoryBytesOf(mnemonicOf(function, id), formOf(encoding));
  return {bytes, needsAlignment(mnemonicOf(function, id), formOf(encoding)) ? bytes : 1};
}

unsigned vectorBitsKeptBy(const Function& function, InstructionId id) {
  return Encoding::of(function.rowOf(id)).op == Op::VZeroUpper ? 128 : 0;
}

}  // namespace

const MoveSemantics moveSemantics{.decode = decode,
                                  .zeroExtendsNarrowImmediates = true,
                                  .slotNeededBy = slotNeededBy,
                                  .vectorBitsKeptBy = vectorBitsKeptBy};

}  // namespace usm::x86_64
