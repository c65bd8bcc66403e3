// The RISC-V ELF psABI, "Relocations". The low half of an address always follows its auipc directly.
#include <elf.h>

#include <array>
#include <cstring>

#include "engine/plugin/target_parts.h"
#include "isa/riscv64/relocations.h"

namespace usm::riscv64 {
namespace {

bool applyPair(uint8_t* place, uint64_t destination) {
  const int64_t distance = distanceFrom(place, destination);
  if (!fitsSigned(distanceFrom(place, destination + 0x800), 32)) return false;
  setDistanceOfPair(place, distance);
  return true;
}

constexpr auto fixups = [] {
  using enum FixupRow::Reach;
  std::array<FixupRow, fixup::Count> table{};
  table[fixup::Address64] = {R_RISCV_64, Direct, applyAddress64};
  table[fixup::Address32] = {R_RISCV_32, Direct, applyAddress32};
  table[fixup::Offset32] = {R_RISCV_32_PCREL, Direct, applyOffset32};
  table[fixup::Call] = {R_RISCV_CALL_PLT, Call, applyPair};
  table[fixup::High] = {R_RISCV_PCREL_HI20, Direct, applyPair};
  table[fixup::GotHigh] = {R_RISCV_GOT_HI20, AddressSlot, applyPair};
  table[fixup::ThreadGotHigh] = {R_RISCV_TLS_GOT_HI20, ThreadLocal};
  table[fixup::ThreadIndexHigh] = {R_RISCV_TLS_GD_HI20, ThreadLocal};
  table[fixup::Low] = {R_RISCV_PCREL_LO12_I, Direct};
  table[fixup::LowOfStore] = {R_RISCV_PCREL_LO12_S, Direct};
  table[fixup::ThreadOffsetHigh] = {R_RISCV_TPREL_HI20, ThreadLocal};
  table[fixup::ThreadOffsetLow] = {R_RISCV_TPREL_LO12_I, ThreadLocal};
  return table;
}();

// auipc t1, 0; ld t1, 16(t1); jr t1; padding; the address
void writeStub(uint8_t* place, uint64_t destination) {
  write(place, std::array<uint32_t, 4>{0x0000'0317, 0x0103'3303, 0x0003'0067, 0});
  write(place + 16, destination);
}

// auipc a3, 0; ld a3, 16(a3); j .+16; padding; the value
std::vector<uint8_t> codeToSetFourthArgument(uint64_t value) {
  std::vector<uint8_t> code(24);
  write(code.data(), std::array<uint32_t, 3>{0x0000'0697, 0x0106'B683, 0x0100'006F});
  write(&code[16], value);
  return code;
}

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
  static constexpr ObjectFormat format{.fixups = fixups,
                                       .functionAlignment = 2,
                                       .assemblyPreamble = "\t.option rvc\n\t.option norelax\n",
                                       .linkerRelaxes = true,
                                       .elf = {EM_RISCV, EF_RISCV_RVC | EF_RISCV_FLOAT_ABI_DOUBLE},
                                       .stubSize = 24,
                                       .writeStub = writeStub,
                                       .codeToSetFourthArgument = codeToSetFourthArgument};
  return format;
}

}  // namespace usm::riscv64
