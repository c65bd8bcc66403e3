#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>
#include <string_view>

#include "assembly/syntax/operand_text.h"
#include "assembly/syntax/syntax.h"
#include "isa/aarch64/registers.h"

// The operands of an A64 instruction, as the GNU assembler spells them.
namespace usm::aarch64 {

// The letter that starts a register's name, as an index here, is its Mention::view.
constexpr std::string_view viewLetters = "xwvqdshb";
enum : uint8_t { ViewX, ViewW, ViewV };

using assembly::NamedRegister;

// The register whose name starts the text.
std::optional<NamedRegister> matchRegister(std::string_view text);

struct TextOperand {
  enum Kind : uint8_t {
    Expression = 1,  // or a keyword, or anything else that is none of the following
    General = 2,     // x0
    Scalar = 4,      // d0
    Vector = 8,      // v0.4s
    Lane = 16,       // v0.s[1]
    List = 32,       // {v0.4s, v1.4s}
    LaneList = 64,   // {v0.s, v1.s}[1]
    Memory = 128,
  };

  std::string_view text;
  std::string_view laneIndex;
  NamedRegister name;
  Kind kind = Expression;
  uint8_t size = 0;  // in bytes, as is the next
  uint8_t elementSize = 0;
};

// Lists and addresses are only recognised, and the two functions below take them apart.
TextOperand parseOperand(std::string_view text);

// Each is a Vector or a Lane. The middle of a range has no text for its name.
using RegisterList = boost::container::static_vector<TextOperand, 4>;
RegisterList parseList(std::string_view text, Location location);

struct TextAddress {
  TextOperand base;
  TextOperand offset;  // a register or an expression; with no text if there is none
  bool isPreIndexed = false;
};
TextAddress parseAddress(std::string_view text, Location location);

struct TextShift {
  enum class Kind : uint8_t { Left, Right, Other, Extend };

  Kind kind = Kind::Left;
  uint8_t extendedBytes = 8;
  std::string_view amount;  // may be empty for an extension
};
std::optional<TextShift> parseShift(std::string_view text);

// `#:lo12:symbol` gives `lo12` and `symbol`.
struct Immediate {
  std::string_view relocation;
  std::string_view expression;
};
Immediate parseImmediate(std::string_view text);

// The flags in the order of the `nzcv` immediates.
enum : assembly::ByteMask { FlagV = 1, FlagC = 2, FlagZ = 4, FlagN = 8, AllFlags = 15 };
// The flags that a condition such as `ge` asks about.
std::optional<assembly::ByteMask> flagsOfCondition(std::string_view name);

// Whether it names a register of SVE or SME.
bool isScalable(std::string_view operand);

}  // namespace usm::aarch64
