#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/ir/module.h"
#include "formats/llvm/text/scanner.h"
#include "formats/llvm/translate/target_checks.h"

namespace usm::llvm {

// Where the numbered nodes of metadata stand.
struct MetadataNodes {
  struct Node {
    uint32_t number;
    uint32_t start;  // at the '!' after the '=' and any "distinct"
  };

  // The start, or 0 if there is no such node.
  uint32_t find(uint32_t number) const;
  // In `all`, or UINT32_MAX.
  uint32_t positionOf(uint32_t number) const;

  std::vector<Node> all;  // by number
  uint32_t units = 0;     // the start of llvm.dbg.cu, if there is one
};

// Where the top-level items stand. They may name each other in any order, so none is read until all
// have been found.
struct Outline {
  struct Item {
    Name name;
    Location location;        // of the name
    uint32_t start = 0;       // after the '=' and any "type", or after "define" or "declare"
    uint32_t end = 0;         // where the next item starts, or else the function's body
    uint32_t bodyEnd = 0;     // 0 unless it is a function with a body
    bool isFunction = false;  // and not a variable or an alias
  };

  std::vector<Item> types;
  // Variables, aliases, ifuncs and then functions, because bitcode keeps no other order.
  std::vector<Item> globals;
  std::vector<Item> namedMetadata;
  std::vector<std::pair<uint32_t, uint32_t>> attributeGroups;  // numbers, and where their attributes start
  MetadataNodes nodes;
  // The weights of two-way branches that nearly always go one way: by number, whether that is the first.
  std::unordered_map<uint32_t, bool> branchHints;
  std::unordered_set<std::string_view> comdatsOfOne;  // that are nodeduplicate
  std::vector<ModuleAssembly> assembly;               // with its escapes
  Triple triple;
  std::string_view dataLayout;
  Location dataLayoutLocation;
};

Outline readOutline(std::string_view source);

// The first string of llvm.ident, or nothing. It is for a message, so the rest of the text may be malformed.
std::string_view findProducer(std::string_view source);

}  // namespace usm::llvm
