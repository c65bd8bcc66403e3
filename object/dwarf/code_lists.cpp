// DWARF 5, sections 2.6.2, 2.17, 6.1.2, 7.21, 7.28 and 7.29. A list holds distances from one address, so it
// needs at most one relocation. If the unit's code is in one piece, that is the unit's own start. Otherwise
// it is the start of the function, which the linker may move or discard on its own.
#include "object/dwarf/code_lists.h"

#include <algorithm>

#include "object/dwarf/dwarf_bytes.h"

namespace usm::dwarf {

// The two kinds of list number most of their entries differently.
struct CodeLists::ListKind {
  TableId table;
  Attribute attribute;
  char baseAddress;
  char startAndEnd;

  static const ListKind ranges;
  static const ListKind places;
};
const CodeLists::ListKind CodeLists::ListKind::ranges{ObjectFile::RangeListTable, Attribute::Ranges, 5, 6};
const CodeLists::ListKind CodeLists::ListKind::places{ObjectFile::LocationListTable, Attribute::Location, 6,
                                                      7};

namespace {

using Width = TableWriter::Width;

constexpr char endOfList = 0;
constexpr char offsetPair = 4;
constexpr char startAndLengthOfRange = 7;

void putListEntry(TableWriter& table, char kind) { table.putBytes({&kind, 1}); }

}  // namespace

CodeLists::CodeLists(Sink& sink, EntryTree& tree, std::span<const DescribedFunction> functions)
    : sink_(sink), tree_(tree) {
  IdVector<SectionId, Id<Run>> lastRuns;
  lastRuns.assign(sink.plan.sections.size());
  for (const DescribedFunction& function : functions) {
    Id<Run>& last = lastRuns[sink.plan.sectionOf[function.symbol]];
    if (function.scopes.empty() || function.end == 0) {
      last = {};
      continue;
    }
    if (!last) {
      last = Id<Run>(runs_.size());
      runs_.push_back({.start = {function.symbol, 0}});
    }
    runs_[last.index].end = {function.symbol, function.end};
  }
}

CodeLists::List CodeLists::openList(const ListKind& kind) {
  TableWriter*& table = tables_[kind.table];
  if (table == nullptr) {
    table = &sink_.table(kind.table);
    table->putLength();
    // No segments, and no table of offsets.
    table->putBytes(std::string{version, 0, addressSize, 0, 0, 0, 0, 0});
  }
  tree_.putOffset(kind.attribute, kind.table, table->mark());
  return {*table, kind};
}

CodeLists::List CodeLists::openList(const ListKind& kind, SymbolId function) {
  List list = openList(kind);
  if (!sink_.hasShortDistances()) return list;
  list.base = runs_.size() == 1 ? runs_[0].start : CodePoint{function, 0};
  if (runs_.size() != 1) {
    putListEntry(list.table, kind.baseAddress);
    list.table.putAddress(*list.base);
  }
  return list;
}

void CodeLists::putEntry(const List& list, CodePoint start, CodePoint end) {
  putListEntry(list.table, list.base ? offsetPair : list.kind.startAndEnd);
  for (const CodePoint point : {start, end})
    list.base ? list.table.putDistance(*list.base, point, Width::Leb128) : list.table.putAddress(point);
}

void CodeLists::putUnitRanges() {
  if (runs_.empty()) return;
  if (runs_.size() == 1) return tree_.putCodeRange(runs_[0].start, runs_[0].end);
  tree_.putNullAddress(Attribute::LowPc);
  const List list = openList(ListKind::ranges);
  for (const auto& [start, end] : runs_) {
    if (sink_.hasShortDistances()) {
      putListEntry(list.table, startAndLengthOfRange);
      list.table.putAddress(start);
      list.table.putDistance(start, end, Width::Leb128);
    } else {
      putEntry(list, start, end);
    }
  }
  putListEntry(list.table, endOfList);
}

// elfutils finds a unit by this table alone.
void CodeLists::writeAddressRanges(std::span<const Datum> data) {
  if (runs_.empty() && data.empty()) return;
  constexpr char ownVersion = 2;
  TableWriter& table = sink_.table(ObjectFile::AddressRangeTable);
  table.putLength();
  table.putBytes(std::string{ownVersion, 0});
  table.putOffset(ObjectFile::InfoTable, 0);
  table.putBytes(std::string{addressSize, 0, 0, 0, 0, 0});  // no segments, and padding to the size of a pair
  for (const auto& [start, end] : runs_) {
    table.putAddress(start);
    table.putDistance(start, end, Width::Bytes8);
  }
  for (const auto& [symbol, size] : data) {
    std::string bytes;
    putInteger(bytes, size, addressSize);
    table.putSymbol(symbol);
    table.putBytes(bytes);
  }
  table.putBytes(std::string(size_t{2} * addressSize, '\0'));
}

void CodeLists::putRanges(SymbolId function, std::span<const CodeRange> ranges) {
  if (ranges.size() == 1) return tree_.putCodeRange({function, ranges[0].start}, {function, ranges[0].end});
  const List list = openList(ListKind::ranges, function);
  for (const CodeRange range : ranges) putEntry(list, {function, range.start}, {function, range.end});
  putListEntry(list.table, endOfList);
}

void CodeLists::putPlaces(SymbolId function, std::span<const DescribedVariable::Place> places) {
  const List list = openList(ListKind::places, function);
  std::string bytes;
  for (const auto& [range, expression] : places) {
    if (range.start == range.end) continue;
    putEntry(list, {function, range.start}, {function, range.end});
    bytes.clear();
    putUnsigned(bytes, expression.size());
    list.table.putBytes(bytes += expression);
  }
  putListEntry(list.table, endOfList);
}

}  // namespace usm::dwarf
