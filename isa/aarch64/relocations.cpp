// ELF for the Arm 64-bit Architecture (aaelf64), "Relocation".
#include "isa/aarch64/relocations.h"

#include <elf.h>

#include <array>
#include <cstring>

#include "engine/plugin/target_parts.h"

namespace usm::aarch64 {
namespace {

// Fills in a field of an instruction, which holds zeros.
void fill(uint8_t* place, unsigned position, unsigned width, int64_t value) {
  uint32_t word = 0;
  std::memcpy(&word, place, sizeof word);
  write(place, word | static_cast<uint32_t>(zeroExtend(value, width)) << position);
}

bool applyCall(uint8_t* place, uint64_t destination) {
  const int64_t distance = distanceFrom(place, destination);
  fill(place, 0, 26, distance >> 2);
  return fitsSigned(distance, 28) && destination % 4 == 0;
}

bool applyPage(uint8_t* place, uint64_t destination) {
  const int64_t pages = (static_cast<int64_t>(destination) >> 12) - (reinterpret_cast<intptr_t>(place) >> 12);
  fill(place, 29, 2, pages);
  fill(place, 5, 19, pages >> 2);
  return fitsSigned(pages, 21);
}

// A load counts its offset in units of its own size.
template <uint64_t Unit>
bool applyPageOffset(uint8_t* place, uint64_t destination) {
  fill(place, 10, 12, static_cast<int64_t>((destination & 0xFFF) / Unit));
  return destination % Unit == 0;
}

constexpr auto fixups = [] {
  using enum FixupRow::Reach;
  std::array<FixupRow, fixup::Count> table{};
  table[fixup::Address64] = {R_AARCH64_ABS64, Direct, applyAddress64};
  table[fixup::Address32] = {R_AARCH64_ABS32, Direct, applyAddress32};
  table[fixup::Offset32] = {R_AARCH64_PREL32, Direct, applyOffset32};
  table[fixup::Call] = {R_AARCH64_CALL26, Call, applyCall};
  table[fixup::Jump] = {R_AARCH64_JUMP26, Call, applyCall};
  table[fixup::Page] = {R_AARCH64_ADR_PREL_PG_HI21, Direct, applyPage};
  table[fixup::PageOffset] = {R_AARCH64_ADD_ABS_LO12_NC, Direct, applyPageOffset<1>};
  table[fixup::PageOffsetOf4Bytes] = {R_AARCH64_LDST32_ABS_LO12_NC, Direct, applyPageOffset<4>};
  table[fixup::PageOffsetOf8Bytes] = {R_AARCH64_LDST64_ABS_LO12_NC, Direct, applyPageOffset<8>};
  table[fixup::PageOffsetOf16Bytes] = {R_AARCH64_LDST128_ABS_LO12_NC, Direct, applyPageOffset<16>};
  table[fixup::GotPage] = {R_AARCH64_ADR_GOT_PAGE, AddressSlot, applyPage};
  table[fixup::GotPageOffset] = {R_AARCH64_LD64_GOT_LO12_NC, AddressSlot, applyPageOffset<8>};
  table[fixup::DescriptorPage] = {R_AARCH64_TLSDESC_ADR_PAGE21, ThreadLocal};
  table[fixup::DescriptorLoad] = {R_AARCH64_TLSDESC_LD64_LO12, ThreadLocal};
  table[fixup::DescriptorAdd] = {R_AARCH64_TLSDESC_ADD_LO12, ThreadLocal};
  table[fixup::DescriptorCall] = {R_AARCH64_TLSDESC_CALL, ThreadLocal};
  table[fixup::ThreadGotPage] = {R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21, ThreadLocal};
  table[fixup::ThreadGotPageOffset] = {R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC, ThreadLocal};
  table[fixup::ThreadOffsetHigh] = {R_AARCH64_TLSLE_ADD_TPREL_HI12, ThreadLocal};
  table[fixup::ThreadOffsetLow] = {R_AARCH64_TLSLE_ADD_TPREL_LO12_NC, ThreadLocal};
  return table;
}();

// ldr x16, .+8; br x16; the address
void writeStub(uint8_t* place, uint64_t destination) {
  write(place, std::array<uint32_t, 2>{0x58000050, 0xD61F0200});
  write(place + 8, destination);
}

// ldr x3, .+8; b .+12; the value
std::vector<uint8_t> codeToSetFourthArgument(uint64_t value) {
  std::vector<uint8_t> code(16);
  write(code.data(), std::array<uint32_t, 2>{0x58000043, 0x14000003});
  write(&code[8], value);
  return code;
}

}  // namespace

const ObjectFormat& objectFormat() {
  static constexpr ObjectFormat format{.fixups = fixups,
                                       .functionAlignment = 4,
                                       .elf = {.machine = EM_AARCH64, .hasMappingSymbols = true},
                                       .stubSize = 16,
                                       .writeStub = writeStub,
                                       .codeToSetFourthArgument = codeToSetFourthArgument};
  return format;
}

}  // namespace usm::aarch64
