#include "formats/llvm/bitcode/bit_stream.h"

#include <algorithm>

#include "engine/ir/module.h"

namespace usm::llvm::bitcode {
namespace {

constexpr unsigned wordBits = 32;
constexpr unsigned widestField = 32;

enum class Encoding : uint8_t { Fixed = 1, Variable, Array, Character, Blob };

}  // namespace

void failMalformed(Location location, std::string_view what) {
  fail(location, "malformed bitcode: {}", what);
}

void Stream::failUnknown(Location location, std::string_view what, uint64_t code) const {
  fail(location, "{} with the code {} is not known; the bitcode is from {}", what, code, producer);
}

void Operands::failShort() const { failMalformed(location(), "a record has too few operands"); }

uint32_t Operands::takeSmall() {
  const uint64_t number = take();
  if (number >= UINT32_MAX) failMalformed(location(), "a number is too large");
  return static_cast<uint32_t>(number);
}

std::span<const uint64_t> Operands::take(uint64_t count) {
  if (count > left()) failShort();
  return {std::exchange(next_, next_ + count), count};
}

std::string Operands::takeText(uint64_t length) {
  const std::span<const uint64_t> characters = take(length);
  std::string text(length, '\0');
  std::ranges::transform(characters, text.begin(), [](uint64_t it) { return static_cast<char>(it); });
  return text;
}

void Operands::skipRange(uint64_t bits) {
  const uint64_t wordCounts = bits > 64 ? take() : uint64_t{1} << 32 | 1;
  take((wordCounts >> 32) + (wordCounts & UINT32_MAX));
}

Cursor::Cursor(const Stream& stream, const Block& block)
    : bytes_(stream.bytes.data()),
      block_(block),
      position_(block.start),
      idMask_(Field::fixed(block.idWidth).mask) {
  // With an id, two fields that open a record or its array, a short array, and the last word that is loaded.
  static_assert(uncheckedBits + 3 * widestField + peekedBits + 64 <= 8 * Module::sourcePadding);
  if (const auto code = static_cast<size_t>(block.code); code < stream.abbreviations.size())
    inherited_ = stream.abbreviations[code];
}

void Cursor::failOverrun(Location location) {
  failMalformed(location, "a record runs past the end of its block");
}

uint64_t Cursor::readChecked(const Field& field) {
  const uint64_t start = position_;
  const uint64_t value = read(bytes_, position_, field);
  if (position_ > block_.end) failOverrun(locationAt(start));
  return value;
}

uint64_t* Cursor::makeRoom(Record& record, size_t kept, uint64_t count, unsigned width,
                           uint64_t position) const {
  if (position > block_.end || count > block_.end || count * width > block_.end - position)
    failOverrun(record.location());
  if (kept + count > record.storage_.size()) record.storage_.resize(kept + count);
  return record.storage_.data();
}

// Numbers of several chunks may take them past the end, although their shortest forms would fit.
uint64_t Cursor::readElements(uint64_t position, Field field, std::span<uint64_t> elements,
                              Location location) const {
  const char* const bytes = bytes_;
  const uint64_t end = block_.end;
  for (uint64_t& each : elements) {
    each = read(bytes, position, field);
    if (position > end) failOverrun(location);
  }
  return position;
}

uint64_t Cursor::readTail(uint64_t position, const Abbreviation& abbreviation, Record& record) const {
  const char* const bytes = bytes_;
  const uint64_t count = readUsual(bytes, position);
  if (abbreviation.tail == Abbreviation::Tail::Blob) {
    position = alignUp(position, wordBits);
    if (position > block_.end || count > (block_.end - position) / 8) failOverrun(record.location());
    record.blob_ = {bytes + position / 8, count};
    return alignUp(position + 8 * count, wordBits);
  }
  const Field element = abbreviation.element;
  const size_t kept = record.left();
  // Such as the operands of a getelementptr. They need no more room, and no check.
  if (count <= peekedBits / 6 && element.continuation == Field::variable(6).continuation) {
    for (uint64_t& each : std::span(&record.storage_[kept], count)) each = readUsual(bytes, position);
    record.end_ += count;
    return position;
  }
  uint64_t* const first = makeRoom(record, kept, count, element.width, position);
  const std::span elements(first + kept, count);
  position = readElements(position, element, elements, record.location());
  if (abbreviation.tail == Abbreviation::Tail::Characters) {
    for (uint64_t& each : elements)
      each = static_cast<uint8_t>("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"[each]);
  }
  record.next_ = first;
  record.end_ = first + kept + count;
  return position;
}

const Abbreviation& Cursor::own(uint64_t id, const Record& record) const {
  const uint64_t index = id - firstAbbreviationId - inherited_.size();
  if (index >= own_.size())
    failMalformed(record.location(), "a record has an abbreviation that is not defined");
  return own_[index];
}

Cursor::Entry Cursor::nextOtherwise(Record& record) {
  for (;;) {
    const uint64_t start = position_;
    const uint64_t id = readChecked(Field::fixed(block_.idWidth));
    if (id == definitionId) {
      readDefinition(own_);
    } else if (id == blockId) {
      inner_ = readBlockHeader();
      position_ = inner_.end;
      return Entry::Block;
    } else if (id == endId) {
      if (alignUp(position_, wordBits) != block_.end) failMalformed(locationAt(start), "a block ends early");
      return Entry::End;
    } else {
      position_ = readRecord(start, id, record);
      return Entry::Record;
    }
  }
}

bool Cursor::nextRecord(Record& record) {
  const Entry entry = next(record);
  if (entry == Entry::Block) failMalformed(locationAt(inner_.start), "a block is out of place");
  return entry == Entry::Record;
}

void Cursor::jumpTo(uint64_t position) {
  if (position < position_ || position >= block_.end)
    failMalformed(locationAt(position_), "an offset leads out of its block");
  position_ = position;
}

void Cursor::readAt(uint64_t position, Record& record) const {
  const uint64_t id = position < block_.end ? peek(position) & idMask_ : endId;
  if (id < unabbreviatedId) failMalformed(locationAt(block_.start), "an index leads to no record");
  readRecord(position, id, record);
}

Block Cursor::readBlockHeader() {
  const Location location = locationAt(position_);
  const uint64_t code = readChecked(Field::variable(8));
  const uint64_t idWidth = readChecked(Field::variable(4));
  position_ = alignUp(position_, wordBits);
  const uint64_t size = wordBits * readChecked(Field::fixed(wordBits));
  if (size > block_.end - position_) failMalformed(location, "a block is cut short");
  if (code > UINT32_MAX || idWidth < 2 || idWidth > widestField || size == 0)
    failMalformed(location, "a block has no valid header");
  return {static_cast<BlockCode>(code), static_cast<uint32_t>(idWidth), position_, position_ + size};
}

Block Cursor::topLevelBlock(const Stream& stream, uint64_t position, uint64_t end) {
  Cursor cursor(stream, {.idWidth = 2, .start = position, .end = end});
  if (cursor.readChecked(Field::fixed(2)) != blockId) failMalformed(locationAt(position), "expected a block");
  return cursor.readBlockHeader();
}

void Cursor::readDefinition(std::vector<Abbreviation>& abbreviations) {
  using Tail = Abbreviation::Tail;
  const Location location = locationAt(position_);
  const auto require = [&](bool holds) {
    if (!holds) failMalformed(location, "an abbreviation is not valid, or passes a limit");
  };
  require(abbreviations.size() < Abbreviation::countLimit);
  Abbreviation& made = abbreviations.emplace_back();
  const uint64_t count = readChecked(Field::variable(5));
  unsigned leastBits = 0;
  for (uint64_t i = 0; i < count; i++) {
    Field field;
    if (readChecked(Field::fixed(1)) != 0) {
      field.literal = readChecked(Field::variable(8));
    } else if (const auto encoding = static_cast<Encoding>(readChecked(Field::fixed(3)));
               encoding == Encoding::Fixed || encoding == Encoding::Variable) {
      const uint64_t width = readChecked(Field::variable(5));
      const bool isVariable = encoding == Encoding::Variable && width != 0;
      require(width <= widestField && (!isVariable || width >= 2));
      field = (isVariable ? Field::variable : Field::fixed)(static_cast<unsigned>(width));
    } else if (encoding == Encoding::Character) {
      require(made.tail == Tail::Array);
      made.tail = Tail::Characters;
      field = Field::fixed(6);
    } else {
      require(made.tail == Tail::None &&
              (encoding == Encoding::Array ? i + 2 == count : encoding == Encoding::Blob && i + 1 == count));
      made.tail = encoding == Encoding::Array ? Tail::Array : Tail::Blob;
      continue;
    }
    if (made.tail != Tail::None) {
      require(field.width != 0);  // or else a few bits could stand for any number of elements
      made.element = field;
    } else {
      require(made.fieldCount < Abbreviation::fieldLimit && (leastBits += field.width) <= uncheckedBits);
      made.fields[made.fieldCount++] = field;
    }
  }
  require(made.fieldCount != 0);
  const Field& code = made.fields[0];
  const auto operands = std::span(made.fields).subspan(1, made.fieldCount - 1);
  if (made.tail == Tail::None && code.width == 0 && code.literal < Opening::codeLimit &&
      leastBits <= peekedBits && operands.size() - 1 < Opening::mostOperands &&
      std::ranges::none_of(operands, &Field::literal))
    made.shortKind = Opening::kindOf(code.literal, operands.size());
}

// Its abbreviations are for the kind of block that the last record has named. Other records only give names.
void Cursor::readBlockInfo(Stream& stream, const Block& block) {
  constexpr uint32_t chooseBlockCode = 1;
  Cursor cursor(stream, block);
  Record record;
  uint64_t chosen = 0;
  for (;;) {
    if ((cursor.peek(cursor.position_) & cursor.idMask_) != definitionId) {
      if (!cursor.nextRecord(record)) return;
      if (record.code<uint32_t>() == chooseBlockCode) chosen = record.take();
      continue;
    }
    if (chosen == 0 || chosen >= stream.abbreviations.size() || BlockCode(chosen) == BlockCode::Module)
      stream.failUnknown(locationAt(cursor.position_), "an abbreviation for the block", chosen);
    cursor.readChecked(Field::fixed(block.idWidth));
    cursor.readDefinition(stream.abbreviations[chosen]);
  }
}

std::vector<uint32_t> Cursor::readLengths(const Stream& stream, std::string_view bytes, uint64_t count) {
  const auto start = 8 * static_cast<uint64_t>(bytes.data() - stream.bytes.data());
  Cursor cursor(stream, {.start = start, .end = start + 8 * bytes.size()});
  std::vector<uint32_t> lengths;
  while (lengths.size() < count)
    lengths.push_back(static_cast<uint32_t>(cursor.readChecked(Field::variable(6))));
  return lengths;
}

}  // namespace usm::llvm::bitcode
