#include "assembly/syntax/syntax.h"

namespace usm::assembly {

void Syntax::read(std::string_view text, InstructionSink& sink) const {
  if (text.size() > UINT16_MAX) fail(sink.location, "an instruction has at most {} characters", UINT16_MAX);
  sink.instructionText = text;
  describe(sink);
}

bool Syntax::readBytes(std::string_view bytes, InstructionSink& sink) const {
  const std::string text = bytes.empty() ? "" : disassemble(bytes);
  if (text.empty()) return false;
  try {
    read(text, sink);
  } catch (const CompileError&) {
    return false;  // the encoding is reserved
  }
  // The registers stand in no text that could be edited.
  for (Mention& mention : sink.mentions) {
    mention.allowed = maskOf(mention.reg);
    mention.offset = 0;
    mention.length = 0;
  }
  return true;
}

}  // namespace usm::assembly
