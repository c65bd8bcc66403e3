// With -Clinker-plugin-lto, rustc writes bitcode wherever it would write an object. We are its linker, and we
// finish the outputs that no linker sees once it has ended. If we refuse a unit, rustc runs a second time,
// with LLVM.
//
// Cargo starts on the crates that use a library as soon as it hears of the metadata, long before we can
// refuse anything. They remember the library's hash, which a run with other options does not give again. So
// the second run then writes elsewhere, and only its code is taken.
#include "tools/rustc/crate_build.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "driver/system/subprocess.h"
#include "engine/support/error.h"
#include "tools/rustc/codegen_units.h"
#include "tools/rustc/files.h"
#include "tools/rustc/json_messages.h"
#include "tools/rustc/libraries.h"
#include "tools/rustc/linker.h"
#include "tools/rustc/output_paths.h"
#include "tools/rustc/plan.h"
#include "tools/shared/console.h"

namespace usm::rustc {
namespace {

using std::filesystem::path;

bool speaksJson(const RustcCommand& command) { return command.valueOf("--error-format") == "json"; }

bool mayFallBack(const wrapping::FallbackPolicy& policy, const RustcCommand& command,
                 const Refusal& refusal) {
  const std::string subject =
      command.valueOf("--crate-name", command.inputs.empty() ? "" : command.inputs[0]);
  return policy.allows(subject, refusal.obstacle, refusal.bitcode);
}

// This file says that the crate's metadata is not to be announced early.
path markAgainstPipelining(path library) { return library.replace_extension("unpipelined"); }

class CrateBuild {
 public:
  CrateBuild(const RustcCommand& command, const Words& original, const wrapping::FallbackPolicy& policy)
      : command_(command),
        original_(original),
        policy_(policy),
        units_(scratch_.path(), command.valueOf("-Copt-level", "0") != "0",
               command.valueOf("-Crelocation-model") == "static", cacheFolder()) {
    if (command.inputs[0] == "-") source_.emplace(wrapping::readStandardInput());
  }

  CrateBuild(const CrateBuild&) = delete;
  CrateBuild& operator=(const CrateBuild&) = delete;

  // After a failure or an interrupt, a new output may still hold bitcode.
  ~CrateBuild() {
    std::error_code error;
    for (const auto& [output, oldTime] : unfinished_) {
      if (last_write_time(output, error) != oldTime) remove(output, error);
    }
  }

  int run() {
    const int status = build();
    if (status == 0) unfinished_.clear();
    return status;
  }

 private:
  int build() {
    if (const int end = runFrontEnd(); end != 0) {
      showHeldMessages();
      return wrapping::statusOfEnd(end);
    }
    try {
      finishOutputs();
    } catch (const Refusal& refusal) {
      return fallBack(refusal);
    } catch (const std::exception& error) {
      return fallBack({{error.what()}});
    }
    showHeldMessages();
    showOnStandardError(units_.warnings());
    announce();
    return 0;
  }

  void expectOutput(const path& output) {
    std::error_code isMissing;
    unfinished_.emplace(output, last_write_time(output, isMissing));
  }

  // Without notifications, we have to know the libraries before rustc writes them.
  void expectLibraries() {
    if (std::ranges::count(command_.listOf("--json"), "artifacts") != 0) return;
    rewindSource();
    try {
      linked_ = possibleLibraries(command_, scratch_.path());
    } catch (const std::runtime_error&) {
      // The source has an error, or else we ask again and fall back.
    }
    for (const path& output : linked_) expectOutput(output);
  }

  path heldLinkArguments() const { return scratch_.path() / "link-args"; }

  // They wait, because a second run would repeat them.
  void showHeldMessages() const {
    showOnStandardError(heldMessages_);
    if (exists(heldLinkArguments())) print(std::string(readFile(heldLinkArguments()).text()));
  }

  path cacheFolder() const {
    if (!command_.has("-Cincremental")) return {};
    const std::string crate = command_.valueOf("--crate-name", path(command_.inputs[0]).stem().string());
    return std::filesystem::absolute(command_.valueOf("-Cincremental")) / "usm-ssa" /
           fmt::format("{}-{:x}", crate, std::hash<std::string>()(command_.valueOf("-Cmetadata")));
  }

  // Every run reads the same standard input.
  void rewindSource() const {
    if (source_ && (dup2(source_->number(), STDIN_FILENO) < 0 || lseek(STDIN_FILENO, 0, SEEK_SET) < 0))
      failInSystem("pass on the standard input");
  }

  // rustc splits a crate so that LLVM can use threads, and then inlines across the parts. We have threads
  // anyway, and inline only within a unit.
  RustcCommand withOneUnit() const {
    RustcCommand command = command_;
    const bool isOnlyLinked = outputsOfCode(command_).empty();
    if (!command.has("-Ccodegen-units") && !(command.has("-Cincremental") && isOnlyLinked))
      command.set("-Ccodegen-units", "1");
    return command;
  }

  int runFrontEnd() {
    RustcCommand command = withOneUnit();
    command.set("-Clinker-plugin-lto");
    command.set("-Cno-prepopulate-passes");
    command.set("-Cpasses", "name-anon-globals");
    command.set("-Clinker", makeStandInFor(linkerOf(command_), scratch_.path()));
    for (const RustcCommand::Option& output : outputsOfCode(command_)) {
      rewindSource();
      unlinked_.push_back({output.name, pathOfCode(command_, output, scratch_.path())});
      expectOutput(*unlinked_.back().value);
      if (output.name == "asm") emitBitcodeForAssembly(command, *unlinked_.back().value);
    }
    for (auto& [name, value] : command.options) {
      if (name == "--print" && value == "link-args") value = "link-args=" + heldLinkArguments().string();
    }
    expectLibraries();
    rewindSource();
    if (!speaksJson(command_)) {
      wrapping::Captured captured = wrapping::runCapturing(command.words(scratch_.path()), units_.settings());
      heldMessages_ = std::move(captured.errors);
      return captured.end;
    }
    return wrapping::runListening(command.words(scratch_.path()), units_.settings(),
                                  [&](std::string_view line) { relay(line); });
  }

