// A function that ends by calling itself jumps to its old entry instead, where the parameters become phis.
#include <algorithm>

#include "engine/graph/control_flow_edits.h"
#include "isa/portable/builder.h"
#include "isa/portable/call_signatures.h"
#include "passes/analysis/tail_positions.h"
#include "passes/passes.h"

namespace usm::passes {

using namespace portable;

namespace {

bool callsItself(const Function& function, InstructionId id) {
  return isCall(function[id].opcode) && function.uses(id)[0] == Operand::of(function.symbolId()) &&
         hasSignature(function, id, function.signature());
}

std::vector<TailPosition> findTailRecursion(const Function& function, PassContext& context) {
  std::vector<TailPosition> positions;
  bool hasOrdinaryOne = false;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      // A loop would not give such memory back.
      if (has(function[id].opcode, traits::UsesStackPointer)) return {};
      if (!callsItself(function, id)) continue;
      if (function[id].opcode == TailCall) positions.push_back({block, id});
      hasOrdinaryOne |= function[id].opcode == Call;
    }
  }
  if (hasOrdinaryOne && isFrameUnseen(function, context.workspace)) {
    std::ranges::copy_if(findTailPositions(function, context.workspace), std::back_inserter(positions),
                         [&](const TailPosition& it) { return callsItself(function, it.call); });
  }
  std::erase_if(positions, [&](const TailPosition& it) { return !context.mayRewrite(function, it.call); });
  return positions;
}

}  // namespace

void loopTailRecursion(Function& function, PassContext& context) {
  const Signature& signature = function.signature();
  if (!isPortable(function) || function.symbol().mayBeReplaced() ||
      function.symbol().linkage == Linkage::Available || signature.isVariadic || function.mayReturnTwice() ||
      std::ranges::any_of(signature.parameters, isAggregate, &Parameter::type))
    return;
  requireSsa(function, context);
  const BlockId header = function.entry();
  if (!context.workspace.controlFlow(function).predecessors(header).empty()) return;
  const std::vector<TailPosition> positions = findTailRecursion(function, context);
  if (positions.empty()) return;
  const Builder entry = Builder::inNewEntry(function);
  for (const InstructionId id : function.instructionsOf(header)) {
    if (function[id].opcode != StackSlot) continue;
    function.remove(header, id);
    function.insertBefore(entry.block, {}, id);
  }
  entry.jump(header);
  for (size_t i = 0; i < function.parameters.size(); i++) {
    const Operand variable = plain(function.parameters[i]);
    const InstructionId phi = function.addPhi(header, variable, positions.size() + 1);
    function.parameters[i].replaceValue(function.addTemporary(variable.type));
    function.addPhiInput(phi, entry.block, plain(function.parameters[i]));
    for (const auto& [block, call] : positions)
      function.addPhiInput(phi, block, plain(function.uses(call)[i + 1]));
  }
  for (const TailPosition& position : positions) {
    cutAfter(function, position);
    function.remove(position.block, position.call);
    function.appendJump(position.block, header, function[position.call].location);
  }
  prunePhiInputs(function, context.workspace);
  normalizeControlFlow(function, context.workspace);
}

}  // namespace usm::passes
