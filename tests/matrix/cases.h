#pragma once

#include <string>
#include <vector>

#include "isa/portable/opcodes.h"
#include "tests/support/random.h"

// The matrix: each opcode, on each kind of lane, at many counts of lanes and widths of scalars.
namespace usm::test::matrix {

// A few instructions that compute %r from the operands %a, %b and %c, row after row.
struct Case {
  Opcode opcode;
  Type result;
  std::vector<Type> operands;
  // Empty for the opcode alone. It may also use %out, the place for %r, %pa, the place of %a, and %row.
  std::string code;
};

// Every opcode that takes vectors.
std::vector<Opcode> opcodesOfMatrix();
std::string nameOf(Opcode opcode);
std::string nameOf(Type type);

// Without `isWhole`, each kind of lane gets one count, and only some scalars are tried.
std::vector<Case> casesOf(Opcode opcode, bool isWhole, Random& random);

}  // namespace usm::test::matrix
