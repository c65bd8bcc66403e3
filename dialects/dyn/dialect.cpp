#include "dialects/dyn/dialect.h"

#include <algorithm>

#include "dialects/dyn/overloads.h"

namespace usm::dyn {
namespace {

constexpr uint32_t branches = trait::Terminator | trait::Conditional;
// Nearly any may stop the program or allocate.
constexpr OpcodeRow row(std::string_view name, uint32_t traits = trait::Effect) { return {name, traits}; }

// clang-format off
constexpr std::array rows{
    row("dyn.add"), row("dyn.sub"), row("dyn.mul"), row("dyn.div"), row("dyn.idiv"), row("dyn.rem"), row("dyn.neg"),
    row("dyn.eq"), row("dyn.ne"), row("dyn.lt"), row("dyn.le"), row("dyn.gt"), row("dyn.ge"), row("dyn.truth"),
    row("dyn.not"),
    row("dyn.is_bool"), row("dyn.is_int"), row("dyn.is_float"), row("dyn.is_string"), row("dyn.is_array"),
    row("dyn.int"), row("dyn.float"), row("dyn.text"),
    row("dyn.array"), row("dyn.length"), row("dyn.get"), row("dyn.slice"), row("dyn.set"), row("dyn.print"),
    row("dyn.string", trait::Text), row("dyn.jtrue", branches), row("dyn.jfalse", branches),
    row("dyn.cast"), row("dyn.retain"), row("dyn.release"), row("dyn.counted")};
// clang-format on
static_assert(rows.size() == static_cast<size_t>(Op::Foreign));

void verify(const Function& function, InstructionId id) {
  const Dyn dyn(function.module());
  const Op op = dyn.opOf(function, id);
  const Location location = function[id].location;
  const std::string_view name = function.rowOf(id).name();
  const bool jumps = op == Op::JumpTrue || op == Op::JumpFalse;
  const size_t defCount = op <= Op::Slice || op == Op::String || op == Op::Cast ? 1 : 0;
  const auto uses = function.uses(id);
  const size_t valueCount = isOverloaded(op)    ? operandCountOf(op)
                            : op == Op::String  ? uses.size()
                            : op == Op::Counted ? 0
                                                : 1;
  if (function[id].defCount != defCount || uses.size() != valueCount + (jumps ? 2 : 0) ||
      std::ranges::any_of(uses.first(valueCount), &Operand::isBlock) ||
      !std::ranges::all_of(uses.subspan(valueCount), &Operand::isBlock)) {
    fail(location, "'{}' takes {} target and {} value{}{}", name, defCount == 0 ? "no" : "one", valueCount,
         valueCount == 1 ? "" : "s", jumps ? ", and one or two labels" : "");
  }
  for (const Operand& operand : function.operands(id).first(op == Op::String ? 1 : defCount + valueCount)) {
    if (operand.passing() != Passing::Plain) fail(location, "'{}' is not a call, and passes nothing", name);
    if (operand.isSymbol() && function.module().symbols[operand.symbol()].isThreadLocal)
      fail(location, "'{}' cannot take a thread-local global", name);
    if (operand.type != Type::None && !dyn.kindOf(operand.type)) refuseType(function, id, operand.type);
  }
}

constexpr std::array<std::string_view, 3> typeNames{"string", "array", "any"};

}  // namespace

void refuseType(const Function& function, InstructionId id, Type type) {
  fail(function[id].location, "type mismatch: '{}' works on $1, $64, $f64, $string, $array and $any, not {}",
       function.rowOf(id).name(), function.module().types.nameOf(type));
}

Dialect describeDialect() {
  return {.name = "dyn",
          .rows = rows,
          .typeNames = typeNames,
          .verify = verify,
          .lowering = "dyn",
          .infersTypes = true};
}

}  // namespace usm::dyn
