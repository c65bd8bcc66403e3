// Terminators and phis.

#include <algorithm>

#include "formats/llvm/translate/function_translator.h"

namespace usm::llvm {

using namespace portable;

BlockId FunctionTranslator::successor(LocalId label, std::string_view name, Location location) const {
  const BlockId block = locals().label(label, name, location);
  if (block == function_.entry()) fail(location, "nothing may jump to the entry block");
  return block;
}

void FunctionTranslator::beginSwitch(const Value& value, BlockId otherwise) {
  require(value.type->isInteger(), "an integer", value.type);
  out_.operands = {value.operand, Operand::of(otherwise)};
  tables_.cases.clear();
  wideCases_.clear();
}

void FunctionTranslator::addCase(const Value& match, BlockId block, Location location) {
  int64_t key = match.operand.value;
  if (!match.operand.isImmediate() || match.type->isWide()) {
    std::optional<std::vector<int64_t>> words = out_.wordsOfConstant(match.operand);
    if (!words) fail(location, "a case must be a constant");
    key = wideCases_.try_emplace(std::move(*words), static_cast<int64_t>(wideCases_.size())).first->second;
  }
  tables_.cases.push_back(key);
  out_.operands.push_back(match.operand);
  out_.operands.push_back(Operand::of(block));
}

void FunctionTranslator::finishSwitch() {
  std::ranges::sort(tables_.cases);
  if (std::ranges::adjacent_find(tables_.cases) != tables_.cases.end())
    fail(out_.location, "'switch' has the same case twice");
  out_.add(Switch, {}, out_.operands);
}

void FunctionTranslator::indirectBranch(const Operand& address, std::vector<IndirectTarget> targets) {
  if (targets.empty()) return unreachable();
  std::ranges::sort(targets);
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  out_.operands = {out_.binary(And, address, UINT32_MAX), Operand::of(targets[0].second)};
  for (const auto& [number, block] : std::span(targets).subspan(1))
    out_.operands.insert(out_.operands.end(), {word(number), Operand::of(block)});
  out_.add(Switch, {}, out_.operands);
}

void FunctionTranslator::beginPhi(LocalId result, const IrType* type) {
  if (--instructionsAfterPhis_ != 0)
    fail(out_.location, "a phi must be at the top of its block, which cannot be the entry block");
  phi_ = locals().defineRegisters(result, type);
  phiCount_++;
  tables_.phiInputs.clear();
}

void FunctionTranslator::addPhiInput(LocalId input, BlockId predecessor, Location location) {
  addInput(locals().useOnEdge(input, phi_.type, predecessor, location), predecessor);
}

void FunctionTranslator::addPhiInput(const Value& constant, BlockId predecessor) {
  if (constant.operand.isRegister() && isVector(constant.operand.type)) {
    const InstructionId made = function_[endOf(function_.entry())].previous;
    if (std::ranges::none_of(function_.uses(made), &Operand::isRegister))
      tables_.edgeConstants.emplace_back(made, predecessor);
  }
  addInput(constant, predecessor);
}

// LLVM lists a predecessor once for each of its edges.
void FunctionTranslator::addInput(const Value& value, BlockId predecessor) {
  if (locals().isNewInput(predecessor, phiCount_)) tables_.phiInputs.emplace_back(predecessor, value);
}

// From the entry block, each would take a register or a spill slot all the way.
void FunctionTranslator::moveConstantsToEdges() {
  for (const auto& [id, predecessor] : tables_.edgeConstants) {
    const BlockId block = locals().lastPieceOf(predecessor);
    function_.remove(function_.entry(), id);
    function_.insertBefore(block, endOf(block), id);
  }
}

void FunctionTranslator::finishPhi() {
  for (size_t i = 0; i < phi_.type->partCount; i++) {
    out_.operands.clear();
    for (const auto& [predecessor, value] : tables_.phiInputs) {
      out_.operands.push_back(Operand::of(predecessor));
      out_.operands.push_back(out_.part(value, i));
    }
    out_.add(core::Phi, {out_.part(phi_, i)}, out_.operands);
  }
  if (phi_.type->isLarge) largeValues_.notePhi(out_, phi_.type);
}

}  // namespace usm::llvm
