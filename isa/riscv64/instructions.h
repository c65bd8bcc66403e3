#pragma once

#include <span>

#include "engine/ir/records.h"
#include "isa/riscv64/features.h"
#include "isa/riscv64/registers.h"

namespace usm::riscv64 {

// The rows that the target's code names; the table has more. Where an operation comes in 64 and 32 bits,
// the narrow one follows the wide one.
// clang-format off
enum class Op : uint8_t {
  Add, AddW, Sub, SubW, Sll, SllW, Srl, SrlW, Sra, SraW, Mul, MulW, MulH, MulHU,
  Div, DivW, DivU, DivUW, Rem, RemW, RemU, RemUW, And, Or, Xor, Slt, SltU,
  AddI, AddIW, SllI, SllIW, SrlI, SrlIW, SraI, SraIW, AndI, OrI, XorI, SltI, SltIU, Lui, Auipc,
  Lb, Lh, Lw, Ld, Lbu, Lhu, Lwu, Fld, Flw, Sb, Sh, Sw, Sd, Fsd, Fsw,
  Beq, Bne, Blt, Bge, BltU, BgeU, Jalr, EBreak, Unimp,
  Fence, LrD, LrW, ScD, ScW, AmoSwapD, AmoSwapW, AmoAddD, AmoAddW, AmoAndD, AmoAndW, AmoOrD, AmoOrW,
  AmoXorD, AmoXorW, AmoMinD, AmoMinW, AmoMaxD, AmoMaxW, AmoMinUD, AmoMinUW, AmoMaxUD, AmoMaxUW,
  FAddD, FAddS, FSubD, FSubS, FMulD, FMulS, FDivD, FDivS, FSgnjD, FSgnjS, FSgnjnD, FSgnjnS,
  FSgnjxD, FSgnjxS, FSqrtD, FSqrtS, FMAddD, FMAddS, FMinD, FMinS, FMaxD, FMaxS,
  FEqD, FEqS, FLtD, FLtS, FLeD, FLeS, FCvtDS, FCvtSD, FMvDX, FMvWX, FMvXD, FMvXW,
  FCvtDL, FCvtSL, FCvtDW, FCvtSW, FCvtDLU, FCvtSLU,
  TruncLD, TruncLS, TruncWD, TruncWS, TruncLUD, TruncLUS, TruncWUD, TruncWUS,
  // Zba, Zbb and Zbs, from a new line each.
  AddUW, Sh1AddUW, Sh2AddUW, Sh3AddUW, Sh1Add, Sh2Add, Sh3Add, SllIUW,
  Andn, Orn, Xnor, Clz, ClzW, Ctz, CtzW, Cpop, CpopW, Min, MinU, Max, MaxU, SextB, SextH, ZextH,
  Rol, RolW, Ror, RorW, RorI, RorIW, OrcB, Rev8,
  Bclr, BclrI, Bext, BextI, Binv, BinvI, Bset, BsetI,
  // These have no encoding of their own.
  CasD, CasW, CasMasked, SwapMasked, AddMasked,
  Li, Lea, J, JumpTable, Call, TailCall, TailCallRegister, Ret, Probe, PrefetchR, PrefetchW, PrefetchI,
  Other,
};
// clang-format on

constexpr size_t rowFor(Op op) { return static_cast<size_t>(op); }
constexpr Op operator+(Op op, size_t steps) { return static_cast<Op>(rowFor(op) + steps); }
// Of a pair, the one for values of this type.
constexpr Op sized(Op wide, Type type) { return wide + (bitsOf(type) <= 32 ? 1 : 0); }
// A row that no Op names has its own number in the place of one.
constexpr bool isEnumerated(Op op) { return rowFor(op) < rowFor(Op::Other); }
constexpr bool isLoad(Op op) {
  using enum Op;
  return isAnyOf(op, Lb, Lh, Lw, Ld, Lbu, Lhu, Lwu, Fld, Flw);
}
constexpr bool isStore(Op op) {
  using enum Op;
  return isAnyOf(op, Sb, Sh, Sw, Sd, Fsd, Fsw);
}
constexpr bool isBranch(Op op) {
  using enum Op;
  return isAnyOf(op, Beq, Bne, Blt, Bge, BltU, BgeU);
}
constexpr bool isUnsignedBranch(Op op) { return isAnyOf(op, Op::BltU, Op::BgeU); }
constexpr bool isOrdered(Op op) {
  using enum Op;
  return isAnyOf(op, Fence, LrD, LrW, ScD, ScW, AmoSwapD, AmoSwapW, AmoAddD, AmoAddW, AmoAndD, AmoAndW,
                 AmoOrD, AmoOrW, AmoXorD, AmoXorW, AmoMinD, AmoMinW, AmoMaxD, AmoMaxW, AmoMinUD, AmoMinUW,
                 AmoMaxUD, AmoMaxUW);
}
constexpr bool isReservationLoop(Op op) {
  using enum Op;
  return isAnyOf(op, CasD, CasW, CasMasked, SwapMasked, AddMasked);
}
constexpr Op negated(Op branch) { return Op::Beq + ((rowFor(branch) - rowFor(Op::Beq)) ^ 1); }

constexpr bool fitsImmediate(int64_t value) { return fitsSigned(value, 12); }

// In the immediate of an atomic instruction's Word.
constexpr int16_t acquireBit = 1 << 6;
constexpr int16_t releaseBit = 1 << 5;

// OperandRole::format: where the operand goes in the encoding.
namespace field {
enum : uint8_t {
  Hidden,
  Rd,
  Rs1,
  Rs2,
  Rs3,
  Signed,    // an immediate of the role's bits
  Unsigned,  // the same
  Address,   // rs1 and the immediate
  Pointer,   // rs1, as an address with no displacement
};
}

// Operand::detail of a symbol.
namespace modifier {
enum : uint8_t { Got, ThreadOffset, ThreadIndex, LocalThreadOffset };
constexpr std::array<std::string_view, 4> names{"got", "gottprel", "tlsgd", "tprel"};
}  // namespace modifier

// OpcodeRow::encoding.
struct Encoding {
  uint32_t bits = 0;       // with every operand zero
  Op op = Op::Other;       // the row itself, or the one of which it is a special case
  bool truncates = false;  // its rounding mode is "towards zero"
  int16_t immediate = 0;   // that the special case implies; of a reservation loop, its Ordering

  static constexpr Encoding of(const OpcodeRow& row) { return std::bit_cast<Encoding>(row.encoding); }
};

// One instruction of the hardware. The registers that it does not have are zero.
struct Word {
  Op op = Op::Unimp;
  MachineRegister rd = Zero;
  MachineRegister rs1 = Zero;
  MachineRegister rs2 = Zero;
  int32_t immediate = 0;
  MachineRegister rs3 = Zero;
};

std::span<const OpcodeRow> rows();
// Of a fence, an atomic memory operation or a reservation loop.
size_t rowFor(Op op, Ordering ordering);
// The feature that its instruction needs, if that is beyond the baseline.
FeatureSet featureOf(Op op);
// The row that names the word: that of its Op, or the special case with its ordering.
const OpcodeRow& rowOf(const Word& word);

}  // namespace usm::riscv64
