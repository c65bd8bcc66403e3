#pragma once

#include <unordered_set>
#include <vector>

#include "formats/llvm/text/module_index.h"

namespace usm::llvm {

// Where the top-level items stand. They may name each other in any order, so none is read until all
// have been found.
struct Outline {
  struct Item {
    std::string_view name;
    Location location;             // of the name
    uint32_t start = 0;            // after the '=', or after "define" or "declare"
    uint32_t bodyEnd = 0;          // 0 unless it is a function with a body
    bool mayCallRoutines = false;  // for arithmetic that no target has
  };

  std::vector<Item> variables;  // and aliases
  std::vector<Item> functions;
  std::vector<Item> namedMetadata;
  std::vector<std::pair<uint32_t, uint32_t>> attributeGroups;  // numbers, and where their attributes start
  // The nodes that open as a module flag does: by number, where the first "i32" ends.
  std::unordered_map<uint32_t, uint32_t> flagNodes;
  std::unordered_set<std::string_view> comdatsOfOne;  // that are nodeduplicate
  std::string_view triple;
  Location tripleLocation{0};
  Location foreignLayout;  // of a data layout other than the three targets'
};

// Also enters the names of types and globals into the index.
Outline readOutline(ModuleIndex& index);

}  // namespace usm::llvm
