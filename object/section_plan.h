#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <forward_list>
#include <string_view>

#include "engine/code/constant_pool.h"
#include "engine/ir/module.h"
#include "engine/support/name_hash.h"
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
  SectionPlan(SectionPlan&&) = default;  // and no copy, whose keys would point into this one

  // One that the module's definitions are in, if any.
  SectionId find(std::string_view name, ComdatId comdat = {}) const;
  // The section for an entry of a function's pool, whose name no section or symbol of the module has.
  // Constants are shared by all functions, and jump tables lie beside their code.
  Section sectionFor(const PoolEntry& entry, SymbolId function) const;
  // For tables that refer to a function's code. Each section of code has one of each kind, in its comdat, so
  // that a linker drops them together.
  Section sectionBeside(SectionKind kind, SymbolId function) const;
  // For the address of a personality, which all functions share.
  Section sectionOfPersonality(SymbolId personality) const;

  IdVector<SectionId, Section> sections;
  IdVector<SymbolId, SectionId> sectionOf;  // invalid for a common or undefined symbol

 private:
  struct Named {
    SectionId id;
    bool hasKindByName = false;
  };

  using Key = std::pair<std::string_view, ComdatId>;
  struct KeyHash {
    size_t operator()(const Key& key) const { return NameHash()(key.first) + key.second.index; }
  };

  std::string_view nameFor(const Symbol& symbol, SectionKind kind);
  SectionId choose(const Symbol& symbol, const Data* data);
  Section sectionBeside(SectionKind kind, const Section& code, Location location) const;
  bool isTaken(const Section& section) const;

  const Module& module_;
  const SectionNaming& naming_;
  boost::unordered_flat_map<Key, Named, KeyHash> byName_;
  std::forward_list<std::string> ownNames_;
};

}  // namespace usm
