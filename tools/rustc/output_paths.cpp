#include "tools/rustc/output_paths.h"

#include <algorithm>
#include <fstream>

#include "tools/rustc/plan.h"

namespace usm::rustc {
namespace {

// No lines if rustc fails.
Words askRustc(RustcCommand command, const std::string& request, const std::filesystem::path& scratch) {
  const std::filesystem::path answer = scratch / request;
  command.set("--print", request + '=' + answer.string());
  wrapping::runCapturing(command.words(scratch));
  Words lines;
  std::ifstream file(answer);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

std::filesystem::path outputFolder(const RustcCommand& command) {
  return command.has("-o") ? std::filesystem::path(command.valueOf("-o")).parent_path()
                           : std::filesystem::path(command.valueOf("--out-dir"));
}

std::string outputStem(const RustcCommand& command, const std::filesystem::path& scratch) {
  if (command.has("-o")) return std::filesystem::path(command.valueOf("-o")).stem();
  if (command.has("--crate-name")) return command.valueOf("--crate-name");
  // A name that the file has given to the crate keeps its hyphens here.
  const std::string stem = std::filesystem::path(command.inputs[0]).stem();
  std::string nameByFile = stem;
  std::ranges::replace(nameByFile, '-', '_');
  const Words name = askRustc(command, "crate-name", scratch);
  return name.empty() || name[0] == nameByFile ? stem : name[0];
}

}  // namespace

std::vector<RustcCommand::Option> outputsOfCode(const RustcCommand& command) {
  std::vector<RustcCommand::Option> outputs = outputsOf(command);
  std::erase_if(outputs, [](const auto& it) { return it.name != "obj" && it.name != "asm"; });
  return outputs;
}

std::filesystem::path pathOfCode(const RustcCommand& command, const RustcCommand::Option& output,
                                 const std::filesystem::path& scratch) {
  if (output.value) return *output.value;
  if (dashONamesFile(command)) return command.valueOf("-o");
  return (outputFolder(command) / (outputStem(command, scratch) + command.valueOf("-Cextra-filename")))
      .replace_extension(output.name == "asm" ? ".s" : ".o");
}

void emitBitcodeForAssembly(RustcCommand& command, const std::filesystem::path& assembly) {
  std::string list = "llvm-bc=" + assembly.string();
  for (const auto& [kind, path] : outputsOf(command)) {
    if (kind != "asm") list += ',' + kind + (path ? '=' + *path : "");
  }
  command.set("--emit", list);
}

std::vector<std::filesystem::path> possibleLibraries(const RustcCommand& command,
                                                     const std::filesystem::path& scratch) {
  const std::vector<RustcCommand::Option> outputs = outputsOf(command);
  const auto link = std::ranges::find(outputs, "link", &RustcCommand::Option::name);
  const Words types = command.listOf("--crate-type");
  const auto isArchived = [](auto& it) { return it == "lib" || it == "rlib" || it == "staticlib"; };
  if (link == outputs.end() || command.has("--test") ||
      (!types.empty() && std::ranges::none_of(types, isArchived)))
    return {};
  if (link->value) return {*link->value};
  if (dashONamesFile(command)) return {command.valueOf("-o")};
  std::vector<std::filesystem::path> paths;
  for (const std::string& name : askRustc(command, "file-names", scratch))
    paths.push_back(outputFolder(command) / name);
  if (paths.empty()) throw std::runtime_error("rustc does not tell the names of its outputs");
  return paths;
}

}  // namespace usm::rustc
