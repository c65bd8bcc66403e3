#pragma once

#include "assembly/assign/register_classes.h"
#include "assembly/check/convention_check.h"

namespace usm::assembly {

// What passes in machine registers at a call, or where control leaves a routine.
struct Boundary {
  RegisterBytes reads{};
  // Arguments or results by the convention that no instruction of the routine has written. They matter only
  // if it passes on what it was given.
  RegisterMask guessed = 0;
  RegisterMask keeps = 0;     // callee-saved registers that hold the caller's values here
  RegisterMask defines = 0;   // after a call
  RegisterMask forgets = 0;   // what holds nothing after a call
  RegisterMask survives = 0;  // what is needed after a call that leaves it alone
};

struct Boundaries {
  struct OfBlock {
    std::optional<Boundary> call;  // after its last instruction
    std::optional<Boundary> exit;  // after that
  };

  // What takes a value into or out of the routine, beyond being preserved.
  RegisterMask exchanged() const;

  RegisterBytes arrives{};  // what may hold a value on entry
  IdVector<BlockId, OfBlock> blocks;
};

// Liveness of machine registers across a whole file: what each routine really reads, and what its callers
// rely on beyond the convention.
class InterproceduralLiveness {
 public:
  InterproceduralLiveness(const Listing& listing, const Routines& routines,
                          const IdVector<RoutineId, RoutineFacts>& facts);

  Boundaries boundariesOf(RoutineId id) const;
  // What a call may change. A callee-saved float register counts only if its low bytes may.
  RegisterMask changedBy(RoutineId id) const { return summaries_[id].changed; }
  // Whose values on entry it reads, other than to save them.
  RegisterMask readBy(RoutineId id) const;
  // Where code outside the file gives or takes a value in a register that the convention does not use so.
  StatementId exchangedAt(MachineRegister reg) const { return exchangedAt_[reg]; }
  // What holds a value, somewhere, during a call that a linker may send through a stub.
  RegisterMask crossesLinker() const { return crossesLinker_; }
  const std::vector<RoutineId>& callersOf(RoutineId id) const { return summaries_[id].callers; }
  // The calls and tail calls in this file that reach it.
  const std::vector<StatementId>& transfersTo(RoutineId id) const { return summaries_[id].transfers; }
  bool mayPassLinker(const Statement& transfer, RoutineId callee) const;

 private:
  struct Live {
    void add(const Live& other);
    friend bool operator==(const Live&, const Live&) = default;

    RegisterBytes sure{};
    RegisterMask guessed = 0;
  };
  // Where the registers' values may come from.
  struct Origins {
    friend bool operator==(const Origins&, const Origins&) = default;

    RegisterMask held = 0;      // the entry or a callee
    RegisterMask written = 0;   // an instruction
    RegisterMask returned = 0;  // the first result of a call
    RegisterMask released = 0;  // callee-saved, and saved or overwritten
  };
  struct Summary {
    Live reads;
    RegisterBytes passes{};  // what may come out as it went in
    Live liveOut;
    RegisterMask changed = 0;
    RegisterMask trustedLiveIn = 0;  // whose liveness on entry is no accident
    bool hasVirtuals = false;        // or a callee has
    IdVector<BlockId, Origins> beforeCall;
    IdVector<BlockId, Origins> atEnd;
    std::vector<RoutineId> callers;
    std::vector<StatementId> transfers;
  };
  // What an instruction does with callee-saved registers and the stack.
  struct Saving {
    RegisterMask stores = 0;
    RegisterMask loads = 0;
    RegisterMask saves = 0;  // the stores of a caller's value, and its loads
    RegisterMask restores = 0;
  };
  enum class Goal : uint8_t { Reads, Passes, Liveness };

  void findChanges();
  void findOrigins(RoutineId id);
  void advance(Origins& origins, StatementId id) const;
  void advanceOverCall(Origins& origins, const CodeBlock& block, const Statement& call) const;
  void findSaves(RoutineId id);
  void summarize();
  void findLiveOuts();
  void findExchanges(RoutineId id);

  const Statement* lastOf(RoutineId id, BlockId block) const;
  bool calls(RoutineId id, BlockId block) const;
  bool leaves(RoutineId id, BlockId block) const;
  RegisterMask changedAt(const Statement& call, RoutineId callee) const;
  RegisterMask forgottenAt(RoutineId id, BlockId block, RegisterMask changed) const;
  RegisterMask setForCall(RoutineId id, BlockId block) const;
  void guess(Live& live, RegisterMask candidates, const Origins& origins, bool isCall) const;
  Live readsOfCallee(RoutineId id, BlockId block, RoutineId callee, const Origins& origins) const;
  Live passedBy(RoutineId callee, RegisterMask changed, const Live& after) const;
  Live liveAtReturn(RoutineId id, BlockId block, Goal goal) const;
  Live liveAtExit(RoutineId id, BlockId block, Goal goal) const;
  Live liveAfter(RoutineId id, BlockId block, Goal goal, const IdVector<BlockId, Live>& liveIn) const;
  Live liveAfterCall(RoutineId id, BlockId block, Live after) const;
  IdVector<BlockId, Live> solve(RoutineId id, Goal goal) const;

  const Listing& listing_;
  const Routines& routines_;
  const IdVector<RoutineId, RoutineFacts>& facts_;
  const RegisterClasses classes_;
  IdVector<RoutineId, Summary> summaries_;
  std::unordered_map<uint32_t, Saving> savings_;  // by statement
  std::array<StatementId, maskedRegisterCount> exchangedAt_;
  RegisterMask crossesLinker_ = 0;
};

}  // namespace usm::assembly
