#include "passes/module/reaper/signature_plan.h"

namespace usm::passes::reaper {

SignaturePlan::Groups::Groups(size_t symbolCount) {
  sets_.reset(symbolCount);
  kept_.resize(symbolCount);
}

void SignaturePlan::Groups::keep(SymbolId function, size_t i) {
  std::vector<bool>& kept = kept_[sets_.find(function)];
  if (i >= kept.size()) kept.resize(i + 1);
  kept[i] = true;
}

void SignaturePlan::keepAll(SymbolId function, const Signature& signature) {
  for (size_t i = 0; i < signature.parameters.size(); i++) parameters_.keep(function, i);
  for (size_t i = 0; i < signature.results.size(); i++) results_.keep(function, i);
}

SignaturePlan::SignaturePlan(const Module& module, const ProgramAnalysis& analysis)
    : parameters_(module.symbols.size()), results_(module.symbols.size()) {
  for (const ProgramAnalysis::Site& site : analysis.sites()) {
    if (!analysis.isAlive(site.caller) || site.isOpaque) continue;
    for (const SymbolId callee : site.callees) {
      parameters_.join(callee, site.callees[0]);
      if (!analysis.bodyOf(site.caller).function->defs(site.call).empty())
        results_.join(callee, site.callees[0]);
    }
  }
  for (const ProgramAnalysis::Site& site : analysis.sites()) {
    if (!analysis.isAlive(site.caller)) continue;
    const bool goesThroughClosure =
        site.isVersioned || analysis.bodyOf(site.caller).function->rowOf(site.call).has(trait::CallsThrough);
    for (const SymbolId callee : site.callees) {
      if (site.isOpaque) keepAll(callee, module.symbols[callee].signature);
      if (goesThroughClosure && !site.onlyCallee()) parameters_.keep(callee, 0);
    }
  }
  for (const FunctionDefinition& definition : module.functions) {
    const SymbolId symbol = definition.symbol;
    const ProgramAnalysis::Body& body = analysis.bodyOf(symbol);
    if (!analysis.isAlive(symbol) || !body.isEntered) continue;
    const Signature& signature = body.function->signature();
    if (analysis.hasEscaped(symbol)) keepAll(symbol, signature);
    for (size_t i = 0; i < signature.parameters.size(); i++) {
      if (analysis.graph().isAlive(analysis.nodeOf(symbol, body.function->parameters[i].reg())) ||
          ProgramAnalysis::isInMemory(signature.parameters[i].type, signature.parameters[i].passing))
        parameters_.keep(symbol, i);
    }
    for (size_t i = 0; i < signature.results.size(); i++) {
      if (analysis.graph().isAlive(analysis.resultOf(symbol, i))) results_.keep(symbol, i);
    }
  }
  // A result that only a dead callee could have given still has a reader, and needs its register.
  for (const ProgramAnalysis::Site& site : analysis.sites()) {
    if (!analysis.isAlive(site.caller) || site.callees.empty()) continue;
    const Function& caller = *analysis.bodyOf(site.caller).function;
    for (size_t i = 0; i < caller.defs(site.call).size(); i++) {
      const Operand& def = caller.defs(site.call)[i];
      if (isAggregate(def.type) || analysis.graph().isAlive(analysis.nodeOf(site.caller, def.reg())))
        results_.keep(site.callees[0], i);
    }
  }
}

}  // namespace usm::passes::reaper
