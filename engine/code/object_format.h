#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/code/fixup.h"
#include "engine/ir/type.h"
#include "engine/support/bytes.h"

namespace usm {

// What the writers of objects and assembly, and the in-memory loader, need to know about a target.
struct ObjectFormat {
  struct Elf {
    uint16_t machine = 0;
    uint32_t flags = 0;
    // $x and $d, by which linkers tell instructions from data when they work around an erratum.
    bool hasMappingSymbols = false;
  };

  std::span<const FixupRow> fixups;  // by FixupKind
  uint32_t functionAlignment = 16;
  uint8_t codePadding = 0;
  std::string_view assemblyPreamble;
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
