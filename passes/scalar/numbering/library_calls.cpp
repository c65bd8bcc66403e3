// The functions are those of C17, sections 7.12 and 7.24. The host's libm works out their results.
#include "passes/scalar/numbering/library_calls.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>

#include "passes/scalar/numbering/constant_memory.h"

namespace usm::passes {
namespace {

struct MathFunction {
  std::string_view name;  // for doubles
  double (*ofOne)(double) = nullptr;
  double (*ofTwo)(double, double) = nullptr;
};

// clang-format off
constexpr MathFunction mathFunctions[] = {
    {"acos", std::acos}, {"asin", std::asin}, {"atan", std::atan}, {"cos", std::cos}, {"sin", std::sin},
    {"tan", std::tan}, {"cosh", std::cosh}, {"sinh", std::sinh}, {"tanh", std::tanh}, {"exp", std::exp},
    {"exp2", std::exp2}, {"log", std::log}, {"log2", std::log2}, {"log10", std::log10}, {"sqrt", std::sqrt},
    {"atan2", nullptr, std::atan2}, {"fmod", nullptr, std::fmod}, {"pow", nullptr, std::pow}};
// clang-format on

double numberIn(const Operand& constant) {
  return constant.type == Type::F64 ? std::bit_cast<double>(constant.value)
                                    : std::bit_cast<float>(static_cast<uint32_t>(constant.value));
}

Operand foldMath(std::string_view name, Type type, std::span<const Operand> arguments, ValueTable& table) {
  if (type == Type::F32 && !name.ends_with('f')) return {};
  name.remove_suffix(type == Type::F32 ? 1 : 0);
  const auto* const known = std::ranges::find(mathFunctions, name, &MathFunction::name);
  if (known == std::end(mathFunctions) || arguments.size() != (known->ofOne != nullptr ? 1 : 2) ||
      std::ranges::count(arguments, type, Operand::typeOf) != std::ssize(arguments))
    return {};
  const Operand first = arguments[0].withDetail(Operand::noDetail);
  if (name == "pow" && !first.isImmediate() && arguments[1].isImmediate() && numberIn(arguments[1]) == 2)
    return table.make({portable::Mul, type, {first, first}});
  if (!std::ranges::all_of(arguments, &Operand::isImmediate)) return {};

  // A call that would set errno stays.
  errno = 0;
  const double exact = known->ofOne != nullptr ? known->ofOne(numberIn(first))
                                               : known->ofTwo(numberIn(first), numberIn(arguments[1]));
  const auto single = static_cast<float>(exact);
  if (errno != 0 || (exact != 0 && !(type == Type::F64 ? std::isnormal(exact) : std::isnormal(single))))
    return {};
  return Operand::constant(
      type, type == Type::F64 ? std::bit_cast<int64_t>(exact) : std::bit_cast<int32_t>(single));
}

std::optional<std::string> constantStringAt(const Function& function, const Operand& address,
                                            const ValueTable& table) {
  constexpr size_t longestString = 256;  // each byte is looked up by itself
  std::string text;
  for (Place place = table.aliases.placeOf(address, 1); text.size() <= longestString; place.offset++) {
    const Operand byte = readConstantMemory(function.module(), place, Type::I8);
    if (!byte.isImmediate()) break;
    if (byte.value == 0) return text;
    text += static_cast<char>(byte.value);
  }
  return std::nullopt;
}

}  // namespace

Operand foldLibraryCall(const Function& function, InstructionId call, ValueTable& table) {
  const Operand callee = function.uses(call)[0];
  if (!function.module().namesCLibrary || !callee.isSymbol() || callee.value != 0 ||
      function[call].defCount != 1 || !function.isPlainCall(call) ||
      function.module().symbols[callee.symbol()].isDefined)
    return {};
  const std::string_view name = function.module().symbols[callee.symbol()].name;
  const Type type = function.defs(call)[0].type;
  const auto arguments = function.uses(call).subspan(1);
  if (isFloat(type))
    return function.symbol().options.hasDynamicRounding ? Operand() : foldMath(name, type, arguments, table);

  const bool measures = name == "strlen" && type == Type::I64 && arguments.size() == 1;
  const bool compares = name == "strcmp" && type == Type::I32 && arguments.size() == 2;
  if (!measures && !compares) return {};
  const std::optional<std::string> first = constantStringAt(function, arguments[0], table);
  const std::optional<std::string> last = first ? constantStringAt(function, arguments.back(), table) : first;
  if (!first || !last) return {};
  return Operand::constant(type, measures ? std::ssize(*first) : std::clamp(first->compare(*last), -1, 1));
}

}  // namespace usm::passes
