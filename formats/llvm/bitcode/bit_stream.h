#pragma once

#include <array>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/support/characters.h"
#include "engine/support/error.h"
#include "formats/llvm/bitcode/codes.h"

// The container, as LLVM's "Bitcode File Format" has it: blocks of records, which are lists of numbers.
//
// A position counts bits from the start of the file. No field is checked against the end as it is read.
// Zeros follow the file, and a zero ends any variable field. So a record that starts inside the file, and
// whose shortest form has at most `uncheckedBits`, stays within the padding. Longer ones are checked first.
namespace usm::llvm::bitcode {

// A location counts half bytes, which is enough to tell instructions apart.
constexpr unsigned bitsPerLocation = 4;
constexpr size_t fileSizeLimit = size_t{1} << 30;
inline Location locationAt(uint64_t position) { return {static_cast<uint32_t>(position / bitsPerLocation)}; }

[[noreturn, gnu::cold]] void failMalformed(Location location, std::string_view what);

struct Block {
  explicit operator bool() const { return end != 0; }
  uint64_t size() const { return end - start; }

  BlockCode code{};
  uint32_t idWidth = 0;
  uint64_t start = 0;
  uint64_t end = 0;
};

// The layout of a record: scalar fields, of which the first is the code, and then perhaps an array or a blob.
struct Abbreviation {
  static constexpr size_t fieldLimit = 32;
  static constexpr size_t countLimit = 256;  // in one block

  // One form for literals and for fixed and variable fields, so that reading does not branch on the kind.
  struct Field {
    static constexpr Field variable(unsigned width) {
      return {.mask = (1U << (width - 1)) - 1, .continuation = 1U << (width - 1), .width = width};
    }
    static constexpr Field fixed(unsigned width) {
      return {.mask = static_cast<uint32_t>((uint64_t{1} << width) - 1), .width = width};
    }

    uint64_t literal = 0;
    uint32_t mask = 0;
    uint32_t continuation = 0;  // the bit that says that another chunk follows
    uint32_t width = 0;
  };
  enum class Tail : uint8_t { None, Array, Characters, Blob };

  uint32_t fieldCount = 0;
  // Of a record whose code is a literal, and whose operands are short: see Cursor::Opening.
  uint32_t shortKind = 0;
  Tail tail = Tail::None;
  Field element;
  std::array<Field, fieldLimit> fields;
};

// What all of a file's cursors share.
struct Stream {
  // For a number that a later LLVM may have given a meaning.
  [[noreturn, gnu::cold]] void failUnknown(Location location, std::string_view what, uint64_t code) const;

  std::string_view bytes;  // followed by Module::sourcePadding zeros
  std::string producer;
  std::array<std::vector<Abbreviation>, 32> abbreviations;  // that each kind of block starts with
};

// Those of a record, which are taken one after the other.
class Operands {
 public:
  Operands() = default;
  Operands(std::span<const uint64_t> numbers, Location location)
      : next_(numbers.data()),
        end_(next_ + numbers.size()),
        position_(uint64_t{location.offset} * bitsPerLocation) {}

  Location location() const { return locationAt(position_); }
  bool atEnd() const { return next_ == end_; }
  size_t left() const { return static_cast<size_t>(end_ - next_); }
  [[gnu::always_inline]] uint64_t take() {
    if (atEnd()) failShort();
    return *next_++;
  }
  uint64_t takeOr(uint64_t otherwise) { return atEnd() ? otherwise : *next_++; }
  // The low bit is the sign.
  int64_t takeSigned() {
    const uint64_t word = take();
    return word == 1 ? INT64_MIN : static_cast<int64_t>((word & 1) != 0 ? 0 - (word >> 1) : word >> 1);
  }
  // One that has to fit in 32 bits.
  uint32_t takeSmall();
  std::span<const uint64_t> take(uint64_t count);
  std::span<const uint64_t> takeRest() { return take(left()); }
  std::string takeText(uint64_t length);
  std::string takeText() { return takeText(left()); }
  // The two bounds of a range of integers.
  void skipRange(uint64_t bits);
  // An operand that we do not know may change the meaning of the record, which has that code.
  void expectEnd(const Stream& stream, uint32_t code) const {
    if (!atEnd()) stream.failUnknown(location(), "the last operand of the record", code);
  }

 protected:
  [[noreturn, gnu::cold]] void failShort() const;

  const uint64_t* next_ = nullptr;
  const uint64_t* end_ = nullptr;
  uint64_t position_ = 0;
};

// The next record that is read into it reuses its memory.
class Record : public Operands {
 public:
  template <class Code>
  Code code() const {
    return static_cast<Code>(code_);
  }
  uint64_t position() const { return position_; }
  std::string_view takeBlob() { return std::exchange(blob_, {}); }

