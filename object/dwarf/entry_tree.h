#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/support/name_hash.h"
#include "object/dwarf/constants.h"
#include "object/dwarf/sink.h"

namespace usm::dwarf {

using EntryId = Id<struct EntryTag>;

// Offsets have 32 bits.
constexpr size_t largestTable = size_t{1} << 31;
[[noreturn]] void refuseLargeTable();

// The debugging information entries of one unit, with their abbreviations and strings.
//
// An entry can be named, and given a parent or children, before or after it is written. Its attributes are
// encoded as they are put, and references have a fixed size, so laying the tree out is only copying.
class EntryTree {
 public:
  static constexpr EntryId root{0};

  explicit EntryTree(Sink& sink);

  EntryId add() { return entries_.push({}); }
  // Makes it the last child, unless it has a parent.
  void attach(EntryId child, EntryId parent);

  // Each entry is opened once. The attributes that are put up to the next call are its own.
  void open(EntryId id, Tag tag);
  EntryId openChild(EntryId parent, Tag tag);

  void putFlag(Attribute attribute, bool holds = true) {
    if (holds) begin(attribute, Form::FlagPresent);
  }
  void putUnsigned(Attribute attribute, uint64_t value);
  void putSigned(Attribute attribute, int64_t value);
  void putBlock(Attribute attribute, std::string_view bytes);
  // These two put nothing for an empty string, or no entry. The string has to outlive the tree.
  void putString(Attribute attribute, std::string_view text);
  void putReference(Attribute attribute, EntryId target);
  void putOffset(Attribute attribute, TableId table, TableWriter::Mark mark);
  void putCodeRange(CodePoint start, CodePoint end);
  void putNullAddress(Attribute attribute);

  // Eight bytes of an expression that stand for a symbol: see TableWriter::putSymbol.
  struct SymbolField {
    size_t offset;
    SymbolId symbol;
  };
  void putExpression(Attribute attribute, std::string_view bytes, std::span<const SymbolField> symbols = {});

  // Writes the unit and its abbreviations.
  void finish();

 private:
  struct Entry {
    uint32_t start = 0;  // in bytes_
    uint32_t end = 0;
    uint32_t firstField = 0;
    // Twice the index of its shape, and one more if it turns out to have children.
    uint32_t abbreviation = 0;
    uint32_t offset = 0;  // in the unit
    EntryId parent;
    EntryId firstChild;
    EntryId nextSibling;
  };
  // Bytes that only the sink can write.
  struct Field {
    enum class Kind : uint8_t { Offset, Address, Distance, Symbol };
    uint32_t start;
    Kind kind;
    TableId table{};
    uint32_t value = 0;  // a mark, or an index of a symbol
    CodePoint point{};   // a distance is to here, from the address of the field before it
  };
  // The tag and the pairs of attribute and form, as an abbreviation has them.
  using Shape = std::string;
  struct ShapeHash : NameHash {
    using is_transparent = void;
  };

  void begin(Attribute attribute, Form form);
  void close();
  void append(std::string_view bytes);
  void appendField(Field field, size_t size);
  uint32_t position() const { return static_cast<uint32_t>(bytes_.size()); }

  void breakCycles();
  std::vector<std::string> writeAbbreviations();
  template <class Enter, class Leave>
  void walk(Enter enter, Leave leave);
  void writeEntry(const Entry& entry, TableWriter& table) const;

  Sink& sink_;
  IdVector<EntryId, Entry> entries_;
  FlatArray<EntryId> attached_;  // in the order of the calls
  FlatArray<char> bytes_;
  FlatArray<Field> fields_;
  FlatArray<uint32_t> references_;  // places in bytes_ that hold an EntryId until the layout is known

  EntryId current_;
  FlatArray<char> shape_;  // of the current entry
  boost::unordered_flat_map<Shape, uint32_t, ShapeHash, std::equal_to<>> shapes_;
  boost::unordered_flat_map<std::string_view, TableWriter::Mark, NameHash> strings_;
};

}  // namespace usm::dwarf
