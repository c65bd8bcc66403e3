#pragma once

#include <string_view>

#include "engine/code/runtime_symbols.h"
#include "isa/portable/opcodes.h"

namespace usm::llvm {

struct Intrinsic {
  enum class Kind : uint8_t {
    // clang-format off
    Ignored, Lifetime, Identity, Expect, Zero, IsConstant, ObjectSize, Instruction, Prefetch, ClearCache,
    Copy, Move, Fill, InlineCopy, InlineFill, StackRestore, VaStart, VaCopy, PointerMask, LoadRelative,
    Checked, Saturating, Extreme, ThreeWay, Magnitude, Count, SwapBytes, ReverseBits, Funnel,
    FloatMagnitude, CopySign, MultiplyAdd, FloatClass, Library, IntegerPower, SplitExponent, RoundingMode,
    // clang-format on
  };

  std::string_view name;  // without "llvm." and the types that follow it
  // The result and then the arguments. T and F are one integer or float type throughout, or a vector of
  // it; n is any integer, w an i32, b an i1, p a pointer, v void, * anything; O is { T, i1 }, E { F, i32 }.
  std::string_view shape;
  Kind kind;
  Opcode opcode = 0;
  const runtime::Family* routines = nullptr;
  // Some processors have it as an instruction, so a C library may define the routine by the intrinsic.
  bool mayDefineRoutine = false;
};

namespace table {
using enum Intrinsic::Kind;
namespace op = portable;
namespace rt = runtime;

constexpr Intrinsic library(std::string_view name, const runtime::Family& routines,
                            std::string_view shape = "FF") {
  return {.name = name, .shape = shape, .kind = Library, .routines = &routines};
}

constexpr Intrinsic native(Intrinsic intrinsic) {
  intrinsic.mayDefineRoutine = true;
  return intrinsic;
}

// clang-format off
inline constexpr Intrinsic intrinsics[] = {
  {"lifetime.start", "vnp", Lifetime, op::LifetimeStart}, {"lifetime.end", "vnp", Lifetime, op::LifetimeEnd},
  {"dbg.declare", "", Ignored}, {"dbg.value", "", Ignored}, {"dbg.assign", "", Ignored},
  {"dbg.label", "", Ignored}, {"assume", "", Ignored}, {"donothing", "", Ignored},
  {"sideeffect", "", Ignored}, {"var.annotation", "", Ignored},
  {"experimental.noalias.scope.decl", "", Ignored}, {"invariant.end", "", Ignored}, {"va_end", "", Ignored},
  {"expect.with.probability", "TTT*", Identity}, {"expect", "TTT", Expect},
  {"threadlocal.address", "pp", Identity}, {"ptr.annotation", "ppppwp", Identity},
  {"invariant.start", "pnp", Zero}, {"is.constant", "b*", IsConstant}, {"objectsize", "npbbb", ObjectSize},
  {"trap", "v", Instruction, op::Trap}, {"ubsantrap", "vn", Instruction, op::Trap},
  {"debugtrap", "v", Instruction, op::DebugTrap}, {"thread.pointer", "p", Instruction, op::ThreadPointer},
  {"prefetch", "vpwww", Prefetch}, {"clear_cache", "vpp", ClearCache},
  native({"get.rounding", "w", RoundingMode}),

  {"memcpy", "vppnb", Copy}, {"memmove", "vppnb", Move}, {"memset", "vpnnb", Fill},
  {"memcpy.inline", "vppnb", InlineCopy}, {"memset.inline", "vpnnb", InlineFill},
  {"stacksave", "p", Instruction, op::StackSave}, {"stackrestore", "vp", StackRestore},
  {"va_start", "vp", VaStart}, {"va_copy", "vpp", VaCopy},
  {"ptrmask", "ppn", PointerMask}, {"load.relative", "ppn", LoadRelative},

  {"sadd.with.overflow", "OTT", Checked, op::AddOverflow}, {"uadd.with.overflow", "OTT", Checked, op::UAddOverflow},
  {"ssub.with.overflow", "OTT", Checked, op::SubOverflow}, {"usub.with.overflow", "OTT", Checked, op::USubOverflow},
  {"smul.with.overflow", "OTT", Checked, op::MulOverflow}, {"umul.with.overflow", "OTT", Checked, op::UMulOverflow},
  {"sadd.sat", "TTT", Saturating, op::AddOverflow}, {"uadd.sat", "TTT", Saturating, op::UAddOverflow},
  {"ssub.sat", "TTT", Saturating, op::SubOverflow}, {"usub.sat", "TTT", Saturating, op::USubOverflow},
  {"smin", "TTT", Extreme, op::Lt}, {"umin", "TTT", Extreme, op::ULt},
  {"smax", "TTT", Extreme, op::Gt}, {"umax", "TTT", Extreme, op::UGt},
  {"scmp", "nTT", ThreeWay, op::Lt}, {"ucmp", "nTT", ThreeWay, op::ULt},
  {"abs", "TTb", Magnitude}, {"ctpop", "TT", Count, op::Popcount},
  {"ctlz", "TTb", Count, op::Clz}, {"cttz", "TTb", Count, op::Ctz},
  {"bswap", "TT", SwapBytes}, {"bitreverse", "TT", ReverseBits},
  {"fshl", "TTTT", Funnel, op::Shl}, {"fshr", "TTTT", Funnel, op::Shr},

  {"fabs", "FF", FloatMagnitude}, {"copysign", "FFF", CopySign}, {"fmuladd", "FFFF", MultiplyAdd},
  {"is.fpclass", "bFw", FloatClass}, {"powi", "FFw", IntegerPower},
  {"frexp", "EF", SplitExponent, 0, &rt::frexp},
  native({"sqrt", "FF", Library, op::Sqrt, &rt::sqrt}), native({"fma", "FFFF", Library, op::Fma, &rt::fma}),
  library("sin", rt::sin), library("cos", rt::cos), library("tan", rt::tan),
  library("asin", rt::asin), library("acos", rt::acos), library("atan", rt::atan),
  library("sinh", rt::sinh), library("cosh", rt::cosh), library("tanh", rt::tanh),
  library("exp", rt::exp), library("exp2", rt::exp2), library("exp10", rt::exp10),
  library("log", rt::log), library("log2", rt::log2), library("log10", rt::log10),
  library("pow", rt::pow, "FFF"), library("ldexp", rt::ldexp, "FFw"),
  native(library("floor", rt::floor)), native(library("ceil", rt::ceil)), native(library("trunc", rt::trunc)),
  native(library("rint", rt::rint)), native(library("nearbyint", rt::nearbyint)),
  native(library("round", rt::round)), native(library("roundeven", rt::roundeven)),
  native(library("lround", rt::lround, "nF")), native(library("llround", rt::llround, "nF")),
  native(library("lrint", rt::lrint, "nF")), native(library("llrint", rt::llrint, "nF")),
  native(library("minnum", rt::fmin, "FFF")), native(library("maxnum", rt::fmax, "FFF")),
};
// clang-format on

}  // namespace table
}  // namespace usm::llvm
