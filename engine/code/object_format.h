#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/ir/type.h"
#include "engine/support/bytes.h"
#include "engine/support/ids.h"

namespace usm {

// Which field of which instruction a fixup fills in: an index into the target's table of FixupRows. A kind
// means the same in every object format.
using FixupKind = uint8_t;

// The kinds that every target has, for data. A target numbers its own from FirstOfTarget.
namespace fixup {
enum : FixupKind {
  Address64,
  Address32,
  Offset32,  // signed, from the field's own address
  FirstOfTarget,
};
}

// A field that cannot be filled in until the address of something is known.
struct Fixup {
  enum class To : uint8_t {
    Symbol,
    Pool,         // an entry of the function's constant pool or, in an ObjectFile, of the file's
    FirstOfPair,  // whatever the fixup at the distance `addend` is to. That one gives the field's value
    // These two are only in an ObjectFile.
    Code,   // the file's own code for a function, even if another object's definition replaces the symbol
    Table,  // the start of one of its tables
  };

  uint64_t offset = 0;
  FixupKind kind = fixup::Address64;
  To to = To::Symbol;
  uint32_t index = 0;  // among what `to` names
  int64_t addend = 0;

  // None if it is to anything else.
  SymbolId symbol() const { return to == To::Symbol ? SymbolId(index) : SymbolId(); }
};

// What one kind of fixup is to the in-memory loader and to each object format.
struct FixupRow {
  enum class Reach : uint8_t {
    Direct,
    Call,         // through a stub if the symbol is far away
    AddressSlot,  // through a word that holds the address: the GOT
    ThreadLocal,  // only a linker can apply it
  };

  uint32_t elfType = 0;
  Reach reach = Reach::Direct;
  // Fills in the field at `place`, which holds zeros and is where it will run. `destination` is the symbol,
  // its stub or its slot, plus the addend. Returns false if that is out of range.
  // The first fixup of a pair fills in both fields, so the second needs no function.
  bool (*apply)(uint8_t* place, uint64_t destination) = nullptr;
};

// What the writers of objects and assembly, and the in-memory loader, need to know about a target.
struct ObjectFormat {
  struct Elf {
    uint16_t machine = 0;
    uint32_t flags = 0;
    // $x and $d, by which linkers tell instructions from data when they work around an erratum.
    bool hasMappingSymbols = false;
  };
  // Eight bytes of debug information that give a thread-local symbol's offset in its module's block.
  struct ThreadOffset {
    FixupKind kind = 0;
    std::string_view suffix;  // of the symbol, in assembly
  };

  std::span<const FixupRow> fixups;  // by FixupKind
  uint32_t functionAlignment = 16;
  uint8_t codePadding = 0;
  std::string_view assemblyPreamble;
  // The linker may delete bytes from a section of code, which after a partial link also holds other objects'
  // code. It then moves symbols but leaves addends alone, so no address may count from that section's start.
  bool linkerRelaxes = false;
  std::optional<ThreadOffset> threadOffset;  // none if the GNU tools have no such relocation
  Elf elf;

  // For the in-memory loader.
  uint32_t stubSize = 0;
  // Writes stubSize bytes that jump to any address and change no argument register.
  void (*writeStub)(uint8_t* place, uint64_t destination) = nullptr;
  // Code that sets the fourth integer argument register, changes no other, and runs on into a stub.
  std::vector<uint8_t> (*codeToSetFourthArgument)(uint64_t value) = nullptr;
};

inline int64_t distanceFrom(const uint8_t* place, uint64_t destination) {
  return static_cast<int64_t>(destination - reinterpret_cast<uintptr_t>(place));
}

// FixupRow::apply for the kinds that every target has.
inline bool applyAddress64(uint8_t* place, uint64_t destination) {
  write(place, destination);
  return true;
}
inline bool applyAddress32(uint8_t* place, uint64_t destination) {
  write(place, static_cast<uint32_t>(destination));
  return destination <= UINT32_MAX;
}
inline bool applyOffset32(uint8_t* place, uint64_t destination) {
  write(place, static_cast<int32_t>(distanceFrom(place, destination)));
  return fitsSigned(distanceFrom(place, destination), 32);
}

}  // namespace usm
