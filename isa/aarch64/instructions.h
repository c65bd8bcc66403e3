#pragma once

#include <optional>
#include <span>

#include "isa/aarch64/registers.h"

namespace usm::aarch64 {

// A row is known by its operation, size and form. Those that differ only in a Shift, an Extension, an
// Indexing or a Cc follow each other in that order.
// clang-format off
enum class Op : uint8_t {
  Add, Adds, Sub, Subs, Cmn, Cmp, And, Orr, Eor, Ands, Bic, Orn, Eon, Bics, Tst,
  Adc, Adcs, Sbc, Sbcs, Neg, Mvn, Mov, Movn, Movz, Movk, Lea, Adrp, ThreadPointer,
  Lsl, Lsr, Asr, Ror, Ubfx, Sbfx, Ubfiz, Sbfiz, Uxtb, Uxth, Sxtb, Sxth, Sxtw,
  Mul, Madd, Msub, Smulh, Umulh, Sdiv, Udiv, Clz, Cls, Rbit, Rev, Csel, Csinc, Cset, Cneg,
  Load, LoadSigned32, LoadSigned64, Store, LoadFloat, StoreFloat,
  LoadPair, StorePair, LoadFloatPair, StoreFloatPair,
  Fmul, Fdiv, Fadd, Fsub, Fmov, Fabs, Fneg, Fsqrt, Fmadd, Fcvt, Fcmp, Fcsel, FmovToInteger, FmovFromInteger,
  Fmax, Fmin, Fmaxnm, Fminnm, Frintn, Frintp, Frintm, Frintz, Frinta, Frintx, FcvtFromHalf, FcvtToHalf,
  Scvtf32, Scvtf64, Ucvtf32, Ucvtf64, Fcvtzs32, Fcvtzs64, Fcvtzu32, Fcvtzu64,
  B, BCond, Cbz, Tbz, JumpTable, Call, TailCall, Ret, RetResults, Udf, Nop,
  Ldar, Stlr, Dmb, CasLoop, SwapLoop,
  AddLoop, SubLoop, AndLoop, OrrLoop, EorLoop, NandLoop, SminLoop, SmaxLoop, UminLoop, UmaxLoop,
  Ldadd, Ldclr, Ldeor, Ldset, Ldsmax, Ldsmin, Ldumax, Ldumin, Swp, Cas,
  Brk, Hint, Dsb, Isb, Prfm, Bti, Sign, Authenticate, Strip, Probe, ThreadCall, ThreadLocal,
  Simd,  // see vector/instructions.h
  Count,
};
// The hardware's condition codes; the lowest bit negates, except that the last two always hold.
enum class Cc : uint8_t { Eq, Ne, Cs, Cc, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Al, Nv };
// clang-format on

// The logarithm of a width in bytes. For a float, W is single and X double precision.
enum class Size : uint8_t { B, H, W, X, Q };
enum class Form : uint8_t {
  Plain,
  Immediate,
  Shifted,
  Extended,
  Stack,  // what the assembler makes of the plain form when it names %sp
  Symbol,
  ThreadSymbol,
  PreIndexed,
  PostIndexed,
  Count,
};
enum class Shift : uint8_t { Lsl, Lsr, Asr, Ror };
enum class Extension : uint8_t { Uxtb, Uxth, Sxtb, Sxth, Uxtw, Sxtw };
enum class Indexing : uint8_t { Whole, Uxtw, Sxtw };
enum class Landing : uint8_t { Call, Jump };  // of Op::Bti. Sign and Authenticate have keys A and B
enum class Fenced : uint8_t { All, Loads };   // of Op::Dmb: the earlier accesses that it waits for
constexpr int64_t lastWaitingHint =
    5;  // after nop, yield, wfe, wfi and sev comes sevl. Some later ones write registers
constexpr int64_t lastBarrierOption = 15;
// The variant of an exclusive loop, or of an instruction of LSE, is a sum of these.
namespace exclusive {
enum : uint8_t { NoRelease = 1, NoAcquire = 2 };
}

constexpr bool isPairAccess(Op op) {
  return isAnyOf(op, Op::LoadPair, Op::StorePair, Op::LoadFloatPair, Op::StoreFloatPair);
}
constexpr bool isMinOrMaxLoop(Op op) {
  return isAnyOf(op, Op::SminLoop, Op::SmaxLoop, Op::UminLoop, Op::UmaxLoop);
}
// Such a loop has a third target, for the new value.
constexpr bool computesInLoop(Op op) {
  using enum Op;
  return isAnyOf(op, AddLoop, SubLoop, AndLoop, OrrLoop, EorLoop, NandLoop) || isMinOrMaxLoop(op);
}
constexpr bool isExclusiveLoop(Op op) { return isAnyOf(op, Op::CasLoop, Op::SwapLoop) || computesInLoop(op); }
// The atomic instructions of the feature LSE.
constexpr bool isLse(Op op) {
  using enum Op;
  return isAnyOf(op, Ldadd, Ldclr, Ldeor, Ldset, Ldsmax, Ldsmin, Ldumax, Ldumin, Swp, Cas);
}

constexpr Cc operator!(Cc cc) { return static_cast<Cc>(static_cast<unsigned>(cc) ^ 1); }
constexpr Size sizeOf(Type type) { return static_cast<Size>(std::countr_zero(bytesOf(type))); }
constexpr unsigned widthOf(Size size) { return 8U << static_cast<unsigned>(size); }

// OperandRole::format: how the operand is checked, encoded and printed.
namespace field {
enum : uint8_t {
  Hidden,  // neither encoded nor printed
  // Registers. Number 31 is %xzr unless the name says otherwise.
  Rd,
  Rn,
  Rm,
  Ra,  // also the second of a pair
  RnAndRm,
  RdOrSp,
  RnOrSp,
  OpenAddress,  // RnOrSp, as the base of an address that the next operand completes
  Pointer,      // RnOrSp, as a whole address
  // The bases of addresses.
  Address,
  ExtendedAddress,
  PairAddress,
  Sum,
  // Immediates.
  Arithmetic,
  Logical,
  Half,
  HalfShift,
  ShiftAmount,
  ExtendAmount,
  LeftShift,
  RightShift,
  Rotation,
  FirstBit,  // of a bit field; the next operand encodes both
  ExtractedWidth,
  InsertedWidth,
  BitNumber,
  Trap,
  Breakpoint,
  HintNumber,
  BarrierOption,
  PrefetchKind,
  Float,
  FloatZero,
  Step,  // by which the base of an address moves
  PairStep,
  // Symbols.
  Callee,
  Page,
  PageOffset,
  GotOffset,
  ThreadGotOffset,
  Variable,  // thread-local
  // Known from the row alone.
  Condition,
  FirstOfSimd,  // see vector/fields.h
};
}

// Operand::detail of a symbol.
namespace modifier {
enum : uint8_t { Low12, Got, GotLow12, ThreadGot, ThreadGotLow12 };
constexpr std::array<std::string_view, 5> names{"lo12", "got", "got_lo12", "gottprel", "gottprel_lo12"};
}  // namespace modifier

// OpcodeRow::encoding.
struct Encoding {
  uint32_t bits = 0;  // the instruction, with zeros for its operands
  Op op = Op::Nop;
  Size size = Size::X;
  Form form = Form::Plain;
  uint8_t variant = 0;

  static constexpr Encoding of(const OpcodeRow& row) { return std::bit_cast<Encoding>(row.encoding); }
};

std::span<const OpcodeRow> rows();
size_t rowFor(Op op, Size size = Size::X, Form form = Form::Plain);
template <class Variant>
size_t rowFor(Op op, Size size, Form form, Variant variant) {
  return rowFor(op, size, form) + static_cast<size_t>(variant);
}

// Of a conditional jump: the row that jumps when this one does not. None if this one always jumps.
inline const OpcodeRow* negationOf(const OpcodeRow& row) {
  const Encoding encoding = Encoding::of(row);
  if (encoding.variant >= static_cast<uint8_t>(Cc::Al)) return nullptr;
  return &rows()[rowFor(encoding.op, encoding.size, encoding.form, encoding.variant ^ 1)];
}

// The bits that an operand adds to an instruction, if it can be encoded. In encoder.cpp.
using Bits = std::optional<uint32_t>;
Bits arithmeticImmediate(int64_t value);
Bits logicalImmediate(int64_t value, Size size);
Bits floatImmediate(int64_t bits, Size size);
// `format` is that of the address.
Bits displacement(int64_t offset, uint8_t format, Size size);

}  // namespace usm::aarch64
