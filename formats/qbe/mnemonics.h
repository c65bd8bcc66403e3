#pragma once

#include <array>
#include <string_view>

#include "engine/support/characters.h"
#include "isa/portable/opcodes.h"

// QBE's instructions, and a perfect hash of their names that the compiler finds.
namespace usm::qbe {

// A set of base types.
enum Results : uint8_t { NoResult = 0, W = 1, L = 2, S = 4, D = 8, WL = W | L, SD = S | D, WLSD = WL | SD };

constexpr Results resultsOf(Type type) {
  if (type == Type::I64) return L;
  if (type == Type::I32) return W;
  return type == Type::F32 ? S : D;
}

enum class Form : uint8_t {
  Unary,
  Binary,
  Cast,
  Load,
  Alloc,
  Phi,
  Call,
  Store,
  Blit,
  VaStart,
  DebugLocation,
  Jump,
  Branch,
  Return,
  Halt,
};

struct Mnemonic {
  std::string_view name;
  Form form;
  Results results = NoResult;
  Opcode opcode = 0;        // Load: the extension
  Type first = Type::None;  // of the operand, or of the value in memory. None: the result's type
  Type second = Type::None;
  uint8_t alignment = 0;
};

namespace table {
using namespace portable;
constexpr Type b = Type::I8, h = Type::I16, w = Type::I32, l = Type::I64, s = Type::F32, d = Type::F64;

constexpr Mnemonic binary(std::string_view name, Results results, Opcode opcode) {
  return {name, Form::Binary, results, opcode, Type::None, isShift(opcode) ? w : Type::None};
}
constexpr Mnemonic compare(std::string_view name, Opcode opcode, Type type) {
  return {name, Form::Binary, WL, opcode, type, type};
}
constexpr Mnemonic unary(std::string_view name, Results results, Opcode opcode, Type type = Type::None) {
  return {name, Form::Unary, results, opcode, type};
}
constexpr Mnemonic loads(std::string_view name, Results results, Type type, Opcode extension = SExt) {
  return {name, Form::Load, results, extension, type};
}
constexpr Mnemonic stores(std::string_view name, Type type) {
  return {.name = name, .form = Form::Store, .first = type};
}
constexpr Mnemonic alloc(std::string_view name, uint8_t alignment) {
  return {.name = name, .form = Form::Alloc, .results = L, .alignment = alignment};
}

// clang-format off
inline constexpr auto mnemonics = std::to_array<Mnemonic>({
  binary("add", WLSD, Add), binary("sub", WLSD, Sub), binary("mul", WLSD, Mul), binary("div", WLSD, Div),
  binary("udiv", WL, UDiv), binary("rem", WL, Rem), binary("urem", WL, URem),
  binary("and", WL, And), binary("or", WL, Or), binary("xor", WL, Xor),
  binary("shl", WL, Shl), binary("shr", WL, Shr), binary("sar", WL, Sar),
  unary("neg", WLSD, Neg), unary("copy", WLSD, core::Copy), {"cast", Form::Cast, WLSD},

  compare("ceqw", Eq, w),   compare("ceql", Eq, l),   compare("ceqs", Eq, s), compare("ceqd", Eq, d),
  compare("cnew", Ne, w),   compare("cnel", Ne, l),   compare("cnes", Ne, s), compare("cned", Ne, d),
  compare("csltw", Lt, w),  compare("csltl", Lt, l),  compare("clts", Lt, s), compare("cltd", Lt, d),
  compare("cslew", Le, w),  compare("cslel", Le, l),  compare("cles", Le, s), compare("cled", Le, d),
  compare("csgtw", Gt, w),  compare("csgtl", Gt, l),  compare("cgts", Gt, s), compare("cgtd", Gt, d),
  compare("csgew", Ge, w),  compare("csgel", Ge, l),  compare("cges", Ge, s), compare("cged", Ge, d),
  compare("cultw", ULt, w), compare("cultl", ULt, l), compare("culew", ULe, w), compare("culel", ULe, l),
  compare("cugtw", UGt, w), compare("cugtl", UGt, l), compare("cugew", UGe, w), compare("cugel", UGe, l),
  compare("cos", Ordered, s),    compare("cod", Ordered, d),
  compare("cuos", Unordered, s), compare("cuod", Unordered, d),

  unary("extsb", WL, SExt, b), unary("extsh", WL, SExt, h), unary("extsw", L, SExt, w),
  unary("extub", WL, ZExt, b), unary("extuh", WL, ZExt, h), unary("extuw", L, ZExt, w),
  unary("exts", D, FExt, s),   unary("truncd", S, FTrunc, d),
  unary("stosi", WL, FToS, s), unary("dtosi", WL, FToS, d), unary("stoui", WL, FToU, s),
  unary("dtoui", WL, FToU, d), unary("swtof", SD, SToF, w), unary("sltof", SD, SToF, l),
  unary("uwtof", SD, UToF, w), unary("ultof", SD, UToF, l),

  loads("load", WLSD, Type::None), loads("loadw", WL, w), loads("loadl", L, l),
  loads("loads", S, s), loads("loadd", D, d),
  loads("loadsb", WL, b),       loads("loadsh", WL, h),       loads("loadsw", WL, w),
  loads("loadub", WL, b, ZExt), loads("loaduh", WL, h, ZExt), loads("loaduw", WL, w, ZExt),
  stores("storeb", b), stores("storeh", h), stores("storew", w),
  stores("storel", l), stores("stores", s), stores("stored", d),
  alloc("alloc1", 1), alloc("alloc2", 2), alloc("alloc4", 4), alloc("alloc8", 8), alloc("alloc16", 16),
  {"blit", Form::Blit},

  {"phi", Form::Phi, WLSD}, {"call", Form::Call, WLSD},
  {"vastart", Form::VaStart}, unary("vaarg", WLSD, VaArg, l), {"dbgloc", Form::DebugLocation},
  {"jmp", Form::Jump}, {"jnz", Form::Branch}, {"ret", Form::Return}, {"hlt", Form::Halt},
});
// clang-format on

class PerfectHash {
 public:
  constexpr PerfectHash() {
    for (size_t row = 0; row < mnemonics.size(); row++) {
      const std::string_view name = mnemonics[row].name;
      for (size_t i = 0; i < name.size(); i++) keys_[row] |= static_cast<uint64_t>(name[i]) << 8 * i;
    }
    while (!tryMultiplier()) multiplier_ = multiplier_ * 6364136223846793005 + 2;
  }

