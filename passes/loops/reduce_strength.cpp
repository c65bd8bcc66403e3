// An address in an innermost loop is often a linear function of a counter. If working it out takes more than
// an addressing mode does, it becomes a counter of its own. A 32-bit counter that is extended becomes one of
// 64 bits. Extensions go through `nsw` arithmetic to the leaves, so the new values are exact where the old
// did not overflow.
#include "engine/debug/note_edits.h"
#include "engine/ir/replacements.h"
#include "isa/portable/builder.h"
#include "passes/analysis/instructions.h"
#include "passes/loops/loop_shape.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

constexpr int deepest = 6;               // of an expression, whose search branches at each level
constexpr int64_t longestFreeShift = 3;  // an address can often scale its index by up to 8
constexpr int mostNewCounters = 6;       // in one loop: each needs a register
constexpr size_t mostCounters = 16;      // of one loop; each is tried in turn
constexpr size_t largestLoop = 64;       // in blocks; each is scanned once for every loop around it

class StrengthReducer {
 public:
  void run(Function& function, PassContext& context) {
    function_ = &function;
    context_ = &context;
    loops_ = &context.workspace.loops(function);
    const ControlFlowGraph& graph = context.workspace.controlFlow(function);
    const DominatorTree& dominators = context.workspace.dominators(function);
    definitions_.compute(function);
    knownCount_ = function.registers.size();
    replacements_.reset(function);
    for (loop_ = NaturalLoopId(0); loop_.index < loops_->loopCount(); loop_.index++) {
      const LoopShape shape(graph, *loops_, loop_);
      if (!shape.latch || (*loops_)[loop_].size > largestLoop) continue;
      shape_ = &shape;
      before_ = {{&function, shape.preheader, function[shape.preheader].last,
                  displaced(function, function[function[shape.header].first].location)}};
      counters_.clear();
      for (InstructionId phi = function[shape.header].first;
           function.isPhi(phi) && counters_.size() < mostCounters; phi = function[phi].next) {
        if (const auto counter = counterOf(function, definitions_, shape, phi)) counters_.push_back(*counter);
      }
      newCount_ = 0;
      for (const BlockId block : loops_->blocksOf(loop_)) {
        if ((*loops_)[loop_].isInnermost && dominators.dominates(block, shape.latch)) reduceIn(block);
      }
      for (const Counter& counter : counters_) widen(counter);
    }
    replacements_.applyTo(function);
  }

 private:
  struct Form {
    bool isLinear = false;
    bool varies = false;
    int work = 0;  // in each iteration, once its counters have 64 bits
  };

  InstructionId definitionInLoop(const Operand& value) const {
    const bool isInside = value.isRegister() && value.id < knownCount_ &&
                          loops_->contains(loop_, definitions_.blockOf(value.reg()));
    return isInside ? definitions_.of(value) : InstructionId();
  }
  const Counter* counterFor(const Operand& value) const {
    const auto found = std::ranges::find(counters_, value, &Counter::value);
    return found != counters_.end() && (value.type == Type::I64 || found->hasNoSignedWrap) ? &*found
                                                                                           : nullptr;
  }

  // Of the value, extended with its sign.
  Form formOf(const Operand& value, int depth = 0) const {
    const InstructionId id = definitionInLoop(value);
    if (!id)
      return {isComputable(value.type) && !value.isUndefined() &&
              (!value.isRegister() || value.id < knownCount_)};
    if (counterFor(value) != nullptr) return {true, true};
    const Opcode opcode = (*function_)[id].opcode;
    const auto uses = function_->uses(id);
    if (depth == deepest) return {};
    if (opcode == SExt) {
      Form form = formOf(uses[0], depth + 1);
      form.work += form.work != 0 ? 1 : 0;
      return form;
    }
    const bool isExact =
        value.type == Type::I64 ||
        (isIntegerBelow(value.type, 64) && ((*function_)[id].flags & Instruction::NoSignedWrap) != 0);
    if (!isExact || (!mayWrap(opcode) && (opcode != Shl || !uses[1].isImmediate()))) return {};
    const Form left = formOf(uses[0], depth + 1);
    const Form right = formOf(uses[1], depth + 1);
    const bool isFree = (opcode == Shl && uses[1].value <= longestFreeShift) || (opcode == Add && depth == 0);
    return {left.isLinear && right.isLinear && (opcode != Mul || !left.varies || !right.varies),
            left.varies || right.varies, left.work + right.work + (isFree ? 0 : 1)};
  }

