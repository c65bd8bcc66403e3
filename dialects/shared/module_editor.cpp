#include "dialects/shared/module_editor.h"

#include <algorithm>

#include "dialects/shared/flow_editor.h"
#include "engine/ir/source_map.h"

namespace usm::portable {

const Dialect* findDialect(const Module& module, std::string_view name) {
  const auto found = std::ranges::find(module.dialects, name, &Dialect::name);
  return found == module.dialects.end() ? nullptr : *found;
}

void ModuleEditor::index() {
  indices_.assign(module.symbols.size(), noBody);
  for (uint32_t i = 0; i < bodies.size(); i++) indices_[bodies[i].symbolId()] = i;
}

Function* ModuleEditor::bodyOf(const Operand& operand) const {
  const bool isExact =
      operand.isSymbol() && operand.value == 0 && module.symbols[operand.symbol()].linkage != Linkage::Weak;
  return isExact ? bodyOf(operand.symbol()) : nullptr;
}

SymbolId ModuleEditor::addSymbol(const std::string& stem, Location location, Symbol::Kind kind) {
  std::string name = stem;
  while (module.find(name)) name = fmt::format("{}.{}", stem, ++nextNumbers_[stem]);
  const SymbolId id = module.intern(module.keep(std::move(name)), location);
  Symbol& symbol = module.symbols[id];
  symbol.kind = kind;
  symbol.linkage = Linkage::Local;
  symbol.isDefined = true;
  return id;
}

Function& ModuleEditor::addFunction(const std::string& stem, Location location, Signature signature) {
  // A debugger must not take it for the function that has the location.
  if (module.sourceMap != nullptr) location = module.sourceMap->displaced(location);
  const SymbolId id = addSymbol(stem, location, Symbol::Kind::Function);
  module.symbols[id].signature = std::move(signature);
  restart(added_.emplace_back(), id);
  return added_.back();
}

void ModuleEditor::describeLike(SymbolId derived, SymbolId original) const {
  const Symbol& model = module.symbols[original];
  Symbol& symbol = module.symbols[derived];
  symbol.inlining = model.inlining;
  symbol.neverAllocates = model.neverAllocates;
  symbol.mustNotBeCalled = model.mustNotBeCalled;
  symbol.options = model.options;
  symbol.alignment = model.alignment;
  symbol.section = model.section;
  symbol.sectionFlags = model.sectionFlags;
}

void ModuleEditor::linkSupport(std::string_view library) {
  whole.link(library);
  const auto marks = [](const Function& body) { return body.symbol().options.marksBranchTargets; };
  if (std::ranges::none_of(bodies, marks)) return;
  for (const Function& body : bodies) module.symbols[body.symbolId()].options.marksBranchTargets = true;
}

void ModuleEditor::restart(Function& function, SymbolId symbol) const {
  function.reset(module, symbol);
  for (const Parameter& parameter : function.signature().parameters)
    function.parameters.push_back(function.addTemporary(registerTypeOf(parameter.type)));
  function.isSsa = true;
}

SymbolId ModuleEditor::addConstant(const std::string& stem, Location location, Data data) {
  data.symbol = addSymbol(stem, location, Symbol::Kind::Data);
  module.symbols[data.symbol].isReadOnly = true;
  return module.data.emplace_back(std::move(data)).symbol;
}

Operand ModuleEditor::external(std::string_view name, Location location) {
  const SymbolId id = module.intern(name, location);
  Symbol& symbol = module.symbols[id];
  if (symbol.bindsLocally())
    fail(symbol.location, "the name '{}' is taken by the dialect's run-time support", name);
  if (symbol.location.offset == Location::unknown) symbol.location = location;
  return Operand::of(id);
}

void ModuleEditor::finish() {
  for (Function& function : added_) {
    module.functions.push_back({function.symbolId()});
    bodies.push_back(std::move(function));
  }
  added_.clear();
  index();
}

void ModuleEditor::retire(const Dialect& dialect) {
  const auto erase = [&](auto& typed) {
    if (dialect.owns(typed.type)) typed.type = Type::I64;
  };
  for (Symbol& symbol : module.symbols) {
    std::ranges::for_each(symbol.signature.parameters, erase);
    std::ranges::for_each(symbol.signature.results, erase);
  }
  for (Function& function : bodies) {
    std::ranges::for_each(function.registers, erase);
    std::ranges::for_each(function.parameters, erase);
    forEachInstruction(function, [&](BlockId, InstructionId id) {
      if (dialect.owns(function[id].opcode)) {
        fail(function[id].location, "'{}' is left over: run all passes of the phase '{}', in order",
             function.rowOf(id).name(), dialect.lowering);
      }
      std::ranges::for_each(function.operands(id), erase);
    });
  }
  std::erase(module.dialects, &dialect);
}

}  // namespace usm::portable
