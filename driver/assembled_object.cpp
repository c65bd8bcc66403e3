// The object of a module that has inline or module assembly: we print the module, and the system's assembler
// encodes it. Bodies are read only as they are compiled, so such a module shows itself when the encoder meets
// its first statement. The compilation then starts again, and other modules pay nothing.
#include <charconv>

#include "driver/compilation.h"
#include "driver/errors.h"
#include "driver/system/assembler.h"
#include "engine/code/assembly_text.h"
#include "isa/portable/opcodes.h"
#include "object/file_formats.h"

namespace usm {
namespace {

// Where each line of marked assembly comes from, counting from 1.
std::vector<Location> originsOfLines(std::string_view text) {
  std::vector<Location> origins(1);
  for (Location origin; !text.empty(); origins.push_back(origin)) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with(AssemblyText::originMark))
      std::from_chars(line.data() + AssemblyText::originMark.size(), line.data() + line.size(),
                      origin.offset);
  }
  return origins;
}

bool anyBodyHasAssembly(const Job& job) {
  Function function;
  Workspace workspace;
  for (const FunctionDefinition& definition : job.module.functions) {
    job.reader->read(definition, function, workspace);
    for (InstructionId id(0); id.index < function.instructionCount(); id.index++) {
      if (portable::isInlineAssembly(function[id].opcode) || function[id].opcode == core::Asm) return true;
    }
  }
  return false;
}

}  // namespace

void Compilation::refuseToEncode(Location assembly) const {
  Diagnostic error =
      diagnose(CompileError(job.original(assembly),
                            "assembly cannot be loaded into memory: write an object, and link that"),
               source_);
  error.needsAssembler = true;
  throw DiagnosedError(std::move(error));
}

std::optional<ObjectFile> Compilation::encodeUnlessAssembled() {
  // Starting again would show a stage twice, and spend fuel twice.
  if ((job.pipeline.observer || job.options.fuel) && anyBodyHasAssembly(job)) return std::nullopt;
  try {
    return encode();
  } catch (const DiagnosedError& error) {
    if (!error.diagnostic.needsAssembler) throw;
  }
  return std::nullopt;
}

ByteChain Compilation::assemble() {
  job.module.marksOrigins = true;
  const std::string text = printAssembly().str();
  std::vector<Location> origins;
  const auto place = [&](uint32_t line, const std::string& message) {
    if (origins.empty()) origins = originsOfLines(text);
    return diagnose(CompileError(job.original(line < origins.size() ? origins[line] : Location()), message),
                    source_);
  };
  ByteChain object;
  object.adopt(runAssembler(job.machine(), text, job.options, "inline assembly", place));
  return object;
}

ByteChain Compilation::writeObject() {
  std::optional<ObjectFile> object = encodeUnlessAssembled();
  return object ? writeObjectFile(std::move(*object), job.machine()) : assemble();
}

}  // namespace usm
