// Moves what every iteration computes alike to the preheader. Anything that may trap moves only if the first
// iteration is sure to run it, with nothing before it that could keep it from running.
#include "engine/debug/note_edits.h"
#include "passes/analysis/aliases.h"
#include "passes/analysis/instructions.h"
#include "passes/analysis/rounding.h"
#include "passes/loops/loop_shape.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

constexpr size_t mostWrites = 48;   // each load of the loop is compared with them all
constexpr uint32_t mostLevels = 4;  // of loops around an innermost one; each scans all that it contains
constexpr int mostHoisted = 48;     // from one loop: each needs a register or a slot

class Hoister {
 public:
  void run(Function& function, PassContext& context) {
    function_ = &function;
    context_ = &context;
    loops_ = &context.workspace.loops(function);
    graph_ = &context.workspace.controlFlow(function);
    frequencies_ = &context.workspace.frequencies(function);
    definitions_.compute(function);
    aliases_.compute(function, context.workspace);
    invariantIn_.assign(function.registers.size());
    std::vector<uint32_t> levels(loops_->loopCount());
    for (NaturalLoopId loop(0); loop.index < loops_->loopCount(); loop.index++) {
      if (const NaturalLoopId parent = (*loops_)[loop].parent)
        levels[parent.index] = std::max(levels[parent.index], levels[loop.index] + 1);
      if (levels[loop.index] < mostLevels) hoistFrom(loop);
    }
  }

 private:
  bool isInside(const Operand& value) const {
    return value.isRegister() && loops_->contains(loop_, definitions_.blockOf(value.reg()));
  }

  // Its user does it for nothing, so it moves only with a user that moves.
  bool isFolded(InstructionId id) const {
    const Opcode opcode = (*function_)[id].opcode;
    const auto uses = function_->uses(id);
    if (isVector(function_->defs(id)[0].type))
      return opcode == Bitcast && isVector(uses[0].type) && !isMask(uses[0].type);
    return isComparison(opcode) || opcode == Trunc ||
           (opcode == Add && uses[1].isImmediate() && uses[1].type == Type::I64);
  }

  bool isUnchanged(InstructionId load) const {
    const Place place = aliases_.placeOf(load);
    const auto changes = [&](InstructionId write) { return aliases_.mayWrite(write, place); };
    return aliases_.isConstant(place) ||
           (writes_.size() <= mostWrites && std::ranges::none_of(writes_, changes));
  }

  bool isInvariant(InstructionId id, bool isSureToRun) const {
    const Opcode opcode = (*function_)[id].opcode;
    if ((!isComputation(*function_, id) && !isChecked(opcode) && opcode != Load) || function_->isVolatile(id))
      return false;
    for (const Operand& use : function_->uses(id)) {
      if (isInside(use) && invariantIn_[use.reg()] != loop_) return false;
    }
    if (setsRoundingMode_ && readsRoundingMode(*function_, id)) return false;
    if (opcode != Load) return isSureToRun || isSpeculable(*function_, id);
    return (isSureToRun || aliases_.isAlwaysReadable(aliases_.placeOf(id))) && isUnchanged(id);
  }

  // With the operands that wait for a user. Those are chains of folded instructions.
  void hoist(InstructionId id) {
    std::vector<InstructionId> chain{id};
    while (!chain.empty()) {
      const auto uses = function_->uses(chain.back());
      const auto waiting = std::ranges::find_if(uses, [&](const Operand& use) { return isInside(use); });
      if (waiting != uses.end()) {
        chain.push_back(definitions_.of(*waiting));
        continue;
      }
      function_->remove(definitions_.blockOf(function_->defs(chain.back())[0].reg()), chain.back());
      function_->insertBefore(preheader_, (*function_)[preheader_].last, chain.back());
      noteDisplaced(*function_, chain.back());
      definitions_.note(*function_, preheader_, chain.back());
      chain.pop_back();
    }
  }

  void hoistFrom(NaturalLoopId loop) {
    loop_ = loop;
    const LoopShape shape(*graph_, *loops_, loop);
    preheader_ = shape.preheader;
    writes_.clear();
    setsRoundingMode_ = false;
    for (const BlockId block : loops_->blocksOf(loop)) {
      for (const InstructionId id : function_->instructionsOf(block)) {
        if (!aliases_.writesMemory(id)) continue;
        if (writes_.size() <= mostWrites) writes_.push_back(id);
        setsRoundingMode_ |= maySetRoundingMode((*function_)[id].opcode);
      }
    }
    int hoisted = 0;
    BlockId sure = shape.header;
    for (const BlockId block : loops_->blocksOf(loop)) {
      if (loops_->loopOf(block) != loop ||
          (*frequencies_)[block] < BlockFrequency::leastGainOfHoisting * (*frequencies_)[preheader_])
        continue;
      for (const InstructionId id : function_->instructionsOf(block)) {
        if (block == sure && (function_->rowOf(id).has(trait::Effect) || function_->isVolatile(id)))
          sure = {};
        if (block == sure && (*function_)[id].opcode == Jump) sure = function_->uses(id)[0].block();
        if (hoisted == mostHoisted || !isInvariant(id, block == sure)) continue;
        if (isFolded(id)) {
          invariantIn_[function_->defs(id)[0].reg()] = loop;
        } else if (context_->mayRewrite(*function_, id)) {
          // The promise of alignment holds only where the load ran.
          if (block != sure && (*function_)[id].opcode == Load) function_->setRecord(id, MemoryAccess());
          hoist(id);
          hoisted++;
        }
      }
    }
  }

  Function* function_ = nullptr;
  PassContext* context_ = nullptr;
  const LoopForest* loops_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  const BlockFrequency* frequencies_ = nullptr;
  Definitions definitions_;
  Aliases aliases_;
  NaturalLoopId loop_;
  BlockId preheader_;
  std::vector<InstructionId> writes_;
  bool setsRoundingMode_ = false;
  IdVector<RegisterId, NaturalLoopId> invariantIn_;  // of what has been left in the loop so far
};

}  // namespace

void hoistInvariants(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context) || context.workspace.loops(function).loopCount() == 0) return;
  addPreheaders(function, context.workspace);
  context.workspace.scratch<Hoister>().run(function, context);
}

}  // namespace usm::passes
