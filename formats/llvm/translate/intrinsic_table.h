#pragma once

#include <string_view>

#include "isa/portable/opcodes.h"

namespace usm::llvm {

struct Intrinsic {
  enum class Kind : uint8_t {
    // clang-format off
    Ignored, Identity, Expect, Zero, IsConstant, ObjectSize, Instruction, Prefetch, ClearCache, RoundingMode,
    Copy, Move, Fill, InlineCopy, InlineFill, StackRestore, VaStart, VaCopy, PointerMask, LoadRelative,
    Checked, Saturating, Extreme, ThreeWay, Magnitude, Count, SwapBytes, ReverseBits, Funnel,
    FloatMagnitude, CopySign, MultiplyAdd, FloatClass, Library, IntegerPower, SplitExponent,
    // clang-format on
  };

  std::string_view name;  // without "llvm." and the types that follow it
  // The result and then the arguments. T and F are one integer or float type throughout, or a vector of
  // it; n is any integer, w an i32, b an i1, p a pointer, v void, * anything; O is { T, i1 }, E { F, i32 }.
  std::string_view shape;
  Kind kind;
  Opcode opcode = 0;
  bool isSigned = false;
  std::string_view routine;  // if it is not the name
  // Some processors have it as an instruction, so a C library may define the routine by the intrinsic.
  bool mayDefineRoutine = false;
};

namespace table {
using enum Intrinsic::Kind;
namespace op = portable;

constexpr Intrinsic library(std::string_view name, std::string_view shape = "FF",
                            std::string_view routine = {}) {
  return {.name = name, .shape = shape, .kind = Library, .routine = routine};
}

constexpr Intrinsic native(Intrinsic intrinsic) {
  intrinsic.mayDefineRoutine = true;
  return intrinsic;
}

// clang-format off
inline constexpr Intrinsic intrinsics[] = {
  {"lifetime.start", "", Ignored, op::LifetimeStart}, {"lifetime.end", "", Ignored, op::LifetimeEnd},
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

  {"sadd.with.overflow", "OTT", Checked, op::Add, true}, {"uadd.with.overflow", "OTT", Checked, op::Add},
  {"ssub.with.overflow", "OTT", Checked, op::Sub, true}, {"usub.with.overflow", "OTT", Checked, op::Sub},
  {"smul.with.overflow", "OTT", Checked, op::Mul, true}, {"umul.with.overflow", "OTT", Checked, op::Mul},
  {"sadd.sat", "TTT", Saturating, op::Add, true}, {"uadd.sat", "TTT", Saturating, op::Add},
  {"ssub.sat", "TTT", Saturating, op::Sub, true}, {"usub.sat", "TTT", Saturating, op::Sub},
  {"smin", "TTT", Extreme, op::Lt}, {"umin", "TTT", Extreme, op::ULt},
  {"smax", "TTT", Extreme, op::Gt}, {"umax", "TTT", Extreme, op::UGt},
  {"scmp", "nTT", ThreeWay, op::Lt}, {"ucmp", "nTT", ThreeWay, op::ULt},
  {"abs", "TTb", Magnitude}, {"ctpop", "TT", Count, op::Popcount},
  {"ctlz", "TTb", Count, op::Clz}, {"cttz", "TTb", Count, op::Ctz},
  {"bswap", "TT", SwapBytes}, {"bitreverse", "TT", ReverseBits},
  {"fshl", "TTTT", Funnel, op::Shl}, {"fshr", "TTTT", Funnel, op::Shr},

  {"fabs", "FF", FloatMagnitude}, {"copysign", "FFF", CopySign}, {"fmuladd", "FFFF", MultiplyAdd},
  {"is.fpclass", "bFw", FloatClass}, {"powi", "FFw", IntegerPower}, {"frexp", "EF", SplitExponent},
  native({"sqrt", "FF", Library, op::Sqrt}), native({"fma", "FFFF", Library, op::Fma}),
  library("sin"), library("cos"), library("tan"), library("asin"), library("acos"),
  library("atan"), library("sinh"), library("cosh"), library("tanh"),
  library("exp"), library("exp2"), library("exp10"), library("log"), library("log2"), library("log10"),
  library("pow", "FFF"), library("ldexp", "FFw"),
  native(library("floor")), native(library("ceil")), native(library("trunc")), native(library("rint")),
  native(library("nearbyint")), native(library("round")), native(library("roundeven")),
  native(library("lround", "nF")), native(library("llround", "nF")),
  native(library("lrint", "nF")), native(library("llrint", "nF")),
  native(library("minnum", "FFF", "fmin")), native(library("maxnum", "FFF", "fmax")),
};
// clang-format on

}  // namespace table
}  // namespace usm::llvm
