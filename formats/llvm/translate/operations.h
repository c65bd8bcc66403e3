#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "engine/support/error.h"
#include "isa/portable/opcodes.h"

// The operations and predicates of LLVM's instructions. Where one portable opcode does the work, that is the
// enumerator's value.
namespace usm::llvm {

enum class IntegerOperation : Opcode {
  Add = portable::Add,
  Sub = portable::Sub,
  Mul = portable::Mul,
  SDiv = portable::Div,
  UDiv = portable::UDiv,
  SRem = portable::Rem,
  URem = portable::URem,
  And = portable::And,
  Or = portable::Or,
  Xor = portable::Xor,
  Shl = portable::Shl,
  LShr = portable::Shr,
  AShr = portable::Sar,
};

enum class FloatOperation : uint8_t { Add, Sub, Mul, Div, Rem };

enum class IntegerPredicate : Opcode {
  Eq = portable::Eq,
  Ne = portable::Ne,
  SLt = portable::Lt,
  SLe = portable::Le,
  SGt = portable::Gt,
  SGe = portable::Ge,
  ULt = portable::ULt,
  ULe = portable::ULe,
  UGt = portable::UGt,
  UGe = portable::UGe,
};

// The set of outcomes for which a comparison of floats holds. LLVM numbers its predicates in this way.
struct FloatPredicate {
  enum Outcome : unsigned { Equal = 1, Greater = 2, Less = 4, Unordered = 8 };
  unsigned outcomes = 0;
};

// A name's position is its set of outcomes.
inline constexpr std::array<std::string_view, 16> floatPredicateNames{
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
    "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};

// The casts that change a number. The others keep its bits.
enum class Conversion : Opcode {
  Trunc = portable::Trunc,
  ZExt = portable::ZExt,
  SExt = portable::SExt,
  FpTrunc = portable::FTrunc,
  FpExt = portable::FExt,
  SiToFp = portable::SToF,
  UiToFp = portable::UToF,
  FpToSi = portable::FToS,
  FpToUi = portable::FToU,
};

// clang-format off
enum class AtomicOperation : uint8_t {
  Exchange, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin, FAdd, FSub, FMax, FMin,
  FMaximum, FMinimum, WrappingIncrement, WrappingDecrement, ConditionalSub, SaturatingSub,
};
// clang-format on

inline AtomicOperation atomicOperationNamed(std::string_view name, Location location) {
  static constexpr std::array<std::string_view, 21> names{
      "xchg", "add",      "sub",      "and",       "nand",      "or",        "xor",
      "max",  "min",      "umax",     "umin",      "fadd",      "fsub",      "fmax",
      "fmin", "fmaximum", "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"};
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) fail(location, "'atomicrmw {}' is not supported", name);
  return static_cast<AtomicOperation>(found - names.begin());
}

}  // namespace usm::llvm
