#include "driver/assembly/preprocessor.h"

#include <filesystem>

#include "driver/system/subprocess.h"
#include "driver/system/tool_messages.h"
#include "driver/system/toolchain.h"
#include "engine/plugin/target.h"
#include "engine/support/characters.h"

namespace usm {
namespace {

using Command = std::vector<std::string>;
using Severity = Diagnostic::Severity;

// A few macros can expand to more than any memory holds. No real file comes near these.
constexpr Subprocess::Limits limits{.mebibytes = 512, .seconds = 10};

// Without the target's compiler, the host's preprocessor stands in, with the macros that name the target.
Command preprocessorFor(const TargetMachine& machine) {
  const CrossToolchain toolchain(machine);
  if (isOnPath(toolchain.compiler)) return {toolchain.compiler, "-E"};
  if (!isOnPath("cpp")) {
    fail({}, "preprocessing needs {} or cpp: on Debian, install {}", toolchain.compiler,
         toolchain.packageOf("gcc"));
  }
  if (toolchain.isForHost) return {"cpp"};
  Command command{"cpp",        "-undef",    "-nostdinc",   "-D__ELF__",
                  "-D__LP64__", "-D_LP64=1", "-D__PIC__=2", fmt::format("-D__{}__", machine.system().name)};
  for (const std::string_view macro : machine.target().assemblySyntax().assembler.macros)
    command.push_back(fmt::format("-D{}", macro));
  return command;
}

std::string lineMarkerFor(const std::string& name) {
  std::string marker = "#line 1 \"";
  for (const char c : name)
    marker += c == '"' || c == '\\' || c == '\n' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return marker + "\"\n";
}

}  // namespace

std::string preprocess(const Source& source, const TargetMachine& machine, const Options& options,
                       bool keepsComments) {
  // The source may be in no file, so the preprocessor gets a copy, and the folder to look in.
  std::string_view text = source.text();
  text.remove_prefix(afterByteOrderMark(text));
  const MemoryFile input(lineMarkerFor(source.name()).append(text));
  const MemoryFile output;
  const MemoryFile log;
  const std::string folder = std::filesystem::path(source.name()).parent_path();
  Command command = preprocessorFor(machine);
  // Without the last option, a name that is not ASCII could come out as \U000000e9.
  command.insert(command.end(), {"-x", "assembler-with-cpp", "-iquote", folder.empty() ? "." : folder,
                                 "-fno-extended-identifiers"});
  if (keepsComments) command.emplace_back("-C");
  for (const std::string& path : options.includeFolders) command.insert(command.end(), {"-I", path});
  for (const std::string& definition : options.definitions) command.push_back("-D" + definition);
  command.insert(command.end(), {input.path(), "-o", output.path()});

  const bool succeeds = Subprocess(command, &log, &limits).wait() == 0;
  const std::string logged = log.contents();
  for (const ToolMessage& message : messagesOf(logged)) {
    const Diagnostic diagnostic = diagnoseLine(
        message.file, message.line, {}, message.isError ? Severity::Error : Severity::Warning, message.text);
    if (message.isError && !succeeds) throw DiagnosedError(diagnostic);
    if (options.report && !keepsComments) options.report(diagnostic.text());
  }
  // Only now, since the input's own errors may quote these words.
  for (const char* const sign : {"out of memory", "memory exhausted", "limit exceeded"}) {
    if (!succeeds && logged.find(sign) != logged.npos)
      fail({}, "preprocessing may take at most {} MiB and {} seconds", limits.mebibytes, limits.seconds);
  }
  if (!succeeds) failWithLog(command[0], logged);
  std::string result = output.contents();
  checkSourceSize(result.size());
  return result;
}

}  // namespace usm
