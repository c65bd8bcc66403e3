#include "tools/rustc/plan.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "driver/driver.h"
#include "formats/llvm/translate/versions.h"
#include "tools/rustc/rustc_version.h"

namespace usm::rustc {
namespace {

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// These do all their work in the front end, in the IR, in the command of the linker, or in our options.
bool needsNoLlvm(std::string_view name) {
  // clang-format off
  return isOneOf(name, {
      "ar", "code-model", "codegen-units", "collapse-macro-debuginfo", "control-flow-guard", "debug-assertions",
      "debuginfo", "default-linker-libraries", "dlltool", "embed-bitcode", "extra-filename", "force-frame-pointers",
      "force-unwind-tables", "incremental", "inline-threshold", "jump-tables", "link-arg", "link-args",
      "link-dead-code", "link-self-contained", "linker", "linker-features", "linker-flavor", "metadata", "no-redzone",
      "no-stack-check", "opt-level", "overflow-checks", "panic", "prefer-dynamic", "relro-level", "rpath",
      "save-temps", "strip", "symbol-mangling-version", "target-cpu", "target-feature", "unsafe-allow-abi-mismatch"});
  // clang-format on
}

// An option that is not listed needs LLVM, so that one from a newer rustc is not lost.
bool needsLlvm(const RustcCommand::Option& option, const RustcCommand& command) {
  if (option.name.starts_with("-Z")) return true;
  if (!option.name.starts_with("-C")) return false;
  const std::string name = option.name.substr(2);
  const std::string last = command.valueOf(option.name);
  const bool hasDebugInfo = !isOneOf(command.valueOf("-Cdebuginfo", "0"), {"0", "none"});
  if (name == "split-debuginfo") return hasDebugInfo && last != "off";
  if (name == "dwarf-version") return hasDebugInfo && last != "5";
  if (name == "relocation-model")
    return !isOneOf(last, {"pic", "pie", "static", "dynamic-no-pic", "default"});
  if (isOneOf(name, {"instrument-coverage", "linker-plugin-lto", "lto", "no-prepopulate-passes",
                     "no-vectorize-loops", "no-vectorize-slp", "soft-float"}))
    return !isOff(last);
  return !needsNoLlvm(name);
}

// rustc has to leave bitcode in a file, where we can replace it.
std::string whyOutputsNeedLlvm(const RustcCommand& command) {
  for (const auto& [kind, named] : outputsOf(command)) {
    if (isOneOf(kind, {"metadata", "dep-info", "mir"})) continue;
    if (!isOneOf(kind, {"link", "obj", "asm"}))
      return fmt::format("--emit={} asks for LLVM's own output", kind);
    const std::string path = named.value_or(dashONamesFile(command) ? command.valueOf("-o") : "");
    if (path == "-" || path.starts_with("/dev/std") || std::filesystem::is_other(path))
      return fmt::format("the output '{}' is not a regular file", path);
    if (kind != "link" && command.valueOf("-Ccodegen-units", "1") != "1")
      return fmt::format("--emit={} is supported only with one codegen unit", kind);
    if (kind == "asm" && !named && command.has("-o") && !dashONamesFile(command))
      return "--emit=asm is not supported with -o and other outputs";
    // We name the file in a list for --emit.
    const std::string parts = command.valueOf("-o") + command.valueOf("--out-dir") +
                              command.valueOf("-Cextra-filename") +
                              std::filesystem::path(command.inputs[0]).stem().string();
    if (kind == "asm" && !named && parts.find(',') != parts.npos)
      return "--emit=asm is not supported with a comma in the output's path";
  }
  return {};
}

// A triple's architecture may have a suffix, which names extensions. The module's own triple is checked
// later.
bool hasTarget(const std::string& triple) {
  if (!triple.ends_with("-linux-gnu") && !triple.ends_with("-linux-musl")) return false;
  if (triple.starts_with(hostTarget())) return true;
  const Result<Catalog> catalog = listCatalog();
  return catalog && std::ranges::any_of(catalog->targets, [&](auto& it) { return triple.starts_with(it); });
}

std::string whyToolchainNeedsLlvm(const RustcCommand& command) {
  const auto field = [text = versionOfRustc(command)](std::string_view label) {
    std::string value;
    if (const size_t at = text.find(label); at != text.npos)
      std::istringstream(text.substr(at + label.size())) >> value;
    return value;
  };
  const std::string version = field("\nLLVM version:");
  const unsigned long major = std::strtoul(version.c_str(), nullptr, 10);
  if (version.empty()) return fmt::format("'{} -vV' names no version of LLVM", command.program[0]);
  if (major < llvm::oldestVersion || major > llvm::newestVersion) {
    return fmt::format("this rustc has LLVM {}, and only {} to {} are read", version, llvm::oldestVersion,
                       llvm::newestVersion);
  }
  const std::string triple = command.valueOf("--target", field("\nhost:"));
  return hasTarget(triple) ? "" : fmt::format("the target {} is not supported", triple);
}

}  // namespace

bool makesMachineCode(const RustcCommand& command) {
  if (!command.unreadable.empty()) return true;
  const auto onlyPrints = [](const std::string& it) {
    return !it.starts_with("link-args") && !it.starts_with("native-static-libs");
  };
  const auto isCode = [](const auto& it) { return isOneOf(it.name, {"link", "obj", "asm"}); };
  return !command.inputs.empty() && !command.has("--help") && !command.has("--version") &&
         !command.has("--explain") && !command.has("-Chelp") &&
         std::ranges::none_of(command.listOf("--print"), onlyPrints) &&
         std::ranges::any_of(outputsOf(command), isCode);
}

std::string whyLlvmIsNeeded(const RustcCommand& command) {
  if (!command.unreadable.empty())
    return fmt::format("the argument '{}' is not understood", command.unreadable);
  if (command.inputs.size() > 1)
    return fmt::format("both '{}' and '{}' look like the source", command.inputs[0], command.inputs[1]);
  for (const RustcCommand::Option& option : command.options) {
    if (needsLlvm(option, command))
      return fmt::format("{}{}{} is not supported", option.name, option.value ? "=" : "",
                         option.value.value_or(""));
  }
  if (linkerOf(command).empty()) return "-Clinker-flavor is not supported without -Clinker";
  const std::string reason = whyOutputsNeedLlvm(command);
  return reason.empty() ? whyToolchainNeedsLlvm(command) : reason;
}

std::vector<RustcCommand::Option> outputsOf(const RustcCommand& command) {
  std::vector<RustcCommand::Option> outputs;
  for (const std::string& item : command.listOf("--emit")) {
    const RustcCommand::Option output = RustcCommand::Option::split(item);
    std::erase_if(outputs, [&](const auto& it) { return it.name == output.name; });
    outputs.push_back(output);
  }
  if (outputs.empty()) outputs.push_back({"link"});
  return outputs;
}

bool dashONamesFile(const RustcCommand& command) {
  return command.has("-o") &&
         std::ranges::count_if(outputsOf(command), [](auto& it) { return !it.value; }) == 1;
}

std::string linkerOf(const RustcCommand& command) {
  return command.valueOf("-Clinker", command.valueOf("-Clinker-flavor", "gcc") == "gcc" ? "cc" : "");
}

bool makesOnlyRlib(const RustcCommand& command) {
  const Words types = command.listOf("--crate-type");
  return !types.empty() && !command.has("--test") &&
         std::ranges::all_of(types, [](auto& it) { return isOneOf(it, {"lib", "rlib"}); });
}

}  // namespace usm::rustc
