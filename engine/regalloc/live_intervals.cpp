// One backward scan. In SSA form a value's uses all come after its definition in the block order, so
// on reaching the definition the scan has seen them all. The idea of stretching intervals over loops
// in place of a dataflow analysis is from Kohn, Leis and Neumann, "Adaptive Execution of Compiled Queries".
#include "engine/regalloc/live_intervals.h"

namespace usm {

void LiveIntervals::compute(const Function& function, const BlockOrder& order, const RegisterFile& file) {
  order_ = &order;
  values_.assign(function.registers.size());
  blocks_.resize(function.blockCount());
  uses_.assign(1, {never, 0});
  shortcuts_.assign(order.loopCount());
  position_ = static_cast<Position>(function.instructionCount() + 2 * function.blockCount() + 1);
  nextCall_ = never;
  calls_ = {};
  movesStackPointer_ = false;
  collectPhiInputs(function);
  for (size_t rank = order.blocks().size(); rank-- > 0;) scanBlock(function, order.blocks()[rank], file);
}

void LiveIntervals::collectPhiInputs(const Function& function) {
  phiInputs_.reset(function.blockCount());
  for (const BlockId block : order_->blocks()) {
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      const RegisterId result = function.defs(phi)[0].reg();
      const auto uses = function.uses(phi);
      for (uint32_t i = 1; i < uses.size(); i += 2) {
        if (uses[i].isUndefined()) continue;
        phiInputs_.add(uses[i - 1].block(), &uses[i]);
        if (uses[i].isRegister() && uses[i].reg() != result) values_[uses[i].reg()].fedPhi = result;
      }
    }
  }
}

void LiveIntervals::noteUse(const Operand& use, BlockId block) {
  if (!use.isRegister()) return;
  Value& value = values_[use.reg()];
  if (value.nextUse == 0) {
    value.end = position_;
    value.lastUseLoop = order_->innermostLoopOf(block);
  }
  uses_.push_back({position_, value.nextUse});
  value.nextUse = static_cast<uint32_t>(uses_.size() - 1);
  if (use.detail != Operand::noDetail) value.hint = use.detail;
}

// Ranks only fall from call to call, so an answer is a valid place to resume from.
LoopId LiveIntervals::outermostLoopAfter(LoopId loop, uint32_t rank) {
  const auto above = [&](LoopId inner) {
    return shortcuts_[inner] ? shortcuts_[inner] : (*order_)[inner].parent;
  };
  LoopId top = loop;
  while (above(top) && (*order_)[above(top)].first > rank) top = above(top);
  while (loop != top) {
    const LoopId next = above(loop);
    shortcuts_[loop] = top;
    loop = next;
  }
  return top;
}

void LiveIntervals::noteDefinition(RegisterId id, BlockId block) {
  Value& value = values_[id];
  value.start = position_;
  value.block = block;
  if (value.nextUse == 0) value.end = position_;
  if (value.lastUseLoop && (*order_)[value.lastUseLoop].first > order_->rankOf(block)) {
    const LoopId entered = outermostLoopAfter(value.lastUseLoop, order_->rankOf(block));
    value.end = blocks_[order_->blocks()[(*order_)[entered].last]].end;
  }
  value.crossesCall |= nextCall_ < value.end;
}

[[gnu::flatten]] void LiveIntervals::scanBlock(const Function& function, BlockId block,
                                               const RegisterFile& file) {
  blocks_[block].end = --position_;
  for (const Operand* input : phiInputs_[block]) noteUse(*input, block);

  InstructionId id = function[block].last;
  for (; id && !function.isPhi(id); id = function[id].previous) {
    --position_;
    const auto defs = function.defs(id);
    const auto uses = function.uses(id);
    for (const Operand& def : defs) {
      if (def.isRegister()) {
        noteDefinition(def.reg(), block);
      } else if (def.machineRegister() == file.stackPointer) {
        movesStackPointer_ = true;
      }
    }
    const OpcodeRow& row = function.rowOf(id);
    if (row.has(trait::Call)) {
      nextCall_ = position_;
      calls_.addCall(function, id, file);
    }
    // A value that is overwritten in place should start where its successor wants to be.
    if (const uint8_t tied = row.def(0).tiedUse; tied != OperandRole::untied && tied < uses.size() &&
                                                 uses[tied].isRegister() && defs[0].isRegister()) {
      Value& old = values_[uses[tied].reg()];
      const Value& result = values_[defs[0].reg()];
      if (old.nextUse == 0) {
        old.hint = result.hint;
        old.crossesCall = result.crossesCall;
        if (!old.fedPhi) old.fedPhi = result.fedPhi;
      }
    }
    for (const Operand& use : uses) noteUse(use, block);
  }

  blocks_[block].start = --position_;
  blocks_[block].nextCall = nextCall_;
  for (; id; id = function[id].previous) noteDefinition(function.defs(id)[0].reg(), block);
}

}  // namespace usm
