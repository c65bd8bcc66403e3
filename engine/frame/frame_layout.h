#pragma once

#include <vector>

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"
#include "engine/pipeline/pass.h"

namespace usm {

// A prologue or an epilogue that is being written. After adding an instruction that changes the frame, the
// target says what it has done. The unwind tables are made from those statements alone.
class FrameCode : public Inserter {
 public:
  // A prologue, which starts from the state on entry.
  explicit FrameCode(const Inserter& at);
  // An epilogue, which starts from the state that this prologue has left.
  FrameCode epilogueAt(const Inserter& at) const;

  // The last instruction has set `reg` to `from` plus `offset`. Each of the two is the stack pointer, the
  // frame pointer or the limit of a stack probe.
  void sets(MachineRegister reg, MachineRegister from, int64_t offset);
  // It has stored the caller's `reg` at this offset from the stack pointer.
  void saves(MachineRegister reg, int64_t offset);
  void restores(MachineRegister reg);
  // It has signed the return address, or authenticated it.
  void signs(bool isSigned);

  // Adds the target's stack probe, a row that moves the stack pointer down to `limit`, and says so.
  void probe(size_t row, MachineRegister limit);

  const UnwindState& state() const { return state_; }

 private:
  // How far below the caller's stack pointer the register points.
  int32_t& depthOf(MachineRegister reg);
  void attachState() const;

  MachineRegister stackPointer_;
  MachineRegister framePointer_;
  UnwindState state_;
  int32_t stackDepth_;
  int32_t frameDepth_ = 0;
  int32_t limitDepth_ = 0;
};

// The part of an allocated function's frame that is the same on every target. From the stack pointer
// up, it holds the outgoing arguments, the small slots and the large ones. Above these the target puts
// what it saves, and then come the incoming arguments.
class FrameLayout {
 public:
  static constexpr uint64_t sizeLimit = uint64_t{1} << 30;
  static constexpr uint32_t stackAlignment = 16;
  static constexpr uint64_t smallSlotSize = 16;  // those up to this size come first
  // The smallest guard below a stack. No two accesses in turn to a growing stack are further apart.
  static constexpr int32_t pageSize = 4096;

  struct Site {
    BlockId block;
    InstructionId id;

    Inserter inserter(Function& function) const { return {&function, block, id, function[id].location}; }
  };

  // Also removes the `entry` instruction. When optimising, the paths that need no frame get none.
  // `largestUnprobed` is how far the target may move the stack pointer without touching the stack.
  // `probeScratch` is what its probe overwrites, and so cannot hold the probe's limit.
  void compute(Function& function, const RegisterFile& file, const PassContext& context,
               uint64_t largestUnprobed, RegisterMask probeScratch = 0);

  // Turns each slot operand into a machine register and a displacement. The two offsets are from the
  // stack pointer as the prologue leaves it.
  void resolveSlots(Function& function, const RegisterFile& file, uint64_t incomingOffset,
                    uint64_t framePointerOffset) const;

  // Calls `writePrologue` wherever the frame is set up, and then `writeEpilogue` before each return that has
  // the frame. Each takes a FrameCode. An epilogue has to undo all that a prologue does.
  template <class WritePrologue, class WriteEpilogue>
  void addCode(Function& function, WritePrologue writePrologue, WriteEpilogue writeEpilogue) const {
    FrameCode prologue({.function = &function});
    function.builtFrame.emplace();
    for (const Inserter& at : prologues_) writePrologue(prologue = FrameCode(at));
    function.builtFrame->whole = prologue.state();
    if (prologues_.empty()) return;
    for (const Site& site : returns_) {
      FrameCode epilogue = prologue.epilogueAt(site.inserter(function));
      writeEpilogue(epilogue);
    }
  }

  // Whether the body overwrites the register in which calls pass the return address. Fails if a call needs it
  // and it is reserved.
  bool clobbersLink(const Function& function, const RegisterFile& file, MachineRegister link) const;
  // The prologue has to round the stack pointer down to `alignment`, once it has made room for the locals.
  bool isRealigned() const { return alignment > stackAlignment; }
  bool hasFramePointer() const { return isDynamic || keepsFramePointer || isRealigned(); }
  bool applies(When when) const { return when == When::Always || (when == When::IfCalling && hasCalls); }

  uint64_t localSize = 0;               // a multiple of 8
  uint32_t alignment = stackAlignment;  // the largest of any slot; at most Target::largestSlotAlignment
  RegisterMask writtenRegisters = 0;    // by the targets of instructions other than `entry`
  RegisterMask entryTargets = 0;
  RegisterMask savedRegisters = 0;  // with the frame pointer, if there is one
  bool isDynamic = false;           // the body moves the stack pointer, so a frame pointer is needed
  bool hasCalls = false;            // other than tail calls
  bool keepsFramePointer = false;   // it has to point at a frame record, for the sake of profilers
  // If there is one, the locals need the target's probe, and the prologue may put its limit in this register.
  MachineRegister probeLimit = noMachineRegister;
  std::vector<Site> slotUsers;
  std::vector<Site> unusualCalls;  // whose convention is not that of C

 private:
  void scan(const Function& function, const RegisterFile& file);
  RegisterMask alsoSaved(const Function& function, const RegisterFile& file) const;
  void shrinkWrap(Function& function, const RegisterFile& file, Workspace& workspace);
  void placeSlots(const Function& function);

  std::vector<Inserter> prologues_;
  std::vector<Site> returns_;  // that need an epilogue
  IdVector<SlotId, uint64_t> offsets_;
};

}  // namespace usm
