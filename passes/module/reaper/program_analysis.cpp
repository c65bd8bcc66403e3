#include "passes/module/reaper/program_analysis.h"

#include <algorithm>

#include "engine/code/runtime_symbols.h"
#include "isa/portable/call_signatures.h"
#include "passes/module/reaper/traversal.h"

namespace usm::passes::reaper {

using Kind = DependencyGraph::Kind;

ProgramAnalysis::ProgramAnalysis(const Module& module, const std::vector<Function>& bodies,
                                 Preservation preservation)
    : module_(module), preservation_(preservation), graph_(module), flow_(module, graph_, *this) {
  bodies_.assign(module.symbols.size());
  for (const Data& data : module.data) bodies_[data.symbol].data = &data;
  for (const Function& function : bodies) {
    bodies_[function.symbolId()].function = &function;
    if (const SymbolId older = function.symbol().olderVersion) bodies_[older].hasNewerVersion = true;
  }
  const auto expose = [&](SymbolId symbol) {
    graph_.need(outside, DependencyGraph::nodeOf(symbol));
    flow_.escape(AddressFlow::objectOf(symbol));
  };
  for (SymbolId id(0); id.index < module.symbols.size(); id.index++) {
    if (module.symbols[id].isVisibleOutside()) expose(id);
  }
  for (const Alias& alias : module.aliases) {
    expose(alias.symbol);
    expose(alias.target);
  }
  for (const std::string_view name : runtime::namesOf(runtime::Group::Basic)) {
    if (const SymbolId symbol = module.find(name)) expose(symbol);
  }
  // Nothing flows while a datum waits, or a load might find no field where an address is about to be.
  for (flow_.propagate(); !toTraverse_.empty(); flow_.propagate()) {
    while (!toTraverse_.empty()) {
      const SymbolId symbol = toTraverse_.back();
      toTraverse_.pop_back();
      Traversal(*this, symbol).run();
    }
  }
  for (Site& site : sites_) settle(site);
  graph_.solve();
}

void ProgramAnalysis::enter(SymbolId symbol) {
  Body& body = bodies_[symbol];
  if ((body.function == nullptr && body.data == nullptr) || std::exchange(body.isEntered, true)) return;
  toTraverse_.push_back(symbol);
  if (body.data != nullptr) return flow_.openData(symbol, body.data->size);
  const Function& function = *body.function;
  body.firstRegister = NodeId(graph_.size());
  for (uint32_t i = 0; i < function.registers.size(); i++) graph_.add(symbol, Kind::Register, i);
  body.firstResult = NodeId(graph_.size());
  const Signature& signature = function.signature();
  for (uint32_t i = 0; i < signature.results.size(); i++) {
    const NodeId result = graph_.add(symbol, Kind::Result, i);
    if (!isAggregate(signature.results[i].type)) continue;
    graph_.need(DependencyGraph::nodeOf(symbol), result);
    flow_.copy(result, outside);
  }
  for (size_t i = 0; i < signature.parameters.size(); i++) {
    if (isAggregate(signature.parameters[i].type))
      flow_.pointAnywhere(nodeOf(symbol, function.parameters[i].reg()));
  }
}

void ProgramAnalysis::noteEscape(SymbolId symbol) {
  enter(symbol);
  const Function* function = bodies_[symbol].function;
  if (function == nullptr) return;
  for (const Operand& parameter : function->parameters) {
    flow_.pointAnywhere(nodeOf(symbol, parameter.reg()));
    // A debugger, or a definition that the loader puts first, may still look.
    if (function->symbol().linkage != Linkage::Local)
      graph_.need(DependencyGraph::nodeOf(symbol), nodeOf(symbol, parameter.reg()));
  }
  for (size_t i = 0; i < function->signature().results.size(); i++) {
    flow_.copy(resultOf(symbol, i), outside);
    graph_.need(DependencyGraph::nodeOf(symbol), resultOf(symbol, i));
  }
}

bool ProgramAnalysis::fits(const Site& site, SymbolId callee) const {
  const Symbol& symbol = module_.symbols[callee];
  const Function& caller = *bodies_[site.caller].function;
  return bodies_[callee].function != nullptr && symbol.isExact() && !symbol.signature.isVariadic &&
         !caller.callSiteOf(site.call).isVariadic() &&
         portable::fitsSignature(caller.defs(site.call), argumentsOf(caller, site.call), symbol.signature);
}

void ProgramAnalysis::makeOpaque(Site& site) {
  if (std::exchange(site.isOpaque, true)) return;
  const Function& caller = *bodies_[site.caller].function;
  for (size_t i = 0; i < argumentsOf(caller, site.call).size(); i++) {
    flow_.copy(arguments_[site.firstArgument + i], outside);
    graph_.need(DependencyGraph::nodeOf(site.caller), arguments_[site.firstArgument + i]);
  }
  for (const Operand& def : caller.defs(site.call)) flow_.pointAnywhere(nodeOf(site.caller, def.reg()));
}

void ProgramAnalysis::noteCallee(uint32_t index, ObjectId callee, ObjectId closure) {
  Site& site = sites_[index];
  const Function& caller = *bodies_[site.caller].function;
  if (!callee) {
    site.mayCallAny = true;
    if (site.isVersioned && preservation_ == Preservation::IfClosureIsUnknown)
      flow_.escape(AddressFlow::objectOf(caller.uses(site.call)[0].symbol()));
    return makeOpaque(site);
  }
  const SymbolId symbol(callee.index);
  if (std::ranges::count(site.callees, symbol) == 0) site.callees.push_back(symbol);
  // The call must not come to name what may be dropped without it.
  const Symbol& target = module_.symbols[symbol];
  const bool isOutOfReach = target.isPrivateToComdat() && target.comdat != caller.symbol().comdat;
  site.mayCallAny |= isOutOfReach;
  if (isOutOfReach || !fits(site, symbol)) {
    flow_.escape(callee);
    return makeOpaque(site);
  }
  enter(symbol);
  const Function& function = *bodies_[symbol].function;
  for (size_t i = 0; i < function.parameters.size(); i++) {
    const NodeId parameter = nodeOf(symbol, function.parameters[i].reg());
    // Code gets only the closures that hold it, or it would seem to read the fields of all the others.
    i == 0 && closure ? flow_.point(parameter, closure, 0)
                      : flow_.copy(arguments_[site.firstArgument + i], parameter);
    graph_.need(parameter, arguments_[site.firstArgument + i]);
  }
  const auto defs = caller.defs(site.call);
  for (size_t i = 0; i < defs.size(); i++) {
    const NodeId result = nodeOf(site.caller, defs[i].reg());
    flow_.copy(isAggregate(defs[i].type) ? outside : resultOf(symbol, i), result);
    graph_.need(result, resultOf(symbol, i));
  }
}

// A call that will be direct needs its callee, but not the value that named it.
void ProgramAnalysis::settle(Site& site) {
  const NodeId caller = DependencyGraph::nodeOf(site.caller);
  if (site.isVersioned && site.mayCallAny && preservation_ == Preservation::IfClosureIsUnknown) {
    site.isVersioned = false;
    return graph_.need(caller,
                       DependencyGraph::nodeOf(bodies_[site.caller].function->uses(site.call)[0].symbol()));
  }
  graph_.need(caller, site.onlyCallee() ? DependencyGraph::nodeOf(site.onlyCallee()) : site.callee);
}

}  // namespace usm::passes::reaper
