#pragma once

#include "assembly/syntax/role_table.h"
#include "isa/x86_64/asm/operands.h"

// The patterns of roles_table.h, decoded.
namespace usm::x86_64 {

using assembly::ByteMask;
using assembly::Mention;

// The direction flag is not among them: the convention keeps it clear, and nothing that is added changes it.
enum Flag : uint8_t { Carry = 1, Parity = 2, Adjust = 4, Zero = 8, Sign = 16, Overflow = 32, AllFlags = 63 };

// A suffix's place here is the logarithm of the size that it gives.
constexpr std::string_view suffixLetters = "bwlqxy";

// For memory, `fixed` is the base of the address.
struct Role : assembly::OperandRole {
  // How VEX makes two operands of it.
  enum class Split : uint8_t { None, Dest, Scalar, Merge };
  // How the immediate selects the bytes.
  enum class Pick : uint8_t { None, Lane, OtherLanes, ByBit0, ByBit4 };

  bool addKind(std::string_view word);
  bool addDetail(std::string_view word);

  uint16_t kinds = 0;       // bitOf each
  uint16_t memorySize = 0;  // 0 for the operation's
  Split split = Split::None;
  Pick pick = Pick::None;
  uint8_t laneSize = 0;
  uint8_t divisor = 0;       // if not 0, a vector has the operation's length over this
  uint8_t indexDivisor = 0;  // likewise for the index of a gather
  bool isSized = false;      // a general register has the operation's size
  bool isEveryVector = false;
  bool mayKeep = false;
  bool isIgnored = false;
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
};

struct AssemblyForm : assembly::BasicForm<Role> {
  static constexpr size_t mostRoles = 10;

  bool addTrait(std::string_view word);
  bool calls() const { return flow == assembly::Flow::Call || flow == assembly::Flow::IndirectCall; }

  uint8_t sizes = 0;  // the sum of those that a suffix may give
  Action action = Action::None;
  bool isVex = false;
  bool hasMmx = false;
  bool isAligned = false;
  bool isUnaligned = false;
};

// Each pattern has a legacy form and one with VEX.
class FormTable : public assembly::FormTable<AssemblyForm> {
 public:
  FormTable();

  const AssemblyForm& form(uint32_t index, bool isVex) const {
    return isVex ? vexForms_[index] : forms()[index];
  }

 private:
  std::vector<AssemblyForm> vexForms_;
};

const FormTable& formTable();

}  // namespace usm::x86_64
