#pragma once

#include <array>

#include "assembly/syntax/instruction.h"
#include "assembly/syntax/role_table.h"
#include "isa/x86_64/registers.h"

// The patterns of roles_table.h, decoded.
namespace usm::x86_64 {

using assembly::ByteMask;
using assembly::Mention;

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

// The direction flag is not among them: the convention keeps it clear, and nothing that is added changes it.
enum Flag : uint8_t { Carry = 1, Parity = 2, Adjust = 4, Zero = 8, Sign = 16, Overflow = 32, AllFlags = 63 };

struct OperandRole {
  enum class Access : uint8_t { In, Out, InOut, Dest, Scalar, Merge, Address, Ignored };
  // How the immediate selects the bytes.
  enum class Pick : uint8_t { None, Lane, OtherLanes, ByBit0, ByBit4 };

  ByteMask part = ~ByteMask{0};
  uint16_t kinds = 0;       // bitOf each
  uint16_t memorySize = 0;  // 0 for the operation's
  Access access = Access::In;
  Mention::Use use = Mention::Use::Computed;
  Pick pick = Pick::None;
  uint8_t laneSize = 0;
  uint8_t divisor = 0;                        // if not 0, a vector has the operation's length over this
  uint8_t indexDivisor = 0;                   // likewise for the index of a gather
  MachineRegister fixed = noMachineRegister;  // the register, or the base of the address
  bool isSized = false;                       // a general register has the operation's size
  bool isImplied = false;
  bool isEveryVector = false;
  bool isLabel = false;
  bool mayKeep = false;
  bool isEarly = false;

  bool isRead() const {
    return access == Access::In || access == Access::InOut || access == Access::Dest ||
           access == Access::Scalar;
  }
  bool isWritten() const { return access >= Access::Out && access <= Access::Merge; }
};

// What is known of an instruction beyond its roles.
enum class Action : uint8_t {
  None,
  Move,
  Exchange,
  Lea,
  Add,
  Subtract,
  Increment,
  Decrement,
  And,
  Or,
  Xor,
  Test,
  Compare,
  ShiftLeft,
  Shift,
  BitString,
  Push,
  Pop,
  Enter,
  Leave,
  String,
  Jump,
  Branch,
  Call,
  Return,
  Stop,
  Landing,
};

struct Form {
  std::span<const OperandRole> roles() const { return {storage.data(), roleCount}; }

  std::array<OperandRole, 10> storage;
  uint8_t roleCount = 0;
  uint8_t writtenCount = 0;  // the roles that are not implied, which come first
  uint8_t sizes = 0;         // the sum of those that a suffix may give: 1, 2, 4, 8, and 16 or 32 for x or y
  uint8_t flagsTested = 0;
  uint8_t flagsCopied = 0;
  uint8_t flagsSet = 0;
  Action action = Action::None;
  bool isVex = false;
  bool hasMmx = false;
  bool isConditional = false;
  bool isIdiom = false;
  bool isAligned = false;
  bool isUnaligned = false;
};

class FormTable {
 public:
  FormTable();

  std::span<const uint32_t> find(std::string_view mnemonic) const { return names_.findIndices(mnemonic); }
  const Form& form(uint32_t index, bool isVex) const { return forms_[2 * index + (isVex ? 1 : 0)]; }

 private:
  assembly::RoleTable names_;
  std::vector<Form> forms_;
};

const FormTable& formTable();

}  // namespace usm::x86_64