  const Mnemonic* find(std::string_view word) const {
    if (word.size() > 8) return nullptr;
    const uint64_t key = loadPrefix(word.data(), word.size());
    const uint8_t row = rows_[slotOf(key)];
    return keys_[row] == key ? &mnemonics[row] : nullptr;
  }

 private:
  static constexpr unsigned slotBits = 11;

  constexpr size_t slotOf(uint64_t key) const { return key * multiplier_ >> (64 - slotBits); }
  constexpr bool tryMultiplier() {
    for (size_t row = 0; row < keys_.size(); row++) rows_[slotOf(keys_[row])] = static_cast<uint8_t>(row);
    for (size_t row = 0; row < keys_.size(); row++) {
      if (rows_[slotOf(keys_[row])] != row) return false;
    }
    return true;
  }

  uint64_t multiplier_ = 0x9E3779B97F4A7C15;
  std::array<uint64_t, mnemonics.size()> keys_{};
  std::array<uint8_t, size_t{1} << slotBits> rows_{};  // a slot that no name has may hold any row
};

inline constexpr PerfectHash perfectHash;

}  // namespace table

// Null for an unknown word, which must lie in the source.
inline const Mnemonic* findMnemonic(std::string_view word) { return table::perfectHash.find(word); }

}  // namespace usm::qbe
