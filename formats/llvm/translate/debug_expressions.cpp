// The operations are those of DWARF 5, section 2.5.1, and of LLVM's LangRef, "DIExpression".
#include "formats/llvm/translate/debug_expressions.h"

#include <algorithm>
#include <string>

#include "engine/support/leb128.h"

namespace usm::llvm {
namespace {

enum DebugOperation : uint16_t {
  OpDeref = 0x06,
  OpConstu = 0x10,
  OpConsts = 0x11,
  OpShl = 0x24,
  OpShr = 0x25,
  OpShra = 0x26,
  OpLit0 = 0x30,
  OpDerefSize = 0x94,
  OpStackValue = 0x9F,
  OpFragment = 0x1000,
  OpConvert = 0x1001,
  OpSignedBits = 0x1006,
  OpUnsignedBits = 0x1007,
};

struct DebugOperationRow {
  enum class Use : uint8_t { Plain, ReadsHighBits, Inexpressible };

  std::string_view name;
  uint16_t code;
  uint8_t operandCount = 0;
  Use use = Use::Plain;
};

constexpr auto high = DebugOperationRow::Use::ReadsHighBits;
constexpr auto inexpressible = DebugOperationRow::Use::Inexpressible;
// Any other is inexpressible too, and is taken to have no operands.
// clang-format off
constexpr DebugOperationRow debugOperations[] = {
    {"deref", OpDeref}, {"LLVM_fragment", OpFragment, 2}, {"stack_value", OpStackValue}, {"plus_uconst", 0x23, 1},
    {"constu", OpConstu, 1}, {"consts", OpConsts, 1}, {"LLVM_convert", OpConvert, 2}, {"deref_size", OpDerefSize, 1},
    {"dup", 0x12}, {"over", 0x14}, {"swap", 0x16}, {"and", 0x1A}, {"minus", 0x1C}, {"mul", 0x1E}, {"neg", 0x1F},
    {"not", 0x20}, {"or", 0x21}, {"plus", 0x22}, {"shl", OpShl}, {"xor", 0x27}, {"lit0", OpLit0},
    {"div", 0x1B, 0, high}, {"mod", 0x1D, 0, high}, {"shr", OpShr, 0, high}, {"shra", OpShra, 0, high},
    {"eq", 0x29, 0, high}, {"ge", 0x2A, 0, high}, {"gt", 0x2B, 0, high}, {"le", 0x2C, 0, high},
    {"lt", 0x2D, 0, high}, {"ne", 0x2E, 0, high},
    {"regx", 0x90, 1, inexpressible}, {"bregx", 0x92, 2, inexpressible},
    {"LLVM_tag_offset", 0x1002, 1, inexpressible}, {"LLVM_entry_value", 0x1003, 1, inexpressible},
    {"LLVM_arg", 0x1005, 1, inexpressible}, {"LLVM_extract_bits_sext", OpSignedBits, 2},
    {"LLVM_extract_bits_zext", OpUnsignedBits, 2},
};
// clang-format on

// DWARF's own conversion has to name a type, so this extends the low bits with two shifts.
bool appendConversion(std::string& bytes, uint64_t bits, uint64_t encoding) {
  constexpr uint64_t signedEncoding = 0x05;
  constexpr uint64_t unsignedEncoding = 0x07;
  if (bits - 1 >= 64 || (encoding != signedEncoding && encoding != unsignedEncoding)) return false;
  if (bits == 64) return true;
  for (const DebugOperation shift : {OpShl, encoding == signedEncoding ? OpShra : OpShr})
    bytes += {OpConstu, static_cast<char>(64 - bits), static_cast<char>(shift)};
  return true;
}

// From an address to the value of a bit field there.
bool appendBitField(std::string& bytes, uint64_t offset, uint64_t size, bool isSigned) {
  if (offset >= 64 || size - 1 >= 64 - offset) return false;
  bytes += {static_cast<char>(OpDerefSize), static_cast<char>((offset + size + 7) / 8)};
  bytes += {OpConstu, static_cast<char>(64 - offset - size), OpShl};
  bytes += {OpConstu, static_cast<char>(64 - size), static_cast<char>(isSigned ? OpShra : OpShr)};
  return true;
}

bool appendOperation(std::string& bytes, uint64_t code, std::span<const uint64_t> operands) {
  if (code == OpConvert) return appendConversion(bytes, operands[0], operands[1]);
  bytes += static_cast<char>(code);
  if (code == OpConsts) {
    putSigned(bytes, static_cast<int64_t>(operands[0]));
  } else if (!operands.empty()) {
    putUnsigned(bytes, operands[0]);
  }
  return code != OpDerefSize || operands[0] - 1 < 8;
}

}  // namespace

DebugExpression translateExpression(std::span<const uint64_t> elements, SourceMap& keeper) {
  constexpr size_t longestExpression = 256;  // in bytes: each note that names it gets a copy in the object
  DebugExpression result;
  if (elements.empty()) return result;
  result.startsWithConstant = elements[0] == OpConstu || elements[0] == OpConsts;
  const bool startsWithConversion = elements[0] == OpConvert;
  std::string bytes;
  while (!elements.empty()) {
    const uint64_t code = elements[0];
    const auto* const row = std::ranges::find(debugOperations, code, &DebugOperationRow::code);
    const bool isKnown = row != std::end(debugOperations);
    const size_t count = isKnown ? row->operandCount : 0;
    if (count >= elements.size()) return {.isExpressible = false};
    const std::span<const uint64_t> operands = elements.subspan(1, count);
    elements = elements.subspan(1 + count);
    if (code == OpFragment) {
      if (!elements.empty() || operands[0] > INT32_MAX || operands[1] - 1 >= INT32_MAX)
        return {.isExpressible = false};
      result.piece = {static_cast<uint32_t>(operands[0]), static_cast<uint32_t>(operands[1])};
    } else if (!isKnown || row->use == inexpressible || result.isStackValue) {
      result.isExpressible = false;
    } else if (code == OpSignedBits || code == OpUnsignedBits) {
      result.isExpressible &= appendBitField(bytes, operands[0], operands[1], code == OpSignedBits);
      result.isStackValue = result.readsBitField = true;
    } else if (code == OpStackValue) {
      result.isStackValue = true;
    } else {
      result.isExpressible &= appendOperation(bytes, code, operands);
      result.endsInDeref = code == OpDeref;
      result.readsHighBits |= !startsWithConversion && (row->use == high || code == OpConvert);
    }
  }
  result.isExpressible &= bytes.size() <= longestExpression;
  if (result.isExpressible && !bytes.empty()) result.operations = keeper.keep(std::move(bytes));
  return result;
}

std::optional<uint64_t> debugOperationNamed(std::string_view name) {
  constexpr std::string_view prefix = "DW_OP_";
  if (!name.starts_with(prefix)) return std::nullopt;
  const auto* const row =
      std::ranges::find(debugOperations, name.substr(prefix.size()), &DebugOperationRow::name);
  return row != std::end(debugOperations) ? std::optional<uint64_t>(row->code) : std::nullopt;
}

}  // namespace usm::llvm
