// invoke, landingpad and resume.

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

// LLVM prints the labels of an invoke, and the clauses of a landingpad, on lines of their own.
bool BodyParser::acceptContinuation(std::string_view word) {
  Scanner ahead = scanner_;
  ahead.skipSpace();
  if (!ahead.acceptWord(word)) return false;
  scanner_ = ahead;
  return true;
}

Value BodyParser::readInvoke() {
  hasTerminated_ = true;
  out_.beginInvoke();
  const Value result = readCall();
  if (!acceptContinuation("to")) scanner_.failExpecting("'to'");
  const BlockId normal = readSuccessor();
  if (!acceptContinuation("unwind")) scanner_.failExpecting("'unwind'");
  out_.finishInvoke(normal, readSuccessor());
  return result;
}

Value BodyParser::readLandingPad() {
  const IrType* type = readValueType();
  out_.beginLandingPad(type);
  if (acceptContinuation("cleanup")) out_.addCleanup();
  for (bool isFilter = false; (isFilter = acceptContinuation("filter")) || acceptContinuation("catch");)
    out_.addClause(isFilter, readTypedValue());
  return out_.finishLandingPad(type);
}

Value BodyParser::readResume() {
  hasTerminated_ = true;
  out_.resume(readTypedValue());
  return out_.nothing();
}

}  // namespace usm::llvm
