// DWARF 5, section 7.5. The forms that index a table, such as DW_FORM_strx, would save relocations, but
// valgrind 3.19 and dwz cannot read a unit that has them.
#include "object/dwarf/entry_tree.h"

#include <algorithm>
#include <numeric>

#include "object/dwarf/dwarf_bytes.h"

namespace usm::dwarf {
namespace {

// A string that stands in its entry needs no look-up and no relocation, but the linker cannot merge it. Up to
// this length it costs the program at most a few bytes, and most uses of names are of such short ones.
constexpr size_t longestInlineString = 8;

constexpr std::string_view zeroByte("\0", 1);  // ends a string, or a list of children
constexpr uint8_t fullUnit = 0x01;
constexpr uint32_t unitHeaderSize = 12;

}  // namespace

void refuseLargeTable() {
  fail({}, "a section of debug information is past the limit of {} bytes", largestTable);
}

EntryTree::EntryTree(Sink& sink) : sink_(sink) { add(); }

void EntryTree::attach(EntryId child, EntryId parent) {
  if (entries_[child].parent || child == root) return;
  entries_[child].parent = parent;
  attached_.push_back(child);
}

void EntryTree::open(EntryId id, Tag tag) {
  close();
  current_ = id;
  entries_[id].start = position();
  entries_[id].firstField = static_cast<uint32_t>(fields_.size());
  usm::putUnsigned(shape_, static_cast<uint16_t>(tag));
}

EntryId EntryTree::openChild(EntryId parent, Tag tag) {
  const EntryId id = add();
  attach(id, parent);
  open(id, tag);
  return id;
}

void EntryTree::close() {
  if (!current_) return;
  if (bytes_.size() + entries_.size() > largestTable) refuseLargeTable();
  const std::string_view shape(shape_.begin(), shape_.size());
  auto known = shapes_.find(shape);
  if (known == shapes_.end()) known = shapes_.emplace(shape, shapes_.size()).first;
  entries_[current_].abbreviation = 2 * known->second;
  entries_[current_].end = position();
  shape_.clear();
}

void EntryTree::begin(Attribute attribute, Form form) {
  usm::putUnsigned(shape_, static_cast<uint16_t>(attribute));
  shape_.push_back(static_cast<char>(form));
}

void EntryTree::append(std::string_view bytes) { std::ranges::copy(bytes, bytes_.extend(bytes.size())); }

void EntryTree::appendField(Field field, size_t size) {
  fields_.push_back(field);
  bytes_.extend(size);
}

void EntryTree::putUnsigned(Attribute attribute, uint64_t value) {
  begin(attribute, Form::Unsigned);
  usm::putUnsigned(bytes_, value);
}

void EntryTree::putSigned(Attribute attribute, int64_t value) {
  begin(attribute, Form::Signed);
  std::string bytes;
  usm::putSigned(bytes, value);
  append(bytes);
}

void EntryTree::putBlock(Attribute attribute, std::string_view bytes) {
  begin(attribute, Form::Block);
  usm::putUnsigned(bytes_, bytes.size());
  append(bytes);
}

void EntryTree::putString(Attribute attribute, std::string_view text) {
  text = text.substr(0, text.find('\0'));
  if (text.empty()) return;
  if (text.size() <= longestInlineString) {
    begin(attribute, Form::String);
    append(text);
    return bytes_.push_back('\0');
  }
  const auto [known, isNew] = strings_.try_emplace(text);
  if (isNew) {
    TableWriter& table = sink_.table(ObjectFile::StringTable);
    known->second = table.mark();
    table.putBytes(text);
    table.putBytes(zeroByte);
  }
  begin(attribute, Form::StringOffset);
  appendField({position(), Field::Kind::Offset, ObjectFile::StringTable, known->second}, offsetSize);
}

void EntryTree::putReference(Attribute attribute, EntryId target) {
  if (!target) return;
  begin(attribute, Form::Reference4);
  references_.push_back(position());
  std::memcpy(bytes_.extend(offsetSize), &target.index, offsetSize);
}

void EntryTree::putOffset(Attribute attribute, TableId table, TableWriter::Mark mark) {
  begin(attribute, Form::SectionOffset);
  appendField({position(), Field::Kind::Offset, table, mark}, offsetSize);
}

void EntryTree::putCodeRange(CodePoint start, CodePoint end) {
  begin(Attribute::LowPc, Form::Address);
  appendField({.start = position(), .kind = Field::Kind::Address, .point = start}, addressSize);
  begin(Attribute::HighPc, Form::Data4);
  appendField({.start = position(), .kind = Field::Kind::Distance, .point = end}, offsetSize);
}

void EntryTree::putNullAddress(Attribute attribute) {
  begin(attribute, Form::Address);
  bytes_.resize(bytes_.size() + addressSize);
}

void EntryTree::putExpression(Attribute attribute, std::string_view bytes,
                              std::span<const SymbolField> symbols) {
  begin(attribute, Form::Expression);
  usm::putUnsigned(bytes_, bytes.size());
  for (const auto& [offset, symbol] : symbols) {
    fields_.push_back({.start = static_cast<uint32_t>(position() + offset),
                       .kind = Field::Kind::Symbol,
                       .value = symbol.index});
  }
  append(bytes);
}

// Nodes can claim to lie in each other. Each walk goes up until it meets an entry that has been seen, and if
// it was this walk that saw it, the root becomes that entry's parent.
void EntryTree::breakCycles() {
  IdVector<EntryId, EntryId> seenFrom;
  seenFrom.assign(entries_.size());
  seenFrom[root] = root;
  for (const EntryId first : attached_) {
    if (seenFrom[first]) continue;
    EntryId id = first;
    for (; !seenFrom[id]; id = entries_[id].parent) seenFrom[id] = first;
    if (seenFrom[id] == first) entries_[id].parent = root;
  }
}

// Gives the encoded code of each. The most used come first, since 127 codes take one byte.
std::vector<std::string> EntryTree::writeAbbreviations() {
  std::vector<std::string_view> shapes(shapes_.size());
  for (const auto& [shape, index] : shapes_) shapes[index] = shape;
  std::vector<uint32_t> uses(2 * shapes.size());
  for (Entry& entry : entries_) uses[entry.abbreviation += entry.firstChild ? 1 : 0]++;
  std::vector<uint32_t> order(uses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](uint32_t it) { return uses[it]; });

