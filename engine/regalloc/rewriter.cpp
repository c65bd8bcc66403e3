#include "engine/regalloc/rewriter.h"

#include <algorithm>

namespace usm {

void expandCopy(Function& function, BlockId block, InstructionId copy, const MoveEmitter& emitter) {
  const Inserter at{&function, block, copy, function[copy].location};
  const MachineRegister to = function.defs(copy)[0].machineRegister();
  const Operand from = function.uses(copy)[0];
  if (from.isImmediate()) {
    emitter.loadInteger(at, to, from);
  } else if (from.machineRegister() != to) {
    emitter.move(at, to, from.machineRegister());
  }
  function.remove(block, copy);
}

// Visits the edges into joins and phis, with registerAtExit_ and inputs_ describing the predecessor.
template <class Visit>
void AllocationRewriter::forEachEdge(Visit visit) {
  Function& function = *context_->function;
  const Allocation& allocation = context_->allocation;
  for (const BlockId predecessor : beforeJoins_) {
    const auto atExit = allocation[allocation.blocks[predecessor].exit];
    for (const auto [value, reg] : atExit) registerAtExit_[value] = reg;
    for (const auto input : context_->intervals.phiInputsFrom(predecessor)) {
      inputs_.add(input.block, {function.defs(input.phi)[0].reg(), function.uses(input.phi)[input.useIndex]});
    }
    bool hasDetours = false;
    for (const BlockId successor : context_->graph->successors(predecessor)) {
      if (allocation.blocks[successor].entry.count != 0 || !inputs_[successor].empty())
        visit(predecessor, successor);
      inputs_.clear(successor);
      hasDetours |= static_cast<bool>(detours_[successor]);
    }
    inputs_.recycle();
    for (const auto occupant : atExit) registerAtExit_[occupant.value] = noMachineRegister;
    if (!hasDetours) continue;
    for (Operand& operand : function.uses(function[predecessor].last)) {
      if (operand.isBlock() && detours_[operand.block()])
        function.retarget(operand, detours_[operand.block()]);
    }
    for (const BlockId successor : context_->graph->successors(predecessor)) detours_[successor] = {};
  }
}

// Calls visit(value, register or none, source) for each value that the successor expects.
template <class Visit>
void AllocationRewriter::forEachTransfer(BlockId successor, Visit visit) {
  const Allocation& allocation = context_->allocation;
  for (const auto [value, reg] : allocation[allocation.blocks[successor].entry]) {
    visit(value, reg, context_->function->operandFor(value));
  }
  for (const Input input : inputs_[successor]) {
    const Allocation::Value& phi = allocation.values[input.phi];
    if (phi.firstRegister != noMachineRegister || phi.needsSlot)
      visit(input.phi, phi.firstRegister, input.value);
  }
}

void AllocationRewriter::insertSpills() {
  Function& function = *context_->function;
  const auto& values = context_->allocation.values;
  for (RegisterId id(0); id.index < values.size(); id.index++) {
    const Allocation::Value& value = values[id];
    if (!value.needsSlot || value.firstRegister == noMachineRegister) continue;
    const BlockId block = context_->intervals[id].block;
    const Instruction& definition = function[value.definition];
    // Among the phis, which are about to go, is still the top of the block.
    emitter_->store({&function, block, definition.next, definition.location}, function.registers[id].type,
                    value.slot, value.firstRegister);
  }
}

void AllocationRewriter::insertEdits() {
  Function& function = *context_->function;
  for (const Allocation::Edit& edit : context_->allocation.edits) {
    const Inserter at{&function, edit.block, edit.before, function[edit.before].location};
    if (edit.reloaded) {
      emitter_->load(at, function.registers[edit.reloaded].type, edit.to,
                     context_->allocation.values[edit.reloaded].slot);
    } else {
      emitter_->move(at, edit.to, edit.from);
    }
  }
}

void AllocationRewriter::resolveEdge(BlockId predecessor, BlockId successor) {
  Function& function = *context_->function;
  const auto& values = context_->allocation.values;
  const auto placeOf = [&](RegisterId value, MachineRegister reg) {
    const Operand place = reg != noMachineRegister ? Operand::machine(reg) : Operand::of(values[value].slot);
    return place.withType(function.registers[value].type);
  };
  forEachTransfer(successor, [&](RegisterId value, MachineRegister reg, const Operand& source) {
    if (reg != noMachineRegister && source.isRegister() && registerAtExit_[source.reg()] == reg)
      return moves_.protect(maskOf(reg));
    if (!source.isRegister()) return moves_.add(placeOf(value, reg), source);
    if (reg == noMachineRegister && values[source.reg()].slot == values[value].slot) return;
    moves_.add(placeOf(value, reg), placeOf(source.reg(), registerAtExit_[source.reg()]));
  });
  if (moves_.isEmpty()) return moves_.clear();

  const InstructionId last = function[predecessor].last;
  const Location location = function[last].location;
  if (function[last].opcode == function.isa->opcodeOf(function.isa->jumpRow)) {
    return moves_.emit({&function, predecessor, last, location});
  }
  const BlockId detour = detours_[successor] = function.addBlock();
  moves_.emit({&function, detour, {}, location});
  function.appendJump(detour, successor, location);
  const uint32_t from = context_->order.rankOf(predecessor);
  const uint32_t to = context_->order.rankOf(successor);
  if (to == from + 1) {
    placedBefore_.add(successor, detour);
  } else if (to <= from) {
    placedAfter_.add(predecessor, detour);
  } else {
    placedLast_.push_back(detour);
  }
}

void AllocationRewriter::finishBlock(BlockId block) {
  Function& function = *context_->function;
  for (const InstructionId id : function.instructionsOf(block)) {
    if (function.isPhi(id)) function.remove(block, id);
    if (function[id].opcode == core::Copy) expandCopy(function, block, id, *emitter_);
  }
}

void AllocationRewriter::layOutBlocks() {
  std::vector<BlockId>& layout = context_->function->editLayout();
  layout.clear();
  for (const BlockId block : context_->order.blocks()) {
    finishBlock(block);
    for (const BlockId detour : placedBefore_[block]) layout.push_back(detour);
    layout.push_back(block);
    for (const BlockId detour : placedAfter_[block]) layout.push_back(detour);
  }
  layout.insert(layout.end(), placedLast_.begin(), placedLast_.end());
}

void AllocationRewriter::run(AllocatorContext& context, const MoveEmitter& emitter) {
  context_ = &context;
  emitter_ = &emitter;
  Function& function = *context.function;
  registerAtExit_.assign(function.registers.size(), noMachineRegister);
  detours_.assign(function.blockCount());
  inputs_.reset(function.blockCount());
  placedBefore_.reset(function.blockCount());
  placedAfter_.reset(function.blockCount());
  placedLast_.clear();
  beforeJoins_.clear();
  const auto expectsValues = [&](BlockId block) { return context.allocation.blocks[block].entry.count != 0; };
  for (const BlockId block : context.order.blocks()) {
    if (!context.intervals.phiInputsFrom(block).empty() ||
        std::ranges::any_of(context.graph->successors(block), expectsValues))
      beforeJoins_.push_back(block);
  }

  // Moves can be ordered only once it is known which values share a slot, so the edges are gone over twice.
  forEachEdge([&](BlockId, BlockId successor) {
    forEachTransfer(successor, [&](RegisterId, MachineRegister, const Operand& source) {
      if (source.isRegister() && registerAtExit_[source.reg()] == noMachineRegister) {
        context.allocation.values[source.reg()].needsSlot = true;
      }
    });
  });
  packer_.assignSlots(function, context.intervals, context.allocation);
  insertSpills();
  insertEdits();
  moves_.reset(function, *context.file, emitter, context.state.usableWithoutSaving());
  forEachEdge([&](BlockId predecessor, BlockId successor) { resolveEdge(predecessor, successor); });
  layOutBlocks();
}

}  // namespace usm
