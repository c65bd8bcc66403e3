#pragma once

#include "formats/llvm/translate/emitter.h"

// The intrinsics on integers that take more than one portable instruction, at any width.
namespace usm::llvm {

// The result of a checked opcode, and an I1 that says whether it has overflowed.
std::array<Operand, 2> withOverflow(const Emitter& out, Opcode opcode, const Operand& left,
                                    const Operand& right);
// The opcode is a checked addition or subtraction.
Operand saturating(const Emitter& out, Opcode opcode, const Operand& left, const Operand& right);

Operand magnitude(const Emitter& out, const Operand& integer);
Operand reverseBits(const Emitter& out, const Operand& integer);
Operand funnelShift(const Emitter& out, bool isLeft, const Operand& high, const Operand& low,
                    const Operand& count);

}  // namespace usm::llvm