 private:
  friend class Cursor;

  uint32_t code_ = 0;
  std::string_view blob_;
  std::vector<uint64_t> storage_ = std::vector<uint64_t>(64);
};

// Reads the entries of one block. It steps over inner blocks, which take a cursor of their own.
class Cursor {
 public:
  enum class Entry : uint8_t { End, Block, Record };

  Cursor(const Stream& stream, const Block& block);

  [[gnu::always_inline]] Entry next(Record& record) {
    const uint64_t id = peek(position_) & idMask_;
    if (id < unabbreviatedId) [[unlikely]]
      return nextOtherwise(record);
    position_ = readRecord(position_, id, record);
    return Entry::Record;
  }
  // How a record starts. It is *short* if it has at most a few operands, of which none is a literal or an
  // array, and one load holds the first chunks of them all. Those can be decoded straight into registers.
  struct Opening {
    static constexpr uint64_t mostOperands = 4;
    static constexpr uint64_t codeLimit = 64;
    template <class Code>
    static constexpr uint32_t kindOf(Code code, uint64_t operandCount) {
      return static_cast<uint32_t>(static_cast<uint64_t>(code) * mostOperands + operandCount);
    }

    uint32_t kind = 0;  // 0 for any entry but a short record that has operands
    const Abbreviation::Field* fields = nullptr;
    uint64_t position = 0;  // of the operands
  };
  // Of the next entry, which is then read by `readShort` or by `next`.
  [[gnu::always_inline]] Opening open() const {
    constexpr Field usual = Field::variable(6);
    static constexpr std::array<Field, Opening::mostOperands> usualFields{usual, usual, usual, usual};
    const uint64_t bits = peek(position_);
    const uint64_t id = bits & idMask_;
    const uint64_t position = position_ + block_.idWidth;
    if (id - firstAbbreviationId < inherited_.size()) {
      const Abbreviation& abbreviation = inherited_[id - firstAbbreviationId];
      return {abbreviation.shortKind, &abbreviation.fields[1], position};
    }
    if (id != unabbreviatedId) return {};
    // A code from 32 on has a second chunk, which is 1 below the limit.
    const uint64_t chunks = bits >> block_.idWidth;
    const unsigned codeWidth = (chunks & usual.continuation) != 0 ? 12 : 6;
    const uint64_t count = chunks >> codeWidth & 63;
    if (count - 1 >= Opening::mostOperands || (codeWidth == 12 && (chunks >> 6 & 63) != 1)) return {};
    return {Opening::kindOf(chunks & 63, count), usualFields.data(), position + codeWidth + usual.width};
  }
  template <size_t count>
  [[gnu::always_inline]] std::array<uint64_t, count> readShort(const Opening& opening) {
    std::array<uint64_t, count> operands;
    uint64_t position = opening.position;
    uint64_t bits = peek(position);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
      const Field& field = opening.fields[i];
      uint64_t value = bits & field.mask;
      position += field.width;
      if ((bits & field.continuation) == 0) {
        bits >>= field.width;
      } else {
        value = readMoreChunks(bytes_, position, field, value);
        bits = peek(position);
      }
      operands[i] = value;
    }
    if (position >= block_.end) failOverrun(locationAt(position_));
    position_ = position;
    return operands;
  }

  // Of the next entry, or 0 if that is no record, or has an abbreviation of this block's own.
  uint64_t peekCode() const {
    const uint64_t id = peek(position_) & idMask_;
    uint64_t position = position_ + block_.idWidth;
    if (id == unabbreviatedId) return readUsual(bytes_, position);
    const uint64_t index = id - firstAbbreviationId;
    return index < inherited_.size() ? read(bytes_, position, inherited_[index].fields[0]) : 0;
  }
  // For a block that has no inner ones. False at its end.
  bool nextRecord(Record& record);
  // The block that `next` has just found.
  const Block& inner() const { return inner_; }

  uint64_t position() const { return position_; }
  void jumpTo(uint64_t position);
  // A record that the cursor has passed. Any thread may ask.
  void readAt(uint64_t position, Record& record) const;

  // The header of a block at the top level, which ends at `end`.
  static Block topLevelBlock(const Stream& stream, uint64_t position, uint64_t end);
  static void readBlockInfo(Stream& stream, const Block& block);
  // The lengths that open the blob of a record of strings.
  static std::vector<uint32_t> readLengths(const Stream& stream, std::string_view bytes, uint64_t count);

