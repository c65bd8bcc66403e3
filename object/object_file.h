#pragma once

#include <array>
#include <map>

#include "engine/code/machine_code.h"
#include "engine/code/object_format.h"
#include "object/byte_chain.h"
#include "object/section_plan.h"

namespace usm {

// A module's code and data, laid out in sections: what the ELF writer and the in-memory loader start from.
class ObjectFile {
 public:
  static constexpr uint64_t sectionSizeLimit = uint64_t{1} << 46;

  // From this offset on, an executable section holds data, or instructions again.
  struct Mapping {
    uint64_t offset = 0;
    bool isData = false;
  };
  struct Contents {
    ByteChain bytes;
    std::vector<Fixup> fixups;      // by rising offset
    std::vector<Mapping> mappings;  // likewise
    uint64_t alignment = 1;
  };
  struct Extent {
    uint64_t offset = 0;  // in its section; for a common symbol, its alignment
    uint64_t size = 0;
  };
  struct Place {
    SectionId section;
    uint64_t offset = 0;
  };

  // Sections about the code. Only the first is loaded, and an empty one is left out.
  enum TableId : uint8_t {
    UnwindTable,
    AbbreviationTable,
    InfoTable,
    StringTable,
    RangeListTable,
    LocationListTable,
    AddressRangeTable,
    LineTable,
    TableCount,
  };
  struct Table {
    std::string bytes;
    std::vector<Fixup> fixups;  // to code, tables and defined symbols
  };

  ObjectFile(const Module& owner, const ObjectFormat& targetFormat, const SectionNaming& naming);

  // Also adds the function's pool, and to the plan any section that this needs.
  void addFunction(SymbolId symbol, const MachineCode& code);
  // See SectionPlan::sectionBeside. It is added if it is new, which moves `contents`.
  SectionId sectionBeside(SectionKind kind, SymbolId function);
  // A word in the section that holds the address, which the loader fills in. Equal ones are shared.
  PoolId addressIn(SectionId section, SymbolId symbol, int64_t offset);
  PoolId addressOfPersonality(SymbolId personality);
  // Adds all of the module's data and aliases, after the last function.
  void addData();
  // Appends a field for a place in a function, of a kind that every target has.
  static void putAddress(Table& table, FixupKind kind, SymbolId function, uint32_t offset);

  const Module& module;
  const ObjectFormat& format;
  SectionPlan plan;
  IdVector<SectionId, Contents> contents;
  IdVector<SymbolId, Extent> extents;
  IdVector<PoolId, Place> pool;
  std::array<Table, TableCount> tables;
  // Where the unwind table has its common entries: by personality, and by whether Arm's key B is used.
  std::map<std::pair<SymbolId, bool>, size_t> commonUnwindEntries;

 private:
  Contents& place(SymbolId symbol, uint64_t size, uint32_t alignment, uint8_t padding);
  SectionId addSection(Section section);
  SectionId sectionFor(const PoolEntry& entry, SymbolId function);
  PoolId addToPool(const PoolEntry& entry, SymbolId function);
  void addVariable(const Data& data);

  std::map<std::string, SectionId> constantSections_;
  std::map<std::pair<SectionId, SectionKind>, SectionId> sectionsBesideCode_;
  std::map<PoolEntry, PoolId> constants_;
  std::map<std::tuple<SectionId, SymbolId, int64_t>, PoolId> addresses_;
  std::map<SymbolId, SectionId> personalities_;
};

}  // namespace usm
