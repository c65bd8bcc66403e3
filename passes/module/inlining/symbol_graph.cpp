#include "passes/module/inlining/symbol_graph.h"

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
  for (size_t i = 0; i < bodies.size(); i++) {
    forEachSymbol(bodies[i], [&](InstructionId id, size_t use) {
      if (const uint32_t body = bodyOf(bodies[i].uses(id)[use].symbol()); body != noBody)
        nodes_[i].referred.push_back(body);
    });
  }
  const auto isExposed = findExposed(module);
  for (uint32_t i = 0; i < bodies.size(); i++) {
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

void removeDeadFunctions(Module& module, std::vector<Function>& bodies) {
  const SymbolGraph graph(module, bodies);
  removeDefinitions(module, bodies, [&](SymbolId symbol) {
    return graph.bodyOf(symbol) != SymbolGraph::noBody && !graph.isLive(graph.bodyOf(symbol));
  });
}

void removeDefinitions(Module& module, std::vector<Function>& bodies,
                       const std::function<bool(SymbolId)>& isDead) {
  for (const FunctionDefinition& definition : module.functions) {
    SymbolId& older = module.symbols[definition.symbol].olderVersion;
    if (older && isDead(older)) older = {};
  }
  // A symbol that is not defined, and that nothing refers to, is never written.
  const auto forget = [&](SymbolId id) {
    if (isDead(id)) module.symbols[id] = {.name = module.symbols[id].name};
    return isDead(id);
  };
  std::erase_if(bodies, [&](const Function& body) { return isDead(body.symbolId()); });
  std::erase_if(module.functions, [&](const FunctionDefinition& it) { return forget(it.symbol); });
  std::erase_if(module.data, [&](const Data& it) { return forget(it.symbol); });
  for (uint32_t i = 0; i < module.data.size(); i++) {
    uint32_t& index = module.symbols[module.data[i].symbol].dataIndex;
    if (index != UINT32_MAX) index = i;
  }
}

void describeData(Module& module, const std::vector<Function>& bodies) {
  auto isExposed = findExposed(module);
  for (const Function& function : bodies) {
    forEachSymbol(function, [&](InstructionId id, size_t use) {
      const bool isAccess =
          use == 0 && (function[id].opcode == portable::Load || function[id].opcode == portable::Store);
      if (!isAccess) isExposed[function.uses(id)[use].symbol()] = 1;
    });
  }
  for (uint32_t i = 0; i < module.data.size(); i++) {
    Symbol& symbol = module.symbols[module.data[i].symbol];
    // Code may walk from one object of a named section to the next.
    if (!symbol.isExact() || symbol.isThreadLocal || !symbol.section.empty()) continue;
    symbol.dataIndex = i;
    symbol.isOnlyAccessedByName = isExposed[module.data[i].symbol] == 0;
  }
  for (const Alias& alias : module.aliases) module.symbols[alias.target].dataIndex = UINT32_MAX;
}

}  // namespace usm::passes
