// One value at a time, from each use back to the definition (Brandner et al., "Computing Liveness Sets for
// SSA-Form Programs"). The work is that of the segments that it finds.
#include "engine/regalloc/optimizing/liveness.h"

#include <algorithm>

#include "engine/regalloc/rematerialization.h"

namespace usm::regalloc {

void Liveness::number(const Function& function, const RegisterFile& file, std::span<const BlockId> order) {
  callsBefore_.clear();
  calls = {};
  uint32_t callCount = 0;
  for (const BlockId block : order) {
    blocks[block].start = static_cast<Position>(callsBefore_.size());
    callsBefore_.push_back(callCount);
    for (const InstructionId id : function.instructionsOf(block)) {
      const auto uses = function.uses(id);
      for (size_t i = 0; function.isPhi(id) && i < uses.size(); i += 2) {
        if (uses[i + 1].isRegister()) readAtEnd_.add(uses[i].block(), uses[i + 1].reg());
      }
      if (function.isPhi(id)) continue;
      callsBefore_.push_back(callCount);
      // Nothing lives across a tail call.
      if (!function.rowOf(id).has(trait::Call) || function.rowOf(id).has(trait::Return)) continue;
      callCount++;
      calls.addCall(function, id, file);
    }
    blocks[block].end = static_cast<Position>(callsBefore_.size());
    callsBefore_.push_back(callCount);
  }
}

void Liveness::noteUse(RegisterId value, Position position, BlockId block, bool gains) {
  uses_.push_back({position, std::exchange(values[value].nextUse, uses_.size()), block, gains});
}

// Backwards, so that each list of uses ascends.
void Liveness::scan(const Function& function, BlockId block, MachineRegister stackPointer) {
  BlockFacts& facts = blocks[block];
  Position position = facts.end;
  for (const RegisterId value : readAtEnd_[block]) noteUse(value, position, block, false);
  for (InstructionId id = function[block].last; id; id = function[id].previous) {
    position = function.isPhi(id) ? facts.start : position - 1;
    const bool isConvention =
        function.rowOf(id).has(trait::Call | trait::Return) || function[id].opcode == core::Entry;
    for (const Operand& def : function.defs(id)) {
      movesStackPointer |= def.isMachine() && def.machineRegister() == stackPointer;
      if (!def.isRegister()) continue;
      values[def.reg()].definition = id;
      values[def.reg()].isRematerializable = isRematerializable(function, id);
      definitions_[def.reg()] = {def.reg(), block, position, position};
    }
    if (function.isPhi(id)) continue;
    for (const Operand& use : function.uses(id)) {
      if (use.isRegister()) noteUse(use.reg(), position, block, true);
    }
    for (const Operand& operand : function.operands(id)) {
      if (!operand.isRegister() || operand.detail == Operand::noDetail) continue;
      fixedOperands.push_back({operand.reg(), operand.detail, block});
      if (!isConvention) facts.fixed |= maskOf(operand.detail);
    }
  }
}

Liveness::Segment& Liveness::segmentIn(RegisterId value, BlockId block) {
  SegmentId& id = newestIn_[block];
  if (!id || segments[id].value != value) {
    id = segments.push({value, block, blocks[block].start, blocks[block].start});
    liveIn_.add(block, id);
    work_.push_back(block);
  }
  return segments[id];
}

void Liveness::trace(RegisterId id, const ControlFlowGraph& graph) {
  Value& value = values[id];
  value.first = newestIn_[definitions_[id].block] = segments.push(definitions_[id]);
  for (uint32_t at = value.nextUse; at != 0; at = uses_[at].next) {
    Segment& segment = segmentIn(id, uses_[at].block);
    segment.to = uses_[at].position;
    if (uses_[at].gains && segment.useCount != UINT16_MAX) segment.useCount++;
  }
  while (!work_.empty()) {
    const BlockId block = work_.back();
    work_.pop_back();
    for (const BlockId predecessor : graph.predecessors(block))
      segmentIn(id, predecessor).to = blocks[predecessor].end;
  }
  value.segmentCount = static_cast<uint32_t>(segments.size() - value.first.index);
  const Segment& first = segments[value.first];
  value.isGlobal = first.from == blocks[first.block].start || first.to == blocks[first.block].end;
}

void Liveness::measurePressure(const Function& function) {
  std::vector<RegisterFile::PerBank<int>> changes(callsBefore_.size());
  for (RegisterId id(0); id.index < values.size(); id.index++) {
    if (!values[id].definition || values[id].isGlobal) continue;
    const size_t bank = isInteger(function.registers[id].type) ? 0 : 1;
    changes[segments[values[id].first].from][bank]++;
    changes[segments[values[id].first].to][bank]--;
  }
  for (BlockFacts& block : blocks) {
    for (size_t bank = 0; bank < allocatableBankCount; bank++) {
      uint32_t live = 0;
      for (Position at = block.start; at < block.end; at++)
        block.localPressure[bank] = std::max(block.localPressure[bank], live += changes[at][bank]);
    }
  }
}

void Liveness::findFrameless(const Function& function, const ControlFlowGraph& graph) {
  const auto order = graph.reversePostorder();
  const auto isFrameless = [&](BlockId block) { return blocks[block].isFrameless; };
  for (const BlockId block : order) {
    blocks[block].isFrameless = callsBetween(blocks[block].start, blocks[block].end) == 0 &&
                                std::ranges::all_of(graph.predecessors(block), isFrameless);
  }
  for (auto at = order.rbegin(); at != order.rend(); ++at) {
    blocks[*at].isFrameless &= function.rowOf(function[*at].last).has(trait::Return) ||
                               std::ranges::any_of(graph.successors(*at), isFrameless);
  }
}

bool Liveness::compute(const Function& function, const RegisterFile& file, Workspace& workspace) {
  // Besides one for each position. It keeps the time linear, and the segments' memory near ten megabytes.
  constexpr size_t spareSegments = 500'000;
  const auto order = workspace.loops(function).order();
  values.assign(function.registers.size());
  definitions_.resize(function.registers.size());
  blocks.assign(function.blockCount());
  segments.clear();
  fixedOperands.clear();
  movesStackPointer = false;
  uses_.assign(1, {never, 0, {}, false});
  readAtEnd_.reset(function.blockCount());
  liveIn_.reset(function.blockCount());
  newestIn_.assign(function.blockCount());
  number(function, file, order);
  for (auto at = order.rbegin(); at != order.rend(); ++at) scan(function, *at, file.stackPointer);
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  for (RegisterId id(0); id.index < values.size(); id.index++) {
    if (values[id].definition) trace(id, graph);
    if (segments.size() > spareSegments + callsBefore_.size()) return false;
  }
  measurePressure(function);
  findFrameless(function, graph);
  return true;
}

}  // namespace usm::regalloc
