#include "object/dwarf/object_tables.h"

#include <optional>

#include "object/dwarf/constants.h"
#include "object/dwarf/debug_info.h"
#include "object/dwarf/dwarf_bytes.h"
#include "object/dwarf/line_table.h"

namespace usm::dwarf {
namespace {

class ObjectTable final : public TableWriter {
 public:
  ObjectTable(ObjectFile& object, TableId id) : object_(object), table_(object.tables[id]) {}

  void putBytes(std::string_view bytes) override { table_.bytes += bytes; }
  void putAddress(CodePoint point) override {
    ObjectFile::putAddress(table_, fixup::Address64, point.function, point.offset);
  }
  void putDistance(CodePoint from, CodePoint to, Width width) override {
    const uint64_t distance = offsetInSection(to) - offsetInSection(from);
    if (width == Width::Leb128) return putUnsigned(table_.bytes, distance);
    putInteger(table_.bytes, distance, static_cast<size_t>(width));
  }
  void putSymbol(SymbolId symbol) override {
    const bool isThreadLocal = object_.module.symbols[symbol].isThreadLocal;
    const FixupKind kind = isThreadLocal ? object_.format.threadOffset->kind : FixupKind{fixup::Address64};
    table_.fixups.push_back({table_.bytes.size(), kind, Fixup::To::Symbol, symbol.index});
    putInteger(table_.bytes, 0, addressSize);
  }
  void putOffset(TableId table, Mark mark) override {
    table_.fixups.push_back({table_.bytes.size(), fixup::Address32, Fixup::To::Table, table, mark});
    putInteger(table_.bytes, 0, offsetSize);
  }
  Mark mark() override { return static_cast<Mark>(table_.bytes.size()); }
  void putLength() override { length_ = openLength(table_.bytes); }

  void finish() {
    if (table_.bytes.size() > largestTable) refuseLargeTable();
    if (length_) closeLength(table_.bytes, *length_);
  }

 private:
  uint64_t offsetInSection(CodePoint point) const {
    return object_.extents[point.function].offset + point.offset;
  }

  const ObjectFile& object_;
  ObjectFile::Table& table_;
  std::optional<size_t> length_;
};

class ObjectSink final : public Sink {
 public:
  ObjectSink(ObjectFile& object, bool inMemory)
      : Sink(object.module, object.format, object.plan, inMemory), object_(object) {}

  TableWriter& table(TableId id) override {
    return tables_[id] ? *tables_[id] : tables_[id].emplace(object_, id);
  }
  bool hasShortDistances() const override { return true; }
  void finish() {
    for (std::optional<ObjectTable>& it : tables_) {
      if (it) it->finish();
    }
  }

 private:
  ObjectFile& object_;
  std::array<std::optional<ObjectTable>, ObjectFile::TableCount> tables_;
};

}  // namespace
}  // namespace usm::dwarf

void usm::addDebugTables(ObjectFile& object, std::span<const DescribedFunction> functions, bool isInMemory) {
  if (!dwarf::hasDebugInfo(object.module, functions)) return;
  dwarf::ObjectSink sink(object, isInMemory);
  dwarf::writeDebugInfo(functions, sink);
  sink.finish();
  addLineTable(object, functions);
}
