// Selection builds a constant wherever it is used. This moves those of a loop to before it, and shares equal
// ones. That costs nothing where registers are short, since the allocator then builds them again. Selection
// may also repeat an integer in the lanes of a vector where that is used, and such a vector moves likewise.
// The sequences of neighbouring vector instructions often start alike, so a block shares any equal vectors.
#include <algorithm>
#include <map>

#include "engine/debug/note_edits.h"
#include "engine/ir/exceptions.h"
#include "engine/regalloc/rematerialization.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

// A call clobbers what was hoisted. One that runs less often than once in so many iterations costs too little
// to count.
constexpr float iterationsPerRareCall = 8;

class ConstantHoister {
 public:
  ConstantHoister(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        loops_(context.workspace.loops(function)),
        dominators_(context.workspace.dominators(function)),
        frequencies_(context.workspace.frequencies(function)) {}

  void run() {
    survey();
    for (const BlockId block : loops_.order()) {
      const BlockId outside = destinationFor(block);
      uint32_t callCount = 0;
      uint32_t effectCount = 0;
      for (const InstructionId id : function_.instructionsOf(block)) {
        callCount += function_.rowOf(id).has(trait::Call) ? 1 : 0;
        if (function_.mayHaveVectors) {
          // One of them may change the rounding mode.
          effectCount += function_.rowOf(id).has(trait::Call | trait::Effect) ? 1 : 0;
          for (const Operand& def : function_.defs(id)) {
            if (def.isRegister()) values_[def.reg()].origin = block;
          }
        }
        if (function_.isPhi(id)) continue;
        for (Operand& use : function_.uses(id)) {
          if (use.isRegister() && values_[use.reg()].twin) use.id = values_[use.reg()].twin.index;
        }
        if (isMovable(id, outside)) {
          if (move(block, id, outside, outside == block ? callCount + 1 : 0))
            values_[function_.defs(id)[0].reg()].block = outside;
        } else if (computesVector(id)) {
          move(block, id, block, effectCount + 1);
        }
      }
    }
  }

 private:
  struct Value {
    RegisterId twin;
    BlockId block;          // of a constant
    BlockId origin;         // of any value, once the walk has passed it
    bool staysPut = false;  // its user would have to copy it anyway
  };
  // One instruction, such as that for zero, may give values that are spilled at different widths.
  using Key = std::tuple<BlockId, uint32_t, Opcode, uint64_t,
                         std::vector<std::tuple<int64_t, uint32_t, Type, Operand::Kind, uint8_t>>>;

  void survey() {
    values_.assign(function_.registers.size());
    hasCalls_.assign(loops_.loopCount());
    for (const BlockId block : function_.layout()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        const OpcodeRow& row = function_.rowOf(id);
        if (row.has(trait::Call) && loops_.loopOf(block) &&
            iterationsPerRareCall * frequencies_[block] > frequencies_[loops_[loops_.loopOf(block)].header])
          hasCalls_[loops_.loopOf(block)] = 1;
        const auto uses = function_.uses(id);
        for (size_t i = 0; i < uses.size(); i++) {
          // Copying a vector costs less than making it again.
          const bool isCopied = function_.isPhi(id) || uses[i].detail != Operand::noDetail ||
                                (row.defCount != 0 && row.def(0).tiedUse == i && !isVector(uses[i].type));
          if (uses[i].isRegister() && isCopied) values_[uses[i].reg()].staysPut = true;
        }
      }
    }
  }

  BlockId destinationFor(BlockId block) const {
    constexpr int mostLevels = 2;  // of loops: a further one saves little, and holds a register longer
    for (int level = 0; level < mostLevels && loops_.loopOf(block) && hasCalls_[loops_.loopOf(block)] == 0;
         level++) {
      const BlockId above = dominators_.immediateDominator(loops_[loops_.loopOf(block)].header);
      if (frequencies_[block] < BlockFrequency::leastGainOfHoisting * frequencies_[above]) break;
      block = above;
    }
    return block;
  }

  bool makesVectorOfInteger(InstructionId id) const {
    return function_.mayHaveVectors && function_[id].defCount == 1 && function_[id].useCount == 1 &&
           isVector(function_.defs(id)[0].type) && isInteger(function_.uses(id)[0].type);
  }

  bool computesVector(InstructionId id) const {
    return function_.mayHaveVectors && isPureComputation(function_, id) &&
           isVector(function_.defs(id)[0].type) && !values_[function_.defs(id)[0].reg()].staysPut;
  }

  bool isMovable(InstructionId id, BlockId destination) const {
    const auto isConstant = [&](const Operand& use) {
      return !use.isRegister() || values_[use.reg()].block == destination;
    };
    const auto uses = function_.uses(id);
    const auto isInvariant = [&](const Operand& use) {
      return isConstant(use) ||
             (values_[use.reg()].origin && dominators_.dominates(values_[use.reg()].origin, destination) &&
              (values_[use.reg()].origin != destination || !endsWithInvoke(function_, destination)));
    };
    return (std::ranges::all_of(uses, isConstant) ||
            (makesVectorOfInteger(id) && std::ranges::all_of(uses, isInvariant))) &&
           isPureComputation(function_, id) && !values_[function_.defs(id)[0].reg()].staysPut;
  }

  // `epoch` tells apart the stretches of a block between its calls. True if the instruction is then in the
  // destination.
  bool move(BlockId block, InstructionId id, BlockId destination, uint32_t epoch) {
    const RegisterId result = function_.defs(id)[0].reg();
    Key key{
        destination, epoch, function_[id].opcode, spillSlotFor(function_.registers[result].type).size, {}};
    for (const Operand& use : function_.uses(id))
      std::get<4>(key).emplace_back(use.value, use.id, use.type, use.kind, use.detail);
    const auto known = constants_.find(key);
    if ((known != constants_.end() || destination != block) && !context_.mayRewrite(function_, id))
      return false;
    if (known != constants_.end()) {
      values_[result].twin = known->second;
      function_.remove(block, id);
      return false;
    }
    constants_.emplace(std::move(key), result);
    if (destination == block) return true;
    function_.remove(block, id);
    const InstructionId end = endsWithInvoke(function_, destination) ? invokeOf(function_, destination)
                                                                     : function_[destination].last;
    function_.insertBefore(destination, end, id);
    noteDisplaced(function_, id);
    return true;
  }

  Function& function_;
  PassContext& context_;
  const LoopForest& loops_;
  const DominatorTree& dominators_;
  const BlockFrequency& frequencies_;
  IdVector<RegisterId, Value> values_;
  IdVector<NaturalLoopId, uint8_t> hasCalls_;
  std::map<Key, RegisterId> constants_;
};

}  // namespace

void hoistConstants(Function& function, PassContext& context) {
  selectInstructions(function, context);
  // Machine code that was written stays as its author had it.
  if (function.isSsa && function.module().isa->target == nullptr) ConstantHoister(function, context).run();
}

}  // namespace usm::passes
