#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/ir/source_map.h"

namespace usm::llvm {

// A DIFile.
struct SourceFile {
  std::string directory;
  std::string name;
};

// Fills in the map's directory and files, and gives the number of each of `files`. That of the compile unit
// comes first and the others are sorted, because text and bitcode list them in different orders.
std::vector<uint32_t> numberFiles(SourceMap& map, const SourceFile& ofUnit,
                                  std::span<const SourceFile> files);

}  // namespace usm::llvm
