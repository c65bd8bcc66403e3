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
  for (const auto& [parameter] : transport.words()) {
    Operand operand;
    if (transport.mode == Transport::Mode::Memory) {
      operand = out.spill(value);
    } else if (isVector(parameter.type)) {
      operand = out.resize(out.part(value, next), parameter.type);
    } else if (transport.mode == Transport::Mode::Words) {
      // In a wider register, a half is boxed in a NaN.
      const std::array pieces{out.part(value, next), word(-1)};
      const bool isBoxed = isFloat(parameter.type) && laneTypeOf(pieces[0].type) == Type::I16;
      operand = out.extractBits({pieces.data(), isBoxed ? 2U : 1U}, 0, parameter.type);
    } else {
      operand =
          out.resize(out.part(value, 0), registerTypeOf(parameter.type), passing == Passing::SignExtend);
    }
    out.operands.push_back(isArgument ? inRole(operand, parameter) : operand);
    next++;
  }
}

Value receive(const Emitter& out, const IrType* type, const Transport& transport,
              std::span<const Operand> registers) {
  if (transport.mode == Transport::Mode::Memory) return out.load(type, registers[0]);
  if (type->isSingle() && type->portable() == registers[0].type) return {type, registers[0]};
  return out.valueOf(type, [&](size_t i) {
    const Type part = type->parts()[i].type;
    out.noteType(part);
    return isVector(registers[i].type) ? out.resize(registers[i], part)
                                       : out.extractBits(registers.subspan(i, 1), 0, part);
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
  const Transport transport = resultTransport(out.context, result, convention);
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
  // A convention only decides what is refused, and the function's signature has been accepted.
  send(out, value, result.passing, resultTransport(out.context, result, IrConvention::Private), false);
  out.add(portable::Ret, {}, out.operands);
}

}  // namespace usm::llvm
