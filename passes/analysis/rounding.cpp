#include "passes/analysis/rounding.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace usm::passes {
namespace {

using namespace portable;

// FP_NORMAL for an integer.
int classOf(const Operand& constant) {
  if (constant.type == Type::F32)
    return std::fpclassify(std::bit_cast<float>(static_cast<uint32_t>(constant.value)));
  return constant.type == Type::F64 ? std::fpclassify(std::bit_cast<double>(constant.value)) : FP_NORMAL;
}

std::optional<Operand> evaluateInMode(int mode, Opcode opcode, Type result,
                                      std::span<const Operand> operands) {
  const int before = std::fegetround();
  std::fesetround(mode);
  const std::optional<Operand> value = evaluate(opcode, result, operands);
  std::fesetround(before);
  return value;
}

}  // namespace

// The results of all modes lie between those of these two.
std::optional<Operand> evaluateInAnyMode(Opcode opcode, Type result, std::span<const Operand> operands) {
  const auto mayBeFlushed = [](const Operand& it) { return classOf(it) == FP_SUBNORMAL; };
  const bool movesBits = isAnyOf(opcode, Bitcast, Neg, FAbs, CopySign, Select);
  if (!movesBits && std::ranges::any_of(operands, mayBeFlushed)) return std::nullopt;
  if (!isRounded(opcode, result, operands[0].type)) return evaluate(opcode, result, operands);
  const std::optional<Operand> upper = evaluateInMode(FE_UPWARD, opcode, result, operands);
  if (!upper || upper != evaluateInMode(FE_DOWNWARD, opcode, result, operands)) return std::nullopt;
  return classOf(*upper) == FP_NORMAL || classOf(*upper) == FP_ZERO ? upper : std::nullopt;
}

}  // namespace usm::passes
