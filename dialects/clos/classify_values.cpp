#include <algorithm>

#include "dialects/clos/escapes.h"
#include "engine/ir/def_use.h"

namespace usm::clos {
namespace {

// Whether the pad leads straight to a return of its arguments.
bool onlyReturns(const Function& function, BlockId pad) {
  const InstructionId arguments = function[pad].first;
  InstructionId next = function[arguments].next;
  if (function[next].opcode == portable::Jump) next = function[function.uses(next)[0].block()].first;
  return function[next].opcode == portable::Ret &&
         std::ranges::equal(function.uses(next), function.defs(arguments));
}

Op classifyBlock(const Clos& clos, const Function& function, const UseLists& readers, InstructionId id) {
  const Operand& value = function.defs(id)[0];
  bool isCaptured = false;
  bool isPassed = false;
  for (const UseLists::Reader reader : readers[value.reg()]) {
    const Op op = clos.opOf(function, reader.instruction);
    const auto uses = function.uses(reader.instruction);
    isCaptured |= isFunctionValue(op);
    isPassed |= !isFunctionValue(op) && (op != Op::Jump || std::ranges::count(uses.subspan(1), value) != 0);
  }
  if (!isCaptured && !isPassed) return Op::Plain;
  if (onlyReturns(function, function.uses(id)[0].block())) return Op::Return;
  return isPassed ? Op::FirstClass : Op::Outer;
}

}  // namespace

void classifyValues(Editor& editor) {
  const Clos& clos = editor.clos;
  const Escapes escapes(editor, Escapes::Past::Return);
  UseLists readers;
  for (Function& function : editor.bodies) {
    readers.compute(function);
    forEachInstruction(function, [&](BlockId, InstructionId id) {
      const Op op = clos.opOf(function, id);
      if (isFunctionValue(op))
        function[id].opcode = clos[escapes(function, function.defs(id)[0]) ? Op::Escaping : Op::Local];
      if (isLanding(op)) function[id].opcode = clos[classifyBlock(clos, function, readers, id)];
    });
  }
}

}  // namespace usm::clos
