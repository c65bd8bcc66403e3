#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "engine/code/constant_pool.h"
#include "engine/ir/module.h"
#include "object/section.h"

namespace usm {

// An alias covers what is left of its target.
constexpr uint64_t sizeOfAlias(const Alias& alias, uint64_t targetSize) {
  const auto offset = static_cast<uint64_t>(alias.offset);
  return offset < targetSize ? targetSize - offset : 0;
}

// Which section each definition goes to. Objects, assembly and code in memory all follow this one
// choice, and put a section's functions before its data.
class SectionPlan {
 public:
  // Fails for a definition that does not suit its section or its linkage.
  SectionPlan(const Module& module, const SectionNaming& naming);

  // One that the module's definitions are in, if any.
  SectionId find(std::string_view name) const;
  // The section for an entry of a function's pool, whose name no section or symbol of the module has.
  // Constants are shared by all functions. Jump tables have a section for each section of code, so that a
  // linker can drop the two together.
  Section sectionFor(const PoolEntry& entry, SymbolId function) const;

  IdVector<SectionId, Section> sections;
  IdVector<SymbolId, SectionId> sectionOf;  // invalid for a common or undefined symbol

 private:
  struct Named {
    SectionId id;
    bool hasKindByName = false;
  };

  SectionId choose(const Symbol& symbol, const Data* data);

  const Module& module_;
  const SectionNaming& naming_;
  std::map<std::string_view, Named> byName_;
};

}  // namespace usm
