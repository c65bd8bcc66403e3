#include "driver/assembly/assembler.h"

#include "assembly/reader/printer.h"
#include "driver/system/subprocess.h"
#include "driver/system/tool_messages.h"
#include "driver/system/toolchain.h"

namespace usm {
namespace {

using Command = std::vector<std::string>;
using Severity = Diagnostic::Severity;

std::string assemblerFor(const TargetMachine& machine) {
  const CrossToolchain toolchain(machine);
  const std::string assembler = toolchain.triple + "-as";
  if (isOnPath(assembler)) return assembler;
  if (toolchain.isForHost && isOnPath("as")) return "as";
  fail({}, "-c on assembly needs {}: on Debian, install {}", assembler, toolchain.packageOf("binutils"));
}

}  // namespace

std::string assemble(AssemblyInput& input) {
  const MemoryFile text(gas::printBare(input.listing));
  const MemoryFile object;
  const MemoryFile log;
  Command command{assemblerFor(TargetMachine(*input.listing.isa))};
  for (const std::string_view option : input.listing.syntax->assembler.options) command.emplace_back(option);
  for (const std::string& path : input.options.includeFolders) command.insert(command.end(), {"-I", path});
  command.insert(command.end(), {text.path(), "-o", object.path()});

  const bool succeeds = Subprocess(command, &log).wait() == 0;
  for (const ToolMessage& message : messagesOf(log.contents())) {
    const Location location = message.file == text.path() ? Location{message.line - 1} : Location{};
    Diagnostic diagnostic = input.diagnose(location, "the assembler says: " + message.text);
    if (message.isError && !succeeds) throw DiagnosedError(diagnostic);
    diagnostic.severity = Severity::Warning;
    if (input.options.report) input.options.report(diagnostic.text());
  }
  if (!succeeds) failWithLog(command[0], log.contents());
  return object.contents();
}

}  // namespace usm
