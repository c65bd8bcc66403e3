#include "tools/rustc/libraries.h"

#include <algorithm>
#include <deque>
#include <fstream>

#include "engine/support/error.h"
#include "tools/rustc/archive.h"
#include "tools/rustc/files.h"
#include "tools/wrapping/elf_object.h"

namespace usm::rustc {
namespace {

bool isArchive(const std::filesystem::path& path) {
  std::string start(Archive::magic.size(), '\0');
  std::ifstream file(path);
  if (!file) fail({}, "rustc has not written {}", path.string());
  file.read(start.data(), std::ssize(start));
  return start == Archive::magic;
}

// The hash that identifies a crate covers its options too. Nothing else in the metadata depends on who makes
// the machine code.
bool differOnlyInCrateHash(std::string_view first, std::string_view second) {
  constexpr size_t hashSize = 16;
  if (first.size() != second.size()) return false;
  const auto hash = static_cast<size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
  const size_t rest = std::min(hash + hashSize, first.size());
  return first.substr(rest) == second.substr(rest);
}

}  // namespace

void finishLibrary(const std::filesystem::path& path, const CodegenUnits& units, bool embedsBitcode) {
  if (!isArchive(path)) return;
  const Source file = readFile(path);
  Archive archive(file.text());
  std::deque<std::string> objects;
  for (Archive::Member& member : archive.members) {
    if (!CodegenUnits::isNamedLikeUnit(member.name) || !CodegenUnits::isBitcode(member.bytes)) continue;
    std::string& object = objects.emplace_back(readFile(units.objectOf(member.bytes)).text());
    if (embedsBitcode) wrapping::addExcludedSection(object, ".llvmbc", member.bytes);
    member.bytes = object;
    member.symbols = wrapping::exportedSymbols(object);
  }
  if (objects.empty()) CodegenUnits::refuseLackOfBitcode();
  writeFile(path, archive.bytes());
}

bool replaceCodeOfRlib(const std::filesystem::path& rlib, const std::filesystem::path& replacement) {
  const Source oldFile = readFile(rlib);
  const Source newFile = readFile(replacement);
  Archive oldArchive(oldFile.text());
  Archive newArchive(newFile.text());
  const auto oldMetadata = std::ranges::find(oldArchive.members, "lib.rmeta", &Archive::Member::name);
  const auto newMetadata = std::ranges::find(newArchive.members, "lib.rmeta", &Archive::Member::name);
  if (oldMetadata == oldArchive.members.end() || newMetadata == newArchive.members.end() ||
      !differOnlyInCrateHash(oldMetadata->bytes, newMetadata->bytes))
    return false;
  newMetadata->bytes = oldMetadata->bytes;
  writeFile(rlib, newArchive.bytes());
  return true;
}

}  // namespace usm::rustc
