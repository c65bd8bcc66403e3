// What moves, spills and constants do, by the RISC-V manual, for the allocation checker.
#include "engine/regalloc/move_semantics.h"

#include "engine/plugin/target_parts.h"
#include "isa/riscv64/instructions.h"

namespace usm::riscv64 {
namespace {

// A load's or store's funct3 has the logarithm of its bytes in its low two bits.
unsigned accessBits(const Encoding& encoding) { return 8U << (encoding.bits >> 12 & 3); }

DecodedMove decode(const Function& function, InstructionId id) {
  const Encoding encoding = Encoding::of(function.rowOf(id));
  const auto defs = function.defs(id);
  const auto uses = function.uses(id);
  if (isLoad(encoding.op) || isStore(encoding.op)) return slotMove(function, id, accessBits(encoding));
  if (defs.empty()) return {};
  switch (encoding.op) {
    case Op::Li: return constantMove(defs[0], static_cast<uint64_t>(uses[0].value));
    case Op::AddI:
    case Op::AddIW: {
      const int64_t addend = uses.size() > 1 ? uses[1].value : encoding.immediate;
      if (uses[0].id == Zero) return constantMove(defs[0], static_cast<uint64_t>(addend));
      return addend == 0 ? DecodedMove{defs[0], uses[0], encoding.op == Op::AddI ? 64U : 32U} : DecodedMove();
    }
    case Op::FSgnjD:
    case Op::FSgnjS:
      return uses[0] == uses[1] ? DecodedMove{defs[0], uses[0], encoding.op == Op::FSgnjD ? 64U : 32U}
                                : DecodedMove();
    default: return {};
  }
}

}  // namespace

const MoveSemantics moveSemantics{.decode = decode};

}  // namespace usm::riscv64
