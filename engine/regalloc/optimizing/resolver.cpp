#include "engine/regalloc/optimizing/resolver.h"

#include <algorithm>

#include "engine/regalloc/rewriter.h"
#include "engine/regalloc/spill_slots.h"

namespace usm::regalloc {

void Resolver::transfer(Edge& edge, RegisterId value, MachineRegister to, const Operand& source) {
  const Decisions::Occupant* held = source.isRegister() ? atExit_[source.id] : nullptr;
  if (held != nullptr && held->reg == to) {
    edge.kept |= maskOf(to);
    return;
  }
  auto& values = context_->decisions.values;
  if (to == noMachineRegister && source.isRegister() &&
      context_->bundles.of(source.reg()) == context_->bundles.of(value) &&
      !context_->liveness.values[source.reg()].isRecomputable) {
    if (held == nullptr || held->isStored) return;
    values[source.reg()].storeWeight +=
        std::min((*context_->frequencies)[edge.from], (*context_->frequencies)[edge.to]);
    values[source.reg()].needsSlot = true;
  }
  transfers_.push_back({value, to, source, held != nullptr ? held->reg : noMachineRegister});
  edge.transferCount++;
}

void Resolver::findTransfers(BlockId from, BlockId to) {
  const Decisions& decisions = context_->decisions;
  const Function& function = *context_->function;
  const auto leaving = decisions[decisions.blocks[from].exit];
  for (const Decisions::Occupant& occupant : leaving) atExit_[occupant.value.index] = &occupant;
  Edge edge{.from = from, .to = to, .firstTransfer = static_cast<uint32_t>(transfers_.size())};
  for (const Decisions::Occupant& wanted : decisions[decisions.blocks[to].entry])
    transfer(edge, wanted.value, wanted.reg, function.operandFor(wanted.value));
  for (const Decisions::Occupant& held : leaving) {
    if (inSlotAt_[held.value] == to)
      transfer(edge, held.value, noMachineRegister, function.operandFor(held.value));
  }
  for (const Input input : inputs_[from])
    transfer(edge, input.phi, decisions.values[input.phi].firstRegister, input.value);
  for (const Decisions::Occupant& occupant : leaving) atExit_[occupant.value.index] = nullptr;
  if (edge.transferCount != 0) edges_.push_back(edge);
}

void Resolver::findEdgesInto(BlockId block) {
  const Function& function = *context_->function;
  const Decisions& decisions = context_->decisions;
  const Liveness& liveness = context_->liveness;
  for (const SegmentId id : liveness.liveInto(block)) {
    const RegisterId value = liveness.segments[id].value;
    if (!liveness.values[value].isRecomputable) inSlotAt_[value] = block;
  }
  for (const Decisions::Occupant& occupant : decisions[decisions.blocks[block].entry]) {
    if (!occupant.isStored) inSlotAt_[occupant.value] = {};
  }
  for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
    const RegisterId result = function.defs(phi)[0].reg();
    const auto uses = function.uses(phi);
    const bool isNeeded =
        decisions.values[result].firstRegister != noMachineRegister || decisions.values[result].needsSlot;
    for (size_t i = 0; isNeeded && i < uses.size(); i += 2) {
      if (!uses[i + 1].isUndefined()) inputs_.add(uses[i].block(), {result, uses[i + 1]});
    }
  }
  for (const BlockId predecessor : context_->graph->predecessors(block)) {
    findTransfers(predecessor, block);
    inputs_.clear(predecessor);
  }
  inputs_.recycle();
}

bool Resolver::isStoredAtDefinition(RegisterId value) const {
  const Decisions::Value& decided = context_->decisions.values[value];
  const BlockId block = context_->liveness.segments[context_->liveness.values[value].first].block;
  return decided.firstRegister != noMachineRegister &&
         decided.storeWeight > 0.9F * (*context_->frequencies)[block];
}

// Bundles whose first and last positions do not interleave share a slot.
void Resolver::assignSlots() {
  struct Span {
    Position from = never;
    Position to = 0;
    RegisterId bundle;
  };
  Function& function = *context_->function;
  std::vector<Span> spans;
  slots_.assign(function.registers.size());
  for (RegisterId value(0); value.index < function.registers.size(); value.index++) {
    const RegisterId bundle = context_->bundles.of(value);
    if (!context_->decisions.values[value].needsSlot || std::exchange(slots_[bundle], SlotId(0))) continue;
    Span& span = spans.emplace_back(Span{.bundle = bundle});
    RegisterId member = bundle;
    do {
      for (const Liveness::Segment& segment : context_->liveness.segmentsOf(member))
        span = {std::min(span.from, segment.from), std::max(span.to, segment.to), bundle};
    } while ((member = context_->bundles.after(member)) != bundle);
  }
  std::ranges::stable_sort(spans, {}, &Span::from);
  SlotRecycler recycler;
  for (const Span& span : spans)
    slots_[span.bundle] = recycler.take(function, function.registers[span.bundle].type, span.from, span.to);
}

void Resolver::recompute(const Inserter& at, MachineRegister to, RegisterId value) const {
  Function& function = *context_->function;
  const InstructionId definition = context_->liveness.values[value].definition;
  if (function[definition].opcode == core::Copy)
    return context_->emitter->loadInteger(at, to, Operand(function.uses(definition)[0]));
  std::vector<Operand> uses(function.uses(definition).begin(), function.uses(definition).end());
  for (Operand& use : uses) {
    if (use.isUndefined() || (use.isMachine() && !context_->file.registers[use.id].isConstant))
      use = Operand::machine(to);
  }
  function[at.add(function[definition].opcode, {Operand::machine(to)}, uses)].flags = Instruction::Recomputed;
}

