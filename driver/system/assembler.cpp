#include "driver/system/assembler.h"

#include "assembly/syntax/syntax.h"
#include "driver/errors.h"
#include "driver/system/subprocess.h"
#include "driver/system/tool_messages.h"
#include "driver/system/toolchain.h"
#include "engine/plugin/target.h"

namespace usm {
namespace {

std::string assemblerFor(const TargetMachine& machine, std::string_view purpose) {
  const CrossToolchain toolchain(machine);
  const std::string assembler = toolchain.triple + "-as";
  if (isOnPath(assembler)) return assembler;
  if (toolchain.isForHost && isOnPath("as")) return "as";
  fail({}, "{} needs {}: on Debian, install {}", purpose, assembler, toolchain.packageOf("binutils"));
}

}  // namespace

std::string runAssembler(const TargetMachine& machine, std::string_view text, const Options& options,
                         std::string_view purpose, const PlaceMessage& place) {
  const MemoryFile input(text);
  const MemoryFile object;
  const MemoryFile log;
  std::vector<std::string> command{assemblerFor(machine, purpose)};
  if (const auto syntax = machine.target().assemblySyntax) {
    for (const std::string_view option : syntax().assembler.options) command.emplace_back(option);
  }
  for (const std::string& path : options.includeFolders) command.insert(command.end(), {"-I", path});
  command.insert(command.end(), {input.path(), "-o", object.path()});

  const bool succeeds = Subprocess(command, &log).wait() == 0;
  for (const ToolMessage& message : messagesOf(log.contents())) {
    Diagnostic diagnostic =
        place(message.file == input.path() ? message.line : 0, "the assembler says: " + message.text);
    if (message.isError && !succeeds) throw DiagnosedError(diagnostic);
    diagnostic.severity = Diagnostic::Severity::Warning;
    if (options.report) options.report(diagnostic.text());
  }
  if (!succeeds) failWithLog(command[0], log.contents());
  return object.contents();
}

}  // namespace usm
