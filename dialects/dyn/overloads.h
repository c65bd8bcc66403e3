#pragma once

#include "dialects/dyn/dialect.h"

namespace usm::dyn {

using Kinds = std::vector<Kind>;

// One meaning of an operation. The routine, if there is one, is called first; then the opcode, if there is
// one, is applied to what that gives or to the operands. A comparison of one value compares it with zero.
struct Overload {
  Op op;
  std::string_view operands;  // the initial of each one's kind
  std::optional<Kind> result;
  std::optional<Opcode> opcode;
  std::string_view routine;
  bool mayFail = false;        // the routine also takes the place, for its message
  std::optional<bool> answer;  // if the kinds alone decide

  Kind kindOf(size_t operand) const;
};

size_t operandCountOf(Op op);
// For kinds other than Any. An integer is taken for a float if nothing else fits.
std::optional<Overload> resolve(Op op, const Kinds& kinds);
// Each way to make the kinds that are Any into others, for which there is an overload.
std::vector<std::pair<Kinds, Overload>> resolveAll(Op op, const Kinds& kinds);

struct Outcome {
  std::optional<Kind> result;  // none if it has none, or can only fail
  std::optional<bool> answer;
};
Outcome outcomeOf(Op op, const Kinds& kinds);

}  // namespace usm::dyn
