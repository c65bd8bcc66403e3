#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/code/notes.h"

namespace usm {

struct Relocation {
  uint64_t offset = 0;
  uint32_t type = 0;  // the psABI's number
  SymbolId symbol;    // none: the second of a pair, which names the first by its distance, `addend`
  int64_t addend = 0;
};

// From here on, an executable section holds data, or instructions again.
struct Mapping {
  uint64_t offset = 0;
  bool isData = false;
};

// One function, encoded.
struct MachineCode {
  std::vector<uint8_t> bytes;
  std::vector<Relocation> relocations;
  std::vector<FrameNote> frameNotes;
  std::vector<SourceNote> sourceNotes;
  std::vector<Mapping> mappings;
};

// What the ELF writer, the assembly writer and the in-memory loader need to know about a target.
class ObjectFormat {
 public:
  // How a relocation reaches its symbol.
  enum class Reach : uint8_t {
    Direct,
    Call,         // through a stub if the symbol is far away
    AddressSlot,  // through a word that holds the address: the GOT
    ThreadLocal,  // not for the in-memory loader
  };

  virtual ~ObjectFormat() = default;

  uint16_t elfMachine = 0;
  uint32_t elfFlags = 0;
  uint32_t functionAlignment = 16;
  uint8_t codePadding = 0;
  uint32_t address64Relocation = 0;  // for addresses in data
  uint32_t address32Relocation = 0;
  uint32_t offset32Relocation = 0;  // from the place itself, for unwind tables
  uint32_t stubSize = 0;
  std::string_view assemblyPreamble;
  bool hasMappingSymbols =
      false;  // $x and $d, by which linkers find the instructions that need an erratum's repair

  virtual Reach reachOf(uint32_t relocationType) const = 0;
  // Patches the bytes at `place`, which is also where they will run. `destination` is the symbol, its
  // stub or its slot, plus the addend. False if it is out of range. The first of a pair patches both.
  virtual bool relocate(uint32_t relocationType, uint8_t* place, uint64_t destination) const = 0;
  // Writes stubSize bytes that jump to any address and change no argument register.
  virtual void writeStub(uint8_t* place, uint64_t destination) const = 0;
  // Code that sets the fourth integer argument register, changes no other, and runs on into a stub.
  virtual std::vector<uint8_t> codeToSetFourthArgument(uint64_t value) const = 0;
};

}  // namespace usm
