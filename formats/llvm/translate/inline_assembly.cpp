// Empty assembly only keeps an optimiser from moving accesses across it, or from knowing a value. It runs no
// instruction, so each output is the input that is tied to it, if there is one, behind a `hide`.

#include <algorithm>
#include <charconv>

#include "formats/llvm/translate/function_translator.h"

namespace usm::llvm {
namespace {

// An output that is in memory takes an argument, its address. Any other is a result.
struct Output {
  const Argument* address = nullptr;
  const Argument* input = nullptr;
  bool namesRegister = false;
};

std::vector<Output> outputsOf(std::string_view constraints, std::span<const Argument> arguments,
                              Location location) {
  std::vector<Output> outputs;
  size_t taken = 0;
  const auto nextArgument = [&] {
    if (taken == arguments.size()) fail(location, "the assembly has more constraints than operands");
    return &arguments[taken++];
  };
  while (!constraints.empty()) {
    const std::string_view each = constraints.substr(0, constraints.find(','));
    constraints.remove_prefix(std::min(each.size() + 1, constraints.size()));
    if (each.starts_with('~')) continue;
    if (each.starts_with('=')) {
      const Argument* address = each.starts_with("=*") ? nextArgument() : nullptr;
      if (address != nullptr && !address->value.type->isPointer())
        fail(location, "an output in memory needs a pointer");
      outputs.push_back({.address = address, .namesRegister = each.find('{') != std::string_view::npos});
      continue;
    }
    const Argument* input = nextArgument();
    const size_t digit = each.find_first_of("0123456789");
    if (digit == std::string_view::npos || each.find('{') < digit) continue;
    size_t tied = outputs.size();
    std::from_chars(each.data() + digit, each.data() + each.size(), tied);
    if (tied >= outputs.size() || each.starts_with('*'))
      fail(location, "the constraint '{}' is not supported", each);
    outputs[tied].input = input;
  }
  if (taken != arguments.size()) fail(location, "the assembly has more operands than constraints");
  return outputs;
}

// Appends the parts of a result to the pool. A register that nothing was put in may hold anything.
void appendResult(const Emitter& out, const IrType* type, const Output& output) {
  if (output.input == nullptr && output.namesRegister)
    fail(out.location, "assembly that reads a named register is not supported");
  const Value input = output.input != nullptr ? output.input->value : Value{type};
  if (input.type != type && !(input.type->isScalar() && type->isScalar() && input.bits() >= type->bits))
    failMismatch(out.location, type, input.type);
  for (size_t i = 0; i < type->partCount; i++) {
    const Type part = type->parts()[i].type;
    const Operand source = output.input != nullptr ? out.part(input, i) : out.number(part, 0);
    out.parts.push_back(out.compute(portable::Hide, part, {out.extractBits({&source, 1}, 0, part)}));
  }
}

}  // namespace

Value FunctionTranslator::inlineAssembly(std::string_view text, std::string_view constraints,
                                         const IrType* result, std::span<const Argument> arguments) {
  if (text.find_first_not_of(" \t\n") != text.npos) fail(out_.location, "inline assembly is not supported");
  std::vector<Output> outputs = outputsOf(constraints, arguments, out_.location);

  out_.operands.clear();
  for (const Argument& argument : arguments) {
    for (const Operand& part : out_.partsOf(argument.value)) out_.operands.push_back(part);
  }
  out_.add(portable::Barrier, {}, out_.operands);
  for (const Output& output : outputs) {
    if (output.address == nullptr || output.input == nullptr) continue;
    const size_t first = out_.parts.size();
    appendResult(out_, output.input->value.type, output);
    out_.store(output.address->value.operand, out_.valueAt(output.input->value.type, first));
  }

  std::erase_if(outputs, [](const Output& output) { return output.address != nullptr; });
  const bool isList = result->kind == IrType::Kind::Struct;
  if (outputs.size() != (isList ? result->count : result->isVoid() ? 0 : 1))
    fail(out_.location, "the assembly's outputs do not match its type");
  if (!result->isVoid()) checkValueType(result);
  const size_t first = out_.parts.size();
  for (size_t i = 0; i < outputs.size(); i++)
    appendResult(out_, isList ? result->member(i).type : result, outputs[i]);
  return out_.valueAt(result, first);
}

}  // namespace usm::llvm
