#pragma once

#include "object/dwarf/entry_tree.h"

namespace usm::dwarf {

// Puts the attributes that name stretches of code, and writes the range and location lists that those need.
class CodeLists {
 public:
  CodeLists(Sink& sink, EntryTree& tree, std::span<const DescribedFunction> functions);

  // For the unit's own entry.
  void putUnitRanges();
  // In both of these, some range is not empty.
  void putRanges(SymbolId function, std::span<const CodeRange> ranges);
  void putPlaces(SymbolId function, std::span<const DescribedVariable::Place> places);

  // The table that leads from an address to its unit. It has all the code, and these data.
  struct Datum {
    SymbolId symbol;
    uint64_t size;
  };
  void writeAddressRanges(std::span<const Datum> data);

 private:
  // Described functions that follow each other in a section.
  struct Run {
    CodePoint start;
    CodePoint end;
  };

  struct ListKind;
  struct List {
    TableWriter& table;
    const ListKind& kind;
    std::optional<CodePoint> base;  // none if the entries have addresses
  };

  List openList(const ListKind& kind);
  List openList(const ListKind& kind, SymbolId function);
  static void putEntry(const List& list, CodePoint start, CodePoint end);

  Sink& sink_;
  EntryTree& tree_;
  std::vector<Run> runs_;
  std::array<TableWriter*, ObjectFile::TableCount> tables_{};
};

}  // namespace usm::dwarf
