#pragma once

#include <array>
#include <utility>

#include "engine/ir/opcode.h"

// The virtual ISA. docs/language.md gives each opcode's meaning. It is the first ISA of every Registry,
// so its opcodes are constants.
namespace usm::portable {

// The traits that only portable opcodes have, beside those of any ISA. Code asks for a trait, and never
// relies on the order of the opcodes.
namespace traits {
using namespace trait;
enum : uint32_t {
  // The result of these five kinds depends on their operands alone.
  Operator = trait::FirstOfIsa,  // computes a value of its first operand's type, as C's operators do
  Comparison = Operator << 1,
  Conversion = Operator << 2,
  MathFunction = Operator << 3,  // like an operator, but some hardware lacks it
  Choice = Operator << 4,
  // Kinds of operator.
  MayWrap = Operator << 5,  // and so takes `nsw`
  Division = Operator << 6,
  Bitwise = Operator << 7,
  Shift = Operator << 8,

  Signed = Operator << 9,       // it takes integers as signed numbers, and that matters
  OfIntegers = Operator << 10,  // its operands cannot be floats
  OfFloats = Operator << 11,    // or cannot be integers
  ToFloat = Operator << 12,     // of a conversion
  OnF80 = Operator << 13,
  UsesStackPointer = Operator << 14,
  Atomic = Operator << 15,  // has an ordering
  // Other threads may see it, so passes treat it as they do a call of an unknown function.
  AtomicEffect = Atomic | ReadsMemory | WritesMemory | Effect,
  Checked = Operator << 16,  // two results, the wrapped value and a flag, that depend on its operands alone
  OnLanes = Operator << 17,  // makes a vector or takes one apart. Its result depends on its operands alone
};
}  // namespace traits

// X(enumerator, name, traits). I is any integer type, F any float type, T either; an address is an I64.
//
// Operators, comparisons, conversions, math functions and select also take vectors, lane by lane. All
// operands and the result then have one count of lanes, with these exceptions and rules:
// - the count of a shift or a rotation is one scalar for all lanes, or a vector of the first operand's type;
// - a comparison gives a mask, or a full mask of its operands (see Blend), with all bits set where it holds;
// - the condition of a select is one scalar for all lanes, or a mask;
// - bitcast takes any two types with one number of bits. The first lane has the lowest, as it has in memory.
// No immediate is a vector: splat and vector make the constants.
// clang-format off
#define USM_PORTABLE_OPCODES(X)                                                                            \
  /* T = T T. Div is signed for integers. */                                                               \
  X(Add, "add", Operator | MayWrap | Commutative)                                                          \
  X(Sub, "sub", Operator | MayWrap)                                                                        \
  X(Mul, "mul", Operator | MayWrap | Commutative)                                                          \
  X(Div, "div", Operator | Division | Signed)                                                              \
  /* I = I I */                                                                                            \
  X(UDiv, "udiv", Operator | Division | OfIntegers)                                                        \
  X(Rem, "rem", Operator | Division | Signed | OfIntegers)                                                 \
  X(URem, "urem", Operator | Division | OfIntegers)                                                        \
  X(And, "and", Operator | Bitwise | OfIntegers | Commutative)                                             \
  X(Or, "or", Operator | Bitwise | OfIntegers | Commutative)                                               \
  X(Xor, "xor", Operator | Bitwise | OfIntegers | Commutative)                                             \
  /* I = I count. The count has any integer type and is taken, unsigned, modulo the width. */              \
  X(Shl, "shl", Operator | Shift | OfIntegers)                                                             \
  X(Shr, "shr", Operator | Shift | OfIntegers)                                                             \
  X(Sar, "sar", Operator | Shift | Signed | OfIntegers)                                                    \
  /* T = T */                                                                                              \
  X(Neg, "neg", Operator)                                                                                  \
  /* any I = T T, giving 0 or 1. Signed for integers. With a NaN, only Ne holds. */                        \
  X(Eq, "eq", Comparison | Commutative)                                                                    \
  X(Ne, "ne", Comparison | Commutative)                                                                    \
  X(Lt, "lt", Comparison | Signed)                                                                         \
  X(Le, "le", Comparison | Signed)                                                                         \
  X(Gt, "gt", Comparison | Signed)                                                                         \
  X(Ge, "ge", Comparison | Signed)                                                                         \
  /* any I = I I */                                                                                        \
  X(ULt, "ult", Comparison | OfIntegers)                                                                   \
  X(ULe, "ule", Comparison | OfIntegers)                                                                   \
  X(UGt, "ugt", Comparison | OfIntegers)                                                                   \
  X(UGe, "uge", Comparison | OfIntegers)                                                                   \
  /* any I = F F */                                                                                        \
  X(Ordered, "ord", Comparison | OfFloats | Commutative)                                                   \
  X(Unordered, "unord", Comparison | OfFloats | Commutative)                                               \
  /* wider I = I, twice; narrower I = I; F64 = F32; F32 = F64 */                                           \
  X(SExt, "sext", Conversion | Signed | OfIntegers)                                                        \
  X(ZExt, "zext", Conversion | OfIntegers)                                                                 \
  X(Trunc, "trunc", Conversion | OfIntegers)                                                               \
  X(FExt, "fext", Conversion | OfFloats | ToFloat)                                                         \
  X(FTrunc, "ftrunc", Conversion | OfFloats | ToFloat)                                                     \
  /* F = I, twice; I = F, twice; I = F or F = I of one width */                                            \
  X(SToF, "stof", Conversion | Signed | OfIntegers | ToFloat)                                              \
  X(UToF, "utof", Conversion | OfIntegers | ToFloat)                                                       \
  X(FToS, "ftos", Conversion | Signed | OfFloats)                                                          \
  X(FToU, "ftou", Conversion | OfFloats)                                                                   \
  X(Bitcast, "bitcast", Conversion)                                                                        \
  /* I = F, twice: a number out of range gives the nearest I, and a NaN gives 0 */                         \
  X(FToSSat, "ftos.sat", Conversion | Signed | OfFloats)                                                   \
  X(FToUSat, "ftou.sat", Conversion | OfFloats)                                                            \
  /* narrower I = I, the nearest: signed from signed, unsigned from unsigned, unsigned from signed */      \
  X(TruncSat, "trunc.sat", Conversion | Signed | OfIntegers)                                               \
  X(UTruncSat, "utrunc.sat", Conversion | OfIntegers)                                                      \
  X(TruncUSat, "trunc.usat", Conversion | Signed | OfIntegers)                                             \
  /* F32 = I16; I16 = F, rounded to nearest. The I16 holds the bits of an IEEE binary16 number. */         \
  X(FromHalf, "fromhalf", Conversion | OfIntegers | ToFloat)                                               \
  X(ToHalf, "tohalf", Conversion | OfFloats)                                                               \
  /* T = (any I) T T: the first T if the condition is not zero */                                          \
  X(Select, "select", Choice)                                                                              \
  /* I = I I: the upper half of the signed, the unsigned product. I = I count, as for a shift. */          \
  X(MulHigh, "mulh", MathFunction | Signed | OfIntegers | Commutative)                                     \
  X(UMulHigh, "umulh", MathFunction | OfIntegers | Commutative)                                            \
  X(Rotl, "rotl", MathFunction | OfIntegers)                                                               \
  X(Rotr, "rotr", MathFunction | OfIntegers)                                                               \
  /* T = T T. Min and Max are signed. They prefer a number to a quiet NaN, and either zero to the other. */\
  X(Min, "min", MathFunction | Signed | Commutative)                                                       \
  X(Max, "max", MathFunction | Signed | Commutative)                                                       \
  /* I = I I. The last is half the exact sum, rounded up. */                                               \
  X(UMin, "umin", MathFunction | OfIntegers | Commutative)                                                 \
  X(UMax, "umax", MathFunction | OfIntegers | Commutative)                                                 \
  X(AddSat, "add.sat", MathFunction | Signed | OfIntegers | Commutative)                                   \
  X(UAddSat, "uadd.sat", MathFunction | OfIntegers | Commutative)                                          \
  X(SubSat, "sub.sat", MathFunction | Signed | OfIntegers)                                                 \
  X(USubSat, "usub.sat", MathFunction | OfIntegers)                                                        \
  X(UAverage, "uavg", MathFunction | OfIntegers | Commutative)                                             \
  /* I = I. The lowest number is its own Abs. */                                                           \
  X(Abs, "abs", MathFunction | Signed | OfIntegers)                                                        \
  X(BitReverse, "bitreverse", MathFunction | OfIntegers)                                                   \
  /* I = I. Only whole bytes are swapped. Zero has as many leading and trailing zeros as bits. */          \
  X(BSwap, "bswap", MathFunction | OfIntegers)                                                             \
  X(Clz, "clz", MathFunction | OfIntegers)                                                                 \
  X(Ctz, "ctz", MathFunction | OfIntegers)                                                                 \
  X(Popcount, "popcount", MathFunction | OfIntegers)                                                       \
  /* F = F, twice; F = F F F, the product of the first two plus the third, rounded once */                 \
  X(FAbs, "fabs", MathFunction | OfFloats)                                                                 \
  X(Sqrt, "sqrt", MathFunction | OfFloats)                                                                 \
  X(Fma, "fma", MathFunction | OfFloats | Commutative)                                                     \
  /* F = F F. The first two give a NaN if either is one, and take -0 for less than +0. */                  \
  X(Minimum, "minimum", MathFunction | OfFloats | Commutative)                                             \
  X(Maximum, "maximum", MathFunction | OfFloats | Commutative)                                             \
  X(CopySign, "copysign", MathFunction | OfFloats)                                                         \
  /* F = F, a whole number: down, up, towards zero, nearest with ties to even and away from zero, and as   \
     the current mode says */                                                                              \
  X(Floor, "floor", MathFunction | OfFloats)                                                               \
  X(Ceil, "ceil", MathFunction | OfFloats)                                                                 \
  X(RoundZero, "roundzero", MathFunction | OfFloats)                                                       \
  X(RoundEven, "roundeven", MathFunction | OfFloats)                                                       \
  X(RoundAway, "roundaway", MathFunction | OfFloats)                                                       \
  X(Rint, "rint", MathFunction | OfFloats)                                                                 \
  /* V is a vector, L its lane type, and M the mask with as many lanes. V = L; V = L..., one for each */   \
  X(Splat, "splat", OnLanes)                                                                               \
  X(Build, "vector", OnLanes)                                                                              \
  /* L = V index; V = V L index. The index has any integer type and is taken, unsigned, modulo the count. */\
  X(Extract, "extract", OnLanes)                                                                           \
  X(Insert, "insert", OnLanes)                                                                             \
  /* any count of L = V V index..., an immediate I32 for each lane. The lanes of the second V follow those \
     of the first, and anyLane leaves a lane unspecified. */                                               \
  X(Shuffle, "shuffle", OnLanes)                                                                           \
  /* V = V indices, of one type. An index that is too large, unsigned, gives 0. */                         \
  X(Swizzle, "swizzle", OnLanes | OfIntegers)                                                              \
  /* V = fullmask V V. A full mask has integer lanes as wide as L, in each of which all bits are equal. */ \
  X(Blend, "blend", OnLanes)                                                                               \
  /* I = V: the highest bit of each lane, the first lowest. I has at least as many bits, and at most 64. */\
  X(SignBits, "signbits", OnLanes)                                                                         \
  /* L = V. While there are several lanes, with H the largest power of two below their count, lane i + H   \
     is combined into lane i and dropped. */                                                               \
  X(ReduceAdd, "reduce.add", OnLanes)                                                                      \
  X(ReduceMul, "reduce.mul", OnLanes)                                                                      \
  X(ReduceAnd, "reduce.and", OnLanes | OfIntegers)                                                         \
  X(ReduceOr, "reduce.or", OnLanes | OfIntegers)                                                           \
  X(ReduceXor, "reduce.xor", OnLanes | OfIntegers)                                                         \
  X(ReduceMin, "reduce.min", OnLanes | Signed)                                                             \
  X(ReduceMax, "reduce.max", OnLanes | Signed)                                                             \
  X(ReduceUMin, "reduce.umin", OnLanes | OfIntegers)                                                       \
  X(ReduceUMax, "reduce.umax", OnLanes | OfIntegers)                                                       \
  X(ReduceMinimum, "reduce.minimum", OnLanes | OfFloats)                                                   \
  X(ReduceMaximum, "reduce.maximum", OnLanes | OfFloats)                                                   \
  /* V = address mask V; address V mask; and the same with a vector of addresses. The mask is an M or a    \
     full one. Where it is clear no memory is touched, and a load gives the lane of its last operand.      \
     A scatter writes its lanes in order. L is not I1. */                                                  \
  X(MaskedLoad, "masked.load", ReadsMemory)                                                                \
  X(MaskedStore, "masked.store", WritesMemory)                                                             \
  X(Gather, "gather", ReadsMemory)                                                                         \
  X(Scatter, "scatter", WritesMemory)                                                                      \
  /* results... = index operands... The index, an immediate I32, is into the target's intrinsics. The      \
     results of the first depend on its operands alone. The second is as a call of an unknown function. */ \
  X(Intrinsic, "intrinsic", 0)                                                                             \
  X(IntrinsicEffect, "intrinsic.effect", ReadsMemory | WritesMemory | Effect)                              \
  /* outputs... = inputs..., as the constraints in its record say. The first is as a call of an unknown    \
     function. The second only computes its outputs. */                                                    \
  X(Assembly, "assembly", ReadsMemory | WritesMemory | Effect)                                             \
  X(PureAssembly, "assembly.pure", 0)                                                                      \
  /* I (any I) = I I: the wrapped result, and 1 if the exact one does not fit, else 0. The last two also  \
     take a carry, of any I, which counts as 1 unless it is zero. */                                       \
  X(AddOverflow, "addo", Checked | Signed | OfIntegers | Commutative)                                      \
  X(UAddOverflow, "uaddo", Checked | OfIntegers | Commutative)                                             \
  X(SubOverflow, "subo", Checked | Signed | OfIntegers)                                                    \
  X(USubOverflow, "usubo", Checked | OfIntegers)                                                           \
  X(MulOverflow, "mulo", Checked | Signed | OfIntegers | Commutative)                                      \
  X(UMulOverflow, "umulo", Checked | OfIntegers | Commutative)                                             \
  X(AddCarry, "addc", Checked | OfIntegers | Commutative)                                                  \
  X(SubBorrow, "subb", Checked | OfIntegers)                                                               \
  /* wide I = I64...; I64... = wide I. One for each word, lowest first. Join drops the bits that the type  \
     lacks, and Split fills them with zeros. Join makes the constants that no immediate holds.             \
     They also connect a vector that crosses a call to its parts: see isa/portable/vector/legalizer.h. */  \
  X(Join, "join", OfIntegers)                                                                              \
  X(Split, "split", OfIntegers)                                                                            \
  /* T = address; address T; destination source size, the size an immediate I64 */                         \
  X(Load, "load", ReadsMemory)                                                                             \
  X(Store, "store", WritesMemory)                                                                          \
  X(Blit, "blit", ReadsMemory | WritesMemory)                                                              \
  /* address = size alignment, both I64. A slot, of immediate size, exists once per call of the function   \
     wherever it stands; an alloca takes more stack each time it runs. */                                  \
  X(StackSlot, "slot", 0)                                                                                  \
  X(Alloca, "alloca", UsesStackPointer)                                                                    \
  /* address = ; address, twice. Restoring frees what alloca has taken since the save. Probing moves the   \
     stack pointer down to the address, and touches each page on the way. */                               \
  X(StackSave, "stacksave", UsesStackPointer | ReadsMemory)                                                \
  X(StackProbe, "stackprobe", UsesStackPointer | WritesMemory)                                             \
  X(StackRestore, "stackrestore", UsesStackPointer | WritesMemory)                                         \
  /* Atomics, with the ordering in their MemoryAccess. T has 8 to 64 bits, and the address is aligned to   \
     its size. T = address; address T; T = address expected new, which compares bits and gives the old     \
     value; no operands */                                                                                 \
  X(AtomicLoad, "atomic.load", AtomicEffect)                                                               \
  X(AtomicStore, "atomic.store", AtomicEffect)                                                             \
  X(CompareAndSwap, "cas", AtomicEffect)                                                                   \
  X(Fence, "fence", AtomicEffect)                                                                          \
  /* T = address T: updates, which give the old value. Min and Max are signed, and prefer a number to a    \
     NaN. */                                                                                               \
  X(AtomicSwap, "atomic.swap", AtomicEffect)                                                               \
  X(AtomicAdd, "atomic.add", AtomicEffect)                                                                 \
  X(AtomicSub, "atomic.sub", AtomicEffect)                                                                 \
  X(AtomicAnd, "atomic.and", AtomicEffect | OfIntegers)                                                    \
  X(AtomicOr, "atomic.or", AtomicEffect | OfIntegers)                                                      \
  X(AtomicXor, "atomic.xor", AtomicEffect | OfIntegers)                                                    \
  X(AtomicNand, "atomic.nand", AtomicEffect | OfIntegers)                                                  \
  X(AtomicMin, "atomic.min", AtomicEffect | Signed)                                                        \
  X(AtomicMax, "atomic.max", AtomicEffect | Signed)                                                        \
  X(AtomicUMin, "atomic.umin", AtomicEffect | OfIntegers)                                                  \
  X(AtomicUMax, "atomic.umax", AtomicEffect | OfIntegers)                                                  \
  /* T...: no code, but passes must treat it as a call of an unknown function with these arguments. */     \
  X(Barrier, "barrier", ReadsMemory | WritesMemory | Effect)                                               \
  /* T = T, and no code. `hide` is also a barrier, and no pass knows its result. `freeze` ends what nsw    \
     and undef leave open: all readers of its result see one value. */                                     \
  X(Hide, "hide", ReadsMemory | WritesMemory | Effect)                                                     \
  X(Freeze, "freeze", 0)                                                                                   \
  /* address, of a slot. Its contents matter only from a start to the next end. */                         \
  X(LifetimeStart, "lifetime.start", WritesMemory)                                                         \
  X(LifetimeEnd, "lifetime.end", WritesMemory)                                                             \
  /* Questions that the optimiser answers. any I = T; I64 = address unknown dynamic, the last two          \
     immediate I64s; address = address size, which tells objectsize where an object ends. */               \
  X(IsConstant, "isconstant", 0)                                                                           \
  X(ObjectSize, "objectsize", 0)                                                                           \
  X(Extent, "extent", 0)                                                                                   \
  /* address purpose locality, the last two immediate I64s */                                              \
  X(Prefetch, "prefetch", Effect)                                                                          \
  /* Stops for a debugger, which may let the program go on. */                                             \
  X(DebugTrap, "debugtrap", ReadsMemory | WritesMemory | Effect)                                           \
  /* On x87 numbers in memory. destination left right, all addresses */                                    \
  X(F80Add, "f80.add", OnF80 | ReadsMemory | WritesMemory)                                                 \
  X(F80Sub, "f80.sub", OnF80 | ReadsMemory | WritesMemory)                                                 \
  X(F80Mul, "f80.mul", OnF80 | ReadsMemory | WritesMemory)                                                 \
  X(F80Div, "f80.div", OnF80 | ReadsMemory | WritesMemory)                                                 \
  /* I32 = left right: 0 if greater, 1 if less, 2 if equal, 3 if unordered */                              \
  X(F80Compare, "f80.cmp", OnF80 | ReadsMemory)                                                            \
  /* destination (F or signed I64); (F or signed I64) = source, an integer rounded towards zero */         \
  X(F80From, "f80.from", OnF80 | WritesMemory)                                                             \
  X(F80To, "f80.to", OnF80 | ReadsMemory)                                                                  \
  /* address = thread-local symbol. No other instruction may name such a symbol. */                        \
  X(ThreadAddress, "tlsaddr", 0)                                                                           \
  /* address = */                                                                                          \
  X(ThreadPointer, "threadpointer", 0)                                                                     \
  /* address = level, an immediate I64: of the frame record, and of the return, so many callers up */      \
  X(FrameAddress, "frameaddress", 0)                                                                       \
  X(ReturnAddress, "returnaddress", 0)                                                                     \
  /* results... = callee arguments... */                                                                   \
  X(Call, "call", trait::Call | Effect)                                                                    \
  /* I32 = type: the selector with which a landing pad of this function is entered to catch that type */   \
  X(TypeId, "typeid", 0)                                                                                   \
  /* list; T = list, where T is I32, I64, wide or F */                                                     \
  X(VaStart, "vastart", WritesMemory)                                                                      \
  X(VaArg, "vaarg", ReadsMemory | WritesMemory)                                                            \
  /* any I */                                                                                              \
  X(Put, "put", Effect)                                                                                    \
  /* block */                                                                                              \
  X(Jump, "j", Terminator)                                                                                 \
  /* (any I) taken otherwise */                                                                            \
  X(JumpZero, "jz", Terminator | Conditional)                                                              \
  X(JumpNotZero, "jnz", Terminator | Conditional)                                                          \
  X(JumpPositive, "jp", Signed | Terminator | Conditional)                                                 \
  X(JumpNotPositive, "jnp", Signed | Terminator | Conditional)                                             \
  X(JumpNegative, "jn", Signed | Terminator | Conditional)                                                 \
  X(JumpNotNegative, "jnn", Signed | Terminator | Conditional)                                             \
  /* I default (immediate block)..., the immediates distinct. A wide case may be a register. */            \
  X(Switch, "switch", Terminator)                                                                          \
  /* results..., an aggregate by its address, with the type I64 */                                         \
  X(Ret, "ret", Terminator | Return)                                                                       \
  /* callee arguments...: the callee takes the place of this function, and has the same results */         \
  X(TailCall, "tailcall", Terminator | Return | trait::Call | Effect)                                      \
  /* exception selector, as a landing pad has given them: the exception goes on to the caller */           \
  X(Resume, "resume", Terminator | Effect)                                                                 \
  /* exits with status 0; stops with a signal */                                                           \
  X(Term, "term", Terminator)                                                                              \
  X(Trap, "trap", Terminator)
// clang-format on

enum : Opcode {
  BeforeFirst = core::Count - 1,
#define USM_ENUMERATOR(enumerator, name, traits) enumerator,
  USM_PORTABLE_OPCODES(USM_ENUMERATOR)
#undef USM_ENUMERATOR
      End,
};

namespace traits {
#define USM_TRAITS(enumerator, name, traits) table[portable::enumerator] = uint32_t{} | traits;
inline constexpr auto byOpcode = [] {
  std::array<uint32_t, End> table{};
  USM_PORTABLE_OPCODES(USM_TRAITS)
  return table;
}();
#undef USM_TRAITS
}  // namespace traits

constexpr bool owns(Opcode opcode) { return !core::owns(opcode) && opcode < End; }
// False for an opcode that is not portable.
constexpr bool has(Opcode opcode, uint32_t anyOf) {
  return opcode < End && (traits::byOpcode[opcode] & anyOf) != 0;
}

constexpr bool isOperator(Opcode opcode) { return has(opcode, traits::Operator); }
constexpr bool isComparison(Opcode opcode) { return has(opcode, traits::Comparison); }
constexpr bool isConversion(Opcode opcode) { return has(opcode, traits::Conversion); }
constexpr bool isMathFunction(Opcode opcode) { return has(opcode, traits::MathFunction); }
constexpr bool isChecked(Opcode opcode) { return has(opcode, traits::Checked); }
constexpr bool takesCarry(Opcode opcode) { return opcode == AddCarry || opcode == SubBorrow; }
constexpr bool mayWrap(Opcode opcode) { return has(opcode, traits::MayWrap); }
constexpr bool isDivision(Opcode opcode) { return has(opcode, traits::Division); }
constexpr bool isBitwise(Opcode opcode) { return has(opcode, traits::Bitwise); }
constexpr bool isShift(Opcode opcode) { return has(opcode, traits::Shift); }
constexpr bool isSignedOperation(Opcode opcode) { return has(opcode, traits::Signed); }
constexpr bool takesIntegers(Opcode opcode) { return has(opcode, traits::OfIntegers); }
constexpr bool takesFloats(Opcode opcode) { return has(opcode, traits::OfFloats); }
constexpr bool isTerminator(Opcode opcode) { return has(opcode, traits::Terminator); }
constexpr bool isConditionalJump(Opcode opcode) { return has(opcode, traits::Conditional); }
constexpr bool isEquality(Opcode opcode) { return opcode == Eq || opcode == Ne; }
constexpr bool isAddOrSub(Opcode opcode) { return opcode == Add || opcode == Sub; }
constexpr bool isResize(Opcode opcode) { return opcode == SExt || opcode == ZExt || opcode == Trunc; }
constexpr bool isAccess(Opcode opcode) { return opcode == Load || opcode == Store || opcode == Blit; }
constexpr bool isRotation(Opcode opcode) { return opcode == Rotl || opcode == Rotr; }
constexpr bool isOnLanes(Opcode opcode) { return has(opcode, traits::OnLanes); }
constexpr bool isMaskedAccess(Opcode opcode) {
  return isAnyOf(opcode, MaskedLoad, MaskedStore, Gather, Scatter);
}
constexpr bool isIntrinsic(Opcode opcode) { return opcode == Intrinsic || opcode == IntrinsicEffect; }
constexpr bool isInlineAssembly(Opcode opcode) { return opcode == Assembly || opcode == PureAssembly; }
constexpr bool isSaturatingTrunc(Opcode opcode) { return isAnyOf(opcode, TruncSat, UTruncSat, TruncUSat); }
// Those that round a float to a whole number.
constexpr bool isRounding(Opcode opcode) {
  return isAnyOf(opcode, Floor, Ceil, RoundZero, RoundEven, RoundAway, Rint);
}
constexpr bool isAtomic(Opcode opcode) { return has(opcode, traits::Atomic); }
constexpr bool isAtomicUpdate(Opcode opcode) {
  return isAtomic(opcode) && opcode != AtomicLoad && opcode != AtomicStore && opcode != CompareAndSwap &&
         opcode != Fence;
}
constexpr bool isCall(Opcode opcode) { return opcode == Call || opcode == TailCall; }
constexpr bool inspectsFrame(Opcode opcode) { return opcode == FrameAddress || opcode == ReturnAddress; }
constexpr bool isLifetimeMarker(Opcode opcode) { return opcode == LifetimeStart || opcode == LifetimeEnd; }
constexpr bool isQuery(Opcode opcode) {
  return opcode == IsConstant || opcode == ObjectSize || opcode == Extent;
}
// Those that have one result, which depends on their operands alone.
constexpr bool isArithmetic(Opcode opcode) {
  using namespace traits;
  return has(opcode, Operator | Comparison | Conversion | MathFunction | Choice);
}

// A constant table with an entry for each of some portable opcodes.
template <class T>
class ByOpcode {
 public:
  constexpr ByOpcode(std::initializer_list<std::pair<Opcode, T>> entries) {
    for (const auto& [opcode, entry] : entries) entries_.at(opcode) = entry;
  }
  constexpr const T& operator[](Opcode opcode) const { return entries_[opcode]; }

