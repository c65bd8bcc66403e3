// The System V AMD64 psABI, section 4.4.
#include <elf.h>

#include <cstring>

#include "engine/plugin/target_parts.h"
#include "engine/support/bytes.h"

namespace usm::x86_64 {
namespace {

class X86Format final : public ObjectFormat {
 public:
  X86Format() {
    elfMachine = EM_X86_64;
    codePadding = 0xCC;
    address64Relocation = R_X86_64_64;
    address32Relocation = R_X86_64_32;
    offset32Relocation = R_X86_64_PC32;
    stubSize = 16;
  }

  Reach reachOf(uint32_t type) const override {
    switch (type) {
      case R_X86_64_PLT32: return Reach::Call;
      case R_X86_64_GOTPCREL:
      case R_X86_64_GOTPCRELX:
      case R_X86_64_REX_GOTPCRELX: return Reach::AddressSlot;
      case R_X86_64_TLSGD:
      case R_X86_64_TPOFF32:
      case R_X86_64_GOTTPOFF: return Reach::ThreadLocal;
      default: return Reach::Direct;
    }
  }

  bool relocate(uint32_t type, uint8_t* place, uint64_t destination) const override {
    if (type == R_X86_64_64) {
      write(place, destination);
      return true;
    }
    if (type == R_X86_64_32) {
      write(place, static_cast<uint32_t>(destination));
      return destination <= UINT32_MAX;
    }
    const auto distance = static_cast<int64_t>(destination - reinterpret_cast<uintptr_t>(place));
    write(place, static_cast<int32_t>(distance));
    return fitsSigned(distance, 32);
  }

  // jmp *2(%rip); ud2; the address
  void writeStub(uint8_t* place, uint64_t destination) const override {
    write(place, std::array<uint8_t, 8>{0xFF, 0x25, 2, 0, 0, 0, 0x0F, 0x0B});
    write(place + 8, destination);
  }

  // movabs $value, %rcx
  std::vector<uint8_t> codeToSetFourthArgument(uint64_t value) const override {
    std::vector<uint8_t> code{0x48, 0xB9, 0, 0, 0, 0, 0, 0, 0, 0};
    write(&code[2], value);
    return code;
  }
};

}  // namespace

const ObjectFormat& objectFormat() {
  static const X86Format format;
  return format;
}

}  // namespace usm::x86_64
