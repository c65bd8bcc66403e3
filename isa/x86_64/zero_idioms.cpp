#include "isa/x86_64/zero_idioms.h"

#include <algorithm>

#include "isa/x86_64/instructions.h"

namespace usm::x86_64 {

void useZeroIdioms(Function& function) {
  const Opcode move = function.isa->opcodeOf(rowFor(Op::Mov, Size::L, Shape::RI));
  const auto isFlags = [](const OperandRole& role) { return role.bank == Bank::Special; };
  for (const BlockId block : function.layout()) {
    bool areFlagsLive = false;
    for (InstructionId id = function[block].last; id; id = function[id].previous) {
      if (function[id].opcode == move && !areFlagsLive && function.uses(id)[0].isImmediate() &&
          function.uses(id)[0].value == 0) {
        const Operand reg = function.defs(id)[0];
        function[id].opcode = function.isa->opcodeOf(rowFor(Op::Xor, Size::L, Shape::RR));
        function.setOperands(id, {reg}, {reg, reg});
      }
      const OpcodeRow& row = function.rowOf(id);
      const auto roles = std::span(row.roles).first(row.defCount + row.useCount);
      const bool writes = std::ranges::any_of(roles.first(row.defCount), isFlags);
      const bool reads = std::ranges::any_of(roles.subspan(row.defCount), isFlags);
      // A shift reads them only to pass them on.
      if (!isPlainShift(Encoding::of(row).op)) areFlagsLive = reads || (areFlagsLive && !writes);
    }
  }
}

}  // namespace usm::x86_64
