// Eta reduction skips a function that only passes its arguments on; eta expansion makes one.
#include <algorithm>

#include "dialects/clos/dialect.h"

namespace usm::clos {
namespace {

// The call that is all of the function, if it passes on the parameters from `first` and returns the results.
InstructionId forwardingCallOf(const Clos& clos, const Function& function, size_t first) {
  constexpr int mostSteps = 4;
  InstructionId id = function[function.entry()].first;
  for (int step = 0; step < mostSteps; step++) {
    if (clos.opOf(function, id) == Op::Captured) id = function[id].next;
    if (function[id].opcode == portable::Jump) id = function[function.uses(id)[0].block()].first;
  }
  const Signature& signature = function.signature();
  const auto isPassedOn = [](std::span<const Operand> operands, std::span<const Operand> values,
                             std::span<const Parameter> roles) {
    return std::ranges::equal(operands, values, {}, plain, plain) &&
           std::ranges::equal(operands, roles, {},
                              [](const Operand& it) { return Parameter{it.type, it.passing()}; });
  };
  const bool forwards =
      (function[id].opcode == portable::Call || clos.opOf(function, id) == Op::Call) &&
      function.isPlainCall(id) && !signature.isVariadic &&
      function[function[id].next].opcode == portable::Ret && first <= function.parameters.size() &&
      isPassedOn(function.uses(id).subspan(1), std::span(function.parameters).subspan(first),
                 std::span(signature.parameters).subspan(first)) &&
      isPassedOn(function.defs(id), function.uses(function[id].next), signature.results);
  return forwards ? id : InstructionId();
}

// A closure that only calls the one that it has captured is that one.
void reduceClosure(const Clos& clos, Function& function, InstructionId id, const Function& code) {
  const InstructionId captured = clos.capturedOf(code);
  const InstructionId call = forwardingCallOf(clos, code, 0);
  const auto uses = function.uses(id);
  if (!captured || clos.opOf(code, call) != Op::Call || uses.size() != 2 || uses[1].type != clos.type() ||
      !std::ranges::equal(code.defs(captured), code.uses(call).first(1)))
    return;
  function[id].opcode = core::Copy;
  function.setOperands(id, copyOf(function.defs(id)), copyOf(uses.subspan(1)));
}

void reduceCall(const Clos& clos, Function& function, InstructionId id, const Function& code) {
  const InstructionId call = forwardingCallOf(clos, code, 1);
  std::vector<Operand> uses = copyOf(function.uses(id));
  if (!call || code[call].opcode != portable::Call || !code.uses(call)[0].isSymbol() ||
      code.parameters[0].type != clos.type() || uses.size() < 2 || !function.isPlainCall(id) ||
      code.module().symbols[code.uses(call)[0].symbol()].returnsTwice)
    return;
  uses.erase(uses.begin());
  uses[0] = code.uses(call)[0];
  function.setOperands(id, copyOf(function.defs(id)), uses);
}

}  // namespace

void reduceEta(Editor& editor) {
  for (Function& function : editor.bodies) {
    forEachInstruction(function, [&](BlockId, InstructionId id) {
      const bool makes = isFunctionValue(editor.clos.opOf(function, id));
      if (!makes && function[id].opcode != portable::Call) return;
      const Function* code = editor.bodyOf(function.uses(id)[0]);
      if (code != nullptr) (makes ? reduceClosure : reduceCall)(editor.clos, function, id, *code);
    });
  }
}

void expandEta(Editor& editor) {
  const Clos& clos = editor.clos;
  std::map<std::pair<SymbolId, uint16_t>, SymbolId> wrappers;  // by function and CPU
  for (Function& function : editor.bodies) {
    forEachInstruction(function, [&](BlockId, InstructionId id) {
      if (!isFunctionValue(clos.opOf(function, id))) return;
      const SymbolId symbol = function.uses(id)[0].symbol();
      const Symbol ordinary = editor.module.symbols[symbol];
      const auto& parameters = ordinary.signature.parameters;
      if (ordinary.signature.isVariadic || ordinary.returnsTwice ||
          (!parameters.empty() && parameters[0].passing != Passing::Plain &&
           parameters[0].passing > Passing::ZeroExtend))
        fail(function[id].location, "a closure cannot be variadic, return twice, or take 'env' or 'sret'");
      if (const Function* body = editor.bodyOf(symbol); body != nullptr && clos.capturedOf(*body)) return;
      // An external function gets its vectors as it would in a direct call from here.
      FunctionOptions options = ordinary.options;
      if (!ordinary.isDefined) options.cpu = function.symbol().options.cpu;
      const auto [entry, isNew] = wrappers.try_emplace({symbol, options.cpu});
      if (isNew) {
        Function& wrapper = editor.addFunction(fmt::format("{}.code", ordinary.name), function[id].location,
                                               ordinary.signature);
        editor.module.symbols[wrapper.symbolId()].options = options;
        const Builder builder = Builder::inNewBlock(wrapper, function[id].location);
        builder.add(clos[Op::Captured], {}, {});
        builder.add(portable::Ret, {}, builder.call(symbol, wrapper.parameters));
        entry->second = wrapper.symbolId();
      }
      function.uses(id)[0] = Operand::of(entry->second);
    });
  }
}

}  // namespace usm::clos
