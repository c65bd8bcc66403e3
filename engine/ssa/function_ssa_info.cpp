// Pruned SSA can be quadratic: n variables that are live across n edges into one block need n * n inputs of
// phis. So there is a budget, both of inputs and of steps in the search for them. Each variable has an
// allowance in proportion to its accesses, and what it costs beyond that comes from a reserve in proportion
// to the function. If a reserve runs out, every variable with too many inputs is given up, not only the later
// ones. A pass that meets them again then comes to the same answer, and does not spend another reserve on
// them.
#include "engine/ssa/function_ssa_info.h"

#include <algorithm>
#include <cstdint>

#include "engine/ssa/note_renaming.h"

namespace usm {
namespace {

// The variables of a random graph take about 10.
constexpr int64_t inputsPerAccess = 16;
// The loops of Lua's and SQLite's interpreters take up to half an input for each instruction.
constexpr int64_t spareInputsPerInstruction = 1;
// With these, a function of ordinary size is never limited.
constexpr int64_t leastSpareInputs = 8192;
// A step costs a small part of what the later passes spend on an input.
constexpr int64_t stepsPerAccess = 16 * inputsPerAccess;
// Enough for the walks that DominatorJoinGraph makes before it searches sparsely.
constexpr int64_t spareStepsPerInput = 128;

}  // namespace

void FunctionSsaInfo::reset(Function& function, SsaConstructionScheme& scheme, Workspace& workspace) {
  function_ = &function;
  scheme_ = &scheme;
  workspace_ = &workspace;
  graph_ = &workspace.controlFlow(function);
  dominators_ = &workspace.dominators(function);
  assert(graph_->preorder().size() == function.layout().size());
  assert(graph_->predecessors(function.entry()).empty());
  joinGraph_.reset(*graph_, *dominators_);
  accesses_.reset(function);
  bases_.clear();
  definitions_.reset(scheme, function.registers.size(),
                     function.module().sourceMap != nullptr ? &bases_ : nullptr);
  newPhis_.reset(function.blockCount());
}

void FunctionSsaInfo::listAccesses() {
  for (const BlockId block : function_->layout()) {
    accesses_.block_ = block;
    scheme_->listAccesses(block, accesses_);
  }
  // Each phi goes on top of the last, so this order leaves them in the order of their registers.
  std::sort(accesses_.exposed_.begin(), accesses_.exposed_.end(), std::greater());
}

// Gives the number of its accesses, counting one of a kind in each block.
size_t FunctionSsaInfo::startVariable(RegisterId base) {
  size_t count = 0;
  joinGraph_.startVariable();
  for (const BlockId block : accesses_.writes_[base]) {
    joinGraph_.addDefinition(block);
    count++;
  }
  for (const BlockId block : accesses_.exposedReads_[base]) {
    joinGraph_.addUseAtStart(block);
    count++;
  }
  for (const BlockId block : accesses_.readsAtEnd_[base]) {
    joinGraph_.addUseAtEnd(block);
    count++;
  }
  return count;
}

void FunctionSsaInfo::addPhi(BlockId block, RegisterId base) {
  newPhis_.add(block, {scheme_->newPhiInstruction(block, base, graph_->predecessors(block).size()), base});
}

void FunctionSsaInfo::insertPhiInstructions() {
  listAccesses();
  for (const RegisterId base : accesses_.exposed_) {
    startVariable(base);
    for (const BlockId block : joinGraph_.liveIteratedFrontier()) addPhi(block, base);
  }
}

std::vector<RegisterId> FunctionSsaInfo::insertPhiInstructionsWithinBudget() {
  listAccesses();
  plannedPhis_.clear();
  std::vector<RegisterId> costly;
  int64_t spareInputs =
      leastSpareInputs + spareInputsPerInstruction * static_cast<int64_t>(function_->instructionCount());
  int64_t spareSteps = spareStepsPerInput * spareInputs;
  bool isOverBudget = false;
  for (const RegisterId base : accesses_.exposed_) {
    const auto accessCount = static_cast<int64_t>(startVariable(base));
    const int64_t ownSteps = stepsPerAccess * accessCount;
    const auto joins =
        joinGraph_.liveIteratedFrontier(static_cast<size_t>(ownSteps + (isOverBudget ? 0 : spareSteps)));
    if (!joins) {
      costly.push_back(base);
      isOverBudget = true;
      continue;
    }
    spareSteps -= std::clamp<int64_t>(static_cast<int64_t>(joinGraph_.stepCount()) - ownSteps, 0, spareSteps);
    int64_t excess = -inputsPerAccess * accessCount;
    for (const BlockId block : *joins) {
      excess += std::ssize(graph_->predecessors(block));
      plannedPhis_.emplace_back(block, base);
    }
    if (excess <= 0) continue;
    costly.push_back(base);
    spareInputs -= excess;
    isOverBudget |= spareInputs < 0;
  }
  if (isOverBudget) return costly;
  for (const auto& [block, base] : plannedPhis_) addPhi(block, base);
  return {};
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
  renameNotes(*function_, bases_, joinGraph_, *workspace_);
}

void constructSsa(Function& function, SsaConstructionScheme& scheme, Workspace& workspace) {
  auto& info = workspace.scratch<FunctionSsaInfo>();
  info.reset(function, scheme, workspace);
  info.insertPhiInstructions();
  info.renameRegisters();
}

std::vector<RegisterId> tryConstructSsa(Function& function, SsaConstructionScheme& scheme,
                                        Workspace& workspace) {
  auto& info = workspace.scratch<FunctionSsaInfo>();
  info.reset(function, scheme, workspace);
  std::vector<RegisterId> costly = info.insertPhiInstructionsWithinBudget();
  if (costly.empty()) info.renameRegisters();
  return costly;
}

}  // namespace usm
