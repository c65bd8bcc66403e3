#include "formats/llvm/translate/source_files.h"

#include <filesystem>
#include <map>

namespace usm::llvm {

std::vector<uint32_t> numberFiles(SourceMap& map, const SourceFile& ofUnit,
                                  std::span<const SourceFile> files) {
  const auto pathOf = [&](const SourceFile& file) {
    return (std::filesystem::path(file.directory == ofUnit.directory ? "" : file.directory) / file.name)
        .string();
  };
  // An empty one has been mapped away, so the driver must not fill in its own.
  map.directory = ofUnit.directory.empty() ? "." : ofUnit.directory;
  map.files = {pathOf(ofUnit)};
  std::map<std::string, uint32_t> byPath;
  std::vector<const uint32_t*> entries;
  for (const SourceFile& file : files) entries.push_back(&byPath[pathOf(file)]);
  for (auto& [path, number] : byPath) {
    if (path == map.files[0]) continue;
    number = static_cast<uint32_t>(map.files.size());
    map.files.push_back(path);
  }
  std::vector<uint32_t> numbers;
  for (const uint32_t* entry : entries) numbers.push_back(*entry);
  return numbers;
}

}  // namespace usm::llvm
