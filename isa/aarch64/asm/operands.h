#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>
#include <string_view>

#include "assembly/syntax/operand_text.h"
#include "isa/aarch64/registers.h"

// The operands of an A64 instruction, as the GNU assembler spells them.
namespace usm::aarch64 {

// The letter that starts a register's name, as an index here, is its Mention::view.
constexpr std::string_view viewLetters = "xwvqdshb";
enum : uint8_t { ViewX, ViewW, ViewV };

struct RegisterName {
  std::string_view text;
  MachineRegister reg = noMachineRegister;  // none if it is virtual
  uint8_t view = ViewX;

  bool isGeneral() const { return view <= ViewW; }
  bool isSameAs(const RegisterName& other) const;
};

// The register whose name starts the text.
std::optional<RegisterName> matchRegister(std::string_view text);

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
  RegisterName name;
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

struct Shift {
  enum class Kind : uint8_t { Left, Right, Other, Extend };

  Kind kind = Kind::Left;
  uint8_t extendedBytes = 8;
  std::string_view amount;  // may be empty for an extension
};
std::optional<Shift> parseShift(std::string_view text);

// `#:lo12:symbol` gives `lo12` and `symbol`.
struct Immediate {
  std::string_view relocation;
  std::string_view expression;
};
Immediate parseImmediate(std::string_view text);
// A decimal or hexadecimal number with an optional sign, which needs no reader to evaluate it.
std::optional<int64_t> parseNumber(std::string_view text);

// Whether it names a register of SVE or SME.
bool isScalable(std::string_view operand);

}  // namespace usm::aarch64
