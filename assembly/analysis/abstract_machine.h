#pragma once

#include "assembly/analysis/machine_state.h"
#include "assembly/analysis/routines.h"

namespace usm::assembly {

// What a call to a routine does, in terms of the state on its entry.
struct Summary {
  struct Input {
    MachineRegister reg;
    ByteMask bytes;
    bool isAlwaysUndefined;  // at `use`, if it is on entry
    StatementId use;
  };
  struct Span {
    int32_t offset;
    int32_t size;
    friend bool operator==(const Span&, const Span&) = default;
  };

  bool isKnown = false;          // otherwise it is taken to follow the convention
  RegisterMask unclobbered = 0;  // but for these, which neither it nor any callee names
  std::vector<Value> registers;  // on return; empty if it never does
  RegisterMask touched = 0;      // written, though perhaps restored
  bool touchesFlags = false;
  std::vector<Input> inputs;      // that it computes with and the convention does not pass
  std::vector<Span> stackWrites;  // in its caller's frame
  StatementId alignedAt;          // an instruction in it that needs the stack aligned, if any
  uint8_t misalignment = 0;       // there, if the stack was aligned at the call
};

// Runs instructions on a MachineState, and tells a listener what it sees.
class AbstractMachine {
 public:
  class Listener {
   public:
    // `undefined` is the part of `reg` that is read; `callee` says where it is used, if that is in a callee.
    virtual void onUndefinedUse(StatementId at, const Mention& mention, const Undefined& undefined,
                                StatementId callee) = 0;
    // `address` has to be a multiple of 16, here or at `callee`.
    virtual void onAlignmentNeeded(StatementId at, const Value& address, StatementId callee) = 0;
    virtual void onSave(MachineRegister reg) = 0;
    virtual void onStackWrite(const Value& address, int32_t size) = 0;

   protected:
    ~Listener() = default;
  };

  explicit AbstractMachine(const Listing& listing);

  // Gives the routine's virtual registers their places, and the state on its entry.
  MachineState start(const Routine& routine);
  // All of an instruction but the call or exit that it may make.
  void execute(StatementId id, MachineState& state);
  // The stack pointer is the caller's, and then the callee's effect is applied. False if it never returns.
  bool call(StatementId id, const Summary* callee, MachineState& state, bool isTail = false);
  // Learns what follows from the two sides of a comparison being equal.
  void assumeEqual(StatementId comparison, MachineState& state) const;

  Value valueOf(const Statement& statement, MentionIndex index, const MachineState& state) const;
  Value compute(StatementId id, const Step& step, const MachineState& state) const;
  bool isOnStack(const Value& value) const { return value.isAnchor() || value.base == entryStack_.base; }
  int returnAddressBytes() const { return static_cast<int>(conventions_.returnAddressBytes()); }
  ByteMask allBytesOf(size_t reg) const;
  // Those that must be restored, and those that are passed.
  RegisterMask preserved() const { return file_.cConvention().preserved | conventions_.alwaysDefined; }
  RegisterMask arguments() const { return arguments_; }

  Listener* listener = nullptr;
  RegisterMask touched = 0;
  bool touchesFlags = false;

 private:
  size_t slotOf(const Statement& statement, size_t index) const {
    return slots_[statement.mentions.first + index];
  }
  Undefined readInputs(StatementId id, MachineState& state);
  Undefined noteUse(StatementId id, const Mention& mention, Value& value, const Undefined& undefined);
  void store(StatementId id, const Step& step, MachineState& state);
  void write(StatementId id, size_t index, Value value, MachineState& state);
  void forgetExposedCells(MachineState& state) const;
  void callByConvention(StatementId id, RegisterMask unclobbered, MachineState& state);
  void callBySummary(StatementId id, const Summary& callee, const Value& calleeStack, MachineState& state);

  const Listing& listing_;
  const RegisterFile& file_;
  const Conventions& conventions_;
  const Value entryStack_;
  RegisterMask arguments_ = 0;
  std::vector<uint8_t> slots_;  // by mention: its index in MachineState::registers
  std::vector<Value> results_;
};

}  // namespace usm::assembly
