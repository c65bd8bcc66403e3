#include "engine/ssa/function_ssa_info.h"

#include <algorithm>

namespace usm {

void FunctionSsaInfo::reset(Function& function, SsaConstructionScheme& scheme, Workspace& workspace) {
  function_ = &function;
  scheme_ = &scheme;
  graph_ = &workspace.controlFlow(function);
  dominators_ = &workspace.dominators(function);
  assert(graph_->preorder().size() == function.layout().size());
  assert(graph_->predecessors(function.entry()).empty());
  joinGraph_.reset(*graph_, *dominators_);
  accesses_.reset(function);
  definitions_.reset(scheme, function.registers.size());
  newPhis_.reset(function.blockCount());
}

void FunctionSsaInfo::placePhis(RegisterId base) {
  joinGraph_.startVariable();
  for (const BlockId block : accesses_.writes_[base]) joinGraph_.addDefinition(block);
  for (const BlockId block : accesses_.exposedReads_[base]) joinGraph_.addUseAtStart(block);
  for (const BlockId block : accesses_.readsAtEnd_[base]) joinGraph_.addUseAtEnd(block);
  for (const BlockId block : joinGraph_.liveIteratedFrontier()) {
    newPhis_.add(block, {scheme_->newPhiInstruction(block, base, graph_->predecessors(block).size()), base});
  }
}

void FunctionSsaInfo::insertPhiInstructions() {
  for (const BlockId block : function_->layout()) {
    accesses_.block_ = block;
    scheme_->listAccesses(block, accesses_);
  }
  // Each phi goes on top of the last, so this order leaves them in the order of their registers.
  std::sort(accesses_.exposed_.begin(), accesses_.exposed_.end(), std::greater());
  for (const RegisterId base : accesses_.exposed_) placePhis(base);
}

void FunctionSsaInfo::feedSuccessors(BlockId block) {
  for (const VariableAccesses::EdgeRead read : accesses_.edgeReads_[block]) {
    Operand& input = function_->uses(read.phi)[read.useIndex];
    definitions_.renameUse(input, function_->registers[input.reg()].type);
  }
  for (const BlockId successor : graph_->successors(block)) {
    for (const NewPhi entry : newPhis_[successor]) {
      if (const RegisterId value = definitions_.getReachingDefinition(entry.base)) {
        scheme_->addForwardingRegister(entry.phi, block, value);
      }
    }
  }
}

void FunctionSsaInfo::renameRegisters() {
  openSubtrees_.clear();
  for (const BlockId block : dominators_->preorder()) {
    const uint32_t position = dominators_->position(block);
    for (; !openSubtrees_.empty() && openSubtrees_.back().end <= position; openSubtrees_.pop_back()) {
      definitions_.undoTo(openSubtrees_.back().mark);
    }
    openSubtrees_.push_back({position + dominators_->subtreeSize(block), definitions_.mark()});
    scheme_->renameBasicBlock(block, definitions_);
    feedSuccessors(block);
  }
  scheme_->finish();
}

void constructSsa(Function& function, SsaConstructionScheme& scheme, Workspace& workspace) {
  auto& info = workspace.scratch<FunctionSsaInfo>();
  info.reset(function, scheme, workspace);
  info.insertPhiInstructions();
  info.renameRegisters();
}

}  // namespace usm
