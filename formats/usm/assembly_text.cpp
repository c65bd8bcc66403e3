#include "formats/usm/assembly_text.h"

#include "formats/usm/literals.h"

namespace usm::text {

InlineAssembly readInlineAssembly(Lexer& lexer, Opcode opcode) {
  const bool isPortable = portable::isInlineAssembly(opcode);
  InlineAssembly assembly;
  std::string storage;
  assembly.isIntel = lexer.acceptWord("intel");
  assembly.alignsStack = isPortable && lexer.acceptWord("alignstack");
  assembly.text = textOf(lexer.expect(Token::String, "the instruction's text, in quotes"), storage);
  assembly.isTemplate = isPortable || assembly.isIntel || lexer.at(Token::String);
  if (assembly.isTemplate)
    assembly.constraints = textOf(lexer.expect(Token::String, "the constraints, in quotes"), storage);
  return assembly;
}

void printInlineAssembly(const InlineAssembly& assembly, std::string& output) {
  if (assembly.isIntel) output += " intel";
  if (assembly.alignsStack) output += " alignstack";
  printString(assembly.text, output += ' ');
  if (assembly.isTemplate) printString(assembly.constraints, output += ' ');
}

}  // namespace usm::text
