// Advanced SIMD, with the cryptographic and CRC instructions. vector/table.h says which rows there are.
//
// A row's operands are in the assembler's order, with the number of a lane after its register. An instruction
// that also reads its target, such as mla, bsl, ins or xtn2, takes the old value as one more, last operand.
#pragma once

#include "isa/aarch64/instructions.h"

namespace usm::aarch64 {

// clang-format off
enum class Simd : uint16_t {
  // Three registers of one arrangement.
  Shadd, Uhadd, Sqadd, Uqadd, Srhadd, Urhadd, Shsub, Uhsub, Sqsub, Uqsub, Cmgt, Cmhi, Cmge, Cmhs,
  Sshl, Ushl, Sqshl, Uqshl, Srshl, Urshl, Sqrshl, Uqrshl, Smax, Umax, Smin, Umin, Sabd, Uabd, Saba, Uaba,
  Add, Sub, Cmtst, Cmeq, Mla, Mls, Mul, Pmul, Smaxp, Umaxp, Sminp, Uminp, Sqdmulh, Sqrdmulh, Addp,
  And, Bic, Orr, Orn, Eor, Bsl, Bit, Bif,
  Fmaxnm, Fminnm, Fmla, Fmls, Fadd, Fsub, Fmulx, Fcmeq, Fmax, Fmin, Frecps, Frsqrts,
  Fmaxnmp, Fminnmp, Faddp, Fabd, Fmul, Fcmge, Fcmgt, Facge, Facgt, Fmaxp, Fminp, Fdiv, Sqrdmlah, Sqrdmlsh,
  // Three registers of two lane widths.
  Saddl, Uaddl, Saddw, Uaddw, Ssubl, Usubl, Ssubw, Usubw, Addhn, Raddhn, Sabal, Uabal, Subhn, Rsubhn,
  Sabdl, Uabdl, Smlal, Umlal, Sqdmlal, Smlsl, Umlsl, Sqdmlsl, Smull, Umull, Sqdmull, Pmull, Sdot, Udot,
  // Two registers.
  Rev64, Rev32, Rev16, Saddlp, Uaddlp, Suqadd, Usqadd, Cls, Clz, Cnt, Mvn, Rbit, Sadalp, Uadalp, Sqabs, Sqneg,
  Cmle, Cmlt, Abs, Neg, Xtn, Sqxtun, Shll, Sqxtn, Uqxtn, Fcvtn, Fcvtxn, Fcvtl,
  Frintn, Frintm, Frintp, Frintz, Frinta, Frintx, Frinti,
  Fcvtns, Fcvtnu, Fcvtms, Fcvtmu, Fcvtas, Fcvtau, Fcvtps, Fcvtpu, Fcvtzs, Fcvtzu, Scvtf, Ucvtf,
  Fcmle, Fcmlt, Fabs, Fneg, Urecpe, Ursqrte, Frecpe, Frsqrte, Frecpx, Fsqrt,
  // Across lanes.
  Saddlv, Uaddlv, Smaxv, Umaxv, Sminv, Uminv, Addv, Fmaxnmv, Fminnmv, Fmaxv, Fminv,
  // Shifts by an immediate.
  Sshr, Ushr, Ssra, Usra, Srshr, Urshr, Srsra, Ursra, Sri, Shl, Sli, Sqshlu,
  Shrn, Rshrn, Sqshrun, Sqrshrun, Sqshrn, Uqshrn, Sqrshrn, Uqrshrn, Sshll, Ushll,
  // Permutations and copies. The digit of a table lookup counts the table's registers.
  Uzp1, Trn1, Zip1, Uzp2, Trn2, Zip2, Ext, Tbl1, Tbl2, Tbl3, Tbl4, Tbx1, Tbx2, Tbx3, Tbx4,
  Dup, Ins, Smov, Umov,
  // Constants.
  Movi, Mvni, Fmov,
  // Structures in memory, at the address in one register.
  Ld1, Ld1x2, Ld1x3, Ld1x4, Ld2, Ld3, Ld4, Ld1r, Ld2r, Ld3r, Ld4r, St1, St1x2, St1x3, St1x4, St2, St3, St4,
  Aese, Aesd, Aesmc, Aesimc, Sha1c, Sha1p, Sha1m, Sha1h, Sha1su0, Sha1su1,
  Sha256h, Sha256h2, Sha256su0, Sha256su1, Crc32, Crc32c, Count,
};
// clang-format on

// A mnemonic with only one form has the plain one.
enum class SimdForm : uint8_t {
  Plain,
  Element,    // takes one lane: of the second factor, of the source of dup and ins, or of a structure
  Zero,       // compares with the immediate 0: cmeq, cmge, cmgt, and their float forms
  Immediate,  // sqshl and uqshl; orr and bic; conversions with bits of fraction
  Unshifted,  // movi of bytes, or of 64 bits in which each byte is 0 or 255
  Ones,       // movi and mvni that shift ones in
  Across,     // a pairwise operation on the two lanes of one register
};
constexpr size_t simdFormCount = static_cast<size_t>(SimdForm::Across) + 1;

// The assembler's 8b, 16b and so on, and then the scalars. Where the lanes of an instruction have two widths,
// its arrangement is that of the narrower: umull is B8, umull2 is B16, and so are xtn and xtn2. An
// instruction on one lane, such as ins or umov, has that lane's scalar arrangement.
enum class Arrangement : uint8_t { B8, B16, H4, H8, S2, S4, D1, D2, B, H, S, D };

constexpr bool isScalar(Arrangement arrangement) { return arrangement >= Arrangement::B; }
// Whether it fills all 128 bits.
constexpr bool isFull(Arrangement arrangement) {
  return !isScalar(arrangement) && (static_cast<unsigned>(arrangement) & 1) != 0;
}
constexpr Size laneSizeOf(Arrangement arrangement) {
  const auto code = static_cast<unsigned>(arrangement);
  return static_cast<Size>(isScalar(arrangement) ? code & 3 : code / 2);
}
constexpr Size laneSizeOf(Type type) { return sizeOf(laneTypeOf(type)); }

constexpr Arrangement vectorArrangement(Size lane, bool fillsRegister) {
  return static_cast<Arrangement>(2 * static_cast<unsigned>(lane) + (fillsRegister ? 1 : 0));
}
constexpr Arrangement scalarArrangement(Size lane) {
  return static_cast<Arrangement>(static_cast<unsigned>(Arrangement::B) + static_cast<unsigned>(lane));
}
// A vector of fewer than 64 bits has the arrangement of 64. A single lane has a scalar one.
constexpr Arrangement arrangementOf(Type type) {
  return laneCountOf(type) == 1 ? scalarArrangement(laneSizeOf(type))
                                : vectorArrangement(laneSizeOf(type), bitsOf(type) > 64);
}

// In the code that a selector emits, a list's operands name consecutive registers in their `detail`. So does
// the element of a product of 16-bit lanes name one of %v0 to %v15.
bool hasRow(Simd mnemonic, Arrangement arrangement, SimdForm form = SimdForm::Plain);
size_t rowFor(Simd mnemonic, Arrangement arrangement, SimdForm form = SimdForm::Plain);

}  // namespace usm::aarch64
