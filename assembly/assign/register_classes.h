#pragma once

#include <array>
#include <unordered_map>

#include "assembly/analysis/routines.h"

namespace usm::assembly {

constexpr size_t maskedRegisterCount = 64;
using RegisterBytes = std::array<ByteMask, maskedRegisterCount>;
RegisterMask registersIn(const RegisterBytes& bytes);
// What the convention preserves of a callee-saved register.
constexpr ByteMask preservedBytes = lowBytes(preservedSize);

// The machine's registers, as those who assign them see them.
struct RegisterClasses {
  explicit RegisterClasses(const Listing& listing);

  RegisterMask inBank(Bank bank) const { return bank == Bank::Float ? floats : tracked & ~floats; }
  ByteMask wholeOf(MachineRegister reg) const {
    return (maskOf(reg) & floats) != 0 ? wholeVector : wholeGeneral;
  }
  std::vector<MachineRegister> cheapestFirst(RegisterMask registers) const;

  RegisterMask tracked = 0;  // all but the flags, the stack pointer, the link register and constants
  RegisterMask usable = 0;   // those that may be taken
  RegisterMask floats = 0;
  RegisterMask calleeSaved = 0;
  RegisterMask scratch = 0;
  RegisterMask framePointer = 0;
  RegisterMask linkerScratch = 0;
  RegisterMask arguments = 0;  // without the static chain, which no function of another file takes in C
  RegisterMask lowByteArguments = 0;
  RegisterMask results = 0;
  RegisterMask firstResult = 0;
  ByteMask wholeVector = 0;
};

// A machine register's number, or a higher one for a virtual register.
using Variable = uint32_t;

// The variables of one routine.
class Variables {
 public:
  struct Virtual {
    std::string_view name;
    Bank bank;
  };

  // Fails for a name that is used in two banks.
  Variables(const Listing& listing, const Routine& routine);

  size_t count() const { return firstVirtual + virtuals_.size(); }
  bool hasVirtuals() const { return !virtuals_.empty(); }
  static bool isVirtual(Variable variable) { return variable >= firstVirtual; }
  const Virtual& operator[](Variable variable) const { return virtuals_[variable - firstVirtual]; }
  Variable of(const Statement& statement, const Mention& mention) const {
    return mention.isVirtual() ? numbers_.at(mention.virtualName(statement.text)) : mention.reg;
  }

  // After the registers that a mask can hold, and a few that it cannot, such as the flags.
  static constexpr Variable firstVirtual = maskedRegisterCount + 8;

 private:
  std::vector<Virtual> virtuals_;
  std::unordered_map<std::string_view, Variable> numbers_;
};

// An unwritten operand that only clears the upper part of a register, as vzeroupper does to them all.
inline bool isUpperClear(const Mention& mention) {
  return mention.length == 0 && mention.reads == 0 && (mention.writes & 1) == 0;
}

// The machine registers that an instruction names or implies, but for those whose upper bytes it only clears.
RegisterMask mentionedBy(const Listing& listing, StatementId statement);
RegisterMask mentionedBy(const Listing& listing, const Routine& routine);
bool hasVirtuals(const Listing& listing, StatementId statement);

}  // namespace usm::assembly
