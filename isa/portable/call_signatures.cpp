#include "isa/portable/call_signatures.h"

#include <algorithm>

#include "engine/ir/register_file.h"
#include "engine/plugin/dialect.h"
#include "isa/portable/opcodes.h"
#include "isa/portable/type_rules.h"

namespace usm::portable {
namespace {

std::string describe(const Module& module, const Parameter& parameter) {
  const std::string type = module.types.nameOf(parameter.type);
  if (parameter.passing == Passing::Plain) return type;
  return fmt::format("{} {}", passingWords[static_cast<size_t>(parameter.passing)], type);
}

bool isExactly(const Operand& operand, const Parameter& parameter) {
  return Parameter{operand.type, operand.passing()} == parameter;
}

void applyParameters(const Function& function, InstructionId call, std::span<Operand> operands,
                     std::span<const Parameter> parameters, std::string_view noun) {
  for (size_t i = 0; i < parameters.size(); i++) {
    Operand& operand = operands[i];
    const Parameter written{operand.type, operand.passing()};
    if (operand.isBlock()) fail(function[call].location, "'call' takes no label");
    if (operand.type == registerTypeOf(parameters[i].type)) operand.type = parameters[i].type;
    if (operand.passing() == Passing::Plain) operand.detail = static_cast<uint8_t>(parameters[i].passing);
    if (isExactly(operand, parameters[i])) continue;
    const Module& module = function.module();
    fail(function[call].location, "type mismatch: {} {} of '@{}' is {}, not {}", noun, i + 1,
         module.symbols[function.uses(call)[0].symbol()].name, describe(module, parameters[i]),
         describe(module, written));
  }
}

}  // namespace

void checkParameter(const Parameter& parameter, bool isFirst, bool hasResults, Location location) {
  const auto [type, passing] = parameter;
  if (passing == Passing::Environment && (!isFirst || type != Type::I64)) {
    fail(location, "only a first, $64 parameter can be an environment");
  }
  if (passing == Passing::ResultAddress && (!isFirst || type != Type::I64)) {
    fail(location, "only a first, $64 parameter can be 'sret'");
  }
  if (passing == Passing::Pointer && type != Type::I64) fail(location, "only a $64 can be a 'pointer'");
  if (passing == Passing::ResultAddress && hasResults)
    fail(location, "a function with an 'sret' parameter has no result");
  if (type == Type::F80 || type == Type::F128) {
    fail(location, "only a member of an aggregate can be ${}", type == Type::F80 ? "f80" : "f128");
  }
  if (passing == Passing::InRegisters) {
    if (!mayPassInRegisters(type)) fail(location, "'inreg' is not for masks or wide integers");
  } else if (passing != Passing::Plain && !isInteger(type)) {
    fail(location, "only an integer can be extended");
  }
}

Parameter asPassed(const Parameter& parameter, TypeTable& types, Location location) {
  if (!isWide(parameter.type)) return parameter;
  const size_t count = wordCountOf(bitsOf(parameter.type));
  return {types.add({.kind = Aggregate::Kind::Array,
                     .fields = {{Type::I64}},
                     .count = count,
                     .alignment = count == 2 ? 16U : 8U},
                    location)};
}

const Signature* calleeSignature(const Function& function, InstructionId call) {
  const auto uses = function.uses(call);
  if (uses.empty() || !uses[0].isSymbol() || uses[0].value != 0) return nullptr;
  const Symbol& callee = function.module().symbols[uses[0].symbol()];
  if (callee.kind != Symbol::Kind::Function) return nullptr;
  const Module& module = function.module();
  if (module.dialects.empty()) return &callee.signature;
  const auto isOpen = [&](const auto& it) { return isUnsettled(module, it.type); };
  const bool infersResults = module.dialects.front()->infersTypes && callee.signature.results.empty() &&
                             function[call].defCount != 0;
  const bool waits = infersResults || std::ranges::any_of(function.operands(call), isOpen) ||
                     std::ranges::any_of(callee.signature.parameters, isOpen) ||
                     std::ranges::any_of(callee.signature.results, isOpen);
  return waits ? nullptr : &callee.signature;
}

void applySignature(Function& function, InstructionId call, const Signature& signature) {
  const Instruction& instruction = function[call];
  CallSite site = function.callSiteOf(call);
  const std::string_view name = function.module().symbols[function.uses(call)[0].symbol()].name;
  const auto arguments = function.uses(call).subspan(1);
  const size_t fixedCount = signature.parameters.size();
  if (signature.isVariadic ? arguments.size() < fixedCount : arguments.size() != fixedCount) {
    fail(instruction.location, "'@{}' takes {}{} argument{}, not {}", name,
         signature.isVariadic ? "at least " : "", fixedCount, fixedCount == 1 ? "" : "s", arguments.size());
  }
  const bool isTailCall = instruction.opcode == TailCall;
  if (isTailCall && signature.results != function.signature().results)
    fail(instruction.location, "this cannot be a tail call: '@{}' has other results than its caller", name);
  if (site.convention != 0 && site.convention != signature.convention)
    fail(instruction.location, "'@{}' does not have the convention '{}'", name,
         conventionNames.at(site.convention));
  if (!isTailCall && instruction.defCount != signature.results.size()) {
    fail(instruction.location, "'@{}' has {} result{}, not {}", name, signature.results.size(),
         signature.results.size() == 1 ? "" : "s", instruction.defCount);
  }
  if (site.isVariadic() && (!signature.isVariadic || site.fixedCount != fixedCount)) {
    fail(instruction.location, "the signature of '@{}' has no '...' in this place", name);
  }
  applyParameters(function, call, arguments, signature.parameters, "parameter");
  if (!isTailCall) applyParameters(function, call, function.defs(call), signature.results, "result");
  if (!signature.isVariadic && signature.convention == 0) return;
  site.convention = signature.convention;
  if (signature.isVariadic) site.fixedCount = static_cast<uint32_t>(fixedCount);
  function.setRecord(call, site);
}

bool hasSignature(const Function& function, InstructionId call, const Signature& signature) {
  auto arguments = function.uses(call).subspan(1);
  const CallSite site = function.callSiteOf(call);
  if (site.isVariadic()) arguments = arguments.first(site.fixedCount);
  return site.isVariadic() == signature.isVariadic && site.convention == signature.convention &&
         std::ranges::equal(arguments, signature.parameters, isExactly) &&
         (function[call].opcode == TailCall
              ? function.signature().results == signature.results
              : std::ranges::equal(function.defs(call), signature.results, isExactly));
}

bool fitsSignature(std::span<const Operand> results, std::span<const Operand> arguments,
                   const Signature& signature) {
  const bool ignoresResult =
      results.empty() && signature.results.size() == 1 && !isAggregate(signature.results[0].type);
  return std::ranges::equal(arguments, signature.parameters, isExactly) &&
         (ignoresResult || std::ranges::equal(results, signature.results, isExactly));
}

}  // namespace usm::portable
