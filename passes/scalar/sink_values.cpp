// Moves arithmetic, and loads that nothing can change on the way, down to the one rarer block that needs
// them. A counter's increment also moves below the last read of the old value, so that both can share a
// register.
#include "engine/debug/note_edits.h"
#include "passes/analysis/instructions.h"
#include "passes/analysis/rounding.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

// Of the times that an instruction ran before. A smaller gain is within the error of the estimates, and its
// operands would live longer for it.
constexpr float mostShareAfterSinking = 0.75F;

class Sinker {
 public:
  void run(Function& function, PassContext& context) {
    function_ = &function;
    context_ = &context;
    graph_ = &context.workspace.controlFlow(function);
    loops_ = &context.workspace.loops(function);
    frequencies_ = &context.workspace.frequencies(function);
    values_.assign(function.registers.size());
    lastPhis_.assign(function.blockCount());
    for (const BlockId block : function.layout()) {
      for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
        lastPhis_[block] = phi;
        const auto uses = function.uses(phi);
        for (size_t i = 0; i < uses.size(); i += 2) {
          noteReader(uses[i + 1], uses[i].block(), {});
          if (uses[i + 1].isRegister() && graph_->isRetreating(uses[i].block(), block))
            values_[uses[i + 1].reg()].fedPhi = function.defs(phi)[0].reg();
        }
      }
    }
    // Readers come before their operands' definitions, so a whole expression moves.
    const auto order = loops_->order();
    for (auto block = order.rbegin(); block != order.rend(); ++block) sinkFrom(*block);
  }

 private:
  struct Value {
    BlockId readIn;  // the only block, unless `isSpread`
    bool isSpread = false;
    RegisterId fedPhi;
    BlockId latestBlock;  // of the next two
    InstructionId firstReader;
    InstructionId lastReader;
  };

  void noteReader(const Operand& use, BlockId block, InstructionId id) {
    if (!use.isRegister()) return;
    Value& value = values_[use.reg()];
    value.isSpread |= value.readIn && value.readIn != block;
    value.readIn = block;
    if (!id) return;
    if (std::exchange(value.latestBlock, block) != block) value.lastReader = id;
    value.firstReader = id;
  }

  BlockId destinationOf(BlockId block, InstructionId id, bool isBeforeWrite) const {
    const Opcode opcode = (*function_)[id].opcode;
    // The rounding mode counts as memory.
    const bool isLoad = (opcode == Load && !function_->isVolatile(id)) || readsRoundingMode(*function_, id);
    if (isLoad ? isBeforeWrite : !isComputation(*function_, id)) return block;
    const Value& value = values_[function_->defs(id)[0].reg()];
    if (!value.readIn || value.isSpread ||
        (*frequencies_)[value.readIn] > mostShareAfterSinking * (*frequencies_)[block])
      return block;
    const auto predecessors = graph_->predecessors(value.readIn);
    const bool isNext = predecessors.size() == 1 && predecessors[0] == block;
    // Two operands would live on in the place of one result.
    const bool isNoHeavier = std::ranges::count_if(function_->uses(id), &Operand::isRegister) <= 1;
    return loops_->loopOf(value.readIn) == loops_->loopOf(block) && (isNext || (!isLoad && isNoHeavier))
               ? value.readIn
               : block;
  }

  // The instruction after which an increment had better stand, if any.
  InstructionId placeOfIncrement(BlockId block, InstructionId id) const {
    const auto operands = function_->operands(id);
    if ((*function_)[id].opcode != Add || !operands[1].isRegister() || !operands[2].isImmediate() ||
        readsRoundingMode(*function_, id))
      return {};
    const Value& next = values_[operands[0].reg()];
    const Value& old = values_[operands[1].reg()];
    if (next.fedPhi != operands[1].reg() || old.latestBlock != block ||
        old.lastReader == (*function_)[block].last || function_->callSiteOf(old.lastReader).isInvoke)
      return {};
    return next.latestBlock != block || ranks_[next.firstReader] < ranks_[old.lastReader] ? old.lastReader
                                                                                          : InstructionId();
  }

  void sinkFrom(BlockId block) {
    bool isBeforeWrite = false;
    uint32_t rank = 0;
    ranks_.resize(function_->instructionCount());
    for (InstructionId id = (*function_)[block].last, previous; id && !function_->isPhi(id); id = previous) {
      previous = (*function_)[id].previous;
      ranks_[id] = rank++;
      isBeforeWrite |=
          function_->rowOf(id).has(trait::WritesMemory | trait::Effect) || function_->isVolatile(id);
      BlockId destination = destinationOf(block, id, isBeforeWrite);
      const InstructionId after = destination == block ? placeOfIncrement(block, id) : InstructionId();
      if ((destination != block || after) && context_->mayRewrite(*function_, id)) {
        function_->remove(block, id);
        noteDisplaced(*function_, id);
        const InstructionId above = after ? after : lastPhis_[destination];
        function_->insertBefore(destination,
                                above ? (*function_)[above].next : (*function_)[destination].first, id);
      } else {
        destination = block;
      }
      for (const Operand& use : function_->uses(id))
        noteReader(use, destination, destination == block && !after ? id : InstructionId());
    }
  }

  Function* function_ = nullptr;
  PassContext* context_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  const LoopForest* loops_ = nullptr;
  const BlockFrequency* frequencies_ = nullptr;
  IdVector<RegisterId, Value> values_;
  IdVector<BlockId, InstructionId> lastPhis_;
  IdVector<InstructionId, uint32_t> ranks_;  // from the end of the block
};

}  // namespace

void sinkValues(Function& function, PassContext& context) {
  if (prepareToOptimize(function, context)) context.workspace.scratch<Sinker>().run(function, context);
}

}  // namespace usm::passes
