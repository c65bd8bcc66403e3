#pragma once

#include "isa/portable/builder.h"

// Operations in terms of simpler ones, for scalars of any width and for vectors alike. No expansion branches
// or calls a library. One may use others, but never in a cycle, so its caller has to legalise what it wrote.
namespace usm::portable {

// Those that are expanded wherever the machine lacks them.
constexpr bool hasExpansion(Opcode opcode) {
  return isRounding(opcode) || isSaturatingTrunc(opcode) ||
         isAnyOf(opcode, Rotr, Min, Max, UMin, UMax, AddSat, UAddSat, SubSat, USubSat, UAverage, Abs,
                 BitReverse, Minimum, Maximum, CopySign, FToSSat, FToUSat, FromHalf, ToHalf);
}

// Gives the result. A unary operation ignores `second`. Rotr and BitReverse take no wide integer.
Operand expandOperation(const Builder& builder, Opcode opcode, Type result, const Operand& first,
                        const Operand& second);

// The same, for those of which the operand or the result has float lanes.
Operand expandFloatOperation(const Builder& builder, Opcode opcode, Type result, const Operand& first,
                             const Operand& second);

// The integer whose lowest `count` bits are set, in each lane.
Operand lowBits(const Builder& builder, Type type, unsigned count);
// Its complement.
Operand allButLowBits(const Builder& builder, Type type, unsigned count);
// The nearest float, in each lane.
Operand floatConstant(const Builder& builder, Type type, double number);

}  // namespace usm::portable
