#pragma once

#include <string_view>

#include "engine/code/runtime_symbols.h"
#include "isa/portable/opcodes.h"

namespace usm::llvm {

struct Intrinsic {
  enum class Kind : uint8_t {
    // clang-format off
    Ignored, Lifetime, Identity, Expect, Zero, IsConstant, ObjectSize, Instruction, Prefetch, ClearCache,
    Copy, Move, Fill, InlineCopy, InlineFill, StackRestore, VaStart, VaCopy, LoadRelative, RoundingMode,
    TypeId, FrameRecord, PlaceOfReturnAddress,
    SetRoundingMode, True, TypeTest, SetJump, LongJump,
    CycleCounter, GetEnvironment, SetEnvironment, GetModes, SetModes,
    // From here on, in arithmetic_intrinsics.cpp.
    Operation, Checked, Saturating, SaturatingShift, Extreme, ThreeWay, Magnitude, Funnel, PointerMask,
    FloatMagnitude, CopySign, FloatExtreme, MultiplyAdd, FloatClass, Canonical, SaturatingConversion, ToHalfBits,
    FromHalfBits, Library, RoundToInteger, IntegerPower, SplitExponent, TwoResults, NumberExtreme, CarrylessProduct,
    // From here on, in vector_intrinsics.cpp.
    Reduction, MaskedAccess, PackedAccess, Compress, Reverse, Splice, InsertPart, ExtractPart, Interleave,
    Deinterleave, Steps, ActiveLanes, FirstActiveLane, LastActiveLane, SpliceRight, PartialSum,
    // In constrained_floats.cpp.
    FloatBinary, FloatConversion, QuietComparison, SignallingComparison,
    // In inline_assembly.cpp.
    NamedRegister, SaveRegisters,
    // In target_intrinsics.cpp.
    OfTarget,
    // clang-format on
  };

