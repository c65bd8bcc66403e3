#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/ir/module.h"

namespace usm {

using SectionId = Id<struct SectionTag>;

struct Section {
  std::string_view name;
  uint32_t type = 0;   // SHT_...
  uint64_t flags = 0;  // SHF_...
  Location location;   // of its first symbol

  // Of constructors or destructors.
  bool holdsFunctionAddresses() const;
  // Whether the name is `family`, alone or followed by a dot and more.
  bool belongsTo(std::string_view family) const {
    return name.starts_with(family) && (name.size() == family.size() || name[family.size()] == '.');
  }
};

// An alias covers what is left of its target.
constexpr uint64_t sizeOfAlias(const Alias& alias, uint64_t targetSize) {
  const auto offset = static_cast<uint64_t>(alias.offset);
  return offset < targetSize ? targetSize - offset : 0;
}

// Which section each definition goes to. Objects, assembly and code in memory all follow this one
// choice, and put a section's functions before its data.
struct SectionPlan {
  // Fails for a definition that does not suit its section or its linkage.
  explicit SectionPlan(const Module& module);

  IdVector<SectionId, Section> sections;
  IdVector<SymbolId, SectionId> sectionOf;  // invalid for a common or undefined symbol
};

}  // namespace usm