  std::vector<std::string> codes(uses.size());
  std::string bytes;
  for (size_t code = 1; const uint32_t it : order) {
    if (uses[it] == 0) break;
    usm::putUnsigned(codes[it], code++);
    const std::string_view shape = shapes[it / 2];
    size_t tagSize = 1;
    while ((shape[tagSize - 1] & 0x80) != 0) tagSize++;
    bytes.append(codes[it]).append(shape.substr(0, tagSize));
    putByte(bytes, it % 2);
    bytes.append(shape.substr(tagSize)).append(2, '\0');
  }
  sink_.table(ObjectFile::AbbreviationTable).putBytes(bytes + '\0');
  return codes;
}

// Enters each entry before its children. Leaves only one that has children, after them.
template <class Enter, class Leave>
void EntryTree::walk(Enter enter, Leave leave) {
  for (EntryId id = root;;) {
    enter(entries_[id]);
    if (entries_[id].firstChild) {
      id = entries_[id].firstChild;
      continue;
    }
    for (; !entries_[id].nextSibling; id = entries_[id].parent) {
      if (id == root) return;
      leave();
    }
    id = entries_[id].nextSibling;
  }
}

void EntryTree::writeEntry(const Entry& entry, TableWriter& table) const {
  uint32_t done = entry.start;
  for (size_t i = entry.firstField; i < fields_.size() && fields_[i].start < entry.end; i++) {
    const Field& field = fields_[i];
    if (field.start != done) table.putBytes({&bytes_[done], field.start - done});
    const bool isAddress = field.kind == Field::Kind::Address || field.kind == Field::Kind::Symbol;
    done = field.start + (isAddress ? addressSize : offsetSize);
    switch (field.kind) {
      case Field::Kind::Offset: table.putOffset(field.table, field.value); break;
      case Field::Kind::Address: table.putAddress(field.point); break;
      case Field::Kind::Symbol: table.putSymbol(SymbolId(field.value)); break;
      case Field::Kind::Distance:
        table.putDistance(fields_[i - 1].point, field.point, TableWriter::Width::Bytes4);
    }
  }
  if (entry.end != done) table.putBytes({&bytes_[done], entry.end - done});
}

void EntryTree::finish() {
  close();
  breakCycles();
  for (size_t i = attached_.size(); i-- > 0;) {
    Entry& child = entries_[attached_[i]];
    child.nextSibling = std::exchange(entries_[child.parent].firstChild, attached_[i]);
  }
  const std::vector<std::string> codes = writeAbbreviations();

  uint32_t offset = unitHeaderSize;
  walk(
      [&](Entry& entry) {
        entry.offset = offset;
        offset += static_cast<uint32_t>(codes[entry.abbreviation].size()) + entry.end - entry.start;
      },
      [&] { offset++; });
  for (const uint32_t place : references_) {
    EntryId target;
    std::memcpy(&target.index, &bytes_[place], offsetSize);
    std::memcpy(&bytes_[place], &entries_[target].offset, offsetSize);
  }

  TableWriter& table = sink_.table(ObjectFile::InfoTable);
  table.putLength();
  table.putBytes(std::string{version, 0, fullUnit, addressSize});
  table.putOffset(ObjectFile::AbbreviationTable, 0);
  walk(
      [&](const Entry& entry) {
        table.putBytes(codes[entry.abbreviation]);
        writeEntry(entry, table);
      },
      [&] { table.putBytes(zeroByte); });
}

}  // namespace usm::dwarf
