// The rows of SSE, AVX and their companions. All forms of a mnemonic take the same operands, in the order of
// its VEX form in Intel's manual. An SSE form ties its target to the first use where it has to. `m` is a base
// and an index, and `i` is there if the mnemonic has the flag Imm.
//
//   Pattern      RR               RM               MR           RI
//   Unary        x = x i          x = m i          m x
//   Binary       x = x x i        x = x m i        m x
//   Shift        x = x x          x = x m                       x = x i
//   Fused        x = x x x        x = x x m                                  The first use is tied
//   Blend        x = x x mask     x = x m mask                               SSE has the mask in %xmm0
//   Compare      x x              x m                                        They write the flags
//   Extract      x = x i                           m x i
//   Store                                          m x
//   MaskedMove                    x = mask m       m mask x
//   Gather                        x mask = x m mask                          The index is a vector
//   ByteStore    x mask %rdi
//   StringIndex  %rcx = x x i     %rcx = x m i                               With Lengths, %rax %rdx follow
//   StringMask   %xmm0 = x x i    %xmm0 = x m i                              The same
#pragma once

#include "engine/plugin/target_machine.h"
#include "isa/x86_64/instructions.h"
#include "isa/x86_64/vector/mnemonics.h"

namespace usm::x86_64 {

// One that starts with V has only VEX forms. A second capital starts a word that is no part of the name.
enum class Vec : uint16_t {
#define USM_X86_ENUMERATOR(mnemonic, ...) mnemonic,
  USM_X86_VECTOR_MNEMONICS(USM_X86_ENUMERATOR)
#undef USM_X86_ENUMERATOR
      Count
};

enum class Form : uint8_t { Sse, Vex128, Vex256 };

// For an operation whose widest register has that many bits.
constexpr Form formFor(unsigned bits, bool hasAvx) {
  return bits > 128 ? Form::Vex256 : (hasAvx ? Form::Vex128 : Form::Sse);
}

// The row must exist.
size_t rowFor(Vec mnemonic, Form form, Shape shape = Shape::RR);
bool hasRow(Vec mnemonic, Form form, Shape shape = Shape::RR);
// Whether the row exists and the machine has its features.
bool isAvailable(const TargetMachine& machine, Vec mnemonic, Form form, Shape shape = Shape::RR);
// The first feature that the machine lacks for the row, which must exist.
std::optional<size_t> missingFeatureOf(const TargetMachine& machine, Vec mnemonic, Form form,
                                       Shape shape = Shape::RR);
// What the shapes RM and MR read or write.
unsigned memoryBytesOf(Vec mnemonic, Form form);
// Whether they fault unless the address is a multiple of that.
bool needsAlignment(Vec mnemonic, Form form);
// Vec::Count for a row of an Op.
Vec mnemonicOfRow(size_t row);
// Whether its result is a constant if both sources are one register.
bool cancelsItself(Vec mnemonic);
// memoryRowFor, for the row of a Vec.
std::optional<size_t> vectorMemoryRowFor(size_t row, size_t use, Type spilled);

}  // namespace usm::x86_64
