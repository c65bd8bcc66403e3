#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "engine/ir/isa.h"
#include "engine/ir/module.h"

// The one table of library calls: the functions that generated code may call although the input does not
// name them.
//
// No symbol can be added once threads compile bodies, so a module declares ahead the groups that it may
// need. A declaration that no code refers to is never written.
namespace usm::runtime {

enum class Group : uint8_t {
  Basic,  // of every module that is compiled
  ThreadLocals,
  StackProtector,
  Exceptions,       // of every module too
  WideIntegers,     // of a module that may have integers of more than 64 bits
  FloatArithmetic,  // of a module whose language has a remainder of floats, or floats of more than 64 bits
  OnRequest,        // declared one by one, by a reader that knows from the input's declarations
};

// Which member of a family works on a float type. In the names of the C library, Extended stands for long
// double, whatever its format is.
enum class Precision : uint8_t { Single, Double, Extended, Quadruple };

constexpr Precision precisionOf(Type portableFloat) {
  return portableFloat == Type::F32 ? Precision::Single : Precision::Double;
}

// One operation on each float type. A name is empty if no routine is needed.
struct Family {
  std::array<std::string_view, 4> names;

  constexpr std::string_view operator[](Precision precision) const {
    return names[static_cast<size_t>(precision)];
  }
};

// X(identifier, group, name) is one routine. F(identifier, group, names...) is a family. The names of
// libgcc's are from the GCC internals manual, "The GCC low-level runtime library".
// clang-format off
#define USM_LIBM(F, identifier, group, stem) F(identifier, group, stem "f", stem, stem "l", stem "f128")
#define USM_LIBGCC(F, identifier, group, before, after) \
  F(identifier, group, before "sf" after, before "df" after, before "xf" after, before "tf" after)
#define USM_MATH(F, stem) USM_LIBM(F, stem, OnRequest, #stem)
#define USM_RUNTIME_SYMBOLS(X, F)                                                                           \
  X(copyMemory, Basic, "memcpy") X(moveMemory, OnRequest, "memmove") X(fillMemory, OnRequest, "memset")     \
  X(print, Basic, "printf") X(exit, Basic, "exit")                                                          \
  USM_LIBM(F, fma, Basic, "fma")                                                                            \
  /* Supplied by the in-memory loader: given what a thread-local symbol resolves to there, it returns the   \
     address of the calling thread's copy. */                                                               \
  X(threadLocalAddress, Basic, "__usm_thread_local_address")                                                \
  X(threadLocalLookup, ThreadLocals, "__tls_get_addr")                                                      \
  X(stackCheckFailure, StackProtector, "__stack_chk_fail") X(stackGuard, StackProtector, "__stack_chk_guard") \
  X(resumeUnwinding, Exceptions, "_Unwind_Resume")                                                          \
  /* On integers of 128 bits. */                                                                            \
  X(divide128, WideIntegers, "__divti3") X(divideUnsigned128, WideIntegers, "__udivti3")                    \
  X(remainder128, WideIntegers, "__modti3") X(remainderUnsigned128, WideIntegers, "__umodti3")              \
  USM_LIBGCC(F, fromSigned128, WideIntegers, "__floatti", "")                                               \
  USM_LIBGCC(F, fromUnsigned128, WideIntegers, "__floatunti", "")                                           \
  USM_LIBGCC(F, toSigned128, WideIntegers, "__fix", "ti")                                                   \
  USM_LIBGCC(F, toUnsigned128, WideIntegers, "__fixuns", "ti")                                              \
  /* From libatomic. LLVM IR also needs them for what is misaligned, and always has this group. */          \
  X(atomicLoad, WideIntegers, "__atomic_load")                                                              \
  X(atomicCompareAndSwap, WideIntegers, "__atomic_compare_exchange")                                        \
  /* On floats of 128 bits. A comparison gives an int that compares with 0 in the same way. */              \
  X(addQuads, FloatArithmetic, "__addtf3") X(subtractQuads, FloatArithmetic, "__subtf3")                    \
  X(multiplyQuads, FloatArithmetic, "__multf3") X(divideQuads, FloatArithmetic, "__divtf3")                 \
  X(quadsEqual, FloatArithmetic, "__eqtf2") X(quadsUnordered, FloatArithmetic, "__unordtf2")                \
  X(quadGreater, FloatArithmetic, "__gttf2") X(quadGreaterOrEqual, FloatArithmetic, "__getf2")              \
  X(quadLess, FloatArithmetic, "__lttf2") X(quadLessOrEqual, FloatArithmetic, "__letf2")                    \
  F(extendToQuad, FloatArithmetic, "__extendsftf2", "__extenddftf2", "__extendxftf2", "")                   \
  F(truncateQuad, FloatArithmetic, "__trunctfsf2", "__trunctfdf2", "__trunctfxf2", "")                      \
  F(fromSigned64, FloatArithmetic, "", "", "", "__floatditf")                                               \
  F(fromUnsigned64, FloatArithmetic, "", "", "", "__floatunditf")                                           \
  F(toSigned64, FloatArithmetic, "", "", "", "__fixtfdi")                                                   \
  F(toUnsigned64, FloatArithmetic, "", "", "__fixunsxfdi", "__fixunstfdi")                                  \
  USM_LIBM(F, fmod, FloatArithmetic, "fmod")                                                                \
  /* These scale a long float that is converted to or from an integer of more than 128 bits. */             \
  USM_LIBM(F, ldexp, FloatArithmetic, "ldexp") USM_LIBM(F, frexp, FloatArithmetic, "frexp")                 \
  X(setJump, OnRequest, "_setjmp") X(longJump, OnRequest, "_longjmp")                                       \
  /* Mathematics. */                                                                                        \
  X(roundingMode, OnRequest, "fegetround") USM_LIBGCC(F, integerPower, OnRequest, "__powi", "2")            \
  X(setRoundingMode, OnRequest, "fesetround")                                                               \
  X(getEnvironment, OnRequest, "fegetenv") X(setEnvironment, OnRequest, "fesetenv")                         \
  X(getModes, OnRequest, "fegetmode") X(setModes, OnRequest, "fesetmode")                                   \
  USM_MATH(F, sqrt) USM_MATH(F, pow) USM_MATH(F, atan2) USM_MATH(F, sincos) USM_MATH(F, modf)               \
  USM_MATH(F, sin) USM_MATH(F, cos) USM_MATH(F, tan) USM_MATH(F, asin) USM_MATH(F, acos) USM_MATH(F, atan)  \
  USM_MATH(F, sinh) USM_MATH(F, cosh) USM_MATH(F, tanh)                                                     \
  USM_MATH(F, exp) USM_MATH(F, exp2) USM_MATH(F, exp10) USM_MATH(F, log) USM_MATH(F, log2) USM_MATH(F, log10) \
  USM_MATH(F, floor) USM_MATH(F, ceil) USM_MATH(F, trunc) USM_MATH(F, rint) USM_MATH(F, nearbyint)          \
  USM_MATH(F, round) USM_MATH(F, roundeven)                                                                 \
  USM_MATH(F, lround) USM_MATH(F, llround) USM_MATH(F, lrint) USM_MATH(F, llrint)
// clang-format on

#define USM_ROUTINE(identifier, group, name) inline constexpr std::string_view identifier = name;
#define USM_FAMILY(identifier, group, ...) inline constexpr Family identifier{{__VA_ARGS__}};
USM_RUNTIME_SYMBOLS(USM_ROUTINE, USM_FAMILY)
#undef USM_ROUTINE
#undef USM_FAMILY

// Declares what selection may call for this module. Where the module defines such a routine itself, as a C
// library or libgcc does, the definition is kept, since no pass over the module can see those calls.
void declare(Module& module, const Target& target);
// For a reader: declares a group, with the members of its families up to `widest`.
void declare(Module& module, Group group, Precision widest);

// The symbol of a routine that has been declared, which may be the module's own function of that name. It
// fails if the module uses the name for data.
SymbolId calleeFor(const Module& module, std::string_view name, Location location);

// With the members of its families for float and double.
std::vector<std::string_view> namesOf(Group group);
bool isInTable(std::string_view name);

}  // namespace usm::runtime
