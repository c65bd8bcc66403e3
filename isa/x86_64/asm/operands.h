#pragma once

#include <optional>
#include <string>

#include "assembly/syntax/syntax.h"
#include "isa/x86_64/asm/roles.h"

// The operands of AT&T assembly.
namespace usm::x86_64 {

struct Register {
  Kind kind = Kind::Quad;
  MachineRegister reg = noMachineRegister;  // none if it is virtual, or of a kind that is not mentioned
  std::string_view text;                    // empty if it is implied

  bool isSameAs(const Register& other) const {
    return kind == other.kind && reg == other.reg &&
           (reg != noMachineRegister || virtualName() == other.virtualName());
  }
  std::string_view virtualName() const { return text.substr(text.find('<') + 1); }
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
