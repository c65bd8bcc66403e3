#pragma once

#include <span>
#include <vector>

#include "engine/graph/control_flow_edits.h"
#include "engine/plugin/target_machine.h"
#include "isa/portable/builder.h"

namespace usm::portable {

// What becomes of an atomic load, store or read-modify-write operation on a target.
enum class AtomicSupport : uint8_t {
  None,              // a plain access between fences, or a loop around cas
  Selected,          // the selector gets it
  SelectedIfUnused,  // likewise if nothing reads its result, and otherwise None
  PlainAccess,       // of a load or store: every plain one is ordered as strongly as this
};

// Every target selects `fence`, and `cas` of 8 to 64 bits. This is asked about the other atomic instructions
// on integers of those widths, except for relaxed loads and stores. Null always says None.
using AtomicSupportFor = AtomicSupport (*)(Opcode, Type, Ordering);

// Turns the atomic instructions that a target lacks into those that it has.
class AtomicLowering {
 public:
  void start(Function& function, AtomicSupportFor askTarget);
  // Builds those of 128 bits on a `cas`, before wide integers become words. If that is native, its two
  // results and its expected and new values are pairs of words, the lower first. Otherwise it calls the
  // target's routine.
  void lowerWideOnes(const TargetMachine& machine);
  // Takes the instruction that `at` is before. One that may need a loop waits for `addLoops`. Those of a
  // block have to come together, and in order.
  void lower(const Builder& at);
  // Needs the layout to be complete, and keeps it so. Gives the bodies of the loops, which are not lowered.
  std::span<const BlockId> addLoops();

 private:
  struct Update {
    BlockId block;
    InstructionId id;
    bool isSelectedIfUnused;
  };

  AtomicSupport supportFor(Opcode opcode, Type type, Ordering ordering) const;
  void passFloatsAsBits(const Builder& at) const;
  void lowerAccess(const Builder& at, Ordering ordering) const;
  void callWideSwap(InstructionId cas) const;
  void swapWords(const Builder& at) const;
  void keepThoseWithoutReaders();
  BlockId addLoop(BlockId block, InstructionId id);

  Function* function_ = nullptr;
  AtomicSupportFor askTarget_ = nullptr;
  std::vector<Update> updates_;
  std::vector<BlockId> bodies_;
  IdVector<BlockId, BlockId> addedAfter_;
  std::vector<ReroutedEdge> rerouted_;
};

}  // namespace usm::portable
