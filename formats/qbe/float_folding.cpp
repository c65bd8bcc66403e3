// QBE folds the constants that it can see within one function, and rounds to nearest as it does. All other
// float operations run in the mode of the moment. The optimiser cannot tell the two kinds apart once it has
// inlined, so the reader folds the first kind, and the optimiser leaves what remains to the hardware.
//
// Like QBE, it follows constants through temporaries, promoted slots, phis and decided branches. That takes
// SSA form, which it builds in a copy: the body is to stay as it was written. A cheap test spares most
// functions the copy.
#include "formats/qbe/float_folding.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "engine/graph/control_flow_edits.h"
#include "engine/ir/verifier.h"
#include "engine/ssa/function_ssa_info.h"
#include "isa/portable/evaluate.h"
#include "isa/portable/slot_opcodes.h"
#include "schemes/register_scheme.h"

namespace usm::qbe {
namespace {

bool rounds(const Function& function, InstructionId id) {
  return portable::isRounded(function[id].opcode, function.defs(id)[0].type, function.uses(id)[0].type);
}

void replaceByConstant(Function& function, InstructionId id, const Operand& constant) {
  function[id].opcode = core::Copy;
  function[id].useCount = 1;
  function.uses(id)[0] = constant;
}

// Folds the rounded operations on literals, and finds whether any other could have constant operands if
// the blocks could run in any order. Any address may be a slot's: only SSA form tells which ones escape.
class CandidateSearch {
 public:
  bool finds(Function& function) {
    facts_.assign(function.registers.size());
    for (int round = 0; round < sweepLimit; round++) {
      const Outcome outcome = sweep(function);
      if (outcome != Outcome::Unsettled) return outcome == Outcome::Candidate;
    }
    return true;
  }

 private:
  // Compilers' output settles in one to three sweeps, and the copy costs as much as about ten.
  static constexpr int sweepLimit = 4;

  enum class Answer : uint8_t { NotAsked, No, Maybe };

  struct Facts {
    Answer isConstant = Answer::NotAsked;
    Answer holdsConstant = Answer::NotAsked;  // of a slot
  };

  // Unsettled: an answer that the sweep has used turned out wrong.
  enum class Outcome : uint8_t { Settled, Unsettled, Candidate };

  Outcome sweep(Function& function) {
    bool isSettled = true;
    const auto ask = [](Answer& answer) { return (answer = std::max(answer, Answer::No)) == Answer::Maybe; };
    const auto learn = [&](Answer& answer) {
      isSettled &= std::exchange(answer, Answer::Maybe) != Answer::No;
    };
    const auto mayBeConstant = [&](const Operand& use) {
      return use.isImmediate() || (use.isRegister() && ask(facts_[use.reg()].isConstant));
    };
    for (InstructionId id(0); id.index < function.instructionCount(); id.index++) {
      const Opcode opcode = function[id].opcode;
      const auto uses = function.uses(id);
      bool givesConstant = false;
      if (opcode == portable::Store) {
        if (uses[0].isRegister() && mayBeConstant(uses[1])) learn(facts_[uses[0].reg()].holdsConstant);
      } else if (opcode == portable::Load) {
        givesConstant = uses[0].isRegister() && ask(facts_[uses[0].reg()].holdsConstant);
      } else if (opcode == core::Phi) {
        givesConstant = std::ranges::any_of(uses, mayBeConstant);
      } else if (opcode == core::Copy || portable::isArithmetic(opcode)) {
        givesConstant = std::ranges::all_of(uses, mayBeConstant);
      }
      if (!givesConstant) continue;
      if (rounds(function, id)) {
        if (!std::ranges::all_of(uses, &Operand::isImmediate)) return Outcome::Candidate;
        if (const auto constant = portable::evaluate(opcode, function.defs(id)[0].type, uses))
          replaceByConstant(function, id, *constant);
      }
      learn(facts_[function.defs(id)[0].reg()].isConstant);
    }
    return isSettled ? Outcome::Settled : Outcome::Unsettled;
  }

