#include "tools/rustc/linker.h"

#include <algorithm>
#include <sstream>

#include "tools/rustc/codegen_units.h"
#include "tools/rustc/files.h"
#include "tools/shared/console.h"

namespace usm::rustc {
namespace {

using wrapping::Words;

constexpr std::string_view standInFolder = "usm-rustc-linker";

std::filesystem::path noteOfRealLinker(const std::filesystem::path& standIn) {
  return standIn.parent_path().parent_path() / "linker";
}

// When its command is too long, rustc passes just @FILE, with a word on each line. It escapes blanks and
// backslashes with a backslash.
std::string unescaped(std::string_view line) {
  std::string word;
  for (size_t i = 0; i < line.size(); i++) word += line[line[i] == '\\' && i + 1 < line.size() ? ++i : i];
  return word;
}

std::string escaped(std::string_view word) {
  std::string line;
  for (const char c : word) (line += c == ' ' || c == '\\' ? "\\" : "") += c;
  return line;
}

// The options that -Clinker-plugin-lto has added, as one word for a compiler and as two for a bare linker.
void dropPluginOptions(Words& words) {
  for (const std::string_view start : {"-Wl,-plugin-opt=O", "-plugin-opt=O", "-plugin-opt=mcpu="}) {
    const auto word = std::ranges::find_if(words, [&](auto& it) { return it.starts_with(start); });
    if (word != words.end()) words.erase(word);
  }
}

Words withObjects(Words words, const CodegenUnits& units) {
  dropPluginOptions(words);
  bool hasBitcode = false;
  for (std::string& word : words) {
    if (!CodegenUnits::isNamedLikeUnit(word) || !std::filesystem::is_regular_file(word)) continue;
    const Source file = readFile(word);
    if (!CodegenUnits::isBitcode(file.text())) continue;
    word = units.objectOf(file.text());
    hasBitcode = true;
  }
  if (!hasBitcode) CodegenUnits::refuseLackOfBitcode();
  return words;
}

void putObjectsInFile(const std::string& path, const CodegenUnits& units) {
  Words words;
  std::istringstream lines{std::string(readFile(path).text())};
  for (std::string line; std::getline(lines, line);) words.push_back(unescaped(line));
  std::string text;
  for (const std::string& word : withObjects(words, units)) text += escaped(word) + '\n';
  writeFile(path, std::move(text));
}

// If the linker cannot be started, rustc is to say so in its own words.
int runRealLinker(const Words& command) {
  wrapping::Captured linker;
  try {
    linker = wrapping::runCapturing(command);
  } catch (const std::exception& error) {
    throw Refusal{.obstacle = {error.what()}, .mayBeInputsFault = true};
  }
  // Some programs link only because LLVM folds a call away.
  if (wrapping::mayLackSymbols(linker) && !wrapping::FallbackPolicy("usm-rustc").forbidsLlvm())
    throw Refusal{.obstacle = {std::string(wrapping::causeOfRelinking)}, .mayBeInputsFault = true};
  showOnStandardError(linker.errors);
  return wrapping::statusOfEnd(linker.end);
}

}  // namespace

std::filesystem::path makeStandInFor(const std::string& linker, const std::filesystem::path& scratch) {
  const std::filesystem::path standIn = scratch / standInFolder / std::filesystem::path(linker).filename();
  std::filesystem::create_directory(standIn.parent_path());
  std::filesystem::create_symlink(std::filesystem::read_symlink("/proc/self/exe"), standIn);
  writeFile(noteOfRealLinker(standIn), linker);
  return standIn;
}

bool isStandIn(const std::filesystem::path& program) {
  return program.parent_path().filename() == standInFolder;
}

int linkAsStandIn(const Words& command) {
  const CodegenUnits units = CodegenUnits::fromSettings();
  Words words = command;
  try {
    if (words.back().starts_with('@') && words.back().ends_with("/linker-arguments")) {
      putObjectsInFile(words.back().substr(1), units);
    } else {
      words = withObjects(words, units);
    }
    words[0] = readFile(noteOfRealLinker(command[0])).text();
    return runRealLinker(words);
  } catch (const Refusal& refusal) {
    // If we failed, rustc would report an error.
    units.leave(refusal);
    return 0;
  }
}

}  // namespace usm::rustc
