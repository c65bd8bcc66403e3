// One line for each form of each mnemonic, by the encoding classes of the Arm Architecture Reference Manual's
// "Data Processing -- Scalar Floating-Point and Advanced SIMD". vector/rows.h makes a row of each
// arrangement.
#pragma once

#include "isa/aarch64/vector/instructions.h"

namespace usm::aarch64::simd {

// The operands of a line, and where its size goes. "Long" doubles the lanes of the target, "Wide" also those
// of the first source, and "Narrow" those of all sources.
// clang-format off
enum class Shape : uint8_t {
  Binary, LongBinary, WideBinary, NarrowBinary, DotProduct,
  Unary, AgainstZero, LongUnary, LongByWidth, NarrowUnary, LongPairs,
  Reduction, LongReduction,
  LeftShift, RightShift, LongShift, NarrowShift,
  ByElement, LongByElement,
  Extraction, Lookup, DupInteger, DupElement, InsInteger, InsElement, SignedMove, UnsignedMove,
  ShiftedByte, ByteWithOnes, WholeByte, FloatConstant,
  Structures, OneStructure,
  HashRounds, HashRoundsOfScalar, Checksum,
};
// clang-format on

enum Trait : uint8_t {
  ReadsTarget = 1,
  OfFloats = 2,  // one bit tells single from double precision
  Unsized = 4,   // the size is part of the opcode
};

struct Line {
  Simd mnemonic;
  std::string_view name;
  Shape shape;
  uint32_t bits;
  uint16_t arrangements;
  uint8_t traits = 0;
  SimdForm form = SimdForm::Plain;
  uint8_t listLength = 0;
};

template <class... Arrangements>
constexpr uint16_t only(Arrangements... each) {
  return static_cast<uint16_t>(((1U << static_cast<unsigned>(each)) | ...));
}

// Sets of arrangements. `high` is the upper bit of the size, which is part of a float instruction's opcode.
using enum Arrangement;
constexpr uint16_t bytes = only(B8, B16);
constexpr uint16_t halves = only(H4, H8);
constexpr uint16_t words = only(S2, S4);
constexpr uint16_t upTo32 = bytes | halves | words;
constexpr uint16_t vectors = upTo32 | only(D2);
constexpr uint16_t scalars = only(B, H, S, D);
constexpr uint16_t withD = vectors | only(D);
constexpr uint16_t all = vectors | scalars;
constexpr uint16_t narrowable = upTo32 | only(B, H, S);
constexpr uint16_t factors = halves | words;
constexpr uint16_t allFactors = factors | only(H, S);
constexpr uint16_t floats = words | only(D2);
constexpr uint16_t allFloats = floats | only(S, D);
constexpr uint16_t reducible = bytes | halves | only(S4);
constexpr uint32_t high = 2;

constexpr uint32_t threeSame(uint32_t u, uint32_t opcode, uint32_t size = 0) {
  return 0x0E200400 | u << 29 | size << 22 | opcode << 11;
}
constexpr uint32_t threeSameExtra(uint32_t u, uint32_t opcode) { return 0x0E008400 | u << 29 | opcode << 11; }
constexpr uint32_t threeDifferent(uint32_t u, uint32_t opcode) { return 0x0E200000 | u << 29 | opcode << 12; }
constexpr uint32_t misc(uint32_t u, uint32_t opcode, uint32_t size = 0) {
  return 0x0E200800 | u << 29 | size << 22 | opcode << 12;
}
constexpr uint32_t across(uint32_t u, uint32_t opcode, uint32_t size = 0) {
  return 0x0E300800 | u << 29 | size << 22 | opcode << 12;
}
constexpr uint32_t scalarBits = 0x50000000;
constexpr uint32_t pairwise(uint32_t u, uint32_t opcode, uint32_t size = 0) {
  return across(u, opcode, size) | scalarBits;
}
constexpr uint32_t byImmediate(uint32_t u, uint32_t opcode) { return 0x0F000400 | u << 29 | opcode << 11; }
constexpr uint32_t byElement(uint32_t u, uint32_t opcode) { return 0x0F000000 | u << 29 | opcode << 12; }
constexpr uint32_t permute(uint32_t opcode) { return 0x0E000800 | opcode << 12; }
constexpr uint32_t lookup(uint32_t op) { return 0x0E000000 | op << 12; }
constexpr uint32_t copy(uint32_t op, uint32_t imm4) { return 0x0E000400 | op << 29 | imm4 << 11; }
constexpr uint32_t modified(uint32_t op, uint32_t cmode) { return 0x0F000400 | op << 29 | cmode << 12; }
constexpr uint32_t loadBit = 1U << 22;
constexpr uint32_t multiple(uint32_t l, uint32_t opcode) { return 0x0C000000 | l * loadBit | opcode << 12; }
// `count` registers. Bits 15 and 14 replicate, or else hold the size.
constexpr uint32_t single(uint32_t l, uint32_t count) {
  return 0x0D000000 | l * loadBit | ((count - 1) & 1) << 21 | (count - 1) / 2 << 13;
}
constexpr uint32_t replicating(uint32_t count) { return single(1, count) | 0xC000; }

using enum Simd;
using enum Shape;
using enum SimdForm;

// clang-format off
constexpr Line lines[] = {
    {Shadd, "shadd", Binary, threeSame(0, 0x00), upTo32},
    {Uhadd, "uhadd", Binary, threeSame(1, 0x00), upTo32},
    {Sqadd, "sqadd", Binary, threeSame(0, 0x01), all},
    {Uqadd, "uqadd", Binary, threeSame(1, 0x01), all},
    {Srhadd, "srhadd", Binary, threeSame(0, 0x02), upTo32},
    {Urhadd, "urhadd", Binary, threeSame(1, 0x02), upTo32},
    {Shsub, "shsub", Binary, threeSame(0, 0x04), upTo32},
    {Uhsub, "uhsub", Binary, threeSame(1, 0x04), upTo32},
    {Sqsub, "sqsub", Binary, threeSame(0, 0x05), all},
    {Uqsub, "uqsub", Binary, threeSame(1, 0x05), all},
    {Cmgt, "cmgt", Binary, threeSame(0, 0x06), withD},
    {Cmhi, "cmhi", Binary, threeSame(1, 0x06), withD},
    {Cmge, "cmge", Binary, threeSame(0, 0x07), withD},
    {Cmhs, "cmhs", Binary, threeSame(1, 0x07), withD},
    {Sshl, "sshl", Binary, threeSame(0, 0x08), withD},
    {Ushl, "ushl", Binary, threeSame(1, 0x08), withD},
    {Sqshl, "sqshl", Binary, threeSame(0, 0x09), all},
    {Uqshl, "uqshl", Binary, threeSame(1, 0x09), all},
    {Srshl, "srshl", Binary, threeSame(0, 0x0A), withD},
    {Urshl, "urshl", Binary, threeSame(1, 0x0A), withD},
    {Sqrshl, "sqrshl", Binary, threeSame(0, 0x0B), all},
    {Uqrshl, "uqrshl", Binary, threeSame(1, 0x0B), all},
    {Smax, "smax", Binary, threeSame(0, 0x0C), upTo32},
    {Umax, "umax", Binary, threeSame(1, 0x0C), upTo32},
    {Smin, "smin", Binary, threeSame(0, 0x0D), upTo32},
    {Umin, "umin", Binary, threeSame(1, 0x0D), upTo32},
    {Sabd, "sabd", Binary, threeSame(0, 0x0E), upTo32},
    {Uabd, "uabd", Binary, threeSame(1, 0x0E), upTo32},
    {Saba, "saba", Binary, threeSame(0, 0x0F), upTo32, ReadsTarget},
    {Uaba, "uaba", Binary, threeSame(1, 0x0F), upTo32, ReadsTarget},
    {Add, "add", Binary, threeSame(0, 0x10), withD},
    {Sub, "sub", Binary, threeSame(1, 0x10), withD},
    {Cmtst, "cmtst", Binary, threeSame(0, 0x11), withD},
    {Cmeq, "cmeq", Binary, threeSame(1, 0x11), withD},
    {Mla, "mla", Binary, threeSame(0, 0x12), upTo32, ReadsTarget},
    {Mls, "mls", Binary, threeSame(1, 0x12), upTo32, ReadsTarget},
    {Mul, "mul", Binary, threeSame(0, 0x13), upTo32},
    {Pmul, "pmul", Binary, threeSame(1, 0x13), bytes},
    {Smaxp, "smaxp", Binary, threeSame(0, 0x14), upTo32},
    {Umaxp, "umaxp", Binary, threeSame(1, 0x14), upTo32},
    {Sminp, "sminp", Binary, threeSame(0, 0x15), upTo32},
    {Uminp, "uminp", Binary, threeSame(1, 0x15), upTo32},
    {Sqdmulh, "sqdmulh", Binary, threeSame(0, 0x16), allFactors},
    {Sqrdmulh, "sqrdmulh", Binary, threeSame(1, 0x16), allFactors},
    {Addp, "addp", Binary, threeSame(0, 0x17), vectors},
    {And, "and", Binary, threeSame(0, 0x03, 0), bytes},
    {Bic, "bic", Binary, threeSame(0, 0x03, 1), bytes},
    {Orr, "orr", Binary, threeSame(0, 0x03, 2), bytes},
    {Orn, "orn", Binary, threeSame(0, 0x03, 3), bytes},
    {Eor, "eor", Binary, threeSame(1, 0x03, 0), bytes},
    {Bsl, "bsl", Binary, threeSame(1, 0x03, 1), bytes, ReadsTarget},
    {Bit, "bit", Binary, threeSame(1, 0x03, 2), bytes, ReadsTarget},
    {Bif, "bif", Binary, threeSame(1, 0x03, 3), bytes, ReadsTarget},
    {Fmaxnm, "fmaxnm", Binary, threeSame(0, 0x18), floats, OfFloats},
    {Fminnm, "fminnm", Binary, threeSame(0, 0x18, high), floats, OfFloats},
    {Fmla, "fmla", Binary, threeSame(0, 0x19), floats, OfFloats | ReadsTarget},
    {Fmls, "fmls", Binary, threeSame(0, 0x19, high), floats, OfFloats | ReadsTarget},
    {Fadd, "fadd", Binary, threeSame(0, 0x1A), floats, OfFloats},
    {Fsub, "fsub", Binary, threeSame(0, 0x1A, high), floats, OfFloats},
    {Fmulx, "fmulx", Binary, threeSame(0, 0x1B), allFloats, OfFloats},
    {Fcmeq, "fcmeq", Binary, threeSame(0, 0x1C), allFloats, OfFloats},
    {Fmax, "fmax", Binary, threeSame(0, 0x1E), floats, OfFloats},
    {Fmin, "fmin", Binary, threeSame(0, 0x1E, high), floats, OfFloats},
    {Frecps, "frecps", Binary, threeSame(0, 0x1F), allFloats, OfFloats},
    {Frsqrts, "frsqrts", Binary, threeSame(0, 0x1F, high), allFloats, OfFloats},
    {Fmaxnmp, "fmaxnmp", Binary, threeSame(1, 0x18), floats, OfFloats},
    {Fminnmp, "fminnmp", Binary, threeSame(1, 0x18, high), floats, OfFloats},
    {Faddp, "faddp", Binary, threeSame(1, 0x1A), floats, OfFloats},
    {Fabd, "fabd", Binary, threeSame(1, 0x1A, high), allFloats, OfFloats},
    {Fmul, "fmul", Binary, threeSame(1, 0x1B), floats, OfFloats},
    {Fcmge, "fcmge", Binary, threeSame(1, 0x1C), allFloats, OfFloats},
    {Fcmgt, "fcmgt", Binary, threeSame(1, 0x1C, high), allFloats, OfFloats},
    {Facge, "facge", Binary, threeSame(1, 0x1D), allFloats, OfFloats},
    {Facgt, "facgt", Binary, threeSame(1, 0x1D, high), allFloats, OfFloats},
    {Fmaxp, "fmaxp", Binary, threeSame(1, 0x1E), floats, OfFloats},
    {Fminp, "fminp", Binary, threeSame(1, 0x1E, high), floats, OfFloats},
    {Fdiv, "fdiv", Binary, threeSame(1, 0x1F), floats, OfFloats},
    {Sqrdmlah, "sqrdmlah", Binary, threeSameExtra(1, 0x0), allFactors, ReadsTarget},
    {Sqrdmlsh, "sqrdmlsh", Binary, threeSameExtra(1, 0x1), allFactors, ReadsTarget},
    {Sdot, "sdot", DotProduct, threeSameExtra(0, 0x2), words, ReadsTarget},
    {Udot, "udot", DotProduct, threeSameExtra(1, 0x2), words, ReadsTarget},

    {Saddl, "saddl", LongBinary, threeDifferent(0, 0x0), upTo32},
    {Uaddl, "uaddl", LongBinary, threeDifferent(1, 0x0), upTo32},
    {Saddw, "saddw", WideBinary, threeDifferent(0, 0x1), upTo32},
    {Uaddw, "uaddw", WideBinary, threeDifferent(1, 0x1), upTo32},
    {Ssubl, "ssubl", LongBinary, threeDifferent(0, 0x2), upTo32},
    {Usubl, "usubl", LongBinary, threeDifferent(1, 0x2), upTo32},
    {Ssubw, "ssubw", WideBinary, threeDifferent(0, 0x3), upTo32},
    {Usubw, "usubw", WideBinary, threeDifferent(1, 0x3), upTo32},
    {Addhn, "addhn", NarrowBinary, threeDifferent(0, 0x4), upTo32},
    {Raddhn, "raddhn", NarrowBinary, threeDifferent(1, 0x4), upTo32},
    {Sabal, "sabal", LongBinary, threeDifferent(0, 0x5), upTo32, ReadsTarget},
    {Uabal, "uabal", LongBinary, threeDifferent(1, 0x5), upTo32, ReadsTarget},
    {Subhn, "subhn", NarrowBinary, threeDifferent(0, 0x6), upTo32},
    {Rsubhn, "rsubhn", NarrowBinary, threeDifferent(1, 0x6), upTo32},
    {Sabdl, "sabdl", LongBinary, threeDifferent(0, 0x7), upTo32},
    {Uabdl, "uabdl", LongBinary, threeDifferent(1, 0x7), upTo32},
    {Smlal, "smlal", LongBinary, threeDifferent(0, 0x8), upTo32, ReadsTarget},
    {Umlal, "umlal", LongBinary, threeDifferent(1, 0x8), upTo32, ReadsTarget},
    {Sqdmlal, "sqdmlal", LongBinary, threeDifferent(0, 0x9), allFactors, ReadsTarget},
    {Smlsl, "smlsl", LongBinary, threeDifferent(0, 0xA), upTo32, ReadsTarget},
    {Umlsl, "umlsl", LongBinary, threeDifferent(1, 0xA), upTo32, ReadsTarget},
    {Sqdmlsl, "sqdmlsl", LongBinary, threeDifferent(0, 0xB), allFactors, ReadsTarget},
    {Smull, "smull", LongBinary, threeDifferent(0, 0xC), upTo32},
    {Umull, "umull", LongBinary, threeDifferent(1, 0xC), upTo32},
    {Sqdmull, "sqdmull", LongBinary, threeDifferent(0, 0xD), allFactors},
    {Pmull, "pmull", LongBinary, threeDifferent(0, 0xE), bytes | only(D1, D2)},

    {Rev64, "rev64", Unary, misc(0, 0x00), upTo32},
    {Rev32, "rev32", Unary, misc(1, 0x00), bytes | halves},
    {Rev16, "rev16", Unary, misc(0, 0x01), bytes},
    {Saddlp, "saddlp", LongPairs, misc(0, 0x02), upTo32},
    {Uaddlp, "uaddlp", LongPairs, misc(1, 0x02), upTo32},
    {Suqadd, "suqadd", Unary, misc(0, 0x03), all, ReadsTarget},
    {Usqadd, "usqadd", Unary, misc(1, 0x03), all, ReadsTarget},
    {Cls, "cls", Unary, misc(0, 0x04), upTo32},
    {Clz, "clz", Unary, misc(1, 0x04), upTo32},
    {Cnt, "cnt", Unary, misc(0, 0x05), bytes},
    {Mvn, "mvn", Unary, misc(1, 0x05), bytes},
    {Rbit, "rbit", Unary, misc(1, 0x05, 1), bytes},
    {Sadalp, "sadalp", LongPairs, misc(0, 0x06), upTo32, ReadsTarget},
    {Uadalp, "uadalp", LongPairs, misc(1, 0x06), upTo32, ReadsTarget},
    {Sqabs, "sqabs", Unary, misc(0, 0x07), all},
    {Sqneg, "sqneg", Unary, misc(1, 0x07), all},
    {Cmgt, "cmgt", AgainstZero, misc(0, 0x08), withD, 0, SimdForm::Zero},
    {Cmge, "cmge", AgainstZero, misc(1, 0x08), withD, 0, SimdForm::Zero},
    {Cmeq, "cmeq", AgainstZero, misc(0, 0x09), withD, 0, SimdForm::Zero},
    {Cmle, "cmle", AgainstZero, misc(1, 0x09), withD},
    {Cmlt, "cmlt", AgainstZero, misc(0, 0x0A), withD},
    {Abs, "abs", Unary, misc(0, 0x0B), withD},
    {Neg, "neg", Unary, misc(1, 0x0B), withD},
    {Xtn, "xtn", NarrowUnary, misc(0, 0x12), upTo32},
    {Sqxtun, "sqxtun", NarrowUnary, misc(1, 0x12), narrowable},
    {Shll, "shll", LongByWidth, misc(1, 0x13), upTo32},
    {Sqxtn, "sqxtn", NarrowUnary, misc(0, 0x14), narrowable},
    {Uqxtn, "uqxtn", NarrowUnary, misc(1, 0x14), narrowable},
    {Fcvtn, "fcvtn", NarrowUnary, misc(0, 0x16), halves | words, OfFloats},
    {Fcvtxn, "fcvtxn", NarrowUnary, misc(1, 0x16), words | only(S), OfFloats},
    {Fcvtl, "fcvtl", LongUnary, misc(0, 0x17), halves | words, OfFloats},
    {Frintn, "frintn", Unary, misc(0, 0x18), floats, OfFloats},
    {Frintm, "frintm", Unary, misc(0, 0x19), floats, OfFloats},
    {Frintp, "frintp", Unary, misc(0, 0x18, high), floats, OfFloats},
    {Frintz, "frintz", Unary, misc(0, 0x19, high), floats, OfFloats},
    {Frinta, "frinta", Unary, misc(1, 0x18), floats, OfFloats},
    {Frintx, "frintx", Unary, misc(1, 0x19), floats, OfFloats},
    {Frinti, "frinti", Unary, misc(1, 0x19, high), floats, OfFloats},
    {Fcvtns, "fcvtns", Unary, misc(0, 0x1A), allFloats, OfFloats},
    {Fcvtnu, "fcvtnu", Unary, misc(1, 0x1A), allFloats, OfFloats},
    {Fcvtms, "fcvtms", Unary, misc(0, 0x1B), allFloats, OfFloats},
    {Fcvtmu, "fcvtmu", Unary, misc(1, 0x1B), allFloats, OfFloats},
    {Fcvtas, "fcvtas", Unary, misc(0, 0x1C), allFloats, OfFloats},
    {Fcvtau, "fcvtau", Unary, misc(1, 0x1C), allFloats, OfFloats},
    {Fcvtps, "fcvtps", Unary, misc(0, 0x1A, high), allFloats, OfFloats},
    {Fcvtpu, "fcvtpu", Unary, misc(1, 0x1A, high), allFloats, OfFloats},
    {Fcvtzs, "fcvtzs", Unary, misc(0, 0x1B, high), allFloats, OfFloats},
    {Fcvtzu, "fcvtzu", Unary, misc(1, 0x1B, high), allFloats, OfFloats},
    {Scvtf, "scvtf", Unary, misc(0, 0x1D), allFloats, OfFloats},
    {Ucvtf, "ucvtf", Unary, misc(1, 0x1D), allFloats, OfFloats},
    {Fcmgt, "fcmgt", AgainstZero, misc(0, 0x0C, high), allFloats, OfFloats, SimdForm::Zero},
    {Fcmge, "fcmge", AgainstZero, misc(1, 0x0C, high), allFloats, OfFloats, SimdForm::Zero},
    {Fcmeq, "fcmeq", AgainstZero, misc(0, 0x0D, high), allFloats, OfFloats, SimdForm::Zero},
    {Fcmle, "fcmle", AgainstZero, misc(1, 0x0D, high), allFloats, OfFloats},
    {Fcmlt, "fcmlt", AgainstZero, misc(0, 0x0E, high), allFloats, OfFloats},
    {Fabs, "fabs", Unary, misc(0, 0x0F, high), floats, OfFloats},
    {Fneg, "fneg", Unary, misc(1, 0x0F, high), floats, OfFloats},
    {Urecpe, "urecpe", Unary, misc(0, 0x1C), words},
    {Ursqrte, "ursqrte", Unary, misc(1, 0x1C), words},
    {Frecpe, "frecpe", Unary, misc(0, 0x1D, high), allFloats, OfFloats},
    {Frsqrte, "frsqrte", Unary, misc(1, 0x1D, high), allFloats, OfFloats},
    {Frecpx, "frecpx", Unary, misc(0, 0x1F, high), only(S, D), OfFloats},
    {Fsqrt, "fsqrt", Unary, misc(1, 0x1F, high), floats, OfFloats},

    {Saddlv, "saddlv", LongReduction, across(0, 0x03), reducible},
    {Uaddlv, "uaddlv", LongReduction, across(1, 0x03), reducible},
    {Smaxv, "smaxv", Reduction, across(0, 0x0A), reducible},
    {Umaxv, "umaxv", Reduction, across(1, 0x0A), reducible},
    {Sminv, "sminv", Reduction, across(0, 0x1A), reducible},
    {Uminv, "uminv", Reduction, across(1, 0x1A), reducible},
    {Addv, "addv", Reduction, across(0, 0x1B), reducible},
    {Fmaxnmv, "fmaxnmv", Reduction, across(1, 0x0C), only(S4), OfFloats},
    {Fminnmv, "fminnmv", Reduction, across(1, 0x0C, high), only(S4), OfFloats},
    {Fmaxv, "fmaxv", Reduction, across(1, 0x0F), only(S4), OfFloats},
    {Fminv, "fminv", Reduction, across(1, 0x0F, high), only(S4), OfFloats},
    {Addp, "addp", Reduction, pairwise(0, 0x1B), only(D2), 0, Across},
    {Faddp, "faddp", Reduction, pairwise(1, 0x0D), only(S2, D2), OfFloats, Across},
    {Fmaxnmp, "fmaxnmp", Reduction, pairwise(1, 0x0C), only(S2, D2), OfFloats, Across},
    {Fminnmp, "fminnmp", Reduction, pairwise(1, 0x0C, high), only(S2, D2), OfFloats, Across},
    {Fmaxp, "fmaxp", Reduction, pairwise(1, 0x0F), only(S2, D2), OfFloats, Across},
    {Fminp, "fminp", Reduction, pairwise(1, 0x0F, high), only(S2, D2), OfFloats, Across},

    {Sshr, "sshr", RightShift, byImmediate(0, 0x00), withD},
    {Ushr, "ushr", RightShift, byImmediate(1, 0x00), withD},
    {Ssra, "ssra", RightShift, byImmediate(0, 0x02), withD, ReadsTarget},
    {Usra, "usra", RightShift, byImmediate(1, 0x02), withD, ReadsTarget},
    {Srshr, "srshr", RightShift, byImmediate(0, 0x04), withD},
    {Urshr, "urshr", RightShift, byImmediate(1, 0x04), withD},
    {Srsra, "srsra", RightShift, byImmediate(0, 0x06), withD, ReadsTarget},
    {Ursra, "ursra", RightShift, byImmediate(1, 0x06), withD, ReadsTarget},
    {Sri, "sri", RightShift, byImmediate(1, 0x08), withD, ReadsTarget},
    {Shl, "shl", LeftShift, byImmediate(0, 0x0A), withD},
    {Sli, "sli", LeftShift, byImmediate(1, 0x0A), withD, ReadsTarget},
    {Sqshlu, "sqshlu", LeftShift, byImmediate(1, 0x0C), all},
    {Sqshl, "sqshl", LeftShift, byImmediate(0, 0x0E), all, 0, Immediate},
    {Uqshl, "uqshl", LeftShift, byImmediate(1, 0x0E), all, 0, Immediate},
    {Shrn, "shrn", NarrowShift, byImmediate(0, 0x10), upTo32},
    {Rshrn, "rshrn", NarrowShift, byImmediate(0, 0x11), upTo32},
    {Sqshrun, "sqshrun", NarrowShift, byImmediate(1, 0x10), narrowable},
    {Sqrshrun, "sqrshrun", NarrowShift, byImmediate(1, 0x11), narrowable},
    {Sqshrn, "sqshrn", NarrowShift, byImmediate(0, 0x12), narrowable},
    {Uqshrn, "uqshrn", NarrowShift, byImmediate(1, 0x12), narrowable},
    {Sqrshrn, "sqrshrn", NarrowShift, byImmediate(0, 0x13), narrowable},
    {Uqrshrn, "uqrshrn", NarrowShift, byImmediate(1, 0x13), narrowable},
    {Sshll, "sshll", LongShift, byImmediate(0, 0x14), upTo32},
    {Ushll, "ushll", LongShift, byImmediate(1, 0x14), upTo32},
    {Scvtf, "scvtf", RightShift, byImmediate(0, 0x1C), allFloats, 0, Immediate},
    {Ucvtf, "ucvtf", RightShift, byImmediate(1, 0x1C), allFloats, 0, Immediate},
    {Fcvtzs, "fcvtzs", RightShift, byImmediate(0, 0x1F), allFloats, 0, Immediate},
    {Fcvtzu, "fcvtzu", RightShift, byImmediate(1, 0x1F), allFloats, 0, Immediate},

    {Mla, "mla", ByElement, byElement(1, 0x0), factors, ReadsTarget, Element},
    {Mls, "mls", ByElement, byElement(1, 0x4), factors, ReadsTarget, Element},
    {Mul, "mul", ByElement, byElement(0, 0x8), factors, 0, Element},
    {Sqdmulh, "sqdmulh", ByElement, byElement(0, 0xC), allFactors, 0, Element},
    {Sqrdmulh, "sqrdmulh", ByElement, byElement(0, 0xD), allFactors, 0, Element},
    {Sqrdmlah, "sqrdmlah", ByElement, byElement(1, 0xD), allFactors, ReadsTarget, Element},
    {Sqrdmlsh, "sqrdmlsh", ByElement, byElement(1, 0xF), allFactors, ReadsTarget, Element},
    {Fmla, "fmla", ByElement, byElement(0, 0x1), allFloats, ReadsTarget, Element},
    {Fmls, "fmls", ByElement, byElement(0, 0x5), allFloats, ReadsTarget, Element},
    {Fmul, "fmul", ByElement, byElement(0, 0x9), allFloats, 0, Element},
    {Fmulx, "fmulx", ByElement, byElement(1, 0x9), allFloats, 0, Element},
    {Smlal, "smlal", LongByElement, byElement(0, 0x2), factors, ReadsTarget, Element},
    {Umlal, "umlal", LongByElement, byElement(1, 0x2), factors, ReadsTarget, Element},
    {Sqdmlal, "sqdmlal", LongByElement, byElement(0, 0x3), allFactors, ReadsTarget, Element},
    {Smlsl, "smlsl", LongByElement, byElement(0, 0x6), factors, ReadsTarget, Element},
    {Umlsl, "umlsl", LongByElement, byElement(1, 0x6), factors, ReadsTarget, Element},
    {Sqdmlsl, "sqdmlsl", LongByElement, byElement(0, 0x7), allFactors, ReadsTarget, Element},
    {Smull, "smull", LongByElement, byElement(0, 0xA), factors, 0, Element},
    {Umull, "umull", LongByElement, byElement(1, 0xA), factors, 0, Element},
    {Sqdmull, "sqdmull", LongByElement, byElement(0, 0xB), allFactors, 0, Element},

    {Uzp1, "uzp1", Binary, permute(1), vectors},
    {Trn1, "trn1", Binary, permute(2), vectors},
    {Zip1, "zip1", Binary, permute(3), vectors},
    {Uzp2, "uzp2", Binary, permute(5), vectors},
    {Trn2, "trn2", Binary, permute(6), vectors},
    {Zip2, "zip2", Binary, permute(7), vectors},
    {Ext, "ext", Extraction, 0x2E000000, bytes},
    {Tbl1, "tbl", Lookup, lookup(0), bytes, 0, Plain, 1},
    {Tbl2, "tbl", Lookup, lookup(0), bytes, 0, Plain, 2},
    {Tbl3, "tbl", Lookup, lookup(0), bytes, 0, Plain, 3},
    {Tbl4, "tbl", Lookup, lookup(0), bytes, 0, Plain, 4},
    {Tbx1, "tbx", Lookup, lookup(1), bytes, ReadsTarget, Plain, 1},
    {Tbx2, "tbx", Lookup, lookup(1), bytes, ReadsTarget, Plain, 2},
    {Tbx3, "tbx", Lookup, lookup(1), bytes, ReadsTarget, Plain, 3},
    {Tbx4, "tbx", Lookup, lookup(1), bytes, ReadsTarget, Plain, 4},

    {Dup, "dup", DupInteger, copy(0, 1), vectors},
    {Dup, "dup", DupElement, copy(0, 0), all, 0, Element},
    {Ins, "ins", InsInteger, copy(0, 3), scalars, ReadsTarget},
    {Ins, "ins", InsElement, copy(1, 0), scalars, ReadsTarget, Element},
    {Smov, "smov", SignedMove, copy(0, 5), only(B, H, S)},
    {Umov, "umov", UnsignedMove, copy(0, 7), scalars},

    {Movi, "movi", WholeByte, modified(0, 0xE), bytes | only(D2, D), 0, Unshifted},
    {Movi, "movi", ShiftedByte, modified(0, 0), halves | words},
    {Mvni, "mvni", ShiftedByte, modified(1, 0), halves | words},
    {Orr, "orr", ShiftedByte, modified(0, 1), halves | words, ReadsTarget, Immediate},
    {Bic, "bic", ShiftedByte, modified(1, 1), halves | words, ReadsTarget, Immediate},
    {Movi, "movi", ByteWithOnes, modified(0, 0xC), words, 0, Ones},
    {Mvni, "mvni", ByteWithOnes, modified(1, 0xC), words, 0, Ones},
    {Fmov, "fmov", FloatConstant, modified(0, 0xF), floats},

    {Ld1, "ld1", Structures, multiple(1, 0x7), vectors | only(D1), 0, Plain, 1},
    {Ld1x2, "ld1", Structures, multiple(1, 0xA), vectors | only(D1), 0, Plain, 2},
    {Ld1x3, "ld1", Structures, multiple(1, 0x6), vectors | only(D1), 0, Plain, 3},
    {Ld1x4, "ld1", Structures, multiple(1, 0x2), vectors | only(D1), 0, Plain, 4},
    {Ld2, "ld2", Structures, multiple(1, 0x8), vectors, 0, Plain, 2},
    {Ld3, "ld3", Structures, multiple(1, 0x4), vectors, 0, Plain, 3},
    {Ld4, "ld4", Structures, multiple(1, 0x0), vectors, 0, Plain, 4},
    {St1, "st1", Structures, multiple(0, 0x7), vectors | only(D1), 0, Plain, 1},
    {St1x2, "st1", Structures, multiple(0, 0xA), vectors | only(D1), 0, Plain, 2},
    {St1x3, "st1", Structures, multiple(0, 0x6), vectors | only(D1), 0, Plain, 3},
    {St1x4, "st1", Structures, multiple(0, 0x2), vectors | only(D1), 0, Plain, 4},
    {St2, "st2", Structures, multiple(0, 0x8), vectors, 0, Plain, 2},
    {St3, "st3", Structures, multiple(0, 0x4), vectors, 0, Plain, 3},
    {St4, "st4", Structures, multiple(0, 0x0), vectors, 0, Plain, 4},
    {Ld1r, "ld1r", Structures, replicating(1), vectors | only(D1), 0, Plain, 1},
    {Ld2r, "ld2r", Structures, replicating(2), vectors | only(D1), 0, Plain, 2},
    {Ld3r, "ld3r", Structures, replicating(3), vectors | only(D1), 0, Plain, 3},
    {Ld4r, "ld4r", Structures, replicating(4), vectors | only(D1), 0, Plain, 4},
    // ld4 of one lane has more operands than a row has roles.
    {Ld1, "ld1", OneStructure, single(1, 1), scalars, ReadsTarget, Element, 1},
    {Ld2, "ld2", OneStructure, single(1, 2), scalars, ReadsTarget, Element, 2},
    {Ld3, "ld3", OneStructure, single(1, 3), scalars, ReadsTarget, Element, 3},
    {St1, "st1", OneStructure, single(0, 1), scalars, 0, Element, 1},
    {St2, "st2", OneStructure, single(0, 2), scalars, 0, Element, 2},
    {St3, "st3", OneStructure, single(0, 3), scalars, 0, Element, 3},
    {St4, "st4", OneStructure, single(0, 4), scalars, 0, Element, 4},

    {Aese, "aese", Unary, 0x4E284800, only(B16), Unsized | ReadsTarget},
    {Aesd, "aesd", Unary, 0x4E285800, only(B16), Unsized | ReadsTarget},
    {Aesmc, "aesmc", Unary, 0x4E286800, only(B16), Unsized},
    {Aesimc, "aesimc", Unary, 0x4E287800, only(B16), Unsized},
    {Sha1c, "sha1c", HashRoundsOfScalar, 0x5E000000, only(S4), ReadsTarget},
    {Sha1p, "sha1p", HashRoundsOfScalar, 0x5E001000, only(S4), ReadsTarget},
    {Sha1m, "sha1m", HashRoundsOfScalar, 0x5E002000, only(S4), ReadsTarget},
    {Sha1h, "sha1h", Unary, 0x5E280800, only(S), Unsized},
    {Sha1su0, "sha1su0", Binary, 0x5E003000, only(S4), Unsized | ReadsTarget},
    {Sha1su1, "sha1su1", Unary, 0x5E281800, only(S4), Unsized | ReadsTarget},
    {Sha256h, "sha256h", HashRounds, 0x5E004000, only(S4), ReadsTarget},
    {Sha256h2, "sha256h2", HashRounds, 0x5E005000, only(S4), ReadsTarget},
    {Sha256su0, "sha256su0", Unary, 0x5E282800, only(S4), Unsized | ReadsTarget},
    {Sha256su1, "sha256su1", Binary, 0x5E006000, only(S4), Unsized | ReadsTarget},
    {Crc32, "crc32", Checksum, 0x1AC04000, scalars},
    {Crc32c, "crc32c", Checksum, 0x1AC05000, scalars},
};
// clang-format on

}  // namespace usm::aarch64::simd
