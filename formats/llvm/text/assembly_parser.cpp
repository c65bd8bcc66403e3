// Calls of inline assembly.

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

// From just after `asm`. It reads the arguments too. The two strings hold what the result refers to.
IrAssembly BodyParser::readAssemblyCallee(std::string& text, std::string& constraints) {
  IrAssembly assembly;
  assembly.hasSideEffect = scanner_.acceptWord("sideeffect");
  assembly.alignsStack = scanner_.acceptWord("alignstack");
  assembly.isIntel = scanner_.acceptWord("inteldialect");
  refuseFlag(scanner_);
  assembly.text = text = unescape(scanner_.readString());
  scanner_.expect(',');
  assembly.constraints = constraints = unescape(scanner_.readString());
  scanner_.expect('(');
  readArguments();
  return assembly;
}

Value BodyParser::readInlineAssembly(const IrType* result) {
  std::string text;
  std::string constraints;
  const IrAssembly assembly = readAssemblyCallee(text, constraints);
  return out_.inlineAssembly(assembly, result, tables_.arguments);
}

// As a phi does, it binds its result itself.
Value BodyParser::readCallBranch(const Name& name, Location location) {
  const IrType* const type = readResultType(scanner_, types_).type;
  readParameterTypes();
  if (!scanner_.acceptWord("asm"))
    fail(scanner_.location(), "'callbr' of anything but assembly is not supported");
  tables_.arguments.clear();
  std::string text;
  std::string constraints;
  const IrAssembly assembly = readAssemblyCallee(text, constraints);
  const AssemblyResult call = out_.beginCallBranch(assembly, type, tables_.arguments);
  if (!type->isVoid()) {
    names_.define(name, call.value, location);
  } else if (name.text.data() != nullptr) {
    fail(location, "this 'callbr' has no result to name");
  }

  scanner_.expectWord("to");
  const BlockId next = readSuccessor();
  scanner_.expect('[');
  std::vector<BlockId> labels;
  while (!scanner_.accept(']')) {
    if (!labels.empty()) scanner_.expect(',');
    labels.push_back(readSuccessor());
  }
  out_.finishCallBranch(call, next, labels);
  hasTerminated_ = true;
  return {};
}

}  // namespace usm::llvm
