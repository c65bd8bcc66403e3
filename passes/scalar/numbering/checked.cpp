// Identities of checked arithmetic. A range that a branch has shown may decide a flag, which then is a
// constant. The value that remains is a plain operation, which is right anywhere.
#include <algorithm>

#include "isa/portable/evaluate.h"
#include "passes/scalar/numbering/value_table.h"

namespace usm::passes {
namespace {

using namespace portable;

// The extremes of a sum, a difference or a product are at the corners of its operands' ranges.
bool cannotOverflow(const Expression& checked, ValueTable& table) {
  const auto endsOf = [&](const Operand& value) {
    const Range range = table.rangeOf(value);
    const bool isSigned = isSignedOperation(checked.opcode);
    return std::array{
        Operand::constant(value.type, isSigned ? range.least : static_cast<int64_t>(range.lowest)),
        Operand::constant(value.type, isSigned ? range.most : static_cast<int64_t>(range.highest))};
  };
  for (const Operand& left : endsOf(checked[0])) {
    for (const Operand& right : endsOf(checked[1])) {
      if (evaluateChecked(checked.opcode, std::array{left, right}).value().flag) return false;
    }
  }
  return true;
}

void normalizeChecked(Function& function, InstructionId id, const ValueTable& table,
                      const PassContext& context) {
  const auto uses = function.uses(id);
  for (Operand& use : uses) {
    if (use.isUndefined()) use = Operand::immediate(use.type, 0);
  }
  if (uses[0].isImmediate() && function.rowOf(id).has(trait::Commutative)) std::swap(uses[0], uses[1]);
  if (uses.size() == 3 && table.possibleBits(uses[2]) == 0 && context.mayRewrite(function, id)) {
    function[id].opcode = withoutCarry(function[id].opcode);
    function[id].useCount = 2;
  }
}

}  // namespace

std::optional<std::array<Operand, 2>> simplifyChecked(Function& function, InstructionId id, ValueTable& table,
                                                      const PassContext& context) {
  normalizeChecked(function, id, table, context);
  const Expression checked = table.expressionOf(id);
  const Type flagType = function.defs(id)[1].type;
  const Operand zero = Operand::immediate(flagType, 0);
  const auto isSet = [&](const Operand& flag, Type type) {
    return table.make({Ne, type, {flag, Operand::immediate(flag.type, 0)}});
  };
  const auto known = evaluateChecked(checked.opcode, function.uses(id));
  const bool addsOnlyCarry = checked.opcode == AddCarry && table.possibleBits(checked[0]) == 0 &&
                             table.possibleBits(checked[1]) == 0;
  const bool fits = !takesCarry(checked.opcode) && cannotOverflow(checked, table);
  const Operand earlier = table.find(checked);
  if ((!known && !addsOnlyCarry && !fits && earlier.isNone()) || !context.mayRewrite(function, id))
    return std::nullopt;
  if (known) return {{known->value, Operand::constant(flagType, known->flag ? 1 : 0)}};
  if (addsOnlyCarry) return {{isSet(checked[2], checked.type), zero}};
  if (fits) return {{table.make({uncheckedOf(checked.opcode), checked.type, checked.operands}), zero}};
  return {{earlier, isSet(Operand(function.defs(table.definitions.of(earlier))[1]), flagType)}};
}

}  // namespace usm::passes