  IdVector<RegisterId, Facts> facts_;
};

// One pass in reverse postorder, so a value that changes in a loop is never constant.
class FloatFolder {
 public:
  void run(Function& function, Workspace& workspace) {
    if (!buildSsaCopy(function, workspace)) return;
    graph_ = &workspace.controlFlow(ssa_);
    constants_.assign(ssa_.registers.size());
    exits_.assign(ssa_.blockCount());
    for (const BlockId block : graph_->reversePostorder()) {
      exits_[block].isDead = block != ssa_.entry() &&
                             std::ranges::none_of(graph_->predecessors(block),
                                                  [&](BlockId from) { return mayBeTaken(from, block); });
      for (const InstructionId id : ssa_.instructionsOf(block)) {
        const Operand constant = ssa_.isPhi(id) ? evaluatePhi(block, id) : evaluate(id);
        if (!constant.isImmediate()) continue;
        constants_[ssa_.defs(id)[0].reg()] = constant;
        if (rounds(ssa_, id)) replaceByConstant(function, id, constant);
      }
      decideBranch(block);
    }
  }

 private:
  struct Exit {
    bool isDead = false;
    BlockId onlySuccessor;  // of a branch on a constant
  };

  // The instructions keep their ids. False if the temporaries need too many phis.
  bool buildSsaCopy(const Function& function, Workspace& workspace) {
    ssa_ = function;
    normalizeControlFlow(ssa_, workspace);
    if (findSsaViolation(ssa_, workspace)) {
      RegisterScheme temporaries(ssa_);
      if (!tryConstructSsa(ssa_, temporaries, workspace).empty()) return false;
    }
    auto& slots = workspace.scratch<StackSlotScheme>();
    if (!slots.findPromotableSlots(ssa_, portable::slotOpcodes)) return true;
    if (const auto costly = tryConstructSsa(ssa_, slots, workspace); !costly.empty()) {
      slots.keepInMemory(costly);
      constructSsa(ssa_, slots, workspace);
    }
    return true;
  }

  bool mayBeTaken(BlockId from, BlockId to) const {
    const Exit& exit = exits_[from];
    return !exit.isDead && (!exit.onlySuccessor || exit.onlySuccessor == to);
  }

  Operand constantOf(const Operand& use) const { return use.isRegister() ? constants_[use.reg()] : use; }

  Operand evaluatePhi(BlockId block, InstructionId phi) const {
    const auto uses = ssa_.uses(phi);
    Operand common;
    for (size_t i = 0; i < uses.size(); i += 2) {
      if (!mayBeTaken(uses[i].block(), block)) continue;
      const Operand input = constantOf(uses[i + 1]);
      if (!input.isImmediate() || (common.isImmediate() && input.value != common.value)) return {};
      common = input;
    }
    return common;
  }

  Operand evaluate(InstructionId id) const {
    const Opcode opcode = ssa_[id].opcode;
    const auto uses = ssa_.uses(id);
    if (opcode == core::Copy) return constantOf(uses[0]);
    if (!portable::isArithmetic(opcode)) return {};
    // QBE has no operation with three operands.
    const std::array operands{constantOf(uses.front()), constantOf(uses.back())};
    if (!std::ranges::all_of(operands, &Operand::isImmediate)) return {};
    return portable::evaluate(opcode, ssa_.defs(id)[0].type, std::span(operands).first(uses.size()))
        .value_or(Operand());
  }

  void decideBranch(BlockId block) {
    const InstructionId last = ssa_[block].last;
    if (ssa_[last].opcode != portable::JumpNotZero) return;
    const auto uses = ssa_.uses(last);
    const Operand condition = constantOf(uses[0]);
    if (condition.isImmediate()) exits_[block].onlySuccessor = uses[condition.value != 0 ? 1 : 2].block();
  }

  Function ssa_;
  const ControlFlowGraph* graph_ = nullptr;
  IdVector<RegisterId, Operand> constants_;
  IdVector<BlockId, Exit> exits_;
};

}  // namespace

void foldConstantFloats(Function& function, Workspace& workspace) {
  if (workspace.scratch<CandidateSearch>().finds(function))
    workspace.scratch<FloatFolder>().run(function, workspace);
}

}  // namespace usm::qbe
