#include "formats/llvm/translate/calls.h"

#include "engine/code/runtime_symbols.h"
#include "formats/llvm/translate/abi.h"

namespace usm::llvm {
namespace {

Operand inRole(const Operand& operand, const Parameter& parameter) {
  return operand.withType(parameter.type).withDetail(static_cast<uint8_t>(parameter.passing));
}

// Appends the operands that carry the value.
void send(const Emitter& out, const Value& value, Passing passing, const Transport& transport,
          bool isArgument) {
  size_t next = 0;
  for (const auto& [parameter, partCount] : transport.words()) {
    Operand operand;
    if (transport.mode == Transport::Mode::Memory) {
      operand = out.spill(value);
    } else if (transport.mode == Transport::Mode::Words) {
      operand = out.extractBits(out.partsOf(value).subspan(next, partCount), 0, parameter.type);
    } else {
      operand =
          out.resize(out.part(value, 0), registerTypeOf(parameter.type), passing == Passing::SignExtend);
    }
    out.operands.push_back(isArgument ? inRole(operand, parameter) : operand);
    next += partCount;
  }
}

Value receive(const Emitter& out, const IrType* type, const Transport& transport,
              std::span<const Operand> registers) {
  if (transport.mode == Transport::Mode::Memory) return out.load(type, registers[0]);
  if (type->isScalar() && type->portable() == registers[0].type) return {type, registers[0]};
  size_t current = 0;
  unsigned lane = 0;
  return out.valueOf(type, [&](size_t i) {
    if (lane == transport.storage[current].partCount) {
      current++;
      lane = 0;
    }
    const Type part = type->parts()[i].type;
    return out.extractBits(registers.subspan(current, 1), bitsOf(part) * lane++, part);
  });
}

}  // namespace

Value emitCall(const Emitter& out, const Operand& callee, const Passed& result,
               std::span<const Argument> arguments, const CallSite& site, IrConvention convention) {
  out.operands.assign(1, callee);
  for (size_t i = 0; i < arguments.size(); i++) {
    const auto& [passed, value] = arguments[i];
    if (passed.type->isSimple && passed.passing == Passing::Plain && passed.byValue == nullptr) {
      out.operands.push_back(inRole(value.operand, {passed.type->portable()}));
    } else {
      send(out, value, passed.passing, argumentTransport(out.context, passed, i, convention), true);
    }
  }
  const Transport transport = resultTransport(out.context, result);
  std::array<Operand, Transport::mostWords> registers;
  std::array<Operand, Transport::mostWords> defs;
  for (size_t i = 0; i < transport.wordCount; i++) {
    const Parameter& parameter = transport.storage[i].parameter;
    registers[i] = out.temporary(registerTypeOf(parameter.type));
    defs[i] = inRole(registers[i], parameter);
  }
  out.function->setRecord(
      out.add(portable::Call, std::span<const Operand>(defs.data(), transport.wordCount), out.operands),
      site);
  return receive(out, result.type, transport, registers);
}

Value callRoutine(const Emitter& out, std::string_view name, const IrType* result,
                  std::span<const Value> arguments, const CallSite& site) {
  std::array<Argument, 3> passed;
  for (size_t i = 0; i < arguments.size(); i++)
    passed.at(i) = {{.type = arguments[i].type, .location = out.location}, arguments[i]};
  const Operand callee = Operand::of(runtime::calleeFor(out.context.module, name, out.location));
  return emitCall(out, callee, {.type = result, .location = out.location}, {passed.data(), arguments.size()},
                  site);
}

Value receiveParameter(const Emitter& out, const Passed& parameter, IrConvention convention) {
  std::vector<Operand>& parameters = out.function->parameters;
  const Transport transport = argumentTransport(out.context, parameter, parameters.size(), convention);
  parameters.push_back(out.temporary(registerTypeOf(transport.storage[0].parameter.type)));
  return receive(out, parameter.type, transport, {&parameters.back(), 1});
}

void emitReturn(const Emitter& out, const Passed& result, const Value& value) {
  out.operands.clear();
  send(out, value, result.passing, resultTransport(out.context, result), false);
  out.add(portable::Ret, {}, out.operands);
}

}  // namespace usm::llvm
