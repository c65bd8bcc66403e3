#include "formats/usm/signatures.h"

#include <algorithm>

#include "engine/ir/register_file.h"
#include "formats/usm/literals.h"
#include "formats/usm/type_printer.h"
#include "isa/portable/call_signatures.h"

namespace usm::text {
namespace {

using portable::passingWords;

Parameter readParameter(Lexer& lexer, const TypeReader& types, bool isFirst, bool hasResults) {
  const Location location = lexer.location();
  const Passing passing = readPassing(lexer);
  const Parameter parameter{types.readInSignature(lexer), passing};
  portable::checkParameter(parameter, isFirst, hasResults, location);
  return parameter;
}

void printParameter(const Module& module, const Parameter& parameter, std::string& output) {
  if (parameter.passing != Passing::Plain) (output += wordFor(parameter.passing)) += ' ';
  printType(module.types, parameter.type, output);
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

uint8_t readConvention(Lexer& lexer) {
  for (size_t i = 1; i < conventionNames.size() && lexer.at(Token::Word); i++) {
    if (lexer.acceptWord(conventionNames.at(i))) return static_cast<uint8_t>(i);
  }
  return 0;
}

std::string_view wordForConvention(uint8_t convention) {
  return convention != 0 && convention < conventionNames.size() ? conventionNames.at(convention) : "";
}

Signature readSignature(Lexer& lexer, const TypeReader& types, bool needsNames) {
  Signature signature{.convention = readConvention(lexer)};
  while (!lexer.accept(Token::Global)) {
    if (lexer.at(Token::Register)) lexer.unexpected("a type");
    signature.results.push_back(readParameter(lexer, types, false, false));
  }
  NameMap<bool> names;
  while (!lexer.atLineEnd() && !lexer.at(Token::OpenBrace) && !lexer.atEllipsis()) {
    signature.parameters.push_back(
        readParameter(lexer, types, signature.parameters.empty(), !signature.results.empty()));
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
  if (symbol.signature.convention != 0) (output += wordForConvention(symbol.signature.convention)) += ' ';
  for (const Parameter& result : symbol.signature.results) {
    printParameter(module, result, output);
    output += ' ';
  }
  printSymbol(symbol, output);
  for (size_t i = 0; i < symbol.signature.parameters.size(); i++) {
    if (symbol.signature.parameters[i].type != Type::None || i >= names.size())
      printParameter(module, symbol.signature.parameters[i], output += ' ');
    if (i < names.size()) (output += ' ') += names[i];
  }
  if (symbol.signature.isVariadic) output += " ...";
}

}  // namespace usm::text
