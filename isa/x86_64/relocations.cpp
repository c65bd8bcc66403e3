// The System V AMD64 psABI, section 4.4.
#include "isa/x86_64/relocations.h"

#include <elf.h>

#include <array>

#include "engine/plugin/target_parts.h"

namespace usm::x86_64 {
namespace {

constexpr auto fixups = [] {
  using enum FixupRow::Reach;
  std::array<FixupRow, fixup::Count> table{};
  table[fixup::Address64] = {R_X86_64_64, Direct, applyAddress64};
  table[fixup::Address32] = {R_X86_64_32, Direct, applyAddress32};
  table[fixup::Offset32] = {R_X86_64_PC32, Direct, applyOffset32};
  table[fixup::LocalCall] = {R_X86_64_PC32, Direct, applyOffset32};
  table[fixup::Call] = {R_X86_64_PLT32, Call, applyOffset32};
  table[fixup::Got] = {R_X86_64_GOTPCREL, AddressSlot, applyOffset32};
  table[fixup::RelaxableGot] = {R_X86_64_GOTPCRELX, AddressSlot, applyOffset32};
  table[fixup::RelaxableGotWithRex] = {R_X86_64_REX_GOTPCRELX, AddressSlot, applyOffset32};
  table[fixup::ThreadIndex] = {R_X86_64_TLSGD, ThreadLocal};
  table[fixup::ThreadOffsetInGot] = {R_X86_64_GOTTPOFF, ThreadLocal};
  table[fixup::ThreadOffset] = {R_X86_64_TPOFF32, ThreadLocal};
  table[fixup::ThreadOffsetInBlock] = {R_X86_64_DTPOFF64, ThreadLocal};
  return table;
}();

// jmp *2(%rip); ud2; the address
void writeStub(uint8_t* place, uint64_t destination) {
  write(place, std::array<uint8_t, 8>{0xFF, 0x25, 2, 0, 0, 0, 0x0F, 0x0B});
  write(place + 8, destination);
}

// movabs $value, %rcx
std::vector<uint8_t> codeToSetFourthArgument(uint64_t value) {
  std::vector<uint8_t> code{0x48, 0xB9, 0, 0, 0, 0, 0, 0, 0, 0};
  write(&code[2], value);
  return code;
}

}  // namespace

const ObjectFormat& objectFormat() {
  static constexpr ObjectFormat format{.fixups = fixups,
                                       .functionAlignment = 16,
                                       .codePadding = 0xCC,  // int3
                                       .threadOffset = {{fixup::ThreadOffsetInBlock, "@dtpoff"}},
                                       .elf = {.machine = EM_X86_64},
                                       .stubSize = 16,
                                       .writeStub = writeStub,
                                       .codeToSetFourthArgument = codeToSetFourthArgument};
  return format;
}

}  // namespace usm::x86_64
