#include "formats/llvm/translate/calls.h"

#include "formats/llvm/translate/abi.h"

namespace usm::llvm {
namespace {

using Mode = Transport::Mode;

Operand inRole(const Operand& operand, const Parameter& parameter) {
  return operand.withType(parameter.type).withDetail(static_cast<uint8_t>(parameter.passing));
}

// Appends the operands that carry the value.
void send(const Emitter& out, Value value, const Transport& transport, bool isArgument) {
  size_t next = value.firstPart;
  for (const auto& [parameter, partCount] : transport.words()) {
    Operand operand = out.parts[next];
    if (transport.mode == Mode::Memory) operand = out.spill(value);
    if (transport.mode == Mode::Words)
      operand = out.extractBits({&out.parts[next], partCount}, 0, parameter.type);
    out.operands.push_back(isArgument ? inRole(operand, parameter) : operand);
    next += partCount;
  }
}

Value receive(const Emitter& out, const IrType* type, const Transport& transport,
              std::span<const Operand> registers) {
  if (transport.mode == Mode::Memory) return out.load(type, registers[0]);
  const Value value = out.startValue(type);
  size_t next = 0;
  for (size_t i = 0; i < transport.wordCount; i++) {
    for (unsigned lane = 0; lane < transport.storage[i].partCount; lane++) {
      const Type part = type->parts[next++].type;
      out.parts.push_back(out.extractBits(registers.subspan(i, 1), bitsOf(part) * lane, part));
    }
  }
  return value;
}

}  // namespace

EmittedCall emitCall(const Emitter& out, const Operand& callee, const Passed& result,
                     std::span<const Argument> arguments, std::optional<size_t> fixedCount) {
  out.operands.assign(1, callee);
  for (size_t i = 0; i < arguments.size(); i++) {
    const auto& [passed, value] = arguments[i];
    if (passed.type->isSimple() && passed.passing == Passing::Plain && passed.byValue == nullptr) {
      out.operands.push_back(inRole(out.part(value), {passed.type->simple}));
    } else {
      send(out, value, argumentTransport(out.index, passed, i), true);
    }
  }
  const Transport transport = resultTransport(out.index, result);
  std::array<Operand, Transport::mostWords> registers;
  std::array<Operand, Transport::mostWords> defs;
  for (size_t i = 0; i < transport.wordCount; i++) {
    const Parameter& parameter = transport.storage[i].parameter;
    registers[i] = out.function->addTemporary(registerTypeOf(parameter.type));
    defs[i] = inRole(registers[i], parameter);
  }
  const InstructionId call =
      out.add(portable::Call, std::span<const Operand>(defs.data(), transport.wordCount), out.operands);
  if (fixedCount) out.function->setRecord(call, CallSite{.fixedCount = static_cast<uint32_t>(*fixedCount)});
  return {call, receive(out, result.type, transport, registers)};
}

Number callRoutine(const Emitter& out, std::string_view name, const IrType* result,
                   std::span<const Number> arguments, CallSite site) {
  std::array<Argument, 3> passed;
  for (size_t i = 0; i < arguments.size(); i++) {
    passed.at(i) = {{.type = arguments[i].type, .location = out.location}, out.valueOf(arguments[i])};
  }
  const Operand callee = Operand::of(out.index.routine(name, out.location));
  const auto [call, value] =
      emitCall(out, callee, {.type = result, .location = out.location}, {passed.data(), arguments.size()});
  out.function->setRecord(call, site);
  return result->isVoid() ? Number{result} : out.lane(value);
}

Value receiveParameter(const Emitter& out, const Passed& parameter) {
  std::vector<Operand>& parameters = out.function->parameters;
  const Transport transport = argumentTransport(out.index, parameter, parameters.size());
  parameters.push_back(out.function->addTemporary(registerTypeOf(transport.storage[0].parameter.type)));
  return receive(out, parameter.type, transport, {&parameters.back(), 1});
}

void emitReturn(const Emitter& out, const Passed& result, Value value) {
  out.operands.clear();
  send(out, value, resultTransport(out.index, result), false);
  out.add(portable::Ret, {}, out.operands);
}

}  // namespace usm::llvm
