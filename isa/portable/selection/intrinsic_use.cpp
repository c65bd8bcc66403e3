#include "isa/portable/selection/intrinsic_use.h"

#include <string>

#include "engine/plugin/intrinsics.h"
#include "engine/plugin/target.h"

namespace usm::portable {

IntrinsicUse::IntrinsicUse(const Function& function, const Node& node)
    : function_(&function),
      id_(node.id),
      index_(static_cast<uint32_t>(node[0].value)),
      resultCount_(function.defs(node.id).size()),
      operandCount_(function.uses(node.id).size() - 1) {
  if (resultCount_ + operandCount_ > mostValues) refuseTypes();
  std::ranges::copy(function.uses(id_).subspan(1),
                    std::ranges::copy(function.defs(id_), values_.begin()).out);
}

std::string_view IntrinsicUse::name() const {
  return function_->isa->target->intrinsics->describe(index_).name;
}

void IntrinsicUse::requireFeature(const TargetMachine& machine, size_t feature) const {
  if (machine.has(feature)) return;
  fail((*function_)[id_].location, "the intrinsic '{}' needs the CPU feature '{}'", name(),
       machine.cpus().features[feature].name);
}

int64_t IntrinsicUse::immediate(size_t operand, int64_t lowest, int64_t highest) const {
  const Operand& given = operands()[operand];
  if (given.isImmediate() && isIntegerUpTo(given.type, 64)) {
    const unsigned bits = bitsOf(given.type);
    const int64_t value =
        lowest < 0 ? signExtend(given.value, bits) : static_cast<int64_t>(zeroExtend(given.value, bits));
    if (value >= lowest && value <= highest) return value;
  }
  refuseOperand(operand, fmt::format("a constant from {} to {}", lowest, highest));
}

void IntrinsicUse::refuseOperand(size_t operand, std::string_view mustBe) const {
  fail((*function_)[id_].location, "operand {} of the intrinsic '{}' must be {}", operand + 1, name(),
       mustBe);
}

void IntrinsicUse::refuseTypes() const {
  const auto listOf = [&](std::span<const Operand> values) {
    std::string text;
    for (const Operand& value : values)
      text += (text.empty() ? "" : " ") + function_->module().types.nameOf(value.type);
    return values.empty() ? "nothing" : text;
  };
  fail((*function_)[id_].location, "the intrinsic '{}' has no form that takes {} and gives {}", name(),
       listOf(function_->uses(id_).subspan(1)), listOf(function_->defs(id_)));
}

}  // namespace usm::portable
