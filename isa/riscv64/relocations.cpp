// The RISC-V ELF psABI, "Relocations". The low half of an address always follows its auipc directly.
#include <elf.h>

#include <cstring>

#include "engine/plugin/target_parts.h"
#include "engine/support/bytes.h"
#include "isa/riscv64/relocations.h"

namespace usm::riscv64 {
namespace {

class RiscvFormat final : public ObjectFormat {
 public:
  RiscvFormat() {
    elfMachine = EM_RISCV;
    elfFlags = EF_RISCV_RVC | EF_RISCV_FLOAT_ABI_DOUBLE;
    functionAlignment = 8;  // for the constants that follow the code
    address64Relocation = R_RISCV_64;
    address32Relocation = R_RISCV_32;
    offset32Relocation = R_RISCV_32_PCREL;
    stubSize = 24;
    assemblyPreamble = "\t.option rvc\n\t.option norelax\n";
  }

  Reach reachOf(uint32_t type) const override {
    switch (type) {
      case R_RISCV_CALL_PLT: return Reach::Call;
      case R_RISCV_GOT_HI20: return Reach::AddressSlot;
      case R_RISCV_TLS_GD_HI20:
      case R_RISCV_TPREL_HI20:
      case R_RISCV_TPREL_LO12_I:
      case R_RISCV_TLS_GOT_HI20: return Reach::ThreadLocal;
      default: return Reach::Direct;
    }
  }

  bool relocate(uint32_t type, uint8_t* place, uint64_t destination) const override {
    if (type == R_RISCV_64) {
      write(place, destination);
      return true;
    }
    if (type == R_RISCV_32) {
      write(place, static_cast<uint32_t>(destination));
      return destination <= UINT32_MAX;
    }
    const uint64_t distance = destination - reinterpret_cast<uintptr_t>(place);
    if (!fitsSigned(static_cast<int64_t>(distance + 0x800), 32)) return false;
    type == R_RISCV_32_PCREL ? write(place, static_cast<uint32_t>(distance))
                             : setDistanceOfPair(place, static_cast<int64_t>(distance));
    return true;
  }

  // auipc t6, 0; ld t6, 16(t6); jr t6; padding; the address
  void writeStub(uint8_t* place, uint64_t destination) const override {
    write(place, std::array<uint32_t, 4>{0x0000'0F97, 0x010F'BF83, 0x000F'8067, 0});
    write(place + 16, destination);
  }

  // auipc a3, 0; ld a3, 16(a3); j .+16; padding; the value
  std::vector<uint8_t> codeToSetFourthArgument(uint64_t value) const override {
    std::vector<uint8_t> code(24);
    write(code.data(), std::array<uint32_t, 3>{0x0000'0697, 0x0106'B683, 0x0100'006F});
    write(&code[16], value);
    return code;
  }
};

}  // namespace

// The low part is signed, so the high part is rounded.
void setDistanceOfPair(uint8_t* place, int64_t distance) {
  std::array<uint32_t, 2> words{};
  std::memcpy(words.data(), place, sizeof words);
  const bool stores = (words[1] & 0x7B) == 0x23;
  const auto low = static_cast<uint32_t>(distance) & 0xFFF;
  words[0] |= static_cast<uint32_t>(distance + 0x800) & ~0xFFFU;
  words[1] |= stores ? low >> 5 << 25 | (low & 31) << 7 : low << 20;
  write(place, words);
}

const ObjectFormat& objectFormat() {
  static const RiscvFormat format;
  return format;
}

}  // namespace usm::riscv64