void Resolver::insertEdits() {
  Function& function = *context_->function;
  const MoveEmitter& emitter = *context_->emitter;
  for (RegisterId value(0); value.index < context_->decisions.values.size(); value.index++) {
    if (!context_->decisions.values[value].needsSlot || !isStoredAtDefinition(value)) continue;
    const Liveness::Value& facts = context_->liveness.values[value];
    const Instruction& definition = function[facts.definition];
    emitter.store(
        {&function, context_->liveness.segments[facts.first].block, definition.next, definition.location},
        function.registers[value].type, slotOf(value), context_->decisions.values[value].firstRegister);
  }
  for (const Decisions::Edit& edit : context_->decisions.edits) {
    const Inserter at{&function, edit.block, edit.before, function[edit.before].location};
    const Type type = function.registers[edit.value].type;
    if (edit.to == noMachineRegister) {
      if (!isStoredAtDefinition(edit.value)) emitter.store(at, type, slotOf(edit.value), edit.from);
    } else if (edit.from != noMachineRegister) {
      emitter.move(at, edit.to, edit.from);
    } else {
      context_->liveness.values[edit.value].isRecomputable
          ? recompute(at, edit.to, edit.value)
          : emitter.load(at, type, edit.to, slotOf(edit.value));
    }
  }
}

void Resolver::applyFolds() {
  Function& function = *context_->function;
  std::vector<Operand> operands;
  for (const Decisions::Fold& fold : context_->decisions.folds) {
    Instruction& instruction = function[fold.instruction];
    operands.assign(function.operands(fold.instruction).begin(), function.operands(fold.instruction).end());
    operands.insert(operands.begin() + instruction.defCount + fold.use + 1, Operand());
    operands[instruction.defCount + fold.use] = Operand::of(slotOf(fold.value));
    instruction.opcode = fold.opcode;
    const std::span<const Operand> all(operands);
    function.setOperands(fold.instruction, all.first(instruction.defCount),
                         all.subspan(instruction.defCount));
  }
}

void Resolver::resolve(Edge& edge) {
  Function& function = *context_->function;
  const auto placeOf = [&](RegisterId value, MachineRegister reg) {
    return (reg != noMachineRegister ? Operand::machine(reg) : Operand::of(slotOf(value)))
        .withType(function.registers[value].type);
  };
  moves_.protect(edge.kept);
  for (const auto& [value, to, source, from] :
       std::span(transfers_).subspan(edge.firstTransfer, edge.transferCount)) {
    const bool isBuilt = !source.isRegister() || (from == noMachineRegister &&
                                                  context_->liveness.values[source.reg()].isRecomputable);
    if (!isBuilt && to == noMachineRegister &&
        context_->bundles.of(source.reg()) == context_->bundles.of(value) &&
        isStoredAtDefinition(source.reg()))
      continue;
    moves_.add(placeOf(value, to), isBuilt ? source : placeOf(source.reg(), from));
  }
  if (moves_.isEmpty()) return moves_.clear();
  const InstructionId last = function[edge.from].last;
  const Location location = function[last].location;
  if (function[last].opcode == function.isa->opcodeOf(function.isa->jumpRow))
    return moves_.emit({&function, edge.from, last, location});
  moves_.emit({&function, edge.detour = function.addBlock(), {}, location});
  function.appendJump(edge.detour, edge.to, location);
}

void Resolver::linkDetours() {
  Function& function = *context_->function;
  std::erase_if(edges_, [](const Edge& edge) { return !edge.detour; });
  const auto endsOf = [](const Edge& edge) { return std::pair(edge.from, edge.to); };
  std::ranges::sort(edges_, {}, endsOf);
  std::vector<BlockId> layout;
  for (const BlockId block : function.layout()) {
    layout.push_back(block);
    for (const InstructionId id : function.instructionsOf(block)) {
      if (function.isPhi(id)) function.remove(block, id);
      if (function[id].opcode == core::Copy) expandCopy(function, block, id, *context_->emitter);
    }
    const auto own = std::ranges::equal_range(edges_, block, {}, &Edge::from);
    for (const Edge& edge : own) layout.push_back(edge.detour);
    for (Operand& use : function.uses(function[block].last)) {
      const auto edge = use.isBlock() ? std::ranges::lower_bound(own, use.block(), {}, &Edge::to) : own.end();
      if (edge != own.end() && edge->to == use.block()) function.retarget(use, edge->detour);
    }
  }
  function.editLayout() = std::move(layout);
}

void Resolver::run(Context& context, RegisterMask scratchCandidates) {
  context_ = &context;
  Function& function = *context.function;
  transfers_.clear();
  edges_.clear();
  atExit_.assign(function.registers.size(), nullptr);
  inSlotAt_.assign(function.registers.size());
  inputs_.reset(function.blockCount());
  for (const BlockId block : context.loops->order()) {
    if (context.decisions.blocks[block].needsTransfers) findEdgesInto(block);
  }
  assignSlots();
  insertEdits();
  applyFolds();
  moves_.reset(function, context.file, *context.emitter, scratchCandidates, this);
  for (Edge& edge : edges_) resolve(edge);
  linkDetours();
}

}  // namespace usm::regalloc
