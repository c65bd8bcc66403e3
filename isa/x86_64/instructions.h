#pragma once

#include <optional>
#include <span>

#include "isa/x86_64/registers.h"

namespace usm::x86_64 {

// A row is known by its operation, size and shape.
// clang-format off
enum class Op : uint8_t {
  Mov, MovAbs, MovZxB, MovZxW, MovSxB, MovSxW, MovSxL, Lea, LoadThreadPointer,
  Add, Or, Adc, Sbb, And, Sub, Xor, Cmp, Test,
  IMul, MulWide, IMulWide, Div, IDiv, SignFill, Neg, Not, Rol, Ror, Shl, Shr, Sar, BSwap, Bsf, Bsr,
  Popcnt, Lzcnt, Tzcnt, Movbe, Andn, Blsr, Blsmsk, Blsi, Bextr, Bzhi, Shlx, Shrx, Sarx, Rorx, Pdep, Pext, Mulx,
  Push, Pop, Nop, Jmp, JumpTable, Call, TailCall, Ret, Ud2, Int3, EndBranch, Prefetch, Probe,
  ThreadCall, ThreadLocal,
  MovFloat, MovToXmm, MovFromXmm,
  FloatAdd, FloatSub, FloatMul, FloatDiv, FloatMin, FloatMax, FloatSqrt, FloatCompare, FloatResize,
  Int32ToFloat, Int64ToFloat, FloatToInt32, FloatToInt64,
  LockCmpXchg, LockCmpXchg16, LockXAdd, LockAdd, LockOr, LockAnd, LockSub, LockXor, Xchg, MFence,
  X87Load, X87Store, X87LoadFloat, X87StoreFloat, X87LoadInteger, X87StoreInteger, X87LoadControl, X87StoreControl,
  X87Add, X87Sub, X87Mul, X87Div, X87Compare, X87Pop,
  LFence, SFence, Pause, CacheFlush, LoadMxcsr, StoreMxcsr, ReadTimestamp, ReadTimestampAndCore, ReadCounter,
  ReadControl, Random, RandomSeed, Crc32, Monitor, MWait, Emms, VZeroUpper, VZeroAll,
  Vector,  // all that vector/instructions.h finds
  // Sixteen of each, by Cc.
  Jcc, SetCc = Jcc + 16, CMovCc = SetCc + 16, Count = CMovCc + 16,
};
// The hardware's condition codes; the lowest bit negates.
enum class Cc : uint8_t { O, NO, B, AE, E, NE, BE, A, S, NS, P, NP, L, GE, LE, G };
// clang-format on

// For a scalar float operation, L is single and Q double precision.
enum class Size : uint8_t { B, W, L, Q };
// Of the last two operands in Intel's order: register, immediate or memory. None is for any other row.
enum class Shape : uint8_t { RR, RI, RM, MR, MI, None };

constexpr Op operator+(Op family, Cc cc) {
  return static_cast<Op>(static_cast<unsigned>(family) + static_cast<unsigned>(cc));
}
// Of Add to Cmp, the one that the hardware gives this number.
constexpr Op binaryOperation(unsigned digit) {
  return static_cast<Op>(static_cast<unsigned>(Op::Add) + digit);
}
constexpr bool isPlainShift(Op op) { return isAnyOf(op, Op::Shl, Op::Shr, Op::Sar); }
constexpr bool isRotation(Op op) { return isAnyOf(op, Op::Rol, Op::Ror); }
constexpr bool hasLockPrefix(Op op) {
  using enum Op;
  return isAnyOf(op, LockCmpXchg, LockCmpXchg16, LockXAdd, LockAdd, LockOr, LockAnd, LockSub, LockXor);
}
// The encoder spells out the bytes of these, which do not follow from the fields of an Encoding.
constexpr bool isFixedSequence(Op op) {
  return isAnyOf(op, Op::EndBranch, Op::LockCmpXchg16, Op::Probe, Op::ThreadCall, Op::ThreadLocal,
                 Op::ReadTimestampAndCore, Op::MWait);
}
// Their last use gives the upper bits of the result.
constexpr bool isMerging(Op op) {
  return isAnyOf(op, Op::FloatSqrt, Op::FloatResize, Op::Int32ToFloat, Op::Int64ToFloat);
}
constexpr Size sizeOf(Type type) { return static_cast<Size>(std::countr_zero(bytesOf(type))); }

// OperandRole::format: where the operand goes in the encoding.
namespace field {
enum : uint8_t {
  Hidden,    // neither encoded nor printed
  Printed,   // printed only: a shift's count in %cl
  Reg,       // ModRM.reg
  RegOrMem,  // ModRM.rm
  InOpcode,
  Immediate,
  Target,    // of a jump or call
  Variable,  // thread-local
  Vvvv,      // of the VEX prefix
  Is4,       // a register in the upper half of an immediate byte
};
}

// Operand::detail of a symbol.
namespace modifier {
enum : uint8_t { Got, ThreadOffset };
}

// Encoding::escape: the bytes before the opcode, numbered as VEX does, and two flags.
namespace escape {
enum : uint8_t { None, X0F, X0F38, X0F3A, MapMask = 3, Vex = 4, Long = 8 };
}

// OpcodeRow::encoding.
struct Encoding {
  uint8_t opcode = 0;
  uint8_t prefix = 0;
  uint8_t digit = 0;              // ModRM.reg, if no operand is; without operands, 0 is no ModRM
  uint8_t shortOpcode = 0;        // with an immediate that fits a byte; for a shift, by one
  uint8_t accumulatorOpcode = 0;  // for %rax, with no ModRM
  uint8_t escape = escape::None;
  bool isWide = false;  // REX.W or VEX.W
  Op op = Op::Nop;

  constexpr bool isVex() const { return (escape & escape::Vex) != 0; }
  // A VEX move between registers has a second encoding, that of a store. It lies in fields that it has no
  // other use for.
  constexpr Encoding reversed() const {
    return {.opcode = shortOpcode, .prefix = accumulatorOpcode, .escape = escape, .op = op};
  }
  static constexpr Encoding of(const OpcodeRow& row) { return std::bit_cast<Encoding>(row.encoding); }
};

std::span<const OpcodeRow> rows();
size_t rowFor(Op op, Size size = Size::Q, Shape shape = Shape::None);
// The VEX form of an SSE row, which takes the same operands. Any other row gives itself.
size_t vexRowOf(size_t row);
// The row that does the same with the spill slot of such a value in the place of that use, and writes no
// memory.
std::optional<size_t> memoryRowFor(size_t row, size_t use, Type spilled);

}  // namespace usm::x86_64
