#include "formats/llvm/translate/locals.h"

#include <algorithm>

#include "engine/ir/verifier.h"
#include "engine/pipeline/workspace.h"

namespace usm::llvm {

void Locals::reset(Emitter& out, const LocalSpelling& spelling) {
  out_ = &out;
  spelling_ = &spelling;
  block_ = BlockId(0);
  undefinedCount_ = boundRegisterCount_ = 0;
  locals_.clear();
  farUses_.clear();
  lastPiece_.clear();
  lastPhi_.clear();
}

void Locals::introduce(Local& local, const IrType* type, std::string_view name) {
  Function& function = *out_->function;
  if (type == &out_->types.label) {
    local.value = {type, Operand::of(function.addBlock(name.empty() ? NameId() : function.addName(name)))};
    return;
  }
  local.value = out_->valueOf(type, [&](size_t i) { return out_->temporary(type->parts()[i].type); });
  boundRegisterCount_ = function.registers.size();
}

Locals::Local& Locals::mention(LocalId id, const IrType* type, Location location, std::string_view name) {
  Local& local = locals_[id];
  if (local.value.type == type) return local;
  if (local.value.type != nullptr) failMismatch(location, type, local.value.type);
  introduce(local, type, name);
  local.firstUse = location;
  undefinedCount_++;
  return local;
}

Value Locals::useOtherwise(LocalId id, const IrType* type, Location location) {
  const Local& local = mention(id, type, location);
  farUses_.push_back({id, block_, location, !local.home});
  return local.value;
}

Value Locals::useOnEdge(LocalId id, const IrType* type, BlockId predecessor, Location location) {
  const Local& local = mention(id, type, location);
  if (local.home != predecessor) farUses_.push_back({id, predecessor, location, false});
  return local.value;
}

BlockId Locals::label(LocalId id, std::string_view name, Location location) {
  return mention(id, &out_->types.label, location, name).value.operand.block();
}

[[gnu::always_inline]] inline Locals::Local& Locals::claim(LocalId id, const IrType* type) {
  Local& local = locals_[id];
  assert(!local.home);
  if (local.value.type != nullptr) {
    if (local.value.type != type) failMismatch(local.firstUse, local.value.type, type);
    undefinedCount_--;
  }
  local.home = block_;
  return local;
}

// The instruction that has just made a scalar can write the early register itself.
void Locals::assignEarlyRegisters(const Value& early, const Value& value) const {
  Function& function = *out_->function;
  const InstructionId last = function[out_->block].last;
  const bool isFresh = value.operand.isRegister() && value.operand.id >= boundRegisterCount_;
  if (isFresh && last && function[last].defCount == 1 && function.defs(last)[0] == value.operand) {
    function.defs(last)[0] = early.operand;
    return;
  }
  for (size_t i = 0; i < value.type->partCount; i++) out_->copy(out_->part(early, i), out_->part(value, i));
}

void Locals::define(LocalId id, const Value& value) {
  Local& local = claim(id, value.type);
  if (local.value.type != nullptr) {
    assignEarlyRegisters(local.value, value);
  } else {
    local.value = value;
  }
  boundRegisterCount_ = out_->function->registers.size();
}

Value Locals::defineRegisters(LocalId id, const IrType* type) {
  Local& local = claim(id, type);
  if (local.value.type == nullptr) introduce(local, type);
  return local.value;
}

void Locals::nameRegister(LocalId id, std::string_view name) const {
  Function& function = *out_->function;
  const Operand& operand = locals_[id].value.operand;
  if (operand.isRegister() && !function.registers[operand.reg()].name)
    function.registers[operand.reg()].name = function.addName(name);
}

// The entry block is there before its label is, to receive the parameters.
void Locals::beginBlock(LocalId id, std::string_view name) {
  const IrType* type = &out_->types.label;
  Local& local = claim(id, type);
  if (out_->function->layout().empty()) {
    local.value = {type, Operand::of(BlockId(0))};
  } else if (local.value.type == nullptr) {
    introduce(local, type, name);
  }
  block_ = out_->block = local.value.operand.block();
  out_->function->editLayout().push_back(block_);
}

void Locals::continueIn(BlockId block) {
  lastPiece_.resize(out_->function->blockCount());
  lastPiece_[block_] = out_->block = block;
  out_->function->editLayout().push_back(block);
}

bool Locals::isNewInput(BlockId predecessor, uint32_t phiNumber) {
  if (predecessor.index >= lastPhi_.size()) lastPhi_.resize(out_->function->blockCount());
  return std::exchange(lastPhi_[predecessor], phiNumber) != phiNumber;
}

void Locals::relabelPhis() {
  Function& function = *out_->function;
  lastPiece_.resize(function.blockCount());
  for (const BlockId block : function.layout()) {
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      for (Operand& use : function.uses(phi)) {
        if (use.isBlock() && lastPiece_[use.block()]) use = Operand::of(lastPiece_[use.block()]);
      }
    }
  }
}

// SSA construction needs the same tree next, and finds it cached.
void Locals::checkDominance(Workspace& workspace) const {
  const ControlFlowGraph& graph = workspace.controlFlow(*out_->function);
  const DominatorTree& dominators = workspace.dominators(*out_->function);
  for (const FarUse& use : farUses_) {
    const BlockId home = locals_[use.id].home;
    if (!graph.isReachable(use.block)) continue;
    if (home == use.block ? !use.isAboveDefinition
                          : graph.isReachable(home) && dominators.dominates(home, use.block)) {
      continue;
    }
    fail(use.location, "the definition of %{} does not dominate this use",
         spelling_->spell(use.id, use.location));
  }
}

void Locals::finish(Workspace& workspace) {
  if (undefinedCount_ != 0) {
    LocalId id(0);
    while (locals_[id].home || locals_[id].value.type == nullptr) id.index++;
    const Local& local = locals_[id];
    fail(local.firstUse, "unknown {} %{}", local.value.type->isSized() ? "value" : "label",
         spelling_->spell(id, local.firstUse));
  }
  // A loop that stands for one instruction may assign its registers again.
  out_->function->isReadAsSsa = lastPiece_.size() == 0;
  if (lastPiece_.size() != 0) relabelPhis();
  if (lastPhi_.size() != 0) verifyPhiLabels(*out_->function, workspace);
  if (farUses_.size() != 0) checkDominance(workspace);
}

}  // namespace usm::llvm
