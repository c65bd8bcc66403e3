#include "passes/module/inlining/symbol_graph.h"

#include "engine/ir/reachability.h"
#include "isa/portable/opcodes.h"

namespace usm::passes {
namespace {

// Calls `visit(id, use index)` for each operand that is a symbol.
template <class Visit>
void forEachSymbol(const Function& function, Visit visit) {
  for (const BlockId block : function.layout()) {
    for (InstructionId id = function[block].first; id; id = function[id].next) {
      const auto uses = function.uses(id);
      for (size_t i = 0; i < uses.size(); i++) {
        if (uses[i].isSymbol()) visit(id, i);
      }
    }
  }
}

// The symbols that are needed whatever the module's code does.
IdVector<SymbolId, uint8_t> findExposed(const Module& module) {
  IdVector<SymbolId, uint8_t> isExposed;
  for (const Symbol& symbol : module.symbols) isExposed.push(!symbol.mayBeDropped());
  for (const Alias& alias : module.aliases) isExposed[alias.target] = 1;
  // One member of a comdat may keep another.
  IdVector<ComdatId, SymbolId> lastMembers;
  lastMembers.assign(module.comdats.size());
  for (SymbolId id(0); id.index < module.symbols.size(); id.index++) {
    const ComdatId comdat = module.symbols[id].comdat;
    if (!comdat) continue;
    if (const SymbolId last = std::exchange(lastMembers[comdat], id)) isExposed[last] = isExposed[id] = 1;
  }
  for (const Data& data : module.data) {
    for (const Data::Piece& piece : data.pieces) {
      if (piece.kind == Data::Piece::Kind::Address) isExposed[piece.symbol] = 1;
    }
  }
  return isExposed;
}

}  // namespace

SymbolGraph::SymbolGraph(const Module& module, const std::vector<Function>& bodies) : nodes_(bodies.size()) {
  bodies_.assign(module.symbols.size(), noBody);
  for (uint32_t i = 0; i < bodies.size(); i++) bodies_[bodies[i].symbolId()] = i;
  for (const Alias& alias : module.aliases) {
    const Symbol& symbol = module.symbols[alias.symbol];
    if (!symbol.mayBeReplaced() && !symbol.isIndirect && alias.offset == 0)
      bodies_[alias.symbol] = bodies_[alias.target];
  }
  for (size_t i = 0; i < bodies.size(); i++) {
    forEachSymbol(bodies[i], [&](InstructionId id, size_t use) {
      if (const uint32_t body = bodyOf(bodies[i].uses(id)[use].symbol()); body != noBody)
        nodes_[i].referred.push_back(body);
    });
  }
  const auto isExposed = findExposed(module);
  for (uint32_t i = 0; i < bodies.size(); i++) {
    // Inlining the only call of such a function saves no copy of it.
    if (bodies[i].symbol().linkage == Linkage::Available) nodes_[i].referenceCount++;
    if (isExposed[bodies[i].symbolId()] == 0) continue;
    nodes_[i].referenceCount += 2;
    search(i);
  }
}

void SymbolGraph::search(uint32_t root) {
  if (std::exchange(nodes_[root].isLive, true)) return;
  std::vector<std::pair<uint32_t, size_t>> path{{root, 0}};
  while (!path.empty()) {
    const uint32_t body = path.back().first;
    Node& node = nodes_[body];
    if (size_t& done = path.back().second; done < node.referred.size()) {
      const uint32_t next = node.referred[done++];
      nodes_[next].referenceCount++;
      if (!std::exchange(nodes_[next].isLive, true)) path.emplace_back(next, 0);
      continue;
    }
    for (const uint32_t other : node.referred) {
      if (nodes_[other].isFinished) node.level = std::max(node.level, nodes_[other].level + 1);
    }
    node.isFinished = true;
    if (node.level == levels_.size()) levels_.emplace_back();
    levels_[node.level].push_back(body);
    path.pop_back();
  }
}

void removeUnusedDefinitions(Module& module, std::vector<Function>& bodies) {
  forgetAvailableDefinitions(module, bodies);
  Reachability reachability(module, [](const Symbol& symbol) { return !symbol.mayBeDropped(); });
  while (const std::optional<size_t> index = reachability.nextFunction()) {
    const Function& function = bodies[*index];
    forEachSymbol(function,
                  [&](InstructionId id, size_t use) { reachability.reach(function.uses(id)[use].symbol()); });
  }
  removeDefinitions(module, bodies, [&](SymbolId symbol) {
    return module.symbols[symbol].isDefined && !reachability.isReached(symbol);
  });
}

void describeData(Module& module, const std::vector<Function>& bodies, bool isOptimizing) {
  constexpr uint64_t largestFrozen = 64;  // bytes. Zeros take room in the file once they are read-only
  auto isExposed = findExposed(module);
  std::vector<bool> mayChange(module.symbols.size());
  for (const Function& function : bodies) {
    forEachSymbol(function, [&](InstructionId id, size_t use) {
      if (function[id].opcode != portable::Load || function.isVolatile(id))
        mayChange[function.uses(id)[use].id] = true;
      const bool isAccess =
          use == 0 && (function[id].opcode == portable::Load || function[id].opcode == portable::Store);
      if (!isAccess) isExposed[function.uses(id)[use].symbol()] = 1;
    });
  }
  for (uint32_t i = 0; i < module.data.size(); i++) {
    Symbol& symbol = module.symbols[module.data[i].symbol];
    // Code may walk from one object of a named section to the next.
    if (symbol.mayBeReplaced() || symbol.isThreadLocal || !symbol.section.empty()) continue;
    symbol.dataIndex = i;
    symbol.isOnlyAccessedByName = symbol.linkage == Linkage::Local && isExposed[module.data[i].symbol] == 0;
    symbol.isReadOnly |= symbol.isOnlyAccessedByName && !mayChange[module.data[i].symbol.index] &&
                         module.data[i].size <= largestFrozen && isOptimizing;
  }
  for (const Alias& alias : module.aliases) module.symbols[alias.target].dataIndex = UINT32_MAX;
}

}  // namespace usm::passes
