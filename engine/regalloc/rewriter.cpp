// An allocator has said where each value is at the start and at the end of each block. Where the two ends of
// an edge disagree, or a phi has an input, the edge gets a parallel move. That goes before the predecessor's
// jump if the jump is unconditional. Otherwise the edge is split, and the move gets a block of its own.
//
// A value is spilled either once, at its definition, which in SSA form dominates every reload, or at each
// place where it loses its register, whichever runs less often.
//
// The steps depend on each other in this order. The edges decide which values need slots and how often they
// are spilled. Slots are assigned next. Only then can the moves of an edge be ordered, because two values may
// share a slot.
#include "engine/regalloc/rewriter.h"

#include <algorithm>

#include "engine/regalloc/value_locator.h"

namespace usm {
namespace {

// One spill is less code than several, so the definition wins even if it runs a little more often.
constexpr float biasForSpillAtDefinition = 0.9F;

}  // namespace

// The edge has to leave `source` in the register `to`, or else in the slot of `value`.
void AllocationRewriter::require(Edge& edge, RegisterId value, MachineRegister to, const Operand& source) {
  const AtExit held = source.isRegister() ? atExit_[source.reg()] : AtExit();
  if (to != noMachineRegister && held.reg == to) {
    edge.kept |= maskOf(to);
    return;
  }
  if (source.isRegister() && !allocation_->values[source.reg()].isRematerializable) {
    Allocation::Value& moved = allocation_->values[source.reg()];
    moved.needsSlot |= held.reg == noMachineRegister;
    // Within a bundle, a move to the slot is a spill of the source.
    if (to == noMachineRegister && allocation_->bundleOf(source.reg()) == allocation_->bundleOf(value)) {
      if (held.reg == noMachineRegister || held.isSpilled) return;
      moved.needsSlot = true;
      if (const BlockFrequency* frequencies = input_->frequencies)
        moved.spillWeight += std::min((*frequencies)[edge.from], (*frequencies)[edge.to]);
    }
  }
  edgeMoves_.push_back({source, value, to, held.reg});
  edge.moveCount++;
}

void AllocationRewriter::findMovesOn(Edge edge) {
  const Allocation& allocation = *allocation_;
  const Allocation::Boundaries& join = allocation.blocks[edge.to];
  const auto leaving = allocation[allocation.blocks[edge.from].exit];
  for (const Allocation::Occupant& held : leaving) atExit_[held.value] = {held.reg, held.isSpilled};
  for (const Allocation::Occupant& wanted : allocation[join.entry])
    require(edge, wanted.value, wanted.reg, function_->operandFor(wanted.value));
  for (const Allocation::Occupant& held : join.spilledOnEntry.count != 0 ? leaving : leaving.first(0)) {
    if (expectedInSlotBy_[held.value] == edge.to)
      require(edge, held.value, noMachineRegister, function_->operandFor(held.value));
  }
  for (const PhiInput input : phiInputs_[edge.from])
    require(edge, input.phi, allocation.values[input.phi].firstRegister, *input.value);
  for (const Allocation::Occupant& held : leaving) atExit_[held.value] = {};
  if (edge.moveCount != 0) edges_.push_back(edge);
}

[[gnu::flatten]] void AllocationRewriter::findEdgesInto(BlockId join) {
  const Function& function = *function_;
  const Allocation& allocation = *allocation_;
  const Allocation::Boundaries& boundaries = allocation.blocks[join];
  if (boundaries.spilledOnEntry.count != 0) {
    expectedInSlotBy_.resize(function.registers.size());
    for (const Allocation::Occupant& it : allocation[boundaries.spilledOnEntry])
      expectedInSlotBy_[it.value] = join;
  }
  for (InstructionId phi = function[join].first; function.isPhi(phi); phi = function[phi].next) {
    phis_.push_back({join, phi});
    const RegisterId result = function.defs(phi)[0].reg();
    const Allocation::Value& value = allocation.values[result];
    if (value.firstRegister == noMachineRegister && !value.needsSlot) continue;
    const auto uses = function.uses(phi);
    for (size_t i = 0; i < uses.size(); i += 2) {
      if (!uses[i + 1].isUndefined()) phiInputs_.add(uses[i].block(), {result, &uses[i + 1]});
    }
  }
  for (const BlockId predecessor : input_->graph.predecessors(join)) {
    findMovesOn({predecessor, join, static_cast<uint32_t>(edgeMoves_.size())});
    phiInputs_.clear(predecessor);
  }
  phiInputs_.recycle();
}

Operand AllocationRewriter::placeOf(RegisterId value, MachineRegister reg) const {
  const Operand place =
      reg != noMachineRegister ? Operand::machine(reg) : Operand::of(allocation_->values[value].slot);
  return place.withType(function_->registers[value].type);
}

Operand AllocationRewriter::sourceOf(RegisterId value, MachineRegister reg) const {
  const bool isRematerialized = reg == noMachineRegister && allocation_->values[value].isRematerializable;
  return isRematerialized ? function_->operandFor(value) : placeOf(value, reg);
}

void AllocationRewriter::insertSpillsAtDefinitions() {
  const BlockFrequency* frequencies = input_->frequencies;
  for (const RegisterId id : slots_.spilledValues()) {
    Allocation::Value& value = allocation_->values[id];
    const bool arrivesInSlot = value.firstRegister == noMachineRegister;
    value.isSpilledAtDefinition = arrivesInSlot || frequencies == nullptr ||
                                  value.spillWeight > biasForSpillAtDefinition * (*frequencies)[value.block];
    if (arrivesInSlot || !value.isSpilledAtDefinition) continue;
    // Among the phis, which are about to go, is still the top of the block.
    const Instruction& definition = (*function_)[value.definition];
    builder_.add({function_, value.block, definition.next, definition.location},
                 placeOf(id, noMachineRegister), placeOf(id, value.firstRegister));
  }
}

void AllocationRewriter::insertEdits() {
  for (const Allocation::Edit& edit : allocation_->edits) {
    if (edit.to == noMachineRegister && allocation_->values[edit.value].isSpilledAtDefinition) continue;
    builder_.add({function_, edit.block, edit.before, (*function_)[edit.before].location},
                 placeOf(edit.value, edit.to), sourceOf(edit.value, edit.from));
  }
}

void AllocationRewriter::foldReloads() {
  Function& function = *function_;
  std::vector<Operand> operands;
  for (const Allocation::FoldedReload& fold : allocation_->foldedReloads) {
    Instruction& instruction = function[fold.instruction];
    operands.assign(function.operands(fold.instruction).begin(), function.operands(fold.instruction).end());
    operands.insert(operands.begin() + instruction.defCount + fold.use + 1, Operand());
    operands[instruction.defCount + fold.use] = Operand::of(allocation_->values[fold.value].slot);
    instruction.opcode = fold.opcode;
    const std::span<const Operand> all(operands);
    function.setOperands(fold.instruction, all.first(instruction.defCount),
                         all.subspan(instruction.defCount));
  }
}

void AllocationRewriter::resolve(const Edge& edge) {
  Function& function = *function_;
  const auto& values = allocation_->values;
  parallelMove_.protect(edge.kept);
  for (const auto& [source, value, to, from] : std::span(&edgeMoves_[edge.firstMove], edge.moveCount)) {
    const bool isThere = to == noMachineRegister && source.isRegister() &&
                         values[source.reg()].isSpilledAtDefinition &&
                         values[source.reg()].slot == values[value].slot;
    if (!isThere)
      parallelMove_.add(placeOf(value, to), source.isRegister() ? sourceOf(source.reg(), from) : source);
  }
  if (parallelMove_.isEmpty()) return parallelMove_.clear();

  const InstructionId last = function[edge.from].last;
  const Location location = function[last].location;
  if (function[last].opcode == function.isa->opcodeOf(function.isa->jumpRow))
    return parallelMove_.emit({&function, edge.from, last, location});
  const BlockId middle = function.addBlock();
  parallelMove_.emit({&function, middle, {}, location});
  function.appendJump(middle, edge.to, location);
  splitEdges_.push_back({edge.from, edge.to, middle});
}

void AllocationRewriter::removePhisAndCopies() {
  Function& function = *function_;
  for (const auto [block, phi] : phis_) function.remove(block, phi);
  for (const auto [block, copy, type] : allocation_->copies) builder_.expandCopy(function, block, copy, type);
}

// The block of a split edge follows its predecessor. If the layout is final, one that leads far ahead goes to
// the end instead, where it does not stand between the predecessor and the block that that falls into.
void AllocationRewriter::placeSplitEdges() {
  const std::span<const BlockId> blocks = input_->layout;
  if (splitEdges_.empty()) return layout_.assign(blocks.begin(), blocks.end());
  retargetEdges(*function_, splitEdges_);
  ranks_.resize(function_->blockCount());
  for (uint32_t rank = 0; const BlockId block : blocks) ranks_[block] = rank++;
  const bool isFinal = input_->frequencies == nullptr;
  const auto keyOf = [&](const RetargetedEdge& edge) {
    const uint32_t from = ranks_[edge.block];
    const uint32_t to = ranks_[edge.oldSuccessor];
    return std::tuple(isFinal && to > from + 1, from, isFinal ? to : edge.oldSuccessor.index);
  };
  std::ranges::sort(splitEdges_, {}, keyOf);
  layout_.clear();
  auto edge = splitEdges_.begin();
  for (const BlockId block : blocks) {
    layout_.push_back(block);
    for (; edge != splitEdges_.end() && edge->block == block && !std::get<0>(keyOf(*edge)); ++edge)
      layout_.push_back(edge->newSuccessor);
  }
  for (; edge != splitEdges_.end(); ++edge) layout_.push_back(edge->newSuccessor);
}

void AllocationRewriter::run(const Input& input) {
  const AllocationTask& task = input.task;
  Function& function = *task.function;
  std::vector<AddedMove> log;
  input_ = &input;
  function_ = &function;
  allocation_ = &input.allocation;
  builder_ = {task.emitter, allocation_, task.original != nullptr ? &log : nullptr};
  phis_.clear();
  edges_.clear();
  edgeMoves_.clear();
  splitEdges_.clear();
  expectedInSlotBy_.clear();
  atExit_.assign(function.registers.size());
  phiInputs_.reset(function.blockCount());

  for (const BlockId join : allocation_->joins) findEdgesInto(join);
  slots_.assign(function, *allocation_, input.liveSpanOf);
  insertSpillsAtDefinitions();
  insertEdits();
  foldReloads();
  parallelMove_.reset(function, task.file, builder_, input.scratchCandidates);
  for (const Edge& edge : edges_) resolve(edge);
  removePhisAndCopies();
  placeSplitEdges();
  function.editLayout().swap(layout_);
  if (task.original != nullptr && !locateValues(*task.original, function, *allocation_, log) &&
      task.needsLocations) {
    fail(function.symbol().location,
         "'{}' has too many values live across too many blocks to list their locations",
         function.symbol().name);
  }
}

}  // namespace usm