  // An output is announced only once it is finished.
  void relay(std::string_view line) {
    if (std::optional<Notification> notification = notificationIn(line)) {
      if (notification->kind == "link")
        unfinished_.emplace(notification->path, std::filesystem::file_time_type());
      if (notification->kind == "llvm-bc") notification->changeKind("asm");
      if (notification->kind != "metadata" || !canPipeline(*notification))
        return held_.push_back(*notification);
      isPipelined_ = true;
    }
    shown_.emplace(line);
    showOnStandardError(line);
  }

  bool canPipeline(const Notification& metadata) const {
    return makesOnlyRlib(command_) && unlinked_.empty() && !command_.has("-o") &&
           std::ranges::none_of(outputsOf(command_), [](auto& it) { return it.value.has_value(); }) &&
           !exists(markAgainstPipelining(metadata.path));
  }

  void announce() const {
    for (const Notification& notification : held_) showOnStandardError(notification.line);
  }

  void findLinkedOutputs() {
    for (const Notification& notification : held_) {
      if (notification.kind == "link") linked_.push_back(notification.path);
    }
    rewindSource();
    if (linked_.empty()) linked_ = possibleLibraries(command_, scratch_.path());
  }

  void finishOutputs() {
    findLinkedOutputs();
    units_.throwIfRefused();
    const Words types = command_.listOf("--crate-type");
    const bool embedsBitcode = !isOff(command_.valueOf("-Cembed-bitcode")) && types != Words{"staticlib"};
    for (const path& output : linked_) finishLibrary(output, units_, embedsBitcode);
    for (const auto& [kind, output] : unlinked_) {
      const Source bitcode = readFile(*output);
      if (!CodegenUnits::isBitcode(bitcode.text())) CodegenUnits::refuseLackOfBitcode();
      writeFile(*output, kind == "asm" ? units_.compile(bitcode.text(), Product::Assembly)
                                       : std::string(readFile(units_.objectOf(bitcode.text())).text()));
    }
    units_.updateCache();
  }

  int fallBack(const Refusal& refusal) {
    int status = 1;
    if (refusal.mayBeInputsFault) {
      status = runAgain(original_);
      if (status == 0 && !mayFallBack(policy_, command_, refusal)) status = 1;
    } else if (mayFallBack(policy_, command_, refusal)) {
      status = isPipelined_ ? takeCodeFromLlvm() : runAgain(original_);
    } else {
      showOnStandardError(heldMessages_);
    }
    if (status == 0) {
      announce();
      return 0;
    }
    for (const path& output : linked_) remove(output);
    for (const RustcCommand::Option& output : unlinked_) remove(path(*output.value));
    return status;
  }

  // Messages in JSON have been shown already, unless they are new.
  int runAgain(const Words& command) const {
    rewindSource();
    if (!speaksJson(command_)) return wrapping::statusOfEnd(wrapping::runProgram(command));
    const wrapping::Captured second = wrapping::runCapturing(command);
    std::istringstream lines(second.errors);
    for (std::string line; std::getline(lines, line);) {
      if (!shown_.contains(line += '\n') && !notificationIn(line)) showOnStandardError(line);
    }
    return wrapping::statusOfEnd(second.end);
  }

  int takeCodeFromLlvm() const {
    const path& rlib = linked_.at(0);
    const path folder = scratch_.path() / "llvm";
    RustcCommand command = withOneUnit();
    create_directory(folder);
    command.set("--out-dir", folder);
    if (const int status = runAgain(command.words(scratch_.path()))) return status;
    if (replaceCodeOfRlib(rlib, folder / rlib.filename())) return 0;
    writeFile(markAgainstPipelining(rlib), "");
    showOnStandardError(diagnosticLine(
        fmt::format(
            "usm-rustc: error: {} came out differently when it was compiled for LLVM, perhaps because a "
            "macro is not deterministic. Build again: that will succeed",
            rlib.filename().string()),
        true));
    return 1;
  }

  const RustcCommand& command_;
  const Words& original_;
  const wrapping::FallbackPolicy& policy_;
  const wrapping::TemporaryFolder scratch_;
  const CodegenUnits units_;
  std::optional<MemoryFile> source_;

  std::vector<path> linked_;                                    // by --emit=link
  std::vector<RustcCommand::Option> unlinked_;                  // by --emit=obj and --emit=asm
  std::map<path, std::filesystem::file_time_type> unfinished_;  // with the times that they had before
  std::vector<Notification> held_;
  std::string heldMessages_;
  std::set<std::string> shown_;
  bool isPipelined_ = false;
};

}  // namespace

int buildCrate(const RustcCommand& command, const Words& original) {
  wrapping::FallbackPolicy policy("usm-rustc");
  if (speaksJson(command)) policy.encodeLine = diagnosticLine;
  const std::string reason = whyLlvmIsNeeded(command);
  if (reason.empty()) return CrateBuild(command, original, policy).run();
  if (mayFallBack(policy, command, {{reason}})) wrapping::becomeProgram(original);
  return 1;
}

}  // namespace usm::rustc
