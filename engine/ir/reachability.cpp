#include "engine/ir/reachability.h"

#include <algorithm>

namespace usm {
namespace {

// Takes the definitions out of the module's lists, and calls `forget` for the symbol of each.
template <class Forget>
void eraseDefinitions(Module& module, std::vector<Function>& bodies,
                      const std::function<bool(SymbolId)>& isDead, Forget forget) {
  for (const FunctionDefinition& definition : module.functions) {
    SymbolId& older = module.symbols[definition.symbol].olderVersion;
    if (older && isDead(older)) older = {};
  }
  const auto erase = [&](const auto& definition) {
    if (!isDead(definition.symbol)) return false;
    forget(module.symbols[definition.symbol]);
    return true;
  };
  std::erase_if(bodies, [&](const Function& body) { return isDead(body.symbolId()); });
  std::erase_if(module.functions, erase);
  std::erase_if(module.data, erase);
  std::erase_if(module.aliases, erase);
  for (uint32_t i = 0; i < module.data.size(); i++) {
    uint32_t& index = module.symbols[module.data[i].symbol].dataIndex;
    if (index != UINT32_MAX) index = i;
  }
}

}  // namespace

Reachability::Reachability(const Module& module, bool (*isRoot)(const Symbol&)) : module_(module) {
  nodes_.assign(module.symbols.size());
  IdVector<ComdatId, SymbolId> firstMembers;
  firstMembers.assign(module.comdats.size());
  const auto add = [&](SymbolId symbol, Node::Kind kind, uint32_t index, SymbolId holder) {
    nodes_[symbol] = {.kind = kind, .index = index, .nextMember = symbol};
    const ComdatId comdat = module.symbols[holder].comdat;
    if (!comdat) return;
    if (!firstMembers[comdat]) firstMembers[comdat] = symbol;
    std::swap(nodes_[symbol].nextMember, nodes_[firstMembers[comdat]].nextMember);
  };
  for (uint32_t i = 0; const FunctionDefinition& it : module.functions)
    add(it.symbol, Node::Kind::Function, i++, it.symbol);
  for (uint32_t i = 0; const Data& it : module.data) add(it.symbol, Node::Kind::Data, i++, it.symbol);
  for (uint32_t i = 0; const Alias& it : module.aliases) add(it.symbol, Node::Kind::Alias, i++, it.target);

  const auto reachRoots = [&](const auto& definitions) {
    for (const auto& it : definitions) {
      if (isRoot(module.symbols[it.symbol])) reach(it.symbol);
    }
  };
  reachRoots(module.functions);
  reachRoots(module.data);
  reachRoots(module.aliases);
}

void Reachability::mark(SymbolId symbol) {
  Node& node = nodes_[symbol];
  if (node.kind != Node::Kind::Undefined && !std::exchange(node.isReached, true))
    unvisited_.push_back(symbol);
}

void Reachability::reach(SymbolId symbol) {
  for (mark(symbol); !unvisited_.empty();) {
    const Node node = nodes_[unvisited_.back()];
    unvisited_.pop_back();
    mark(node.nextMember);
    if (node.kind == Node::Kind::Function) {
      functions_.push(node.index);
    } else if (node.kind == Node::Kind::Alias) {
      mark(module_.aliases[node.index].target);
    } else {
      for (const Data::Piece& piece : module_.data[node.index].pieces) {
        if (piece.kind == Data::Piece::Kind::Address) mark(piece.symbol);
      }
    }
  }
}

std::optional<size_t> Reachability::nextFunction() {
  if (functions_.empty()) return std::nullopt;
  const size_t index = functions_.top();
  functions_.pop();
  return index;
}

void appendReferences(const Function& function, std::vector<SymbolId>& references) {
  for (const BlockId block : function.layout()) {
    for (InstructionId id = function[block].first; id; id = function[id].next) {
      for (const Operand& use : function.uses(id)) {
        if (use.isSymbol()) references.push_back(use.symbol());
      }
    }
  }
}

// A symbol that is not defined, and that nothing refers to, is never written.
void removeDefinitions(Module& module, std::vector<Function>& bodies,
                       const std::function<bool(SymbolId)>& isDead) {
  eraseDefinitions(module, bodies, isDead, [](Symbol& symbol) { symbol = {.name = symbol.name}; });
}

void forgetAvailableDefinitions(Module& module, std::vector<Function>& bodies) {
  const auto isAvailable = [](const Symbol& symbol) { return symbol.linkage == Linkage::Available; };
  if (std::ranges::none_of(module.symbols, isAvailable)) return;
  eraseDefinitions(
      module, bodies, [&](SymbolId id) { return isAvailable(module.symbols[id]); },
      [](Symbol& symbol) {
        symbol.linkage = Linkage::Exported;
        symbol.isDefined = false;
        symbol.dataIndex = UINT32_MAX;
        if (symbol.kind == Symbol::Kind::Data) symbol.kind = Symbol::Kind::Unknown;
      });
}

void forgetAvailableDefinitions(Module& module) {
  std::vector<Function> noBodies;
  forgetAvailableDefinitions(module, noBodies);
}

}  // namespace usm
