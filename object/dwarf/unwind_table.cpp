// The Linux Standard Base, "Exception Frames", and DWARF 5, section 6.4.2: an entry for each function, and
// the common entries that those share.
#include "object/dwarf/unwind_table.h"

#include <algorithm>

#include "engine/code/unwinding.h"
#include "object/dwarf/dwarf_bytes.h"
#include "object/dwarf/language_data.h"

namespace usm {
namespace {

using namespace dwarf;

enum Operation : uint8_t {
  Advance1 = 0x02,
  Advance4 = 0x04,
  OffsetExtended = 0x05,
  RestoreExtended = 0x06,
  Undefined = 0x07,
  DefineCfa = 0x0C,
  DefineCfaOffset = 0x0E,
  NegateSigning = 0x2D,  // from aadwarf64
  // These three hold a number below 64.
  Advance = 0x40,
  Offset = 0x80,
  Restore = 0xC0,
};
constexpr int dataAlignment = -8;

void putOperation(std::string& bytes, Operation small, Operation extended, uint8_t number) {
  if (number >= 64) putByte(bytes, extended);
  putByte(bytes, number < 64 ? small | number : number);
}

void putAdvance(std::string& bytes, uint32_t distance) {
  if (distance > UINT8_MAX) {
    putByte(bytes, Advance4);
    putInteger(bytes, distance, 4);
  } else if (distance != 0) {
    putOperation(bytes, Advance, Advance1, static_cast<uint8_t>(distance));
  }
}

void putNote(std::string& bytes, const FrameNote& note) {
  switch (note.kind) {
    case FrameNote::Kind::Base:
      putByte(bytes, DefineCfa);
      putUnsigned(bytes, note.reg);
      return putUnsigned(bytes, static_cast<uint64_t>(note.value));
    case FrameNote::Kind::Depth:
      putByte(bytes, DefineCfaOffset);
      return putUnsigned(bytes, static_cast<uint64_t>(note.value));
    case FrameNote::Kind::Saved:
      putOperation(bytes, Offset, OffsetExtended, note.reg);
      return putUnsigned(bytes, static_cast<uint64_t>(note.value / dataAlignment));
    case FrameNote::Kind::Restored: return putOperation(bytes, Restore, RestoreExtended, note.reg);
    case FrameNote::Kind::Unknown: putByte(bytes, Undefined); return putUnsigned(bytes, note.reg);
    case FrameNote::Kind::Signing: return putByte(bytes, NegateSigning);
  }
}

// Zero is the operation that does nothing.
void closeEntry(std::string& bytes, size_t start) {
  bytes.resize(alignUp(bytes.size(), 4));
  closeLength(bytes, start);
}

void putDistance(ObjectFile::Table& table, PoolId place) {
  table.fixups.push_back({table.bytes.size(), fixup::Offset32, Fixup::To::Pool, place.index});
  putInteger(table.bytes, 0, 4);
}

void putCommonEntry(ObjectFile& object, const Target& target, SymbolId personality, bool usesKeyB) {
  ObjectFile::Table& table = object.tables[ObjectFile::UnwindTable];
  std::string& bytes = table.bytes;
  const Unwinding& unwinding = *target.unwinding;
  const size_t start = openLength(bytes);
  putInteger(bytes, 0, 4);  // which marks it as common
  putByte(bytes, 1);        // the version
  // What follows the return column: a length, the personality, and the forms of two kinds of address.
  putString(bytes, std::string(personality ? "zPLR" : "zR") + (usesKeyB ? "B" : ""));
  putUnsigned(bytes, 1);  // the unit of code
  putSigned(bytes, dataAlignment);
  putByte(bytes, unwinding.returnColumn);
  putUnsigned(bytes, personality ? 7 : 1);
  if (personality) {
    putByte(bytes, encoding::IndirectDistance32);
    putDistance(table, object.addressOfPersonality(personality));
    putByte(bytes, encoding::Distance32);
  }
  putByte(bytes, encoding::Distance32);
  const UnwindState entry = unwindStateOnEntry(target);
  putNote(bytes, {0, FrameNote::Kind::Base, unwinding.dwarfNumber(entry.base), entry.offset});
  if (entry.offset != 0) putNote(bytes, {0, FrameNote::Kind::Saved, unwinding.returnColumn, -entry.offset});
  closeEntry(bytes, start);
}

}  // namespace

void addUnwindEntry(ObjectFile& object, const Target& target, SymbolId symbol, const MachineCode& code) {
  if (target.unwinding == nullptr) return;
  ObjectFile::Table& table = object.tables[ObjectFile::UnwindTable];
  std::string& bytes = table.bytes;
  const bool usesKeyB = std::ranges::any_of(code.frameNotes, [](const FrameNote& note) {
    return note.kind == FrameNote::Kind::Signing && note.value != 0;
  });
  const SymbolId personality = code.exceptions.personality;
  const auto [common, isNew] = object.commonUnwindEntries.try_emplace({personality, usesKeyB}, bytes.size());
  if (isNew) putCommonEntry(object, target, personality, usesKeyB);
  const size_t start = openLength(bytes);
  putInteger(bytes, bytes.size() - common->second, 4);  // back to the common entry
  ObjectFile::putAddress(table, fixup::Offset32, symbol, 0);
  putInteger(bytes, code.bytes.size(), 4);
  putUnsigned(bytes, personality ? 4 : 0);  // the length of what "z" allows here
  if (personality) putDistance(table, addLanguageData(object, symbol, code.exceptions));
  uint32_t offset = 0;
  for (const FrameNote& note : code.frameNotes) {
    putAdvance(bytes, note.offset - offset);
    offset = note.offset;
    putNote(bytes, note);
  }
  closeEntry(bytes, start);
}

}  // namespace usm
