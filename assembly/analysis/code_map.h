#pragma once

#include "assembly/analysis/routines.h"

namespace usm::assembly {

// What the order of a file's statements and its labels say about control flow, before any is followed. An
// "item" is a statement that control can come to: an instruction, data, or the end of a function.
class CodeMap {
 public:
  struct Item {
    StatementId next;          // none at the end of its section
    StatementId firstLabel;    // of those right before it
    LabelId entry;             // the function that starts here
    LabelId owner;             // the function under whose label it stands; for a cold part, the hot one
    StatementId landingPad;    // of a call: where an exception goes
    bool isTarget = false;     // some label of it is mentioned
    bool hasNewFrame = false;  // a .cfi_ directive stands between its label and it
    bool reachesExit = false;
  };

  explicit CodeMap(const Listing& listing);

  const Item& operator[](StatementId item) const { return items_[item]; }
  StatementId itemAt(LabelId label) const { return label ? landings_[label] : StatementId(); }
  bool isInstruction(StatementId item) const {
    return item && listing_.statements[item].kind == Statement::Kind::Instruction;
  }
  bool isAddressTaken(LabelId label) const { return uses_[label].isAddressTaken; }
  bool isInDifference(LabelId label) const { return uses_[label].isInDifference; }
  bool isAssemblerLocal(LabelId label) const;

  // The item that a direct transfer is sure to reach: none if the linker has a say.
  StatementId targetOf(const Statement& transfer) const;
  // Whether control surely never comes back from the target of a direct call or tail call.
  bool neverReturns(const Statement& transfer) const;
  // Whether what follows a call seems to be reached only from elsewhere.
  bool seemsFinal(StatementId call) const;

 private:
  struct LabelUses {
    bool isAddressTaken = false;
    bool isInDifference = false;
    bool isJumpedTo = false;
    bool isCalled = false;
    bool hasFinalCall = false;
    bool hasReturningCall = false;
  };

  void noteUses();
  void linkItems();
  bool startsFunction(LabelId label) const;
  void findOwners();
  void findLandingPads();
  void weighCalls();
  void findExits();

  const Listing& listing_;
  IdVector<StatementId, Item> items_;
  IdVector<LabelId, StatementId> landings_;
  IdVector<LabelId, LabelUses> uses_;
};

inline bool isCall(Flow flow) { return flow == Flow::Call || flow == Flow::IndirectCall; }

}  // namespace usm::assembly
