#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/ir/module.h"
#include "formats/llvm/text/scanner.h"
#include "formats/llvm/translate/target_checks.h"

namespace usm::llvm {

// Where the top-level items stand. They may name each other in any order, so none is read until all
// have been found.
struct Outline {
  struct Item {
    Name name;
    Location location;        // of the name
    uint32_t start = 0;       // after the '=' and any "type", or after "define" or "declare"
    uint32_t bodyEnd = 0;     // 0 unless it is a function with a body
    bool isFunction = false;  // and not a variable or an alias
  };

  std::vector<Item> types;
  std::vector<Item> globals;
  std::vector<Item> namedMetadata;
  std::vector<std::pair<uint32_t, uint32_t>> attributeGroups;  // numbers, and where their attributes start
  // The nodes that open as a module flag does: by number, where the first "i32" ends.
  std::unordered_map<uint32_t, uint32_t> flagNodes;
  // The weights of two-way branches that nearly always go one way: by number, whether that is the first.
  std::unordered_map<uint32_t, bool> branchHints;
  std::unordered_set<std::string_view> comdatsOfOne;  // that are nodeduplicate
  std::vector<ModuleAssembly> assembly;               // with its escapes
  Triple triple;
  std::string_view dataLayout;
  Location dataLayoutLocation;
};

Outline readOutline(std::string_view source);

}  // namespace usm::llvm
