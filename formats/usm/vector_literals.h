#pragma once

#include <string>
#include <vector>

#include "engine/ir/function.h"
#include "formats/usm/lexer.h"
#include "isa/portable/opcodes.h"

namespace usm::text {

// One number for all lanes, or a number for each between braces.
std::vector<int64_t> readLanes(Lexer& lexer, Type vector);

// A constant in memory that machine code reads. It has a number for each lane, and no braces.
Operand readVectorConstant(Lexer& lexer, Type vector, Function& function);
void printVectorConstant(const Function& function, const Operand& constant, std::string& output);

// Of a number among the uses of an instruction on lanes, which need not be written. Type::None if it must be.
constexpr Type impliedTypeOf(Opcode opcode, Type target, size_t position) {
  using namespace portable;
  if (opcode == Splat || opcode == Build || (opcode == Insert && position == 1))
    return isVector(target) ? laneTypeOf(target) : Type::None;
  const bool isIndex =
      opcode == Extract ? position == 1 : (opcode == Insert || opcode == Shuffle) && position >= 2;
  return isIndex ? Type::I32 : Type::None;
}

}  // namespace usm::text
