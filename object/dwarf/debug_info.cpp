// DWARF 4, sections 3 and 7.5: one compilation unit, with no types or variables. Each unbroken run of inlined
// code has an entry of its own, so only the unit needs a list of ranges.
#include "object/dwarf/debug_info.h"

#include "object/dwarf/dwarf_bytes.h"
#include "object/dwarf/line_table.h"

namespace usm {
namespace {

using namespace dwarf;

enum Tag : uint8_t { CompileUnit = 0x11, InlinedSubroutine = 0x1D, Subprogram = 0x2E };
enum Attribute : uint8_t {
  Name = 0x03,
  StatementList = 0x10,
  LowPc = 0x11,
  HighPc = 0x12,
  Language = 0x13,
  Directory = 0x1B,
  Producer = 0x25,
  DeclaringFile = 0x3A,
  DeclaringLine = 0x3B,
  External = 0x3F,
  Ranges = 0x55,
  CallingFile = 0x58,
  CallingLine = 0x59,
};
enum Form : uint8_t { Address = 0x01, String = 0x08, Flag = 0x0C, Unsigned = 0x0F, SectionOffset = 0x17 };
constexpr uint8_t c99 = 0x0C;

// A code and, one higher, the same with children.
enum Abbreviation : uint8_t { OfUnit = 1, OfFunction = 3, OfInlinedCall = 5 };

void putAbbreviations(std::string& bytes, Abbreviation code, Tag tag, std::initializer_list<uint8_t> pairs) {
  for (const uint8_t hasChildren : {0, 1}) {
    bytes += {static_cast<char>(code + hasChildren), static_cast<char>(tag), static_cast<char>(hasChildren)};
    bytes.append(pairs.begin(), pairs.end()).append(2, '\0');
  }
}

std::string abbreviations() {
  std::string bytes;
  putAbbreviations(bytes, OfUnit, CompileUnit,
                   {Producer, String, Language, Unsigned, Name, String, Directory, String, LowPc, Address,
                    StatementList, SectionOffset, Ranges, SectionOffset});
  putAbbreviations(bytes, OfFunction, Subprogram,
                   {Name, String, DeclaringFile, Unsigned, DeclaringLine, Unsigned, LowPc, Address, HighPc,
                    Address, External, Flag});
  putAbbreviations(
      bytes, OfInlinedCall, InlinedSubroutine,
      {Name, String, CallingFile, Unsigned, CallingLine, Unsigned, LowPc, Address, HighPc, Address});
  return bytes + '\0';
}

// The unit starts with its length, so it is put together before the sink gets any of it.
class UnitWriter {
 public:
  UnitWriter(const Module& module, std::span<const DescribedFunction> functions) : module_(module) {
    const SourceMap& map = *module.sourceMap;
    const size_t start = openLength(bytes_);
    putInteger(bytes_, 4, 2);  // the version
    putStartOf(ObjectFile::AbbreviationTable);
    putByte(bytes_, 8);  // the size of an address
    putByte(bytes_, OfUnit + 1);
    putString(bytes_, "usm-ssa");
    putUnsigned(bytes_, c99);
    putString(bytes_, map.files.front());
    putString(bytes_, map.directory);
    putInteger(bytes_, 0, 8);
    putStartOf(ObjectFile::LineTable);
    putStartOf(ObjectFile::RangeTable);
    for (function_ = 0; function_ < functions.size(); function_++) putFunction(functions[function_]);
    putByte(bytes_, 0);
    closeLength(bytes_, start);
  }

  void writeTo(DwarfSink& sink) const {
    size_t done = 0;
    for (const Hole& hole : holes_) {
      sink.putBytes(std::string_view(bytes_).substr(done, hole.at - done));
      hole.size == 8 ? sink.putAddress(hole.function, hole.offset) : sink.putStartOf(hole.table);
      done = hole.at + hole.size;
    }
    sink.putBytes(std::string_view(bytes_).substr(done));
  }

 private:
  struct Hole {
    size_t at;
    size_t size;
    size_t function = 0;
    uint32_t offset = 0;
    ObjectFile::TableId table{};
  };

  void putStartOf(ObjectFile::TableId table) {
    holes_.push_back({.at = bytes_.size(), .size = 4, .table = table});
    putInteger(bytes_, 0, 4);
  }

  // It has no children until it gets one. Its end is the last hole.
  void open(Abbreviation code, std::string_view name, SourcePlace place, uint32_t offset) {
    if (!open_.empty() && !std::exchange(open_.back().hasChildren, true)) bytes_[open_.back().at]++;
    open_.push_back({bytes_.size(), holes_.size() + 1});
    putByte(bytes_, code);
    putString(bytes_, name);
    putUnsigned(bytes_, place.file + 1);
    putUnsigned(bytes_, place.line);
    for (int bound = 0; bound < 2; bound++) {
      holes_.push_back({bytes_.size(), 8, function_, offset});
      putInteger(bytes_, 0, 8);
    }
  }

  void close(uint32_t offset) {
    holes_[open_.back().endHole].offset = offset;
    if (open_.back().hasChildren) putByte(bytes_, 0);
    open_.pop_back();
  }

  void putFunction(const DescribedFunction& function) {
    const Symbol& symbol = module_.symbols[function.symbol];
    std::vector<InlinedCall> calls;
    open(OfFunction, symbol.name, module_.sourceMap->resolve(symbol.location, calls), 0);
    putByte(bytes_, symbol.bindsLocally() ? 0 : 1);
    close(function.end);
  }

  struct OpenEntry {
    size_t at;
    size_t endHole;
    bool hasChildren = false;
  };

  const Module& module_;
  size_t function_ = 0;
  std::string bytes_;
  std::vector<Hole> holes_;
  std::vector<OpenEntry> open_;
};

class ObjectSink final : public DwarfSink {
 public:
  ObjectSink(ObjectFile& object, std::span<const DescribedFunction> functions)
      : object_(object), functions_(functions) {}

  void begin(TableId table) override { table_ = &object_.tables[table]; }
  void putBytes(std::string_view bytes) override { table_->bytes += bytes; }
  void putAddress(size_t function, uint32_t offset) override {
    ObjectFile::putAddress(*table_, fixup::Address64, functions_[function].symbol, offset);
  }
  void putStartOf(TableId table) override {
    table_->fixups.push_back({table_->bytes.size(), fixup::Address32, Fixup::To::Table, table});
    putInteger(table_->bytes, 0, 4);
  }

 private:
  ObjectFile& object_;
  std::span<const DescribedFunction> functions_;
  ObjectFile::Table* table_ = nullptr;
};

}  // namespace

void writeDebugInfo(const Module& module, std::span<const DescribedFunction> functions, DwarfSink& sink) {
  sink.begin(ObjectFile::AbbreviationTable);
  sink.putBytes(abbreviations());
  sink.begin(ObjectFile::InfoTable);
  UnitWriter(module, functions).writeTo(sink);
  sink.begin(ObjectFile::RangeTable);
  for (size_t i = 0; i < functions.size(); i++) {
    sink.putAddress(i, 0);
    sink.putAddress(i, functions[i].end);
  }
  sink.putBytes(std::string(16, '\0'));
}

void addDebugTables(ObjectFile& object, std::span<const DescribedFunction> functions) {
  ObjectSink sink(object, functions);
  writeDebugInfo(object.module, functions, sink);
  addLineTable(object, functions);
}

}  // namespace usm
