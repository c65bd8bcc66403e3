#pragma once

#include <array>
#include <optional>
#include <string>

#include "assembly/syntax/syntax.h"
#include "isa/x86_64/registers.h"

// The operands of AT&T assembly.
namespace usm::x86_64 {

// What an operand can be. Those up to Ymm are the views of a Mention.
enum class Kind : uint8_t {
  Byte,
  High,
  Word,
  Long,
  Quad,
  Xmm,
  Ymm,
  Mmx,
  Stack,
  Segment,
  Rip,
  Immediate,
  Memory
};

constexpr unsigned bitOf(Kind kind) { return 1U << static_cast<unsigned>(kind); }
constexpr bool isGeneral(Kind kind) { return kind <= Kind::Quad; }
constexpr bool isVector(Kind kind) { return kind == Kind::Xmm || kind == Kind::Ymm; }
constexpr bool isMentioned(Kind kind) { return kind <= Kind::Ymm; }
constexpr unsigned sizeOf(Kind kind) {
  constexpr std::array<uint8_t, 13> sizes{1, 1, 2, 4, 8, 16, 32, 8, 10, 2, 8, 0, 0};
  return sizes[static_cast<size_t>(kind)];
}
constexpr Kind generalOfSize(unsigned size) {
  if (size == 1) return Kind::Byte;
  if (size == 2) return Kind::Word;
  return size == 4 ? Kind::Long : Kind::Quad;
}

struct Register {
  Kind kind = Kind::Quad;
  MachineRegister reg = noMachineRegister;  // none if it is virtual, or of a kind that is not mentioned
  std::string_view text;                    // empty if it is implied

  assembly::NamedRegister named() const {
    return {text, reg, isVector(kind) ? Bank::Float : Bank::Integer, static_cast<uint8_t>(kind)};
  }
  bool isSameAs(const Register& other) const { return kind == other.kind && named().isSameAs(other.named()); }
};

struct WrittenOperand {
  Kind kind = Kind::Memory;
  Register value;               // if it is a register
  std::string_view expression;  // an immediate's, or a displacement, which may be empty
  std::optional<Register> base;
  std::optional<Register> index;
  bool isScaled = false;
  bool hasSegment = false;  // %fs or %gs: the others have no effect
  bool hasStar = false;

  bool isBareExpression() const { return kind == Kind::Memory && !base && !index && !hasSegment && !hasStar; }
  bool isRipRelative() const { return base && base->kind == Kind::Rip; }
};

// An expression around its relocation operator: `before@name after`.
struct Relocated {
  std::string_view before;
  std::string_view name;
  std::string_view after;
};

// `name` is in lower case, without its `%`.
std::optional<Register> findNamedRegister(std::string_view name);
std::string spellRegister(MachineRegister reg, Kind kind);

// Fails, naming `mnemonic`, for what is no operand.
WrittenOperand parseOperand(std::string_view text, std::string_view mnemonic, Location location);
Relocated splitRelocation(std::string_view expression);
// Has no value if it has a relocation operator.
std::optional<int64_t> evaluate(std::string_view expression, assembly::InstructionSink& sink);

}  // namespace usm::x86_64
