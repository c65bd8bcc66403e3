// What moves, spills and constants do, by Arm's manual, for the allocation checker.
#include "engine/regalloc/move_semantics.h"

#include "engine/plugin/target_parts.h"
#include "isa/aarch64/instructions.h"

namespace usm::aarch64 {
namespace {

// movz, movn and movk. Like any write of a w register, the narrow ones clear the upper half.
DecodedMove decodeWideMove(const Encoding& encoding, const Operand& to, std::span<const Operand> uses) {
  const uint64_t written = zeroExtend(-1, widthOf(encoding.size));
  const int64_t shift = encoding.form == Form::Shifted ? uses[1].value : 0;
  const uint64_t half = zeroExtend(uses[0].value, 16) << shift;
  const uint64_t others = ~(uint64_t{UINT16_MAX} << shift);
  return constantMove(to, (encoding.op == Op::Movn ? ~half : half) & written,
                      encoding.op == Op::Movk ? others & written : 0);
}

DecodedMove decode(const Function& function, InstructionId id) {
  const Encoding encoding = Encoding::of(function.rowOf(id));
  const auto defs = function.defs(id);
  const auto uses = function.uses(id);
  const unsigned bits = widthOf(encoding.size);
  const bool isPlain = encoding.form == Form::Plain;
  switch (encoding.op) {
    case Op::Mov: return {defs[0], uses[0], bits};
    case Op::Fmov: return isPlain ? DecodedMove{defs[0], uses[0], bits} : DecodedMove();
    case Op::Load:
    case Op::LoadFloat:
    case Op::Store:
    case Op::StoreFloat: return slotMove(function, id, bits);
    case Op::Movz:
    case Op::Movn:
    case Op::Movk: return decodeWideMove(encoding, defs[0], uses);
    case Op::Orr:
      if (encoding.form != Form::Immediate || uses[0].id != Zero) return {};
      return constantMove(defs[0], zeroExtend(uses[1].value, bits));
    default: return {};
  }
}

}  // namespace

const MoveSemantics moveSemantics{.decode = decode, .zeroExtendsNarrowImmediates = true};

}  // namespace usm::aarch64
