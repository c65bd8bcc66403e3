#include <algorithm>
#include <map>

#include "engine/code/unwinding.h"
#include "engine/ir/exceptions.h"
#include "engine/plugin/target.h"

namespace usm {
namespace {

class ExceptionVerifier {
 public:
  explicit ExceptionVerifier(const Function& function) : function_(function), target_(function.isa->target) {}

  void run() {
    edgeCounts_.assign(function_.blockCount());
    edgeCounts_[function_.entry()] = 1;
    for (const BlockId block : function_.layout()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        if (function_[id].opcode == core::Landing) checkLanding(block, id);
        if (function_.callSiteOf(id).isInvoke) checkInvoke(id);
      }
      checkEdges(block);
    }
    for (const BlockId block : function_.layout()) {
      if (endsWithInvoke(function_, block)) checkPrivateSuccessors(function_[block].last);
    }
  }

 private:
  void require(bool holds, InstructionId id, std::string_view rule) const {
    if (!holds) fail(function_[id].location, "{}", rule);
  }

  bool isAllocated(InstructionId id) const {
    return std::ranges::none_of(function_.operands(id), &Operand::isRegister);
  }

  bool isAddress(const Operand& operand) const {
    return operand.isSymbol() && operand.detail == Operand::noDetail &&
           !function_.module().symbols[operand.symbol()].isThreadLocal;
  }

  void checkInvoke(InstructionId call) const {
    InstructionId id = function_[call].next;
    const auto isSpill = [&] {
      const OpcodeRow& row = function_.rowOf(id);
      return target_ != nullptr && function_[id].next && !row.has(trait::Call) && isAllocated(id);
    };
    while (id && isSpill()) id = function_[id].next;
    require(id && function_[id].opcode == core::Unwind, call, "'unwind' must come just after an invoke");
  }

  void checkEdges(BlockId block) {
    const InstructionId last = function_[block].last;
    const auto uses = function_.uses(last);
    const bool unwinds = endsWithInvoke(function_, block);
    if (unwinds) {
      require(function_[last].defCount == 0 && uses.size() == 2 && uses[0].isBlock() && uses[1].isBlock(),
              last, "'unwind' takes two labels");
      invokeOf(function_, block);
    }
    for (size_t i = 0; i < uses.size(); i++) {
      if (!uses[i].isBlock()) continue;
      edgeCounts_[uses[i].block()]++;
      const bool isPad = function_[function_[uses[i].block()].first].opcode == core::Landing;
      if (unwinds && i == 1) {
        require(isPad, last, "the block to which an invoke unwinds must start with 'landingpad'");
      } else {
        require(!isPad, last, "only an exception may enter a landing pad");
      }
    }
  }

  void checkPrivateSuccessors(InstructionId unwind) const {
    const InstructionId landing = function_[function_.uses(unwind)[1].block()].first;
    if (target_ != nullptr && !function_.asksForFrame() && isAllocated(landing)) return;
    for (const Operand& successor : function_.uses(unwind)) {
      require(edgeCounts_[successor.block()] == 1 && !function_.hasPhis(successor.block()), unwind,
              "each successor of 'unwind' must have no other predecessor, and no phi");
    }
  }

  void checkResults(InstructionId landing) const {
    const auto defs = function_.defs(landing);
    if (target_ == nullptr) {
      return require(defs.size() == 2 && defs[0].type == Type::I64 && defs[1].type == Type::I32, landing,
                     "'landingpad' gives the exception, a $64, and the selector, a $32");
    }
    const auto isIn = [&](const Operand& def, MachineRegister reg) {
      const MachineRegister home =
          def.isMachine() ? def.machineRegister() : function_.registers[def.reg()].home;
      return reg != noMachineRegister && (def.detail == reg || home == reg);
    };
    require(
        target_->unwinding != nullptr && std::ranges::equal(defs, target_->unwinding->landingRegisters, isIn),
        landing,
        "'landingpad' gives two values, in the registers where the target's personalities leave them");
  }

  void checkSelector(const Clause& clause, InstructionId landing) {
    require((clause.selector != 0) == (target_ != nullptr), landing,
            "a catch has a selector in machine code, and none in portable code");
    if (target_ == nullptr) return;
    require(clause.selector <= Clause::selectorLimit, landing, "a selector is too large");
    require(typeOfSelector_.try_emplace(clause.selector, clause.types[0]).first->second == clause.types[0],
            landing, "two types have the same selector");
  }

  void checkLanding(BlockId block, InstructionId id) {
    require(id == function_[block].first && block != function_.entry(), id,
            "'landingpad' must start a block, which cannot be the entry");
    checkResults(id);
    const auto uses = function_.uses(id);
    require(uses.size() >= 2 && isAddress(uses[0]) && uses[0].value == 0 && uses[1].isImmediate() &&
                uses[1].type == Type::I32,
            id, "'landingpad' needs a personality and at least one clause");
    if (uses.size() > Clause::operandLimit)
      fail(function_[id].location, "a landing pad may have at most {} clauses and types",
           Clause::operandLimit - 1);
    if (!personality_) personality_ = uses[0].symbol();
    require(uses[0].symbol() == personality_, id, "all landing pads of a function must have one personality");
    for (const Clause clause : Clauses(function_, id)) {
      for (const Operand& type : clause.types)
        require(isAddress(type) || type == Clause::anyType, id,
                "the type of an exception is a global, or null");
      if (clause.kind == Clause::Kind::Filter) continue;
      const bool catches = clause.kind == Clause::Kind::Catch;
      require(clause.types.size() == (catches ? 1 : 0), id, "a catch has one type, and a cleanup has none");
      if (catches) checkSelector(clause, id);
    }
  }

  const Function& function_;
  const Target* target_;
  IdVector<BlockId, uint32_t> edgeCounts_;
  SymbolId personality_ = function_.symbol().personality;
  std::map<int32_t, Operand> typeOfSelector_;
};

}  // namespace

void verifyExceptions(const Function& function) { ExceptionVerifier(function).run(); }

}  // namespace usm
