#pragma once

#include <span>
#include <vector>

#include "assembly/syntax/instruction.h"
#include "isa/aarch64/asm/operands.h"

// The patterns of roles_table.h, decoded.
namespace usm::aarch64 {

// The flags in the order of the `nzcv` immediates.
enum : assembly::ByteMask { FlagV = 1, FlagC = 2, FlagZ = 4, FlagN = 8, AllFlags = 15 };

struct Role {
  bool reads = false;
  bool writes = false;
  assembly::Mention::Use use = assembly::Mention::Use::Computed;
};

enum class Part : uint8_t {
  Whole,
  Byte,
  Half,
  Word,
  Fit,
  Lower,
  Upper,
  Next,
  Even,
  Odd,
  Narrow,
  Top,
  Complex
};
enum class Addressing : uint8_t { Any, Unscaled, Pair, Signed, List, Base };

// What one written operand may be.
struct Slot {
  enum class Type : uint8_t { Value, Float, Address, Target, Shift, Condition, Keyword, Prefetch, Memory };

  std::string_view keywords;
  Type type = Type::Value;
  Role role;
  uint8_t kinds = TextOperand::Expression;
  Part part = Part::Whole;
  Addressing addressing = Addressing::Any;
  bool isOptional = false;
};

// What is known of an instruction beyond the roles of its operands.
enum class Action : uint8_t {
  None,
  // Values, and the bytes that an immediate selects.
  Copy,
  Sign,
  Constant,
  Complement,
  Insert16,
  Add,
  Subtract,
  Compare,
  And,
  AndNot,
  Or,
  ShiftLeft,
  ShiftRight,
  Extract,
  FromField,
  ToField,
  Bitfield,
  InsertFlags,
  // Memory.
  Load,
  LoadSigned,
  LoadInterleaved,
  LoadReplicated,
  LoadLiteral,
  Store,
  StoreInterleaved,
  StoreExclusive,
  Atomic,
  AtomicPair,
  ZeroBlock,
  // Control.
  Jump,
  Branch,
  BranchIf,
  BranchOnBit,
  Call,
  IndirectJump,
  IndirectCall,
  Return,
  Stop,
  Syscall,
  Hint,
};

struct RoleForm {
  static constexpr size_t mostSlots = 5;

  boost::container::static_vector<Slot, mostSlots> slots;
  std::vector<assembly::Mention> implied;
  Action action = Action::None;
  bool cancels = false;
  bool isLandingPad = false;
};

// The first form of the mnemonic that the operands fit. Fails if there is none.
const RoleForm& findForm(std::string_view mnemonic, std::span<const TextOperand> operands, Location location);

// The flags that a condition such as `ge` asks about.
std::optional<assembly::ByteMask> flagsOfCondition(std::string_view name);
// A mention of a general register or the flags that is not written out.
assembly::Mention impliedMention(MachineRegister reg, assembly::ByteMask reads, assembly::ByteMask writes);

}  // namespace usm::aarch64
