#pragma once

#include <array>

#include "engine/code/object_format.h"
#include "object/byte_chain.h"
#include "object/section_plan.h"

namespace usm {

// A module's code and data, laid out in sections: what the ELF writer and the in-memory loader start from.
class ObjectFile {
 public:
  static constexpr uint64_t sectionSizeLimit = uint64_t{1} << 46;

  struct Contents {
    ByteChain bytes;
    std::vector<Relocation> relocations;  // by rising offset
    std::vector<Mapping> mappings;        // likewise, and only if the format has symbols for them
    uint64_t alignment = 1;
  };
  struct Extent {
    uint64_t offset = 0;  // in its section; as in ELF, a common symbol has its alignment here
    uint64_t size = 0;
  };

  // Sections about the code. Only the first is loaded, and an empty one is left out.
  enum TableId : uint8_t { UnwindTable, AbbreviationTable, InfoTable, RangeTable, LineTable, TableCount };
  static constexpr std::array<std::string_view, TableCount> tableNames{
      ".eh_frame", ".debug_abbrev", ".debug_info", ".debug_ranges", ".debug_line"};
  struct Table {
    // It counts from a section, since another object's definition may take a symbol's place.
    struct Reference {
      uint64_t offset;
      uint32_t type;
      SectionId section;  // none: `table` is meant
      TableId table{};
      uint64_t addend = 0;
    };
    std::string bytes;
    std::vector<Reference> relocations;
  };

  ObjectFile(const Module& owner, const ObjectFormat& targetFormat);

  void addFunction(SymbolId symbol, const MachineCode& code);
  // Adds all of the module's data and aliases, after the last function.
  void addData();
  // Appends `size` bytes that stand for a place in a function.
  void putAddress(Table& table, uint32_t relocation, size_t size, SymbolId function, uint32_t offset) const;

  const Module& module;
  const ObjectFormat& format;
  const SectionPlan plan;
  IdVector<SectionId, Contents> contents;
  IdVector<SymbolId, Extent> extents;
  std::array<Table, TableCount> tables;

 private:
  Contents& place(SymbolId symbol, uint64_t size, uint32_t alignment, uint8_t padding);
  void map(Contents& section, Mapping mapping) const;
  void addVariable(const Data& data);
};

}  // namespace usm
