#pragma once

#include "engine/ir/opcode.h"

// The virtual ISA. docs/language.md gives each opcode's meaning. It is the first ISA of every Registry,
// so its opcodes are constants.
namespace usm::portable {

// X(enumerator, name, traits). I is any integer type, F any float type, T either; an address is an I64.
// clang-format off
#define USM_PORTABLE_OPCODES(X)                                                                            \
  /* T = T T. Div is signed for integers. */                                                               \
  X(Add, "add", Commutative) X(Sub, "sub", 0) X(Mul, "mul", Commutative) X(Div, "div", 0)                  \
  /* I = I I */                                                                                            \
  X(UDiv, "udiv", 0) X(Rem, "rem", 0) X(URem, "urem", 0)                                                   \
  X(And, "and", Commutative) X(Or, "or", Commutative) X(Xor, "xor", Commutative)                           \
  /* I = I count. The count has any integer type and is taken, unsigned, modulo the width. */              \
  X(Shl, "shl", 0) X(Shr, "shr", 0) X(Sar, "sar", 0)                                                       \
  /* T = T */                                                                                              \
  X(Neg, "neg", 0)                                                                                         \
  /* any I = T T, giving 0 or 1. Signed for integers. With a NaN, only Ne holds. */                        \
  X(Eq, "eq", Commutative) X(Ne, "ne", Commutative)                                                        \
  X(Lt, "lt", 0) X(Le, "le", 0) X(Gt, "gt", 0) X(Ge, "ge", 0)                                              \
  /* any I = I I */                                                                                        \
  X(ULt, "ult", 0) X(ULe, "ule", 0) X(UGt, "ugt", 0) X(UGe, "uge", 0)                                      \
  /* any I = F F */                                                                                        \
  X(Ordered, "ord", Commutative) X(Unordered, "unord", Commutative)                                        \
  /* wider I = I, twice; narrower I = I; F64 = F32; F32 = F64 */                                           \
  X(SExt, "sext", 0) X(ZExt, "zext", 0) X(Trunc, "trunc", 0) X(FExt, "fext", 0) X(FTrunc, "ftrunc", 0)     \
  /* F = I, twice; I = F, twice; I = F or F = I of one width */                                            \
  X(SToF, "stof", 0) X(UToF, "utof", 0) X(FToS, "ftos", 0) X(FToU, "ftou", 0) X(Bitcast, "bitcast", 0)     \
  /* T = (any I) T T: the first T if the condition is not zero */                                          \
  X(Select, "select", 0)                                                                                   \
  /* I = I I: the upper half of the signed, the unsigned product. I = I count, as for a shift. */          \
  X(MulHigh, "mulh", Commutative) X(UMulHigh, "umulh", Commutative) X(Rotl, "rotl", 0)                     \
  /* I = I. Only whole bytes are swapped. Zero has as many leading and trailing zeros as bits. */          \
  X(BSwap, "bswap", 0) X(Clz, "clz", 0) X(Ctz, "ctz", 0) X(Popcount, "popcount", 0)                        \
  /* F = F, twice; F = F F F, the product of the first two plus the third, rounded once */                 \
  X(FAbs, "fabs", 0) X(Sqrt, "sqrt", 0) X(Fma, "fma", Commutative)                                         \
  /* T = address; address T; destination source size, the size an immediate I64 */                         \
  X(Load, "load", ReadsMemory) X(Store, "store", WritesMemory) X(Blit, "blit", ReadsMemory | WritesMemory) \
  /* address = size alignment, both I64. A slot, of immediate size, exists once per call of the function   \
     wherever it stands; an alloca takes more stack each time it runs. */                                  \
  X(StackSlot, "slot", 0) X(Alloca, "alloca", 0)                                                           \
  /* address = ; address, twice. Restoring frees what alloca has taken since the save. Probing moves the   \
     stack pointer down to the address, and touches each page on the way. */                               \
  X(StackSave, "stacksave", ReadsMemory) X(StackProbe, "stackprobe", WritesMemory)                         \
  X(StackRestore, "stackrestore", WritesMemory)                                                            \
  /* I = address expected new: an atomic, sequentially consistent compare and swap of 8, 16, 32 or 64     \
     bits, which gives the old value. A fence orders all accesses before it against all after it. */       \
  X(CompareAndSwap, "cas", ReadsMemory | WritesMemory) X(Fence, "fence", ReadsMemory | WritesMemory)       \
  /* T...: no code, but passes must treat it as a call of an unknown function with these arguments. */     \
  X(Barrier, "barrier", ReadsMemory | WritesMemory | Effect)                                               \
  /* T = T, and no code. `hide` is also a barrier, and no pass knows its result. `freeze` ends what nsw     \
     and undef leave open: all readers of its result see one value. */                                     \
  X(Hide, "hide", ReadsMemory | WritesMemory | Effect) X(Freeze, "freeze", 0)                              \
  /* address, of a slot. Its contents matter only from a start to the next end. */                         \
  X(LifetimeStart, "lifetime.start", WritesMemory) X(LifetimeEnd, "lifetime.end", WritesMemory)            \
  /* Questions that the optimiser answers. any I = T; I64 = address unknown dynamic, the last two          \
     immediate I64s; address = address size, which tells objectsize where an object ends. */               \
  X(IsConstant, "isconstant", 0) X(ObjectSize, "objectsize", 0) X(Extent, "extent", 0)                     \
  /* address purpose locality, the last two immediate I64s */                                              \
  X(Prefetch, "prefetch", Effect)                                                                          \
  /* Stops for a debugger, which may let the program go on. */                                             \
  X(DebugTrap, "debugtrap", ReadsMemory | WritesMemory | Effect)                                           \
  /* On x87 numbers in memory. destination left right, all addresses */                                    \
  X(F80Add, "f80.add", ReadsMemory | WritesMemory) X(F80Sub, "f80.sub", ReadsMemory | WritesMemory)        \
  X(F80Mul, "f80.mul", ReadsMemory | WritesMemory) X(F80Div, "f80.div", ReadsMemory | WritesMemory)        \
  /* I32 = left right: 0 if greater, 1 if less, 2 if equal, 3 if unordered */                              \
  X(F80Compare, "f80.cmp", ReadsMemory)                                                                    \
  /* destination (F or signed I64); (F or signed I64) = source, an integer rounded towards zero */         \
  X(F80From, "f80.from", WritesMemory) X(F80To, "f80.to", ReadsMemory)                                     \
  /* address = thread-local symbol. No other instruction may name such a symbol. */                        \
  X(ThreadAddress, "tlsaddr", 0)                                                                           \
  /* address = */                                                                                          \
  X(ThreadPointer, "threadpointer", 0)                                                                     \
  /* results... = callee arguments... */                                                                   \
  X(Call, "call", trait::Call | Effect)                                                                    \
  /* list; T = list, where T is I32, I64 or F */                                                           \
  X(VaStart, "vastart", WritesMemory) X(VaArg, "vaarg", ReadsMemory | WritesMemory)                        \
  /* any I */                                                                                              \
  X(Put, "put", Effect)                                                                                    \
  /* block */                                                                                              \
  X(Jump, "j", Terminator)                                                                                 \
  /* (any I) taken otherwise */                                                                            \
  X(JumpZero, "jz", Terminator | Conditional) X(JumpNotZero, "jnz", Terminator | Conditional)              \
  X(JumpPositive, "jp", Terminator | Conditional) X(JumpNotPositive, "jnp", Terminator | Conditional)      \
  X(JumpNegative, "jn", Terminator | Conditional) X(JumpNotNegative, "jnn", Terminator | Conditional)      \
  /* I default (immediate block)..., the immediates distinct */                                            \
  X(Switch, "switch", Terminator)                                                                          \
  /* results..., an aggregate by its address, with the type I64 */                                         \
  X(Ret, "ret", Terminator | Return)                                                                       \
  /* exits with status 0; stops with a signal */                                                           \
  X(Term, "term", Terminator) X(Trap, "trap", Terminator)
// clang-format on

enum : Opcode {
  BeforeFirst = core::Count - 1,
#define USM_ENUMERATOR(enumerator, name, traits) enumerator,
  USM_PORTABLE_OPCODES(USM_ENUMERATOR)
#undef USM_ENUMERATOR
      End,
};

constexpr bool isComparison(Opcode opcode) { return opcode >= Eq && opcode <= Unordered; }
constexpr bool isShift(Opcode opcode) { return opcode >= Shl && opcode <= Sar; }
constexpr bool isConditionalJump(Opcode opcode) { return opcode >= JumpZero && opcode <= JumpNotNegative; }
constexpr bool isLifetimeMarker(Opcode opcode) { return opcode == LifetimeStart || opcode == LifetimeEnd; }
constexpr bool isQuery(Opcode opcode) {
  return opcode == IsConstant || opcode == ObjectSize || opcode == Extent;
}
// Those whose result depends on their operands alone.
constexpr bool isArithmetic(Opcode opcode) { return opcode >= Add && opcode <= Fma; }

// The operands of `prefetch`. A locality is from 0, for data that is used once, to the highest.
enum class PrefetchPurpose : uint8_t { Read, Write, Execute };
constexpr int64_t highestLocality = 3;

// Of an integer comparison: the one that holds when it does not.
constexpr Opcode negationOf(Opcode comparison) {
  constexpr std::array<Opcode, 10> negations{Ne, Eq, Ge, Gt, Le, Lt, UGe, UGt, ULe, ULt};
  return negations[comparison - Eq];
}

// Of any comparison: the same, for operands that have changed places.
constexpr Opcode mirrorOf(Opcode comparison) {
  constexpr std::array<Opcode, 12> mirrors{Eq, Ne, Gt, Ge, Lt, Le, UGt, UGe, ULt, ULe, Ordered, Unordered};
  return mirrors[comparison - Eq];
}

}  // namespace usm::portable
