#pragma once

#include <deque>

#include "engine/pipeline/pass.h"
#include "engine/plugin/dialect.h"

namespace usm::portable {

// Null once it has been lowered, or if the module never used it.
const Dialect* findDialect(const Module& module, std::string_view name);

// What a dialect's pass over the whole module adds to it.
class ModuleEditor {
 public:
  explicit ModuleEditor(WholeModule& wholeModule)
      : whole(wholeModule), module(wholeModule.module), bodies(wholeModule.bodies) {
    index();
  }

  // Null for a function that has none, or whose body was added by this editor.
  Function* bodyOf(SymbolId symbol) const {
    return symbol.index < indices_.size() && indices_[symbol] != noBody ? &bodies[indices_[symbol]] : nullptr;
  }
  // The same for an operand that is exactly a function whose body is sure to be the one that runs.
  Function* bodyOf(const Operand& operand) const;

  // These give a local symbol, named `stem` or else that and a number. A function has its parameters and no
  // block.
  SymbolId addSymbol(const std::string& stem, Location location, Symbol::Kind kind);
  Function& addFunction(const std::string& stem, Location location, Signature signature);
  SymbolId addConstant(const std::string& stem, Location location, Data data);
  // For a function that takes over the code of another, in part or for some calls.
  void describeLike(SymbolId derived, SymbolId original) const;
  // Empties the function, but for new parameters.
  void restart(Function& function, SymbolId symbol) const;
  // A function of the C library, or one that `WholeModule::link` is to define.
  Operand external(std::string_view name, Location location);

  // Puts the new functions among the bodies.
  void finish();
  // Makes the dialect's types $64, and takes it out of the module.
  void retire(const Dialect& dialect);
  // The last step: adds the run-time support. Branch targets are checked in a whole program or not at all, so
  // if one function marks them, all do.
  void linkSupport(std::string_view library);

  WholeModule& whole;
  Module& module;
  std::vector<Function>& bodies;
  Workspace workspace;

 private:
  static constexpr uint32_t noBody = UINT32_MAX;

  void index();

  IdVector<SymbolId, uint32_t> indices_;
  std::deque<Function> added_;
  std::map<std::string, uint32_t> nextNumbers_;
};

}  // namespace usm::portable
