#include "dialects/shared/builder.h"

#include "engine/ssa/function_ssa_info.h"

namespace usm::portable {

Builder Builder::inNewBlock(Function& function, Location location, NameId name) {
  const BlockId block = function.editLayout().emplace_back(function.addBlock(name));
  return {{&function, block, {}, location}};
}

Builder Builder::inNewEntry(Function& function) {
  const BlockId block = function.addBlock();
  function.editLayout().insert(function.layout().begin(), block);
  return {{&function, block, {}, function.symbol().location}};
}

std::vector<Operand> Builder::call(SymbolId callee, std::vector<Operand> arguments) const {
  const Signature& signature = function->module().symbols[callee].signature;
  const auto as = [](const Operand& value, const Parameter& role) {
    return value.withType(role.type).withDetail(static_cast<uint8_t>(role.passing));
  };
  for (size_t i = 0; i < signature.parameters.size(); i++)
    arguments[i] = as(arguments[i], signature.parameters[i]);
  arguments.insert(arguments.begin(), Operand::of(callee));
  std::vector<Operand> results;
  for (const Parameter& result : signature.results)
    results.push_back(as(function->addTemporary(registerTypeOf(result.type)), result));
  add(Call, results, arguments);
  for (Operand& result : results) result = plain(result);
  return results;
}

Builder FlowEditor::onEdge(BlockId from, BlockId to) {
  const InstructionId last = function_[from].last;
  if (function_[last].opcode == Jump) return Builder::before(function_, from, last);
  const auto [entry, isNew] = onEdges_.try_emplace({from, to});
  if (isNew) {
    const Builder between = Builder::inNewBlock(function_, function_[last].location);
    between.jump(to);
    entry->second = between.block;
  }
  return Builder::before(function_, entry->second, function_[entry->second].last);
}

BlockId FlowEditor::cutAt(BlockId block, InstructionId id) {
  const BlockId tail = function_.splitAfter(block, id);
  function_.remove(block, id);
  function_.editLayout().push_back(tail);
  tails_.emplace(block, tail);
  return tail;
}

void FlowEditor::finish() {
  std::vector<ReroutedEdge> rerouted;
  BlockId done;
  for (const auto& [edge, between] : onEdges_) {
    rerouted.push_back({edge.second, edge.first, between});
    if (std::exchange(done, edge.first) == edge.first) continue;
    for (Operand& use : function_.uses(function_[edge.first].last)) {
      const auto found = use.isBlock() ? onEdges_.find({edge.first, use.block()}) : onEdges_.end();
      if (found != onEdges_.end()) function_.retarget(use, found->second);
    }
  }
  for (const auto& [head, tail] : tails_) {
    for (const Operand& use : function_.uses(function_[tail].last)) {
      if (use.isBlock()) rerouted.push_back({use.block(), head, tail});
    }
  }
  relabelPhis(function_, rerouted);
}

void ensureSsa(Function& function, Workspace& workspace) {
  if (function.isSsa) return;
  normalizeControlFlow(function, workspace);
  constructSsa(function, *function.isa->newScheme(function), workspace);
  function.isSsa = true;
}

}  // namespace usm::portable