 private:
  std::array<T, End> entries_{};
};

// Of an opcode for which isArithmetic holds.
constexpr size_t operandCountOf(Opcode opcode) {
  if (opcode == Select || opcode == Fma) return 3;
  const bool isUnary = isConversion(opcode) || isRounding(opcode) ||
                       isAnyOf(opcode, Neg, Abs, BitReverse, BSwap, Clz, Ctz, Popcount, FAbs, Sqrt);
  return isUnary ? 1 : 2;
}

// The operation with which a reduction combines two lanes.
inline constexpr ByOpcode<Opcode> reductionSteps{
    {ReduceAdd, Add},   {ReduceMul, Mul},         {ReduceAnd, And},        {ReduceOr, Or},
    {ReduceXor, Xor},   {ReduceMin, Min},         {ReduceMax, Max},        {ReduceUMin, UMin},
    {ReduceUMax, UMax}, {ReduceMinimum, Minimum}, {ReduceMaximum, Maximum}};
constexpr bool isReduction(Opcode opcode) { return isOnLanes(opcode) && reductionSteps[opcode] != Opcode{}; }

// Among the indices of a shuffle.
constexpr int anyLane = -1;

// The operands of `prefetch`. A locality is from 0, for data that is used once, to the highest.
enum class PrefetchPurpose : uint8_t { Read, Write, Execute };
constexpr int64_t highestLocality = 3;

// Of an integer comparison: the one that holds when it does not.
inline constexpr ByOpcode<Opcode> negations{{Eq, Ne}, {Ne, Eq},   {Lt, Ge},   {Le, Gt},   {Gt, Le},
                                            {Ge, Lt}, {ULt, UGe}, {ULe, UGt}, {UGt, ULe}, {UGe, ULt}};
constexpr Opcode negationOf(Opcode comparison) { return negations[comparison]; }

// Of any comparison: the same, for operands that have changed places.
constexpr Opcode mirrorOf(Opcode comparison) {
  switch (comparison) {
    case Lt: return Gt;
    case Le: return Ge;
    case Gt: return Lt;
    case Ge: return Le;
    case ULt: return UGt;
    case ULe: return UGe;
    case UGt: return ULt;
    case UGe: return ULe;
    default: return comparison;
  }
}

// Add, Sub or Mul for checked arithmetic, and any other opcode itself.
constexpr Opcode uncheckedOf(Opcode opcode) {
  if (opcode == AddOverflow || opcode == UAddOverflow || opcode == AddCarry) return Add;
  if (opcode == SubOverflow || opcode == USubOverflow || opcode == SubBorrow) return Sub;
  return opcode == MulOverflow || opcode == UMulOverflow ? Opcode{Mul} : opcode;
}
// Of checked arithmetic: the same, for a carry of zero.
constexpr Opcode withoutCarry(Opcode opcode) {
  return opcode == AddCarry ? Opcode{UAddOverflow} : opcode == SubBorrow ? Opcode{USubOverflow} : opcode;
}

// Of an integer comparison: the same, of unsigned numbers.
constexpr Opcode withoutSign(Opcode comparison) {
  switch (comparison) {
    case Lt: return ULt;
    case Le: return ULe;
    case Gt: return UGt;
    case Ge: return UGe;
    default: return comparison;
  }
}

}  // namespace usm::portable
