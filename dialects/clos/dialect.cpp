#include "dialects/clos/dialect.h"

#include <algorithm>

namespace usm::clos {
namespace {

using namespace trait;

constexpr uint32_t forks = Terminator | Conditional;
constexpr uint32_t anyEffect = Effect | ReadsMemory | WritesMemory;
constexpr std::array rows{OpcodeRow("clos.make", 0),
                          OpcodeRow("clos.local", 0),
                          OpcodeRow("clos.escaping", 0),
                          OpcodeRow("clos.block", forks),
                          OpcodeRow("clos.landing", forks),
                          OpcodeRow("clos.return", forks),
                          OpcodeRow("clos.outer", forks),
                          OpcodeRow("clos.firstclass", forks),
                          OpcodeRow("clos.plain", forks),
                          OpcodeRow("clos.captured", Effect),
                          OpcodeRow("clos.arguments", Effect),
                          OpcodeRow("clos.leave", Terminator),
                          OpcodeRow("clos.call", Call | Effect | CallsThrough),
                          OpcodeRow("clos.jump", Terminator | anyEffect),
                          OpcodeRow("clos.save", WritesMemory),
                          OpcodeRow("clos.restore", ReadsMemory),
                          OpcodeRow("clos.buffer", 0),
                          OpcodeRow("clos.setjmp", anyEffect),
                          OpcodeRow("clos.longjmp", Terminator | anyEffect),
                          OpcodeRow("clos.pack", MakesRecord),
                          OpcodeRow("clos.stack", MakesRecord),
                          OpcodeRow("clos.heap", MakesRecord),
                          OpcodeRow("clos.field", ReadsField)};
static_assert(rows.size() == static_cast<size_t>(Op::Foreign));

// The targets, '=', and the operands: a `c`losure, an `a`ddress, a `f`unction, a `n`umber, a `l`abel, an
// `i`nt, any `v`alue, or any number of those, `*`.
struct Form {
  std::string_view letters;
  std::string_view usage;
};

Form formOf(Op op) {
  if (isFunctionValue(op)) return {"c=f*", "$clos %c = OPCODE @function"};
  if (op <= Op::Plain) return {"c=ll", "$clos %c = OPCODE .label"};
  if (isPack(op)) return {"c=a*", "$clos %c = OPCODE CODE VALUE*"};
  switch (op) {
    case Op::Captured:
    case Op::Arguments: return {"*=", "TARGET* = OPCODE"};
    case Op::Call: return {"*=c*", "TARGET* = OPCODE $clos %c ARGUMENT*"};
    case Op::Jump: return {"=c*", "OPCODE $clos %c ARGUMENT*"};
    case Op::Save: return {"=av", "OPCODE ADDRESS VALUE"};
    case Op::Restore: return {"v=a", "TARGET = OPCODE ADDRESS"};
    case Op::Buffer: return {"a=n", "ADDRESS = OPCODE $64 #count"};
    case Op::SetJump: return {"i=a", "$32 %again = OPCODE ADDRESS"};
    case Op::LongJump: return {"=a", "OPCODE ADDRESS"};
    case Op::Field: return {"v=cn", "TARGET = OPCODE $clos %c $64 #number"};
    default: return {"=", "OPCODE"};
  }
}

bool fits(const Function& function, const Clos& clos, const Operand& operand, char letter) {
  if (operand.isBlock() || letter == 'l') return operand.isBlock() && letter == 'l';
  const Symbol* symbol = operand.isSymbol() ? &function.module().symbols[operand.symbol()] : nullptr;
  if (symbol != nullptr && symbol->isThreadLocal) return false;
  if (letter == 'f') return symbol != nullptr && operand.value == 0 && symbol->kind == Symbol::Kind::Function;
  if (letter == 'n')
    return operand.isImmediate() && operand.type == Type::I64 && operand.value >= 0 &&
           operand.value < fieldLimit;
  if (operand.type == Type::None) return true;
  if (letter == 'c') return operand.type == clos.type();
  if (letter == 'a' || letter == 'i') return operand.type == (letter == 'a' ? Type::I64 : Type::I32);
  return fitsFields(operand.type) || isAggregate(operand.type) || operand.type == clos.type();
}

bool hasOverlap(std::span<const Operand> fields) {
  int64_t filled = 0;
  for (int64_t i = 0; i < std::ssize(fields); i++) {
    if (fields[i].isUndefined()) continue;
    if (i < filled) return true;
    filled = i + fieldCountOf(fields[i].type);
  }
  return false;
}

void verify(const Function& function, InstructionId id) {
  const Clos clos(function.module());
  const Op op = clos.opOf(function, id);
  const auto allFit = [&](std::span<const Operand> operands, std::string_view letters) {
    if (letters.ends_with('*') ? operands.size() + 1 < letters.size() : operands.size() != letters.size())
      return false;
    for (size_t i = 0; i < operands.size(); i++) {
      const Passing passing = operands[i].passing();
      if (!fits(function, clos, operands[i], letters[std::min(i, letters.size() - 1)]) ||
          (passing != Passing::Plain && (op != Op::Call || passing > Passing::ZeroExtend)))
        return false;
    }
    return true;
  };
  const auto [letters, usage] = formOf(op);
  const size_t equals = letters.find('=');
  const Location location = function[id].location;
  if (!allFit(function.defs(id), letters.substr(0, equals)) ||
      !allFit(function.uses(id), letters.substr(equals + 1))) {
    std::string text(usage);
    fail(location, "expected '{}', with no integer of more than 64 bits",
         text.replace(text.find("OPCODE"), 6, function.rowOf(id).name()));
  }
  if (isPack(op) && hasOverlap(function.uses(id)))
    fail(location,
         "a vector of more than 8 bytes fills several fields, so write 'undef' for all but the first");
  if (op == Op::Captured && (clos.capturedOf(function) != id || function.symbol().parent))
    fail(location, "'clos.captured' can only open a function that is not nested");
  if (op == Op::Leave && !function.symbol().parent)
    fail(location, "'clos.leave' can only stand in a nested function");
}

constexpr std::array<std::string_view, 1> typeNames{"clos"};

}  // namespace

Dialect describeDialect() {
  return {.name = "clos",
          .rows = rows,
          .typeNames = typeNames,
          .verify = verify,
          .reading = "clos-scopes,clos-landings",
          .lowering = "clos",
          .outerBlockRow = &rows[static_cast<size_t>(Op::Leave)]};
}

}  // namespace usm::clos
