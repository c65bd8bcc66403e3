#include "formats/usm/exception_text.h"

#include "engine/ir/exceptions.h"
#include "formats/usm/literals.h"

namespace usm::text {
namespace {

bool atExceptionType(const Lexer& lexer) { return lexer.at(Token::Global) || lexer.atWord(nullTypeWord); }

}  // namespace

Operand readExceptionType(Lexer& lexer, OperandReader& operands) {
  if (!atExceptionType(lexer)) lexer.unexpected("a global or 'null'");
  return lexer.acceptWord(nullTypeWord) ? Clause::anyType : operands.readOperand();
}

void readClauses(Lexer& lexer, OperandReader& operands, std::vector<Operand>& uses) {
  if (!lexer.at(Token::Global)) lexer.unexpected("the personality");
  uses.push_back(operands.readOperand());
  while (!lexer.atLineEnd() && !lexer.at(Token::CloseBrace)) {
    size_t kind = 0;
    while (!lexer.acceptWord(Clause::names[kind])) {
      if (++kind == Clause::names.size()) lexer.unexpected("'catch', 'filter' or 'cleanup'");
    }
    Clause clause{static_cast<Clause::Kind>(kind)};
    const bool catches = clause.kind == Clause::Kind::Catch;
    if (catches && lexer.at(Token::Number))
      clause.selector = static_cast<int32_t>(readCount(lexer, "a selector", Clause::selectorLimit));
    uses.push_back(clause.marker());
    if (catches) uses.push_back(readExceptionType(lexer, operands));
    while (clause.kind == Clause::Kind::Filter && atExceptionType(lexer))
      uses.push_back(readExceptionType(lexer, operands));
  }
}

void printExceptionType(const Module& module, const Operand& type, std::string& output) {
  output += ' ';
  if (!type.isSymbol()) return void(output += nullTypeWord);
  printSymbol(module.symbols[type.symbol()], output);
  printOffset(type.value, output);
}

void printClauses(const Function& function, InstructionId landing, std::string& output) {
  printSymbol(function.module().symbols[function.uses(landing)[0].symbol()], output += ' ');
  for (const Clause clause : Clauses(function, landing)) {
    (output += ' ') += clause.name();
    if (clause.selector != 0) output += fmt::format(" #{}", clause.selector);
    for (const Operand& type : clause.types) printExceptionType(function.module(), type, output);
  }
}

}  // namespace usm::text
