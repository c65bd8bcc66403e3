#pragma once

#include <functional>

#include "assembly/analysis/value_flow.h"
#include "assembly/check/convention_check.h"

namespace usm::assembly {

// Follows the values of one routine after another, and says what each does and where it is wrong.
class RoutineChecker final : private AbstractMachine::Listener {
 public:
  struct Verdict {
    Summary summary;
    RoutineFacts facts;
    std::vector<Finding> findings;
  };

  RoutineChecker(const Listing& listing, const Summaries& summaries, bool wantsStackFacts);

  Verdict check(const Routine& routine);

 private:
  using StatePredicate = std::function<bool(const MachineState&)>;
  struct AlignmentNeed {
    BlockId block;
    StatementId at;
    StatementId callee;
    Residues residues;
    bool followsEntry;
  };
  struct Clobber {
    BlockId block;
    StatementId at;
    MachineRegister reg;
    Value value;
    bool isTailCall;
  };

  void onUndefinedUse(StatementId at, const Mention& mention, const Undefined& undefined,
                      StatementId callee) override;
  void onAlignmentNeeded(StatementId at, const Value& address, StatementId callee) override;
  void onSave(MachineRegister reg) override { saved_ |= maskOf(reg); }
  void onStackWrite(const Value& address, int32_t size) override;

  void replay(BlockId block);
  void noteStackFacts(StatementId id, size_t position);
  void leave(StatementId at, const Value& target);
  bool checkStackPointer(StatementId at, int32_t expected);
  void checkReturnAddress(StatementId at, const Value& address);
  void checkCalleeSaved();
  void checkAlignment();

  Finding* report(bool isError, StatementId at, std::string text, StatementId cause,
                  const StatePredicate& suits);
  std::string describePath(StatementId at, StatementId cause, const StatePredicate& suits) const;
  std::string nameOf(MachineRegister reg) const;
  std::string_view routineName() const { return listing_.labels[routine_->label].name; }

  const Listing& listing_;
  const RegisterFile& file_;
  const Summaries& summaries_;
  const bool wantsStackFacts_;
  AbstractMachine machine_;
  ValueFlow flow_;

  const Routine* routine_ = nullptr;
  Verdict verdict_;
  BlockId block_;
  MachineState state_;
  RegisterMask saved_ = 0;
  std::vector<AlignmentNeed> alignmentNeeds_;
  std::vector<Clobber> clobbers_;
};

}  // namespace usm::assembly
