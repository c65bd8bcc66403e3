#include "isa/x86_64/zero_idioms.h"

#include <algorithm>

#include "isa/x86_64/instructions.h"

namespace usm::x86_64 {

namespace {

bool mayFlagsBeReadAfter(const Function& function, InstructionId id) {
  constexpr int longestSearch = 16;  // instructions, so that a long run of moves takes linear time
  const auto isFlags = [](const OperandRole& role) { return role.bank == Bank::Special; };
  for (int count = 0; (id = function[id].next); count++) {
    const OpcodeRow& row = function.rowOf(id);
    const auto roles = std::span(row.roles).first(row.defCount + row.useCount);
    if (count == longestSearch) return true;
    if (isPlainShift(Encoding::of(row).op)) continue;  // it reads them only to pass them on
    if (std::ranges::any_of(roles.subspan(row.defCount), isFlags)) return true;
    if (row.has(trait::Call) || std::ranges::any_of(roles, isFlags)) return false;
  }
  return false;
}

}  // namespace

void useZeroIdioms(Function& function) {
  const Opcode move = function.isa->opcodeOf(rowFor(Op::Mov, Size::L, Shape::RI));
  for (const BlockId block : function.layout()) {
    for (InstructionId id = function[block].first; id; id = function[id].next) {
      if (function[id].opcode != move || !function.uses(id)[0].isImmediate() ||
          function.uses(id)[0].value != 0 || mayFlagsBeReadAfter(function, id))
        continue;
      const Operand reg = function.defs(id)[0];
      function[id].opcode = function.isa->opcodeOf(rowFor(Op::Xor, Size::L, Shape::RR));
      function.setOperands(id, {reg}, {reg, reg});
    }
  }
}

}  // namespace usm::x86_64
