// Invariant: a counted register owns one reference for exactly as long as it is live. An instruction borrows
// its operands and gives its results their references; a phi and `ret` take theirs over. A parameter is
// borrowed from the caller, and a constant has no count. So a release goes wherever a register stops being
// live, which is after an instruction or on an edge.
#include <algorithm>
#include <set>

#include "dialects/dyn/dialect.h"
#include "engine/graph/live_registers.h"

namespace usm::dyn {
namespace {

class Counting {
 public:
  Counting(Editor& editor, Function& function)
      : dyn_(editor.dyn), workspace_(editor.workspace), function_(function), edges_(function) {}

  void run() {
    if (!needsCounting()) return;
    live_ = findLiveRegisters(function_, workspace_,
                              [&](RegisterId reg) { return isCounted(function_.operandFor(reg)); });
    forEachInstruction(function_, [&](BlockId block, InstructionId id) {
      const auto uses = function_.uses(id);
      for (size_t i = 0; function_.isPhi(id) && i < uses.size(); i += 2) {
        if (isCounted(uses[i + 1])) handedOver_[{uses[i].block(), block}].push_back(uses[i + 1].reg());
      }
    });
    for (const Operand& parameter : function_.parameters) borrowed_.insert(parameter.reg());
    const ControlFlowGraph& graph = workspace_.controlFlow(function_);
    std::map<BlockId, std::set<RegisterId>> liveOut;
    for (const BlockId block : graph.preorder()) liveOut[block] = countInside(block, graph.successors(block));
    for (const BlockId block : graph.preorder()) {
      for (const BlockId successor : graph.successors(block)) countOnEdge(block, successor, liveOut[block]);
    }
    edges_.finish();
    const BlockId entry = function_.entry();
    Builder::justBefore(function_, entry, function_[entry].last).add(dyn_[Op::Counted], {}, {});
  }

 private:
  bool isCounted(const Operand& operand) const {
    return operand.isRegister() && dyn_.isCounted(operand.type);
  }

  bool needsCounting() const {
    bool isDone = false;
    bool hasCounted = false;
    InstructionId byHand;
    forEachInstruction(function_, [&](BlockId, InstructionId id) {
      const Op op = dyn_.opOf(function_, id);
      isDone |= op == Op::Counted;
      if (op == Op::Retain || op == Op::Release) byHand = id;
      for (const Operand& operand : function_.operands(id)) hasCounted |= isCounted(operand);
    });
    if (byHand && !isDone)
      fail(function_[byHand].location, "only a function with 'dyn.counted' may count its own references");
    return hasCounted && !isDone;
  }

  void add(Op op, const Builder& builder, RegisterId reg) const {
    if (op == Op::Retain || !borrowed_.contains(reg)) builder.add(dyn_[op], {}, {function_.operandFor(reg)});
  }

  // Gives what is live at the block's end.
  std::set<RegisterId> countInside(BlockId block, std::span<const BlockId> successors) {
    std::set<RegisterId> live;
    for (const BlockId successor : successors) {
      live.insert(live_[successor].begin(), live_[successor].end());
      const auto& inputs = handedOver_[{block, successor}];
      live.insert(inputs.begin(), inputs.end());
    }
    const std::set<RegisterId> liveOut = live;
    const InstructionId last = function_[block].last;
    // Such an edge may be taken long after the instruction has run.
    if (!portable::isTerminator(function_[last].opcode) &&
        std::ranges::any_of(live, [&](RegisterId reg) { return !borrowed_.contains(reg); }))
      fail(function_[last].location, "no counted value can be live across '{}'",
           function_.rowOf(last).name());
    InstructionId id = function_[last].previous;
    for (const Operand& result : copyOf(function_.uses(last))) {
      if (isCounted(result) && (!live.insert(result.reg()).second || borrowed_.contains(result.reg())))
        add(Op::Retain, Builder::justBefore(function_, block, last), result.reg());
    }
    for (; id; id = function_[id].previous) {
      const Builder after = Builder::justAfter(function_, block, id);
      const bool onlyMoves = function_[id].opcode == core::Copy || function_[id].opcode == portable::Select;
      for (const Operand& def : copyOf(function_.defs(id))) {
        if (!isCounted(def)) continue;
        const bool isRead = live.erase(def.reg()) != 0;
        if (isRead == onlyMoves) add(isRead ? Op::Retain : Op::Release, after, def.reg());
      }
      for (const Operand& use : function_.isPhi(id) ? std::vector<Operand>() : copyOf(function_.uses(id))) {
        if (isCounted(use) && live.insert(use.reg()).second) add(Op::Release, after, use.reg());
      }
    }
    return liveOut;
  }

  void countOnEdge(BlockId from, BlockId to, std::set<RegisterId> dying) {
    for (const RegisterId reg : live_[to]) dying.erase(reg);
    std::erase_if(dying, [&](RegisterId reg) { return borrowed_.contains(reg); });
    for (const RegisterId input : handedOver_[{from, to}]) {
      if (dying.erase(input) == 0) add(Op::Retain, edges_.onEdge(from, to), input);
    }
    for (const RegisterId reg : dying) add(Op::Release, edges_.onEdge(from, to), reg);
  }

  const Dyn& dyn_;
  Workspace& workspace_;
  Function& function_;
  portable::FlowEditor edges_;
  LiveRegisters live_;
  std::map<std::pair<BlockId, BlockId>, std::vector<RegisterId>> handedOver_;  // to phis, on each edge
  std::set<RegisterId> borrowed_;
};

}  // namespace

void countReferences(Editor& editor) {
  for (Function& function : editor.bodies) Counting(editor, function).run();
}

}  // namespace usm::dyn