  std::string_view name;  // without "llvm." and the types that follow it
  // The result and then the arguments: n is any integer of up to 64 bits, w an i32, b an i1, p a pointer, v
  // void, V any vector and * anything. These letters all stand for scalars, or all for vectors of one length:
  // T, F and A for one type throughout, of integers, of floats or of anything; N for any integers, W for i32,
  // H for i16, B for i1 and P for pointers. L is a lane of that one type, O is { T, B }, E is { F, W } and
  // D is { F, F }. G is any floats. Arguments that are metadata are left out.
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

// The opcode, if there is one, serves for floats of up to 64 bits.
constexpr Intrinsic native(Intrinsic intrinsic, Opcode opcode = 0) {
  intrinsic.opcode = opcode;
  intrinsic.mayDefineRoutine = true;
  return intrinsic;
}

constexpr Intrinsic toInteger(std::string_view name, const runtime::Family& routines, Opcode rounding) {
  return native({.name = name, .shape = "NF", .kind = RoundToInteger, .routines = &routines}, rounding);
}

// clang-format off
inline constexpr Intrinsic intrinsics[] = {
  {"lifetime.start", "vnp", Lifetime, op::LifetimeStart}, {"lifetime.end", "vnp", Lifetime, op::LifetimeEnd},
  {"dbg.declare", "", Ignored}, {"dbg.value", "", Ignored}, {"dbg.assign", "", Ignored},
  {"dbg.label", "", Ignored}, {"fake.use", "", Ignored}, {"assume", "", Ignored}, {"donothing", "", Ignored},
  {"sideeffect", "", Ignored}, {"var.annotation", "", Ignored},
  {"experimental.noalias.scope.decl", "", Ignored}, {"invariant.end", "", Ignored}, {"va_end", "", Ignored},
  {"expect.with.probability", "TTT*", Identity}, {"expect", "TTT", Expect},
  {"threadlocal.address", "pp", Identity}, {"ptr.annotation", "ppppwp", Identity},
  {"invariant.start", "pnp", Zero}, {"is.constant", "b*", IsConstant}, {"objectsize", "npbbb", ObjectSize},
  {"trap", "v", Instruction, op::Trap}, {"ubsantrap", "vn", Instruction, op::Trap},
  {"debugtrap", "v", Instruction, op::DebugTrap}, {"thread.pointer", "p", Instruction, op::ThreadPointer},
  {"frameaddress", "pw", FrameRecord, op::FrameAddress}, {"returnaddress", "pw", FrameRecord, op::ReturnAddress},
  {"addressofreturnaddress", "p", PlaceOfReturnAddress},
  {"read_register", "n", NamedRegister}, {"read_volatile_register", "n", NamedRegister},
  {"write_register", "vn", NamedRegister},
  {"prefetch", "vpwww", Prefetch}, {"clear_cache", "vpp", ClearCache},
  native({"get.rounding", "w", RoundingMode}), native({"set.rounding", "vw", SetRoundingMode}),
  native({"get.fpenv", "N", GetEnvironment}), native({"get.fpmode", "N", GetModes}),
  native({"set.fpenv", "vN", SetEnvironment}), native({"set.fpmode", "vN", SetModes}),
  native({"reset.fpenv", "v", SetEnvironment}), native({"reset.fpmode", "v", SetModes}),
  {"eh.unwind.init", "v", SaveRegisters},
  {"launder.invariant.group", "pp", Identity}, {"strip.invariant.group", "pp", Identity},
  {"annotation", "TTppw", Identity}, {"type.test", "bp", TypeTest}, {"public.type.test", "bp", TypeTest},
  {"allow.runtime.check", "b", True}, {"allow.ubsan.check", "bn", True},
  {"eh.sjlj.setjmp", "wp", SetJump}, {"eh.sjlj.longjmp", "vp", LongJump},
  {"stackaddress", "p", Instruction, op::StackSave}, {"readcyclecounter", "n", CycleCounter},

  {"memcpy", "vppnb", Copy}, {"memmove", "vppnb", Move}, {"memset", "vpnnb", Fill},
  {"memcpy.inline", "vppnb", InlineCopy}, {"memset.inline", "vpnnb", InlineFill},
  {"eh.typeid.for", "wp", TypeId},
  {"stacksave", "p", Instruction, op::StackSave}, {"stackrestore", "vp", StackRestore},
  {"va_start", "vp", VaStart}, {"va_copy", "vpp", VaCopy},
  {"load.relative", "ppn", LoadRelative}, {"arithmetic.fence", "FF", Identity},

  {"sadd.with.overflow", "OTT", Checked, op::AddOverflow}, {"uadd.with.overflow", "OTT", Checked, op::UAddOverflow},
  {"ssub.with.overflow", "OTT", Checked, op::SubOverflow}, {"usub.with.overflow", "OTT", Checked, op::USubOverflow},
  {"smul.with.overflow", "OTT", Checked, op::MulOverflow}, {"umul.with.overflow", "OTT", Checked, op::UMulOverflow},
  {"sadd.sat", "TTT", Saturating, op::AddSat}, {"uadd.sat", "TTT", Saturating, op::UAddSat},
  {"ssub.sat", "TTT", Saturating, op::SubSat}, {"usub.sat", "TTT", Saturating, op::USubSat},
  {"sshl.sat", "TTT", SaturatingShift, op::Sar}, {"ushl.sat", "TTT", SaturatingShift, op::Shr},
  {"smin", "TTT", Extreme, op::Min}, {"umin", "TTT", Extreme, op::UMin},
  {"smax", "TTT", Extreme, op::Max}, {"umax", "TTT", Extreme, op::UMax},
  {"scmp", "NTT", ThreeWay, op::Lt}, {"ucmp", "NTT", ThreeWay, op::ULt},
  {"abs", "TTb", Magnitude}, {"ctpop", "TT", Operation, op::Popcount},
  {"ctlz", "TTb", Operation, op::Clz}, {"cttz", "TTb", Operation, op::Ctz},
  {"bswap", "TT", Operation, op::BSwap}, {"bitreverse", "TT", Operation, op::BitReverse},
  {"fshl", "TTTT", Funnel, op::Rotl}, {"fshr", "TTTT", Funnel, op::Rotr}, {"ptrmask", "PPN", PointerMask},
  {"clmul", "TTT", CarrylessProduct},

  {"fabs", "FF", FloatMagnitude}, {"copysign", "FFF", CopySign}, {"fmuladd", "FFFF", MultiplyAdd},
  {"minnum", "FFF", FloatExtreme, op::Min}, {"maxnum", "FFF", FloatExtreme, op::Max},
  {"minimum", "FFF", FloatExtreme, op::Minimum}, {"maximum", "FFF", FloatExtreme, op::Maximum},
  {"minimumnum", "FFF", NumberExtreme, op::Minimum}, {"maximumnum", "FFF", NumberExtreme, op::Maximum},
  {"fptosi.sat", "NF", SaturatingConversion, op::FToSSat}, {"fptoui.sat", "NF", SaturatingConversion, op::FToUSat},
  {"convert.to.fp16", "HF", ToHalfBits}, {"convert.from.fp16", "FH", FromHalfBits},
  {"is.fpclass", "BFw", FloatClass}, {"canonicalize", "FF", Canonical}, {"powi", "FFw", IntegerPower},
  {"frexp", "EF", SplitExponent, 0, &rt::frexp},
  {"sincos", "DF", TwoResults, 0, &rt::sincos}, {"modf", "DF", TwoResults, 0, &rt::modf},
  native(library("sqrt", rt::sqrt), op::Sqrt), native(library("fma", rt::fma, "FFFF"), op::Fma),
  library("sin", rt::sin), library("cos", rt::cos), library("tan", rt::tan),
  library("asin", rt::asin), library("acos", rt::acos), library("atan", rt::atan),
  library("sinh", rt::sinh), library("cosh", rt::cosh), library("tanh", rt::tanh),
  library("exp", rt::exp), library("exp2", rt::exp2), library("exp10", rt::exp10),
  library("log", rt::log), library("log2", rt::log2), library("log10", rt::log10),
  library("pow", rt::pow, "FFF"), library("atan2", rt::atan2, "FFF"), library("ldexp", rt::ldexp, "FFW"),
  native(library("floor", rt::floor), op::Floor), native(library("ceil", rt::ceil), op::Ceil),
  native(library("trunc", rt::trunc), op::RoundZero), native(library("round", rt::round), op::RoundAway),
  native(library("roundeven", rt::roundeven), op::RoundEven),
  native(library("rint", rt::rint), op::Rint), native(library("nearbyint", rt::nearbyint), op::Rint),
  toInteger("lround", rt::lround, op::RoundAway), toInteger("llround", rt::llround, op::RoundAway),
  toInteger("lrint", rt::lrint, op::Rint), toInteger("llrint", rt::llrint, op::Rint),

  {"vector.reduce.add", "LT", Reduction, op::ReduceAdd}, {"vector.reduce.mul", "LT", Reduction, op::ReduceMul},
  {"vector.reduce.and", "LT", Reduction, op::ReduceAnd}, {"vector.reduce.or", "LT", Reduction, op::ReduceOr},
  {"vector.reduce.xor", "LT", Reduction, op::ReduceXor},
  {"vector.reduce.smin", "LT", Reduction, op::ReduceMin}, {"vector.reduce.smax", "LT", Reduction, op::ReduceMax},
  {"vector.reduce.umin", "LT", Reduction, op::ReduceUMin}, {"vector.reduce.umax", "LT", Reduction, op::ReduceUMax},
  {"vector.reduce.fadd", "LLF", Reduction, op::ReduceAdd}, {"vector.reduce.fmul", "LLF", Reduction, op::ReduceMul},
  {"vector.reduce.fmin", "LF", Reduction, op::ReduceMin}, {"vector.reduce.fmax", "LF", Reduction, op::ReduceMax},
  {"vector.reduce.fminimum", "LF", Reduction, op::ReduceMinimum},
  {"vector.reduce.fmaximum", "LF", Reduction, op::ReduceMaximum},
  {"masked.load", "ApwBA", MaskedAccess, op::MaskedLoad}, {"masked.store", "vApwB", MaskedAccess, op::MaskedStore},
  {"masked.gather", "APwBA", MaskedAccess, op::Gather}, {"masked.scatter", "vAPwB", MaskedAccess, op::Scatter},
  {"masked.expandload", "ApBA", PackedAccess}, {"masked.compressstore", "vApB", PackedAccess},
  {"experimental.vector.compress", "AABA", Compress},
  {"vector.reverse", "AA", Reverse}, {"vector.splice", "AAAw", Splice},
  {"vector.splice.left", "AAAw", Splice}, {"vector.splice.right", "AAAw", SpliceRight},
  {"vector.insert", "AAVn", InsertPart}, {"vector.extract", "AVn", ExtractPart},
  {"vector.interleave2", "VAA", Interleave}, {"vector.deinterleave2", "*A", Deinterleave},
  {"vector.interleave3", "VAAA", Interleave}, {"vector.deinterleave3", "*A", Deinterleave},
  {"vector.interleave4", "VAAAA", Interleave}, {"vector.deinterleave4", "*A", Deinterleave},
  {"vector.interleave5", "VAAAAA", Interleave}, {"vector.deinterleave5", "*A", Deinterleave},
  {"vector.interleave6", "VAAAAAA", Interleave}, {"vector.deinterleave6", "*A", Deinterleave},
  {"vector.interleave7", "VAAAAAAA", Interleave}, {"vector.deinterleave7", "*A", Deinterleave},
  {"vector.interleave8", "VAAAAAAAA", Interleave}, {"vector.deinterleave8", "*A", Deinterleave},
  {"vector.partial.reduce.add", "TTV", PartialSum}, {"experimental.vector.partial.reduce.add", "TTV", PartialSum},
  {"vector.partial.reduce.fadd", "FFV", PartialSum},
  {"experimental.vector.extract.last.active", "*AB*", LastActiveLane},
  {"experimental.stepvector", "T", Steps}, {"stepvector", "T", Steps},
  {"get.active.lane.mask", "Bnn", ActiveLanes}, {"experimental.cttz.elts", "nTb", FirstActiveLane},
};

// These names follow constrainedPrefix. So may those above that call the library or round.
inline constexpr Intrinsic constrained[] = {
  {"fadd", "FFF", FloatBinary, op::Add}, {"fsub", "FFF", FloatBinary, op::Sub}, {"fmul", "FFF", FloatBinary, op::Mul},
  {"fdiv", "FFF", FloatBinary, op::Div}, {"frem", "FFF", FloatBinary, op::Rem},
  {"fcmp", "BFF", QuietComparison}, {"fcmps", "BFF", SignallingComparison},
  {"fpext", "GF", FloatConversion, op::FExt}, {"fptrunc", "GF", FloatConversion, op::FTrunc},
  {"fptosi", "NF", FloatConversion, op::FToS}, {"fptoui", "NF", FloatConversion, op::FToU},
  {"sitofp", "FN", FloatConversion, op::SToF}, {"uitofp", "FN", FloatConversion, op::UToF},
};
// clang-format on

inline constexpr std::string_view constrainedPrefix = "llvm.experimental.constrained.";

// Stands for all that the target's own table has.
inline constexpr Intrinsic ofTarget{.kind = OfTarget};

}  // namespace table
}  // namespace usm::llvm
