// The intrinsics, by LLVM's names. The Arm C Language Extensions say which instruction each stands for. An
// intrinsic takes every arrangement for which its instruction has a row.
#include "isa/aarch64/intrinsics/table.h"

#include "engine/plugin/intrinsics.h"
#include "engine/plugin/target_parts.h"

namespace usm::aarch64 {
namespace intrinsic_table {

using Entry = IntrinsicEntry;
using Kind = IntrinsicKind;
using Text = const char*;

constexpr Entry meaning(Text name, Opcode opcode) {
  return {.name = name, .kind = Kind::Portable, .portable = opcode};
}
constexpr Entry row(Text name, Text signature, Simd mnemonic, SimdForm form = SimdForm::Plain) {
  return {.name = name, .signature = signature, .mnemonic = mnemonic, .form = form};
}
constexpr Entry row(Text name, Text signature, Simd mnemonic, feature::Index needs,
                    Arrangement arrangement = {}) {
  return {name, signature, Kind::Instruction, mnemonic, SimdForm::Plain, needs, arrangement};
}
constexpr Entry row(Text name, Text signature, Simd mnemonic, Op ofScalars) {
  return {.name = name, .signature = signature, .mnemonic = mnemonic, .op = ofScalars};
}
constexpr Entry reduction(Text name, Text signature, Simd acrossLanes, Simd pairwise) {
  return {.name = name,
          .signature = signature,
          .kind = Kind::Reduction,
          .mnemonic = acrossLanes,
          .pairwise = pairwise};
}
constexpr Entry structures(Text name, Text signature, Simd mnemonic) {
  return {name, signature, Kind::Structures, mnemonic};
}
constexpr Entry oneStructure(Text name, Text signature, Simd mnemonic) {
  return {name, signature, Kind::OneStructure, mnemonic, SimdForm::Element};
}
constexpr Entry scalar(Text name, Text signature, Kind kind, Op op) {
  return {.name = name, .signature = signature, .kind = kind, .op = op};
}

using enum Simd;

// clang-format off
constexpr Entry entries[] = {
    meaning("aarch64.neon.abs", portable::Abs),
    meaning("aarch64.neon.smax", portable::Max),
    meaning("aarch64.neon.smin", portable::Min),
    meaning("aarch64.neon.umax", portable::UMax),
    meaning("aarch64.neon.umin", portable::UMin),
    meaning("aarch64.neon.sqadd", portable::AddSat),
    meaning("aarch64.neon.uqadd", portable::UAddSat),
    meaning("aarch64.neon.sqsub", portable::SubSat),
    meaning("aarch64.neon.uqsub", portable::USubSat),
    meaning("aarch64.neon.urhadd", portable::UAverage),
    meaning("aarch64.neon.sqxtn", portable::TruncSat),
    meaning("aarch64.neon.uqxtn", portable::UTruncSat),
    meaning("aarch64.neon.sqxtun", portable::TruncUSat),
    meaning("aarch64.neon.scalar.sqxtn", portable::TruncSat),
    meaning("aarch64.neon.scalar.uqxtn", portable::UTruncSat),
    meaning("aarch64.neon.scalar.sqxtun", portable::TruncUSat),
    meaning("aarch64.neon.fmax", portable::Maximum),
    meaning("aarch64.neon.fmin", portable::Minimum),
    meaning("aarch64.neon.fmaxv", portable::ReduceMaximum),
    meaning("aarch64.neon.fminv", portable::ReduceMinimum),
    meaning("aarch64.neon.fcvtzs", portable::FToSSat),
    meaning("aarch64.neon.fcvtzu", portable::FToUSat),
    meaning("aarch64.neon.vcvtfp2hf", portable::ToHalf),
    meaning("aarch64.neon.vcvthf2fp", portable::FromHalf),

    // Integers.
    row("aarch64.neon.shadd", "i=ii", Shadd),
    row("aarch64.neon.uhadd", "i=ii", Uhadd),
    row("aarch64.neon.srhadd", "i=ii", Srhadd),
    row("aarch64.neon.shsub", "i=ii", Shsub),
    row("aarch64.neon.uhsub", "i=ii", Uhsub),
    row("aarch64.neon.suqadd", "i=ii", Suqadd),
    row("aarch64.neon.usqadd", "i=ii", Usqadd),
    row("aarch64.neon.sabd", "i=ii", Sabd),
    row("aarch64.neon.uabd", "i=ii", Uabd),
    row("aarch64.neon.sqabs", "i=i", Sqabs),
    row("aarch64.neon.sqneg", "i=i", Sqneg),
    row("aarch64.neon.cls", "i=i", Cls),
    row("aarch64.neon.urecpe", "i=i", Urecpe),
    row("aarch64.neon.ursqrte", "i=i", Ursqrte),
    row("aarch64.neon.addhn", "i=II", Addhn),
    row("aarch64.neon.subhn", "i=II", Subhn),
    row("aarch64.neon.raddhn", "i=II", Raddhn),
    row("aarch64.neon.rsubhn", "i=II", Rsubhn),

    // Products.
    row("aarch64.neon.smull", "I=ii", Smull),
    row("aarch64.neon.umull", "I=ii", Umull),
    row("aarch64.neon.sqdmull", "I=ii", Sqdmull),
    row("aarch64.neon.sqdmulls.scalar", "I=ii", Sqdmull),
    row("aarch64.neon.sqdmulh", "i=ii", Sqdmulh),
    row("aarch64.neon.sqdmulh.lane", "i=ih#", Sqdmulh, SimdForm::Element),
    row("aarch64.neon.sqdmulh.laneq", "i=iq#", Sqdmulh, SimdForm::Element),
    row("aarch64.neon.sqrdmulh", "i=ii", Sqrdmulh),
    row("aarch64.neon.sqrdmulh.lane", "i=ih#", Sqrdmulh, SimdForm::Element),
    row("aarch64.neon.sqrdmulh.laneq", "i=iq#", Sqrdmulh, SimdForm::Element),
    row("aarch64.neon.sqrdmlah", "i=iii", Sqrdmlah, feature::Rdm),
    row("aarch64.neon.sqrdmlsh", "i=iii", Sqrdmlsh, feature::Rdm),
    row("aarch64.neon.sdot", "i=ibb", Sdot, feature::DotProd),
    row("aarch64.neon.udot", "i=ibb", Udot, feature::DotProd),
    row("aarch64.neon.pmul", "i=ii", Pmul),
    row("aarch64.neon.pmull", "I=ii", Pmull),
    row("aarch64.neon.pmull64", "t=xx", Pmull, feature::Aes, Arrangement::D1),

    // Shifts.
    row("aarch64.neon.sshl", "i=ii", Sshl),
    row("aarch64.neon.ushl", "i=ii", Ushl),
    row("aarch64.neon.srshl", "i=ii", Srshl),
    row("aarch64.neon.urshl", "i=ii", Urshl),
    row("aarch64.neon.sqshl", "i=ii", Sqshl),
    row("aarch64.neon.uqshl", "i=ii", Uqshl),
    row("aarch64.neon.sqrshl", "i=ii", Sqrshl),
    row("aarch64.neon.uqrshl", "i=ii", Uqrshl),
    row("aarch64.neon.sqshlu", "i=ii", Sqshlu),
    row("aarch64.neon.vsli", "i=ii#", Sli),
    row("aarch64.neon.vsri", "i=ii#", Sri),
    row("aarch64.neon.rshrn", "i=I#", Rshrn),
    row("aarch64.neon.sqshrn", "i=I#", Sqshrn),
    row("aarch64.neon.uqshrn", "i=I#", Uqshrn),
    row("aarch64.neon.sqrshrn", "i=I#", Sqrshrn),
    row("aarch64.neon.uqrshrn", "i=I#", Uqrshrn),
    row("aarch64.neon.sqshrun", "i=I#", Sqshrun),
    row("aarch64.neon.sqrshrun", "i=I#", Sqrshrun),

    // Floats. The portable min and max promise less than fminnm and fmaxnm do, of zeros and signalling NaNs.
    row("aarch64.neon.fmaxnm", "f=ff", Fmaxnm, Op::Fmaxnm),
    row("aarch64.neon.fminnm", "f=ff", Fminnm, Op::Fminnm),
    row("aarch64.neon.fabd", "f=ff", Fabd),
    row("aarch64.sisd.fabd", "f=ff", Fabd),
    row("aarch64.neon.facge", "i=ff", Facge),
    row("aarch64.neon.facgt", "i=ff", Facgt),
    row("aarch64.neon.fmulx", "f=ff", Fmulx),
    row("aarch64.neon.frecpe", "f=f", Frecpe),
    row("aarch64.neon.frecps", "f=ff", Frecps),
    row("aarch64.neon.frecpx", "f=f", Frecpx),
    row("aarch64.neon.frsqrte", "f=f", Frsqrte),
    row("aarch64.neon.frsqrts", "f=ff", Frsqrts),
    row("aarch64.neon.fcvtas", "i=f", Fcvtas),
    row("aarch64.neon.fcvtau", "i=f", Fcvtau),
    row("aarch64.neon.fcvtms", "i=f", Fcvtms),
    row("aarch64.neon.fcvtmu", "i=f", Fcvtmu),
    row("aarch64.neon.fcvtns", "i=f", Fcvtns),
    row("aarch64.neon.fcvtnu", "i=f", Fcvtnu),
    row("aarch64.neon.fcvtps", "i=f", Fcvtps),
    row("aarch64.neon.fcvtpu", "i=f", Fcvtpu),
    row("aarch64.neon.fcvtxn", "f=F", Fcvtxn),
    row("aarch64.sisd.fcvtxn", "f=F", Fcvtxn),
    row("aarch64.neon.vcvtfp2fxs", "i=f#", Fcvtzs, SimdForm::Immediate),
    row("aarch64.neon.vcvtfp2fxu", "i=f#", Fcvtzu, SimdForm::Immediate),
    row("aarch64.neon.vcvtfxs2fp", "f=i#", Scvtf, SimdForm::Immediate),
    row("aarch64.neon.vcvtfxu2fp", "f=i#", Ucvtf, SimdForm::Immediate),

    // Pairs of lanes, and all of them.
    row("aarch64.neon.addp", "i=ii", Addp),
    row("aarch64.neon.smaxp", "i=ii", Smaxp),
    row("aarch64.neon.sminp", "i=ii", Sminp),
    row("aarch64.neon.umaxp", "i=ii", Umaxp),
    row("aarch64.neon.uminp", "i=ii", Uminp),
    row("aarch64.neon.saddlp", "p=i", Saddlp),
    row("aarch64.neon.uaddlp", "p=i", Uaddlp),
    row("aarch64.neon.faddp", "f=ff", Faddp),
    row("aarch64.neon.fmaxp", "f=ff", Fmaxp),
    row("aarch64.neon.fminp", "f=ff", Fminp),
    row("aarch64.neon.fmaxnmp", "f=ff", Fmaxnmp),
    row("aarch64.neon.fminnmp", "f=ff", Fminnmp),
    reduction("aarch64.neon.saddv", "s=i", Addv, Addp),
    reduction("aarch64.neon.uaddv", "u=i", Addv, Addp),
    reduction("aarch64.neon.smaxv", "s=i", Smaxv, Smaxp),
    reduction("aarch64.neon.sminv", "s=i", Sminv, Sminp),
    reduction("aarch64.neon.umaxv", "u=i", Umaxv, Umaxp),
    reduction("aarch64.neon.uminv", "u=i", Uminv, Uminp),
    reduction("aarch64.neon.saddlv", "S=i", Saddlv, Saddlp),
    reduction("aarch64.neon.uaddlv", "U=i", Uaddlv, Uaddlp),
    reduction("aarch64.neon.faddv", "l=f", Count, Faddp),
    reduction("aarch64.neon.fmaxnmv", "l=f", Fmaxnmv, Fmaxnmp),
    reduction("aarch64.neon.fminnmv", "l=f", Fminnmv, Fminnmp),

    row("aarch64.neon.tbl1", "i=ti", Tbl1),
    row("aarch64.neon.tbl2", "i=tti", Tbl2),
    row("aarch64.neon.tbl3", "i=ttti", Tbl3),
    row("aarch64.neon.tbl4", "i=tttti", Tbl4),
    row("aarch64.neon.tbx1", "i=iti", Tbx1),
    row("aarch64.neon.tbx2", "i=itti", Tbx2),
    row("aarch64.neon.tbx3", "i=ittti", Tbx3),
    row("aarch64.neon.tbx4", "i=itttti", Tbx4),

    structures("aarch64.neon.ld1x2", "vv=x", Ld1x2),
    structures("aarch64.neon.ld1x3", "vvv=x", Ld1x3),
    structures("aarch64.neon.ld1x4", "vvvv=x", Ld1x4),
    structures("aarch64.neon.ld2", "vv=x", Ld2),
    structures("aarch64.neon.ld3", "vvv=x", Ld3),
    structures("aarch64.neon.ld4", "vvvv=x", Ld4),
    structures("aarch64.neon.ld2r", "vv=x", Ld2r),
    structures("aarch64.neon.ld3r", "vvv=x", Ld3r),
    structures("aarch64.neon.ld4r", "vvvv=x", Ld4r),
    structures("aarch64.neon.st1x2", "=vvx", St1x2),
    structures("aarch64.neon.st1x3", "=vvvx", St1x3),
    structures("aarch64.neon.st1x4", "=vvvvx", St1x4),
    structures("aarch64.neon.st2", "=vvx", St2),
    structures("aarch64.neon.st3", "=vvvx", St3),
    structures("aarch64.neon.st4", "=vvvvx", St4),
    oneStructure("aarch64.neon.ld2lane", "vv=vv#x", Ld2),
    oneStructure("aarch64.neon.ld3lane", "vvv=vvv#x", Ld3),
    oneStructure("aarch64.neon.ld4lane", "vvvv=vvvv#x", Ld4),
    oneStructure("aarch64.neon.st2lane", "=vv#x", St2),
    oneStructure("aarch64.neon.st3lane", "=vvv#x", St3),
    oneStructure("aarch64.neon.st4lane", "=vvvv#x", St4),

    row("aarch64.crypto.aese", "i=ii", Aese, feature::Aes),
    row("aarch64.crypto.aesd", "i=ii", Aesd, feature::Aes),
    row("aarch64.crypto.aesmc", "i=i", Aesmc, feature::Aes),
    row("aarch64.crypto.aesimc", "i=i", Aesimc, feature::Aes),
    row("aarch64.crypto.sha1c", "i=iwi", Sha1c, feature::Sha2),
    row("aarch64.crypto.sha1p", "i=iwi", Sha1p, feature::Sha2),
    row("aarch64.crypto.sha1m", "i=iwi", Sha1m, feature::Sha2),
    row("aarch64.crypto.sha1h", "i=i", Sha1h, feature::Sha2),
    row("aarch64.crypto.sha1su0", "i=iii", Sha1su0, feature::Sha2),
    row("aarch64.crypto.sha1su1", "i=ii", Sha1su1, feature::Sha2),
    row("aarch64.crypto.sha256h", "i=iii", Sha256h, feature::Sha2),
    row("aarch64.crypto.sha256h2", "i=iii", Sha256h2, feature::Sha2),
    row("aarch64.crypto.sha256su0", "i=ii", Sha256su0, feature::Sha2),
    row("aarch64.crypto.sha256su1", "i=iii", Sha256su1, feature::Sha2),
    row("aarch64.crc32b", "w=ww", Crc32, feature::Crc, Arrangement::B),
    row("aarch64.crc32h", "w=ww", Crc32, feature::Crc, Arrangement::H),
    row("aarch64.crc32w", "w=ww", Crc32, feature::Crc, Arrangement::S),
    row("aarch64.crc32x", "w=wx", Crc32, feature::Crc, Arrangement::D),
    row("aarch64.crc32cb", "w=ww", Crc32c, feature::Crc, Arrangement::B),
    row("aarch64.crc32ch", "w=ww", Crc32c, feature::Crc, Arrangement::H),
    row("aarch64.crc32cw", "w=ww", Crc32c, feature::Crc, Arrangement::S),
    row("aarch64.crc32cx", "w=wx", Crc32c, feature::Crc, Arrangement::D),

    scalar("aarch64.cls", "w=w", Kind::LeadingSigns, Op::Cls),
    scalar("aarch64.cls64", "w=x", Kind::LeadingSigns, Op::Cls),
    scalar("aarch64.hint", "=#", Kind::System, Op::Hint),
    scalar("aarch64.dmb", "=#", Kind::System, Op::Dmb),
    scalar("aarch64.dsb", "=#", Kind::System, Op::Dsb),
    scalar("aarch64.isb", "=#", Kind::System, Op::Isb),
    scalar("aarch64.prefetch", "=x####", Kind::Prefetch, Op::Prfm),
};
// clang-format on

IntrinsicInfo describe(uint32_t index) {
  const Entry& entry = entries[index];
  return {entry.name.view(),
          isAnyOf(entry.kind, Kind::Structures, Kind::OneStructure, Kind::System, Kind::Prefetch),
          entry.portable};
}

}  // namespace intrinsic_table

const IntrinsicEntry& entryOf(const portable::IntrinsicUse& use) {
  return intrinsic_table::entries[use.index()];
}

const Intrinsics intrinsics{portable::findRowByName<intrinsic_table::entries>, intrinsic_table::describe};

}  // namespace usm::aarch64
