// DWARF 5, sections 2.6.2, 2.17, 6.1.2, 7.21, 7.28 and 7.29. A list holds distances from one address, so it
// needs at most one relocation. If the unit's code is in one piece, that is the unit's own start. Otherwise
// it is the start of the function, which the linker may move or discard on its own.
#include "object/dwarf/code_lists.h"

#include <algorithm>

#include "object/dwarf/dwarf_bytes.h"

namespace usm::dwarf {
namespace {

using Width = TableWriter::Width;

enum ListEntry : char {
  EndOfList = 0,
  OffsetPair = 4,
  BaseOfRanges = 5,
  BaseOfPlaces = 6,
  StartAndLength = 7
};

void putListEntry(TableWriter& table, char kind) { table.putBytes({&kind, 1}); }

void putOffsetPair(TableWriter& table, CodePoint base, SymbolId function, CodeRange range) {
  putListEntry(table, OffsetPair);
  table.putDistance(base, {function, range.start}, Width::Leb128);
  table.putDistance(base, {function, range.end}, Width::Leb128);
}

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

TableWriter& CodeLists::openList(TableId id, Attribute attribute) {
  if (tables_[id] == nullptr) {
    tables_[id] = &sink_.table(id);
    tables_[id]->putLength();
    // No segments, and no table of offsets.
    tables_[id]->putBytes(std::string{version, 0, addressSize, 0, 0, 0, 0, 0});
  }
  tree_.putOffset(attribute, id, tables_[id]->mark());
  return *tables_[id];
}

CodePoint CodeLists::putBase(TableWriter& table, char kind, SymbolId function) const {
  if (runs_.size() == 1) return runs_[0].start;
  putListEntry(table, kind);
  table.putAddress({function, 0});
  return {function, 0};
}

void CodeLists::putUnitRanges() {
  if (runs_.empty()) return;
  if (runs_.size() == 1) {
    tree_.putCodeRange(runs_[0].start, runs_[0].end);
  } else {
    tree_.putNullAddress(Attribute::LowPc);
    TableWriter& table = openList(ObjectFile::RangeListTable, Attribute::Ranges);
    for (const auto& [start, end] : runs_) {
      putListEntry(table, StartAndLength);
      table.putAddress(start);
      table.putDistance(start, end, Width::Leb128);
    }
    putListEntry(table, EndOfList);
  }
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
  TableWriter& table = openList(ObjectFile::RangeListTable, Attribute::Ranges);
  const CodePoint base = putBase(table, BaseOfRanges, function);
  for (const CodeRange range : ranges) putOffsetPair(table, base, function, range);
  putListEntry(table, EndOfList);
}

void CodeLists::putPlaces(SymbolId function, std::span<const DescribedVariable::Place> places) {
  TableWriter& table = openList(ObjectFile::LocationListTable, Attribute::Location);
  const CodePoint base = putBase(table, BaseOfPlaces, function);
  std::string bytes;
  for (const auto& [range, expression] : places) {
    if (range.start == range.end) continue;
    putOffsetPair(table, base, function, range);
    bytes.clear();
    putUnsigned(bytes, expression.size());
    table.putBytes(bytes += expression);
  }
  putListEntry(table, EndOfList);
}

}  // namespace usm::dwarf
