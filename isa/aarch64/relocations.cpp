// ELF for the Arm 64-bit Architecture (aaelf64), "Relocation".
#include <elf.h>

#include <cstring>

#include "engine/plugin/target_parts.h"
#include "engine/support/bytes.h"

namespace usm::aarch64 {
namespace {

// Fills in a field of an instruction, which holds zeros.
void fill(uint8_t* place, unsigned position, unsigned width, int64_t value) {
  uint32_t word = 0;
  std::memcpy(&word, place, sizeof word);
  write(place, word | static_cast<uint32_t>(zeroExtend(value, width)) << position);
}

class ArmFormat final : public ObjectFormat {
 public:
  ArmFormat() {
    elfMachine = EM_AARCH64;
    functionAlignment = 4;
    address64Relocation = R_AARCH64_ABS64;
    address32Relocation = R_AARCH64_ABS32;
    offset32Relocation = R_AARCH64_PREL32;
    stubSize = 16;
    hasMappingSymbols = true;
  }

  Reach reachOf(uint32_t type) const override {
    switch (type) {
      case R_AARCH64_CALL26: return Reach::Call;
      case R_AARCH64_ADR_GOT_PAGE:
      case R_AARCH64_LD64_GOT_LO12_NC: return Reach::AddressSlot;
      case R_AARCH64_TLSDESC_ADR_PAGE21:
      case R_AARCH64_TLSDESC_LD64_LO12:
      case R_AARCH64_TLSDESC_ADD_LO12:
      case R_AARCH64_TLSDESC_CALL:
      case R_AARCH64_TLSLE_ADD_TPREL_HI12:
      case R_AARCH64_TLSLE_ADD_TPREL_LO12_NC:
      case R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21:
      case R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC: return Reach::ThreadLocal;
      default: return Reach::Direct;
    }
  }

  bool relocate(uint32_t type, uint8_t* place, uint64_t destination) const override {
    const auto from = static_cast<int64_t>(reinterpret_cast<uintptr_t>(place));
    const auto to = static_cast<int64_t>(destination);
    switch (type) {
      case R_AARCH64_ABS64: write(place, destination); return true;
      case R_AARCH64_ABS32:
        write(place, static_cast<uint32_t>(destination));
        return destination <= UINT32_MAX;
      case R_AARCH64_PREL32: write(place, static_cast<int32_t>(to - from)); return fitsSigned(to - from, 32);
      case R_AARCH64_CALL26:
        fill(place, 0, 26, (to - from) >> 2);
        return fitsSigned(to - from, 28) && to % 4 == 0;
      case R_AARCH64_ADD_ABS_LO12_NC: fill(place, 10, 12, to); return true;
      case R_AARCH64_LD64_GOT_LO12_NC: fill(place, 10, 9, to >> 3); return true;
      default: {
        const int64_t pages = (to >> 12) - (from >> 12);
        fill(place, 29, 2, pages);
        fill(place, 5, 19, pages >> 2);
        return fitsSigned(pages, 21);
      }
    }
  }

  // ldr x16, .+8; br x16; the address
  void writeStub(uint8_t* place, uint64_t destination) const override {
    write(place, std::array<uint32_t, 2>{0x58000050, 0xD61F0200});
    write(place + 8, destination);
  }

  // ldr x3, .+8; b .+12; the value
  std::vector<uint8_t> codeToSetFourthArgument(uint64_t value) const override {
    std::vector<uint8_t> code(16);
    write(code.data(), std::array<uint32_t, 2>{0x58000043, 0x14000003});
    write(&code[8], value);
    return code;
  }
};

}  // namespace

const ObjectFormat& objectFormat() {
  static const ArmFormat format;
  return format;
}

}  // namespace usm::aarch64
