#include "formats/llvm/translate/module_context.h"

#include "engine/plugin/target.h"

namespace usm::llvm {

ModuleContext::ModuleContext(Module& translated, const TargetMachine& chosen)
    : module(translated), machine(chosen), facts(*chosen.target().llvmFacts) {
  isForExecutable = module.hasFixedAddresses;
  module.targetName = machine.isa().name;
  module.intrinsics = machine.target().intrinsics;
}

Data& ModuleContext::addLocalData(std::string name, std::string section, Location location) {
  const SymbolId id = module.intern(module.keep(std::move(name)), location);
  Symbol& symbol = module.symbols[id];
  if (symbol.isDefined) fail(location, "the symbol '{}' is defined twice", symbol.name);
  symbol.kind = Symbol::Kind::Data;
  symbol.linkage = Linkage::Local;
  symbol.isDefined = true;
  symbol.section = module.keep(std::move(section));
  return module.data.emplace_back(Data{.symbol = id, .alignment = 8});
}

}  // namespace usm::llvm
