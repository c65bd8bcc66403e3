#include "formats/usm/signatures.h"

#include <algorithm>

#include "formats/usm/literals.h"
#include "formats/usm/type_printer.h"

namespace usm::text {
namespace {

constexpr std::array<std::string_view, 4> passingWords{"signext", "zeroext", "env", "sret"};  // by Passing

Parameter readParameter(Lexer& lexer, const TypeReader& types, bool isFirst) {
  const Location location = lexer.location();
  const Passing passing = readPassing(lexer);
  const Type type = types.readStorable(lexer);
  if (passing == Passing::Environment && (!isFirst || type != Type::I64)) {
    fail(location, "only a first, $64 parameter can be an environment");
  }
  if (passing == Passing::ResultAddress && (!isFirst || type != Type::I64)) {
    fail(location, "only a first, $64 parameter can be 'sret'");
  }
  if (type == Type::F80 || type == Type::F128) {
    fail(location, "only a member of an aggregate can be ${}", type == Type::F80 ? "f80" : "f128");
  }
  if (passing != Passing::Plain && !isInteger(type)) fail(location, "only an integer can be extended");
  return {type, passing};
}

void printParameter(const Module& module, const Parameter& parameter, std::string& output) {
  if (parameter.passing != Passing::Plain) (output += wordFor(parameter.passing)) += ' ';
  printType(module.types, parameter.type, output);
}

std::string describe(const Module& module, const Parameter& parameter) {
  std::string text;
  printParameter(module, parameter, text);
  return text;
}

bool isExactly(const Operand& operand, const Parameter& parameter) {
  return Parameter{operand.type, operand.passing()} == parameter;
}

bool isVariadic(const Instruction& call) { return (call.flags & Instruction::Variadic) != 0; }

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

Passing readPassing(Lexer& lexer) {
  if (!lexer.at(Token::Word)) return Passing::Plain;
  for (size_t i = 0; i < passingWords.size(); i++) {
    if (lexer.acceptWord(passingWords[i])) return static_cast<Passing>(i);
  }
  return Passing::Plain;
}

std::string_view wordFor(Passing passing) { return passingWords[static_cast<size_t>(passing)]; }

Signature readSignature(Lexer& lexer, const TypeReader& types, bool needsNames) {
  Signature signature;
  while (!lexer.accept(Token::Global)) signature.results.push_back(readParameter(lexer, types, false));
  NameMap<bool> names;
  while (!lexer.atLineEnd() && !lexer.at(Token::OpenBrace) && !lexer.atEllipsis()) {
    const Location location = lexer.location();
    signature.parameters.push_back(readParameter(lexer, types, signature.parameters.empty()));
    if (signature.parameters.back().passing == Passing::ResultAddress && !signature.results.empty()) {
      fail(location, "a function with an 'sret' parameter has no result");
    }
    if (lexer.at(Token::Register)) {
      const Token name = lexer.take();
      if (!names.emplace(name.text, true).second) {
        fail(name.location, "the parameter '{}' is named twice", spelling(name));
      }
      lexer.accept(Token::Colon);
    } else if (needsNames) {
      lexer.unexpected("the parameter's name");
    }
  }
  signature.isVariadic = lexer.accept(Token::Label);
  if (!lexer.at(Token::OpenBrace)) lexer.expectLineEnd();
  return signature;
}

void printSignature(const Module& module, const Symbol& symbol, std::span<const std::string> names,
                    std::string& output) {
  for (const Parameter& result : symbol.signature.results) {
    printParameter(module, result, output);
    output += ' ';
  }
  printSymbol(symbol, output);
  for (size_t i = 0; i < symbol.signature.parameters.size(); i++) {
    output += ' ';
    printParameter(module, symbol.signature.parameters[i], output);
    if (i < names.size()) (output += ' ') += names[i];
  }
  if (symbol.signature.isVariadic) output += " ...";
}

const Signature* calleeSignature(const Function& function, InstructionId call) {
  const auto uses = function.uses(call);
  if (uses.empty() || !uses[0].isSymbol() || uses[0].value != 0) return nullptr;
  const Symbol& callee = function.module().symbols[uses[0].symbol()];
  return callee.kind == Symbol::Kind::Function ? &callee.signature : nullptr;
}

void applySignature(Function& function, InstructionId call, const Signature& signature) {
  Instruction& instruction = function[call];
  const std::string_view name = function.module().symbols[function.uses(call)[0].symbol()].name;
  const auto arguments = function.uses(call).subspan(1);
  const size_t fixedCount = signature.parameters.size();
  if (signature.isVariadic ? arguments.size() < fixedCount : arguments.size() != fixedCount) {
    fail(instruction.location, "'@{}' takes {}{} argument{}, not {}", name,
         signature.isVariadic ? "at least " : "", fixedCount, fixedCount == 1 ? "" : "s", arguments.size());
  }
  if (instruction.defCount != signature.results.size()) {
    fail(instruction.location, "'@{}' has {} result{}, not {}", name, signature.results.size(),
         signature.results.size() == 1 ? "" : "s", instruction.defCount);
  }
  if (isVariadic(instruction) && (!signature.isVariadic || instruction.extra != fixedCount)) {
    fail(instruction.location, "the signature of '@{}' has no '...' in this place", name);
  }
  applyParameters(function, call, arguments, signature.parameters, "parameter");
  applyParameters(function, call, function.defs(call), signature.results, "result");
  if (!signature.isVariadic) return;
  instruction.flags |= Instruction::Variadic;
  instruction.extra = static_cast<uint32_t>(fixedCount);
}

bool hasSignature(const Function& function, InstructionId call, const Signature& signature) {
  auto arguments = function.uses(call).subspan(1);
  if (isVariadic(function[call])) arguments = arguments.first(function[call].extra);
  return isVariadic(function[call]) == signature.isVariadic &&
         std::ranges::equal(arguments, signature.parameters, isExactly) &&
         std::ranges::equal(function.defs(call), signature.results, isExactly);
}

}  // namespace usm::text
