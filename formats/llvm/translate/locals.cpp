#include "formats/llvm/translate/locals.h"

#include "engine/ir/verifier.h"
#include "engine/pipeline/workspace.h"

namespace usm::llvm {

void Locals::reset(Emitter& out, size_t bodySize) {
  out_ = &out;
  block_ = BlockId(0);
  nextNumber_ = 0;
  numberLimit_ = bodySize;
  undefinedCount_ = namedRegisterCount_ = 0;
  locals_.clear();
  numbered_.clear();
  plain_.reset(out.index.module.source.data(), 0);  // most values only have numbers
  if (!quoted_.empty()) quoted_ = decltype(quoted_)();
  if (!farNumbers_.empty()) farNumbers_ = decltype(farNumbers_)();
  farUses_.clear();
  lastPiece_.clear();
  lastPhi_.clear();
}

[[gnu::always_inline]] inline uint32_t& Locals::entryFor(const Name& name) {
  if (name.number < numberLimit_) {
    if (name.number >= numbered_.size())
      numbered_.resize(std::min(2 * size_t{name.number} + 32, numberLimit_), none);
    return numbered_[name.number];
  }
  if (name.number != Name::noNumber) return farNumbers_.try_emplace(name.number, none).first->second;
  if (!name.isPlain) return quoted_.try_emplace(name.text, none).first->second;
  const auto [entry, isNew] = plain_.findOrAdd(name.text);
  if (isNew) entry.id = none;
  return entry.id;
}

uint32_t Locals::findOrAdd(const Name& name) {
  uint32_t& id = entryFor(name);
  if (id == none) {
    id = static_cast<uint32_t>(locals_.size());
    locals_.push_back({.name = name.text});
  }
  return id;
}

Location Locals::locationOf(std::string_view name) const {
  if (name.data() == nullptr) return out_->location;
  const char* start = name.data() - (name.data()[-1] == '"' ? 1 : 0);
  if (start[-1] == '%') start--;
  return {static_cast<uint32_t>(start - out_->index.module.source.data())};
}

NameId Locals::nameFor(const Local& local) const {
  const bool isPlain = !local.name.empty() &&
                       findFirst(local.name.data(), endsName<Chunk>) >= local.name.data() + local.name.size();
  return isPlain ? out_->function->addName(local.name) : NameId();
}

void Locals::introduce(Local& local, const IrType* type) {
  local.type = type;
  if (type == &out_->types.label) {
    local.first = out_->function->addBlock(nameFor(local)).index;
    return;
  }
  local.first = out_->startValue(type).firstPart;
  for (const IrType::Part& part : type->parts) out_->parts.push_back(out_->function->addTemporary(part.type));
  namedRegisterCount_ = out_->function->registers.size();
}

uint32_t Locals::mention(const Name& name, const IrType* type) {
  const uint32_t id = idOf(name);
  Local& local = locals_[id];
  if (local.type == nullptr) {
    introduce(local, type);
    undefinedCount_++;
  }
  if (local.type != type) failMismatch(locationOf(name.text), type, local.type);
  return id;
}

Value Locals::useOtherwise(uint32_t id, const Name& name, const IrType* type) {
  if (locals_[id].type != type) mention(name, type);
  farUses_.push_back({id, block_, locationOf(name.text), !locals_[id].home});
  return {type, locals_[id].first};
}

Value Locals::useOnEdge(uint32_t id, BlockId predecessor, Location location) {
  const Local& local = locals_[id];
  if (local.home != predecessor) farUses_.push_back({id, predecessor, location, false});
  return {local.type, local.first};
}

[[gnu::always_inline]] inline Locals::Local& Locals::claim(const Name& name, const IrType* type) {
  const Name actual = name.text.data() == nullptr ? Name{.number = nextNumber_} : name;
  if (actual.number != Name::noNumber) nextNumber_ = actual.number + 1;
  Local& local = locals_[idOf(actual)];
  if (local.home) fail(locationOf(name.text), "%{} is defined twice", local.name);
  if (local.type != nullptr) {
    if (local.type != type) failMismatch(locationOf(local.name), local.type, type);
    undefinedCount_--;
  }
  local.home = block_;
  return local;
}

// The instruction that has just made a part can write the early register itself.
void Locals::assignEarlyRegisters(const Local& local, Value value) {
  Function& function = *out_->function;
  const InstructionId last = function[out_->block].last;
  const bool isFresh = value.type->partCount == 1 && out_->part(value).isRegister() &&
                       out_->part(value).id >= namedRegisterCount_;
  if (isFresh && last && function[last].defCount == 1 && function.defs(last)[0] == out_->part(value)) {
    function.defs(last)[0] = out_->parts[local.first];
    return;
  }
  for (size_t i = 0; i < value.type->partCount; i++) {
    out_->add(core::Copy, {out_->parts[local.first + i]}, {out_->part(value, i)});
  }
}

void Locals::defineOtherwise(const Name& name, Value value) {
  Local& local = claim(name, value.type);
  if (local.type != nullptr) {
    assignEarlyRegisters(local, value);
  } else {
    local.type = value.type;
    local.first = value.firstPart;
  }
  if (name.number == Name::noNumber && value.type->partCount == 1) {
    const Operand& part = out_->parts[local.first];
    if (part.isRegister() && !out_->function->registers[part.reg()].name) {
      out_->function->registers[part.reg()].name = nameFor(local);
    }
  }
  namedRegisterCount_ = out_->function->registers.size();
}

Value Locals::defineRegisters(const Name& name, const IrType* type) {
  Local& local = claim(name, type);
  if (local.type == nullptr) introduce(local, type);
  if (name.number == Name::noNumber && type->partCount == 1) {
    out_->function->registers[out_->parts[local.first].reg()].name = nameFor(local);
  }
  return {type, local.first};
}

// The entry block is there before its name is, to receive the parameters.
void Locals::beginBlock(const Name& name) {
  const IrType* type = &out_->types.label;
  Local& local = claim(name, type);
  if (out_->function->layout().empty()) {
    local.type = type;
  } else if (local.type == nullptr) {
    introduce(local, type);
  }
  block_ = out_->block = BlockId(local.first);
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
    fail(use.location, "the definition of %{} does not dominate this use", locals_[use.id].name);
  }
}

void Locals::finish(Workspace& workspace) {
  if (undefinedCount_ != 0) {
    const Local& local = *std::ranges::find(locals_, BlockId(), &Local::home);
    fail(locationOf(local.name), "unknown {} %{}", local.type->isSized() ? "value" : "label", local.name);
  }
  // A loop that stands for one instruction may assign its registers again.
  out_->function->isReadAsSsa = lastPiece_.size() == 0;
  if (lastPiece_.size() != 0) relabelPhis();
  if (lastPhi_.size() != 0) verifyPhiLabels(*out_->function, workspace);
  if (farUses_.size() != 0) checkDominance(workspace);
}

}  // namespace usm::llvm
