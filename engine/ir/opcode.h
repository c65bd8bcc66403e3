#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "engine/ir/operand.h"

namespace usm {

// An index into the one table of rows, to which each loaded ISA appends its own.
using Opcode = uint16_t;

// What every ISA has.
namespace core {
enum : Opcode {
  Phi,    // one definition; uses are pairs of a predecessor and a value. A missing pair is undefined
  Copy,   // one definition and one use
  Entry,  // machine code: defines the values that arrive in registers, and asks for a frame
  // Exceptions: see engine/ir/exceptions.h.
  Unwind,   // ends the block of an invoke. Its uses are the normal successor and the landing pad
  Landing,  // opens a landing pad. Defines the exception and the selector; uses the personality and clauses
  // An instruction of GNU assembly: its record holds the text, and its operands are the registers that it
  // writes and reads.
  Asm,
  AsmCall,
  AsmJump,  // its successors follow the registers
  AsmReturn,
};
constexpr Opcode Count = AsmReturn + 1;
constexpr bool owns(Opcode opcode) { return opcode < Count; }
constexpr bool isAssembly(Opcode opcode) {
  return opcode == Asm || opcode == AsmCall || opcode == AsmJump || opcode == AsmReturn;
}
}  // namespace core

enum class Bank : uint8_t { Integer, Float, Special };
constexpr size_t allocatableBankCount = 2;

constexpr Bank bankOf(Type type) {
  if (isInteger(type)) return Bank::Integer;
  return type == Type::Flags ? Bank::Special : Bank::Float;
}

// What one operand of a machine instruction may be, and what the instruction does with it.
struct OperandRole {
  enum class Accepts : uint8_t {
    Register,
    Immediate,
    Symbol,
    Block,
    Base,   // of an address: a register, slot, symbol, constant in memory or nothing. An Index follows
    Index,  // a register of the role's bank, or nothing
  };
  static constexpr uint8_t untied = 0xFF;

  Accepts accepts = Accepts::Register;
  Bank bank = Bank::Integer;
  uint16_t bits = 64;
  MachineRegister fixed = noMachineRegister;
  uint8_t tiedUse = untied;     // a definition that overwrites this use: two-address forms, partial writes
  bool isEarly : 1 = false;     // a definition written before all uses are read
  bool isImplicit : 1 = false;  // may be left out, along with all later definitions or uses
  uint8_t format = 0;           // the target's own: how the operand is checked, encoded and printed

 private:
  // Above its callers, or clang cannot use it in a constant expression.
  template <class T>
  constexpr OperandRole changed(T OperandRole::* member, T value) const {
    OperandRole role = *this;
    role.*member = value;
    return role;
  }

 public:
  constexpr OperandRole in(MachineRegister reg) const { return changed(&OperandRole::fixed, reg); }
  constexpr OperandRole tiedTo(uint8_t use) const { return changed(&OperandRole::tiedUse, use); }
  constexpr OperandRole early() const {
    OperandRole role = *this;
    role.isEarly = true;
    return role;
  }
  constexpr OperandRole implicit() const {
    OperandRole role = *this;
    role.isImplicit = true;
    return role;
  }
  constexpr OperandRole as(uint8_t newFormat) const { return changed(&OperandRole::format, newFormat); }
};

namespace trait {
enum : uint32_t {
  Terminator = 1U << 0,   // ends its block; its Block operands are all of the successors
  Conditional = 1U << 1,  // its two blocks, "taken" and "not taken", end its explicit operands
  ReadsMemory = 1U << 2,
  WritesMemory = 1U << 3,
  Effect = 1U << 4,       // must run even if nothing reads its results
  Call = 1U << 5,         // overwrites the caller-saved registers; arguments and results follow the roles
  Return = 1U << 6,       // results follow the roles
  Commutative = 1U << 7,  // the first two uses may change places
  MoreBlocks = 1U << 8,   // any number of blocks follow the roles
  // For dialects.
  Text = 1U << 9,           // its uses are bytes, and are written as one string
  MakesRecord = 1U << 10,   // defines the address of a record that never changes, with 8 bytes for each use
  ReadsField = 1U << 11,    // of such a record: its uses are the record and the field's number
  CallsThrough = 1U << 12,  // calls field 0 of its first use, with all of its uses as the arguments
  // For hardware again.
  MoreRegisters = 1U << 13,  // any number of registers that it writes or reads follow the roles
  FirstOfIsa = 1U << 14,     // the bits from here on are each ISA's own
};
}

// One instruction form. The verifier, SSA construction, the allocator, the printers and the encoder
// all read this row. Forms that differ only in their operands may share a name.
struct OpcodeRow {
  static constexpr size_t roleLimit = 8;

  std::array<char, 24> spelling{};  // inline, so that loading a table relocates nothing
  uint32_t traits = 0;
  uint8_t defCount = 0;  // of roles, which only machine instructions have
  uint8_t useCount = 0;
  std::array<OperandRole, roleLimit> roles{};
  uint64_t encoding = 0;  // the target's own

  constexpr OpcodeRow() = default;
  constexpr OpcodeRow(std::string_view name, uint32_t rowTraits, std::initializer_list<OperandRole> defs = {},
                      std::initializer_list<OperandRole> uses = {}, uint64_t rowEncoding = 0)
      : traits(rowTraits), encoding(rowEncoding) {
    appendToName(name);
    for (const OperandRole& role : defs) roles.at(defCount++) = role;
    for (const OperandRole& role : uses) roles.at(defCount + useCount++) = role;
  }

  constexpr void appendToName(std::string_view suffix) {
    size_t length = name().size();
    for (const char c : suffix) spelling.at(length++) = c;
    spelling.at(length) = '\0';
  }
  constexpr std::string_view name() const { return spelling.data(); }
  constexpr bool has(uint32_t anyOf) const { return (traits & anyOf) != 0; }
  constexpr const OperandRole& def(size_t i) const { return roles[i]; }
  constexpr const OperandRole& use(size_t i) const { return roles[defCount + i]; }
};

// For a target's predicates on its own operations, which should not depend on the order of their enumeration.
template <class Operation, class... Members>
constexpr bool isAnyOf(Operation operation, Members... members) {
  return ((operation == members) || ...);
}

}  // namespace usm