  // In the first iteration, and what each adds. The second is none if it is zero.
  std::pair<Operand, Operand> evolutionOf(const Operand& value) const {
    const InstructionId id = definitionInLoop(value);
    const auto widened = [&](const Operand& it) {
      return it.type == Type::I64 ? it : before_.compute(SExt, Type::I64, {it});
    };
    if (!id) return {widened(value), {}};
    if (const Counter* counter = counterFor(value)) return {widened(counter->start), word(counter->step)};
    const Opcode opcode = (*function_)[id].opcode;
    const auto [left, leftStep] = evolutionOf(Operand(function_->uses(id)[0]));
    if (opcode == SExt) return {left, leftStep};
    const auto [right, rightStep] = evolutionOf(Operand(function_->uses(id)[1]));
    const Operand start = before_.binary(opcode, left, right);
    if (leftStep.isNone() && rightStep.isNone()) return {start, {}};
    const auto orElse = [](const Operand& step, const Operand& other) {
      return step.isNone() ? other : step;
    };
    if (isAddOrSub(opcode))
      return {start, before_.binary(opcode, orElse(leftStep, word(0)), orElse(rightStep, word(0)))};
    return {start, before_.binary(opcode, orElse(leftStep, left), orElse(rightStep, right))};
  }

  // Gives the phi and its next value, which is computed at `at`.
  std::pair<Operand, Operand> addCounter(const Operand& start, const Operand& step, const Builder& at) const {
    const Operand value = function_->addTemporary(Type::I64);
    const Operand next = at.binary(Add, value, step);
    const InstructionId phi = function_->addPhi(shape_->header, value, 2);
    function_->addPhiInput(phi, shape_->preheader, start);
    function_->addPhiInput(phi, shape_->latch, next);
    return {value, next};
  }

  void reduceIn(BlockId block) {
    for (const InstructionId id : function_->instructionsOf(block)) {
      if ((*function_)[id].opcode != Load && (*function_)[id].opcode != Store) continue;
      Operand address = function_->uses(id)[0];
      if (const InstructionId sum = definitionInLoop(address);
          sum && (*function_)[sum].opcode == Add && function_->uses(sum)[1].isImmediate())
        address = function_->uses(sum)[0];
      if (newCount_ == mostNewCounters || replacements_.has(address)) continue;
      const Form form = formOf(address);
      if (!form.isLinear || !form.varies || form.work == 0 || !context_->mayRewrite(*function_, id)) continue;
      const auto [start, step] = evolutionOf(address);
      const Builder atEnd{{function_, shape_->latch, (*function_)[shape_->latch].last, before_.location}};
      replacements_.add(address.reg(), addCounter(start, step, atEnd).first);
      newCount_++;
    }
  }

  // The narrow one stays as its low part, which costs nothing.
  void widen(const Counter& counter) {
    if (counter.value.type != Type::I32 || !counter.hasNoSignedWrap) return;
    std::vector<RegisterId> extensions;
    for (const BlockId block : loops_->blocksOf(loop_)) {
      for (const InstructionId id : function_->instructionsOf(block)) {
        const bool extends = (*function_)[id].opcode == SExt && function_->uses(id)[0] == counter.value;
        if (extends && function_->defs(id)[0].type == Type::I64)
          extensions.push_back(function_->defs(id)[0].reg());
      }
    }
    const InstructionId sum = definitions_.of(counter.next);
    if (extensions.empty() || !context_->mayRewrite(*function_, sum)) return;
    const Builder atSum{
        {function_, definitions_.blockOf(counter.next.reg()), sum, (*function_)[sum].location}};
    const auto [value, next] =
        addCounter(before_.resize(counter.start, Type::I64, true), word(counter.step), atSum);
    const Builder atTop{
        {function_, shape_->header, function_->firstAfterPhis(shape_->header), before_.location}};
    replacements_.add(counter.value.reg(), atTop.compute(Trunc, Type::I32, {value}));
    replacements_.add(counter.next.reg(), atSum.compute(Trunc, Type::I32, {next}));
    for (const RegisterId extension : extensions) replacements_.add(extension, value);
  }

  Function* function_ = nullptr;
  PassContext* context_ = nullptr;
  const LoopForest* loops_ = nullptr;
  Definitions definitions_;
  size_t knownCount_ = 0;  // of the registers in `definitions_`
  Replacements replacements_;
  NaturalLoopId loop_;
  const LoopShape* shape_ = nullptr;
  Builder before_;
  std::vector<Counter> counters_;
  int newCount_ = 0;
};

}  // namespace

void reduceStrength(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context) || context.workspace.loops(function).loopCount() == 0) return;
  addPreheaders(function, context.workspace);
  context.workspace.scratch<StrengthReducer>().run(function, context);
}

}  // namespace usm::passes
