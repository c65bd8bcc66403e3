#pragma once

#include <vector>

#include "assembly/reader/listing.h"

namespace usm::assembly {

// The remainders modulo the stack's alignment that a value may have, a bit each.
using Residues = uint16_t;
constexpr Residues anyResidue = 0xFFFF;
static_assert(std::popcount(anyResidue) == stackAlignment);

// Which bytes of a register hold nothing that the program may rely on, and why.
struct Undefined {
  ByteMask must = 0;  // on every path
  ByteMask may = 0;
  StatementId since;                        // the call that left them so; none: the entry
  MachineRegister reg = noMachineRegister;  // in which they began
  bool isReported = false;                  // they come from a use that has been reported already
  bool isComputed = false;                  // they are the upper part of a result whose lower part is sound

  Undefined within(ByteMask bytes) const {
    Undefined part = *this;
    part.must &= bytes;
    part.may &= bytes;
    return part;
  }
  // Adds what another part of the same register, or another input of the same result, lacks.
  void include(const Undefined& other);
};

// What is known of a register. Its identity, `base` plus `offset`, is that of its low 8 bytes.
struct Value {
  enum : uint32_t {
    Unknown,
    Constant,
    ReturnAddress,
    FirstEntry,                     // plus a machine register: what that held on entry
    FirstAnchor = FirstEntry + 256  // a stack address that is at no known distance from any other
  };

  uint32_t base = Unknown;
  int32_t offset = 0;
  StatementId origin;  // where the register got it
  Residues residues = anyResidue;
  bool followsEntryAlignment = false;  // its residues assume that the stack was aligned on entry
  Undefined undefined;

  static Value entryOf(MachineRegister reg) { return {FirstEntry + reg}; }
  static Value constant(int64_t number);
  // Made by an instruction, or where paths with different stack pointers meet before it.
  static uint32_t anchorAt(StatementId statement, bool isMeeting) {
    return FirstAnchor + 2 * statement.index + (isMeeting ? 1 : 0);
  }

  bool is(const Value& other) const {
    return base != Unknown && base == other.base && offset == other.offset;
  }
  bool isEntry() const { return base >= FirstEntry && base < FirstAnchor; }
  bool isAnchor() const { return base >= FirstAnchor; }
  bool isMeeting() const { return isAnchor() && (base - FirstAnchor) % 2 == 1; }
  MachineRegister entryRegister() const { return static_cast<MachineRegister>(base - FirstEntry); }
  StatementId anchorStatement() const { return StatementId((base - FirstAnchor) / 2); }
  Value plus(int64_t amount) const;
};

// The registers and the stack at one point. The stack is a few cells: those that hold a value from the entry,
// a stack address, or undefined bytes. A store through an unknown address is taken to miss the saved
// registers.
struct MachineState {
  struct Cell {
    uint32_t base;
    int32_t offset;
    uint32_t size;
    Value value;
  };
  // Every block has a copy of the cells. Half of this many are kept for saved registers, of which no target
  // has more than 64.
  static constexpr size_t cellLimit = 128;

  Value load(const Value& address, uint32_t size) const;
  void forget(const Value& address, int64_t size);
  // True if anything changed. `meeting` names the stack pointer if the two disagree on it.
  bool merge(const MachineState& other, MachineRegister stackPointer, StatementId meeting);

  std::vector<Value> registers;  // the machine's, then the virtual ones
  std::vector<Cell> cells;
  bool isFrameExposed = false;  // its address may be in hands that are not followed
};

// True if `value` changed.
bool mergeInto(Value& value, const Value& other);

}  // namespace usm::assembly