 private:
  using Field = Abbreviation::Field;
  enum Id : uint64_t { endId, blockId, definitionId, unabbreviatedId, firstAbbreviationId };
  static constexpr unsigned uncheckedBits = 256;
  static constexpr unsigned peekedBits = 57;

  // At least peekedBits.
  static uint64_t peek(const char* bytes, uint64_t position) {
    return load<uint64_t>(bytes + position / 8) >> position % 8;
  }
  uint64_t peek(uint64_t position) const { return peek(bytes_, position); }
  [[gnu::always_inline]] static uint64_t read(const char* bytes, uint64_t& position, const Field& field) {
    const uint64_t bits = peek(bytes, position);
    const uint64_t value = (bits & field.mask) | field.literal;
    position += field.width;
    return (bits & field.continuation) == 0 ? value : readMoreChunks(bytes, position, field, value);
  }
  [[gnu::always_inline]] static uint64_t readMoreChunks(const char* bytes, uint64_t& position,
                                                        const Field& field, uint64_t value) {
    for (unsigned shift = field.width - 1;; shift += field.width - 1) {
      if (shift >= 64) failMalformed(locationAt(position), "a number has more than 64 bits");
      const uint64_t bits = peek(bytes, position);
      value |= (bits & field.mask) << shift;
      position += field.width;
      if ((bits & field.continuation) == 0) return value;
    }
  }
  // A variable field of 6 bits, as every one is that has no abbreviation. One load serves for its first
  // chunks.
  [[gnu::always_inline]] static uint64_t readUsual(const char* bytes, uint64_t& position) {
    const uint64_t bits = peek(bytes, position);
    uint64_t value = 0;
#pragma GCC unroll 4
    for (unsigned chunk = 0; chunk < 4; chunk++) {
      value |= (bits >> chunk) & (uint64_t{31} << 5 * chunk);
      if ((bits & uint64_t{32} << 6 * chunk) != 0) continue;
      position += 6 * (chunk + 1);
      return value;
    }
    return read(bytes, position, Field::variable(6));
  }
  uint64_t readChecked(const Field& field);

  // From the position of its id to that of the next entry.
  [[gnu::always_inline]] uint64_t readRecord(uint64_t position, uint64_t id, Record& record) const {
    constexpr Field usual = Field::variable(6);
    const char* const bytes = bytes_;
    record.position_ = position;
    position += block_.idWidth;
    uint64_t* operand = record.storage_.data();
    uint64_t code = 0;
    if (id == unabbreviatedId) {
      code = readUsual(bytes, position);
      const uint64_t count = readUsual(bytes, position);
      if (count > uncheckedBits / usual.width) [[unlikely]] {
        operand = makeRoom(record, 0, count, usual.width, position);
        position = readElements(position, usual, {operand, count}, record.location());
      } else {
        for (uint64_t& each : std::span(operand, count)) each = readUsual(bytes, position);
      }
      record.next_ = operand;
      record.end_ = operand + count;
    } else {
      const Abbreviation& abbreviation = id - firstAbbreviationId < inherited_.size()
                                             ? inherited_[id - firstAbbreviationId]
                                             : own(id, record);
      const Field* field = abbreviation.fields.data();
      const Field* const end = field + abbreviation.fieldCount;
      code = read(bytes, position, *field);
      record.next_ = operand;
      while (++field != end) *operand++ = read(bytes, position, *field);
      record.end_ = operand;
      if (abbreviation.tail != Abbreviation::Tail::None) position = readTail(position, abbreviation, record);
    }
    if (position >= block_.end || code > UINT32_MAX) failOverrun(record.location());
    record.code_ = static_cast<uint32_t>(code);
    return position;
  }
  uint64_t readElements(uint64_t position, Field field, std::span<uint64_t> elements,
                        Location location) const;
  uint64_t readTail(uint64_t position, const Abbreviation& abbreviation, Record& record) const;
  uint64_t* makeRoom(Record& record, size_t kept, uint64_t count, unsigned width, uint64_t position) const;
  const Abbreviation& own(uint64_t id, const Record& record) const;
  Entry nextOtherwise(Record& record);
  Block readBlockHeader();
  void readDefinition(std::vector<Abbreviation>& abbreviations);
  [[noreturn, gnu::cold]] static void failOverrun(Location location);

  const char* bytes_;
  Block block_;
  uint64_t position_;
  uint64_t idMask_;
  std::span<const Abbreviation> inherited_;
  std::vector<Abbreviation> own_;
  Block inner_;
};

}  // namespace usm::llvm::bitcode
