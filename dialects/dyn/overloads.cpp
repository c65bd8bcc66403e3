#include "dialects/dyn/overloads.h"

#include <algorithm>

namespace usm::dyn {
namespace {

using namespace portable;

constexpr Kind boolean = Kind::Boolean;
constexpr Kind integer = Kind::Integer;
constexpr Kind real = Kind::Float;
constexpr Kind string = Kind::String;
constexpr bool mayFail = true;

// clang-format off
constexpr Overload table[] = {
    {Op::Add, "ii", integer, Add}, {Op::Add, "ff", real, Add}, {Op::Add, "ss", string, {}, "dyn.concatenate"},
    {Op::Sub, "ii", integer, Sub}, {Op::Sub, "ff", real, Sub},
    {Op::Mul, "ii", integer, Mul}, {Op::Mul, "ff", real, Mul},
    {Op::Div, "ff", real, Div},
    {Op::IntegerDiv, "ii", integer, {}, "dyn.quotient", mayFail},
    {Op::Rem, "ii", integer, {}, "dyn.remainder", mayFail},
    {Op::Neg, "i", integer, Neg}, {Op::Neg, "f", real, Neg},

    {Op::Eq, "ii", boolean, Eq}, {Op::Eq, "ff", boolean, Eq}, {Op::Eq, "ss", boolean, Eq, "dyn.compare"},
    {Op::Ne, "ii", boolean, Ne}, {Op::Ne, "ff", boolean, Ne}, {Op::Ne, "ss", boolean, Ne, "dyn.compare"},
    {Op::Lt, "ii", boolean, Lt}, {Op::Lt, "ff", boolean, Lt}, {Op::Lt, "ss", boolean, Lt, "dyn.compare"},
    {Op::Le, "ii", boolean, Le}, {Op::Le, "ff", boolean, Le}, {Op::Le, "ss", boolean, Le, "dyn.compare"},
    {Op::Gt, "ii", boolean, Gt}, {Op::Gt, "ff", boolean, Gt}, {Op::Gt, "ss", boolean, Gt, "dyn.compare"},
    {Op::Ge, "ii", boolean, Ge}, {Op::Ge, "ff", boolean, Ge}, {Op::Ge, "ss", boolean, Ge, "dyn.compare"},
    {Op::Eq, "bb", boolean, Eq}, {Op::Eq, "aa", boolean, Eq},
    {Op::Ne, "bb", boolean, Ne}, {Op::Ne, "aa", boolean, Ne},

    {Op::Truth, "b", boolean, core::Copy}, {Op::Truth, "i", boolean, Ne}, {Op::Truth, "f", boolean, Ne},
    {Op::Truth, "s", boolean, Ne, "dyn.length"}, {Op::Truth, "a", boolean, Ne, "dyn.length"},
    {Op::Not, "b", boolean, Eq}, {Op::Not, "i", boolean, Eq}, {Op::Not, "f", boolean, Eq},
    {Op::Not, "s", boolean, Eq, "dyn.length"}, {Op::Not, "a", boolean, Eq, "dyn.length"},

    {Op::ToInteger, "b", integer, ZExt}, {Op::ToInteger, "i", integer, core::Copy},
    {Op::ToInteger, "f", integer, {}, "dyn.truncate", mayFail},
    {Op::ToFloat, "f", real, core::Copy},
    {Op::ToText, "b", string, {}, "dyn.spell_boolean"}, {Op::ToText, "i", string, {}, "dyn.spell_integer"},
    {Op::ToText, "f", string, {}, "dyn.spell_float"}, {Op::ToText, "s", string, {}, "dyn.share"},
    {Op::ToText, "a", string, {}, "dyn.spell_array"},

    {Op::Array, "i", Kind::Array, {}, "dyn.new_array", mayFail},
    {Op::Length, "s", integer, {}, "dyn.length"}, {Op::Length, "a", integer, {}, "dyn.length"},
    {Op::Get, "si", string, {}, "dyn.character", mayFail}, {Op::Get, "ai", real, {}, "dyn.get", mayFail},
    {Op::Slice, "sii", string, {}, "dyn.slice", mayFail},
    {Op::Set, "aif", {}, {}, "dyn.set", mayFail},

    {Op::Print, "b", {}, {}, "dyn.print_boolean"}, {Op::Print, "i", {}, Put},
    {Op::Print, "f", {}, {}, "dyn.print_float"}, {Op::Print, "s", {}, {}, "dyn.print_string"},
    {Op::Print, "a", {}, {}, "dyn.print_array"},
};
// clang-format on

constexpr bool isTypeTest(Op op) { return op >= Op::IsBoolean && op <= Op::IsArray; }

Overload constant(Op op, bool answer) { return {.op = op, .result = boolean, .answer = answer}; }

}  // namespace

Kind Overload::kindOf(size_t operand) const {
  return static_cast<Kind>(std::string_view("bifsa").find(operands[operand]));
}

size_t operandCountOf(Op op) {
  return isTypeTest(op) ? 1 : std::ranges::find(table, op, &Overload::op)->operands.size();
}

std::optional<Overload> resolve(Op op, const Kinds& kinds) {
  if (isTypeTest(op))
    return constant(op, static_cast<int>(op) - static_cast<int>(Op::IsBoolean) == static_cast<int>(kinds[0]));
  for (const bool promotes : {false, true}) {
    for (const Overload& overload : table) {
      bool fits = overload.op == op;
      for (size_t i = 0; fits && i < kinds.size(); i++)
        fits =
            kinds[i] == overload.kindOf(i) || (promotes && kinds[i] == integer && overload.kindOf(i) == real);
      if (fits) return overload;
    }
  }
  return op == Op::Eq || op == Op::Ne ? std::optional(constant(op, op == Op::Ne)) : std::nullopt;
}

std::vector<std::pair<Kinds, Overload>> resolveAll(Op op, const Kinds& kinds) {
  std::vector<std::pair<Kinds, Overload>> all;
  const auto open = static_cast<size_t>(std::ranges::find(kinds, Kind::Any) - kinds.begin());
  if (open == kinds.size()) {
    if (const std::optional<Overload> overload = resolve(op, kinds)) all.emplace_back(kinds, *overload);
    return all;
  }
  Kinds narrowed = kinds;
  for (const Kind kind : concreteKinds) {
    narrowed[open] = kind;
    std::ranges::move(resolveAll(op, narrowed), std::back_inserter(all));
  }
  return all;
}

Outcome outcomeOf(Op op, const Kinds& kinds) {
  const auto all = resolveAll(op, kinds);
  if (all.empty()) return {};
  Outcome outcome{all[0].second.result, all[0].second.answer};
  for (const auto& [concrete, overload] : all) {
    if (overload.result != outcome.result) outcome.result = Kind::Any;
    if (overload.answer != outcome.answer) outcome.answer.reset();
  }
  return outcome;
}

}  // namespace usm::dyn
