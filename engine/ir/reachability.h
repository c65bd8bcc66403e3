#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "engine/ir/function.h"

namespace usm {

// Finds the definitions that a module needs. It follows the addresses in data, the targets of aliases and the
// members of comdats itself. A function's body may not have been read yet, so its user follows that.
class Reachability {
 public:
  Reachability(const Module& module, bool (*isRoot)(const Symbol&));

  void reach(SymbolId symbol);
  // Of the functions that have been reached but not yet given, the first in Module::functions, by its index.
  std::optional<size_t> nextFunction();
  // Of a definition. It is final once the references of every function that was given have been reached.
  bool isReached(SymbolId symbol) const { return nodes_[symbol].isReached; }

 private:
  struct Node {
    enum class Kind : uint8_t { Undefined, Function, Data, Alias };
    Kind kind = Kind::Undefined;
    bool isReached = false;
    uint32_t index = 0;   // into the module's list of that kind
    SymbolId nextMember;  // the members of a comdat form a ring
  };

  void mark(SymbolId symbol);

  const Module& module_;
  IdVector<SymbolId, Node> nodes_;
  std::vector<SymbolId> unvisited_;
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> functions_;
};

// Appends the symbols that the function names, some perhaps more than once.
void appendReferences(const Function& function, std::vector<SymbolId>& references);

// Of functions, data and aliases. Nothing that stays may refer to them. `bodies` is empty, or is in the order
// of Module::functions.
void removeDefinitions(Module& module, std::vector<Function>& bodies,
                       const std::function<bool(SymbolId)>& isDead);

// Turns the definitions whose linkage is Available into declarations. `bodies` is as above.
void forgetAvailableDefinitions(Module& module, std::vector<Function>& bodies);
void forgetAvailableDefinitions(Module& module);

}  // namespace usm
