// invoke, landingpad and resume.

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

Value BodyParser::readInvoke() {
  hasTerminated_ = true;
  out_.beginInvoke();
  const Value result = readCall();
  scanner_.expectWord("to");
  const BlockId normal = readSuccessor();
  scanner_.expectWord("unwind");
  out_.finishInvoke(normal, readSuccessor());
  return result;
}

Value BodyParser::readLandingPad() {
  const IrType* type = readValueType();
  out_.beginLandingPad(type);
  if (scanner_.acceptWord("cleanup")) out_.addCleanup();
  for (bool isFilter = false; (isFilter = scanner_.acceptWord("filter")) || scanner_.acceptWord("catch");)
    out_.addClause(isFilter, readTypedValue());
  return out_.finishLandingPad(type);
}

Value BodyParser::readResume() {
  hasTerminated_ = true;
  out_.resume(readTypedValue());
  return out_.nothing();
}

}  // namespace usm::llvm
