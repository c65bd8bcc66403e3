#include "formats/llvm/translate/calls.h"

#include "engine/code/runtime_symbols.h"
#include "formats/llvm/translate/large_values.h"

namespace usm::llvm {
namespace {

// A convention only decides what is refused, and the function's signature has been accepted.
constexpr Linking ownLinking{IrConvention::Fast, true};

Operand inRole(const Operand& operand, const Parameter& parameter) {
  return operand.withType(parameter.type).withDetail(static_cast<uint8_t>(parameter.passing));
}

Operand bitsOfMember(const Emitter& out, const Operand& member, Type type) {
  if (isVector(type) && isVector(member.type)) return out.resize(member, type);
  // In a wider register, a half is boxed in a NaN.
  const std::array pieces{member, word(-1)};
  const bool isBoxed = isFloat(type) && laneTypeOf(member.type) == Type::I16;
  return out.extractBits({pieces.data(), isBoxed ? 2U : 1U}, 0, type);
}

// Appends the operands that carry the value.
void send(const Emitter& out, const Value& value, Passing passing, const Carriers& carriers,
          bool isArgument) {
  const bool isSigned = passing == Passing::SignExtend;
  std::vector<Operand> words;
  for (const auto& [mode, parameter, path, firstWord] : carriers) {
    Operand operand = Operand::undefined(parameter.type);
    const Value member =
        mode != Carrier::Mode::Padding && firstWord == 0 ? out.memberOf(value, path) : Value();
    if (mode == Carrier::Mode::Extended) {
      operand = out.resize(member.operand, registerTypeOf(parameter.type), isSigned);
    } else if (mode == Carrier::Mode::Bits) {
      operand = bitsOfMember(out, member.operand, parameter.type);
    } else if (mode == Carrier::Mode::Memory) {
      operand = out.spill(member);
    } else if (mode == Carrier::Mode::Words) {
      if (firstWord == 0) {
        const Type whole = integerType(static_cast<unsigned>(alignUp(member.bits(), 64)));
        words = out.split(out.resize(member.operand, whole, isSigned));
      }
      operand = isWide(parameter.type) ? out.join(parameter.type, {words[0], words[1]}) : words[firstWord];
    }
    out.operands.push_back(isArgument ? inRole(operand, parameter) : operand);
  }
}

// `words` collects those of a wide integer. It gives no value until they are all there.
Value receiveMember(const Emitter& out, const Carrier& carrier, const Operand& source,
                    std::vector<Operand>& words) {
  const IrType* type = carrier.member.type;
  if (carrier.mode == Carrier::Mode::Padding) return {};
  if (carrier.mode == Carrier::Mode::Memory) return out.load(type, source);
  const Type own = type->portable();
  out.noteType(own);
  if (carrier.mode != Carrier::Mode::Words) {
    return {type, isVector(source.type) && isVector(own) ? out.resize(source, own)
                                                         : out.extractBits({&source, 1}, 0, own)};
  }
  if (carrier.firstWord == 0) words.clear();
  isWide(source.type) ? void(words = out.split(source)) : words.push_back(source);
  return words.size() == wordCountOf(type->bits) ? Value{type, out.join(own, words)} : Value();
}

// There is a register for each carrier.
Value receive(const Emitter& out, const IrType* type, const Carriers& carriers,
              std::span<const Operand> registers) {
  const Operand room = type->isLarge ? out.stackSlot(type->size, type->alignment) : Operand();
  std::vector<Operand> parts;
  std::vector<Operand> words;
  for (size_t i = 0; i < carriers.size(); i++) {
    const Value member = receiveMember(out, carriers[i], registers[i], words);
    if (member.type == type) return member;
    if (member.type == nullptr) continue;
    type->isLarge ? out.store(out.offset(room, carriers[i].member.offset), member)
                  : parts.push_back(member.operand);
  }
  return type->isLarge ? largeValueIn(out, type, room)
                       : out.valueOf(type, [&](size_t i) { return parts[i]; });
}

// Appends them to the operands, and completes the site.
void sendArguments(const Emitter& out, std::span<const Argument> arguments, ArgumentPlanner& planner,
                   CallSite& site) {
  const size_t fixedCount = site.fixedCount;
  for (size_t i = 0;; i++) {
    if (i == fixedCount) site.fixedCount = static_cast<uint32_t>(out.operands.size() - 1);
    if (i == arguments.size()) break;
    const auto& [passed, value] = arguments[i];
    if (ArgumentPlanner::isPlain(passed)) {
      planner.count(passed.type->portable());
      out.operands.push_back(inRole(value.operand, {passed.type->portable()}));
    } else {
      send(out, value, passed.passing, planner.plan(passed), true);
    }
  }
  site.convention = planner.portableConvention(out.location);
}

}  // namespace

Value emitCall(const Emitter& out, const Operand& callee, const Passed& result,
               std::span<const Argument> arguments, CallSite site, Linking linking) {
  ArgumentPlanner planner(out.context, linking);
  out.operands.assign(1, callee);
  if (ArgumentPlanner::isPlain(result)) {
    sendArguments(out, arguments, planner, site);
    const Operand target = out.function->addTemporary(result.type->portable());
    out.function->setRecord(out.add(portable::Call, {target}, out.operands), site);
    return {result.type, target};
  }
  const std::optional<Carriers> carriers = planResult(out.context, result, linking);
  if (!carriers) {
    const Operand room = out.stackSlot(result.type->size, result.type->alignment);
    out.operands.push_back(inRole(room, {Type::I64, Passing::ResultAddress}));
    planner.countResultAddress();
    sendArguments(out, arguments, planner, site);
    out.function->setRecord(out.add(portable::Call, {}, out.operands), site);
    return result.type->isLarge ? largeValueIn(out, result.type, room) : out.load(result.type, room);
  }
  sendArguments(out, arguments, planner, site);
  std::array<Operand, LlvmFacts::mostRegistersOfResult> defs;
  for (size_t i = 0; i < carriers->size(); i++) {
    const Parameter& parameter = (*carriers)[i].parameter;
    defs.at(i) = inRole(out.temporary(registerTypeOf(parameter.type)), parameter);
  }
  const std::span<Operand> targets(defs.data(), carriers->size());
  out.function->setRecord(out.add(portable::Call, std::span<const Operand>(targets), out.operands), site);
  for (Operand& target : targets) target = portable::plain(target);
  return result.type->isVoid() ? Value{result.type} : receive(out, result.type, *carriers, targets);
}

void emitTailCall(const Emitter& out, const Operand& callee, const Passed& result,
                  std::span<const Argument> arguments, CallSite site, Linking linking) {
  ArgumentPlanner planner(out.context, linking);
  out.operands.assign(1, callee);
  if (!planResult(out.context, result, linking)) {
    out.operands.push_back(inRole(out.function->parameters[0], {Type::I64, Passing::ResultAddress}));
    planner.countResultAddress();
  }
  sendArguments(out, arguments, planner, site);
  out.function->setRecord(out.add(portable::TailCall, {}, out.operands), site);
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

void receiveResultAddress(const Emitter& out, const ModuleContext::Body& body, ArgumentPlanner& planner) {
  if (body.result.type->isSimple || planResult(out.context, body.result, ownLinking)) return;
  out.function->parameters.push_back(out.temporary(Type::I64));
  planner.countResultAddress();
}

Value receiveParameter(const Emitter& out, const Passed& parameter, ArgumentPlanner& planner) {
  std::vector<Operand>& parameters = out.function->parameters;
  if (ArgumentPlanner::isPlain(parameter)) {
    planner.count(parameter.type->portable());
    return {parameter.type, parameters.emplace_back(out.temporary(parameter.type->portable()))};
  }
  const Carriers carriers = planner.plan(parameter);
  for (const Carrier& carrier : carriers)
    parameters.push_back(out.temporary(registerTypeOf(carrier.parameter.type)));
  return receive(out, parameter.type, carriers, std::span(parameters).last(carriers.size()));
}

void emitReturn(const Emitter& out, const Passed& result, const Value& value) {
  out.operands.clear();
  if (ArgumentPlanner::isPlain(result)) {
    out.operands.push_back(value.operand);
  } else if (const std::optional<Carriers> carriers = planResult(out.context, result, ownLinking)) {
    send(out, value, result.passing, *carriers, false);
  } else {
    out.store(out.function->parameters[0], value);
  }
  out.add(portable::Ret, {}, out.operands);
}

}  // namespace usm::llvm
