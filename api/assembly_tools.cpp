#include "api/assembly_tools.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <sstream>

#include "api/cross/subprocess.h"
#include "api/cross/toolchain.h"
#include "engine/support/characters.h"
#include "formats/gas/printer.h"

namespace usm {
namespace {

using Command = std::vector<std::string>;
using Severity = Diagnostic::Severity;

struct Message {
  std::string file;
  uint32_t line = 0;
  bool isError = false;
  std::string text;
};

// The errors and warnings of a log: `file:line[:column]: Error: text`.
std::vector<Message> messagesOf(const std::string& log) {
  std::vector<Message> messages;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    for (const std::string_view mark :
         {": fatal error: ", ": error: ", ": warning: ", ": Fatal error: ", ": Error: ", ": Warning: "}) {
      const size_t at = line.find(mark);
      if (at == line.npos) continue;
      Message message{line.substr(0, at), 0, mark.ends_with("rror: "), line.substr(at + mark.size())};
      for (size_t colon = 0; (colon = message.file.rfind(':')) != line.npos; message.file.resize(colon)) {
        const char* const end = message.file.data() + message.file.size();
        if (std::from_chars(message.file.data() + colon + 1, end, message.line).ptr != end) break;
      }
      messages.push_back(std::move(message));
      break;
    }
  }
  return messages;
}

[[noreturn]] void failWithLog(const Command& command, const std::string& log) {
  fail({}, "{} fails: {}", command[0], log.substr(0, log.find_last_not_of('\n') + 1));
}

// Without the target's compiler, the host's preprocessor stands in, with the macros that name the target.
Command preprocessorFor(const std::string& target) {
  const CrossToolchain toolchain(target);
  if (isOnPath(toolchain.compiler)) return {toolchain.compiler, "-E"};
  if (!isOnPath("cpp")) {
    fail({}, "preprocessing needs {} or cpp: on Debian, install {}", toolchain.compiler,
         toolchain.packageOf("gcc"));
  }
  if (target == hostTarget()) return {"cpp"};
  Command command{"cpp",        "-undef",    "-nostdinc",   "-D__ELF__",           "-D__linux__",
                  "-D__LP64__", "-D_LP64=1", "-D__PIC__=2", "-D__" + target + "__"};
  if (target == "aarch64")
    command.insert(command.end(), {"-D__AARCH64EL__", "-D__ARM_ARCH=8", "-D__ARM_NEON"});
  if (target == "riscv64")
    command.insert(command.end(), {"-D__riscv", "-D__riscv_xlen=64", "-D__riscv_flen=64"});
  return command;
}

std::string assemblerFor(const std::string& target) {
  const CrossToolchain toolchain(target);
  const std::string assembler = toolchain.triple + "-as";
  if (isOnPath(assembler)) return assembler;
  if (target == hostTarget() && isOnPath("as")) return "as";
  fail({}, "-c on assembly needs {}: on Debian, install {}", assembler, toolchain.packageOf("binutils"));
}

std::string lineMarkerFor(const std::string& name) {
  std::string marker = "#line 1 \"";
  for (const char c : name)
    marker += c == '"' || c == '\\' || c == '\n' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return marker + "\"\n";
}

}  // namespace

std::string preprocess(const Source& source, const std::string& target, const Options& options,
                       bool keepsComments) {
  // The source may be in no file, so the preprocessor gets a copy, and the folder to look in.
  std::string_view text = source.text();
  text.remove_prefix(afterByteOrderMark(text));
  const MemoryFile input(lineMarkerFor(source.name()).append(text));
  const MemoryFile output;
  const MemoryFile log;
  const std::string folder = std::filesystem::path(source.name()).parent_path();
  Command command = preprocessorFor(target);
  // Without the last option, a name that is not ASCII could come out as \U000000e9.
  command.insert(command.end(), {"-x", "assembler-with-cpp", "-iquote", folder.empty() ? "." : folder,
                                 "-fno-extended-identifiers"});
  if (keepsComments) command.emplace_back("-C");
  for (const std::string& path : options.includeFolders) command.insert(command.end(), {"-I", path});
  for (const std::string& definition : options.definitions) command.push_back("-D" + definition);
  command.insert(command.end(), {input.path(), "-o", output.path()});

  const bool succeeds = Subprocess(command, &log).wait() == 0;
  for (const Message& message : messagesOf(log.contents())) {
    const Diagnostic diagnostic = diagnoseLine(
        message.file, message.line, {}, message.isError ? Severity::Error : Severity::Warning, message.text);
    if (message.isError && !succeeds) throw DiagnosedError(diagnostic);
    if (options.report && !keepsComments) options.report(diagnostic.text());
  }
  if (!succeeds) failWithLog(command, log.contents());
  std::string result = output.contents();
  checkSourceSize(result.size());
  return result;
}

std::string assemble(AssemblyInput& input) {
  const MemoryFile text(gas::printBare(input.listing));
  const MemoryFile object;
  const MemoryFile log;
  Command command{assemblerFor(std::string(input.listing.isa->name))};
  // What gcc tells it.
  if (input.listing.isa->name == "riscv64")
    command.insert(command.end(),
                   {"-fpic", "-march=rv64imafdc_zicsr_zifencei", "-mabi=lp64d", "-misa-spec=20191213"});
  for (const std::string& path : input.options.includeFolders) command.insert(command.end(), {"-I", path});
  command.insert(command.end(), {text.path(), "-o", object.path()});

  const bool succeeds = Subprocess(command, &log).wait() == 0;
  for (const Message& message : messagesOf(log.contents())) {
    const Location location = message.file == text.path() ? Location{message.line - 1} : Location{};
    Diagnostic diagnostic = input.diagnose(location, "the assembler says: " + message.text);
    if (message.isError && !succeeds) throw DiagnosedError(diagnostic);
    diagnostic.severity = Severity::Warning;
    if (input.options.report) input.options.report(diagnostic.text());
  }
  if (!succeeds) failWithLog(command, log.contents());
  return object.contents();
}

}  // namespace usm
