#include "formats/llvm/text/module_index.h"

namespace usm::llvm {

const Global& ModuleIndex::global(std::string_view name, Location location) const {
  const auto entry = globals.find(name);
  if (entry == globals.end()) fail(location, "unknown global @{}", name);
  return entry->second;
}

SymbolId ModuleIndex::routine(std::string_view name, Location location) const {
  SymbolId id = module.find(name);
  if (!id && !isComplete) id = module.intern(module.keep(std::string(name)), location);
  if (!id || module.symbols[id].kind == Symbol::Kind::Data || module.symbols[id].isThreadLocal) {
    fail(location, "this needs the library's function '{}', which the module does not declare as one", name);
  }
  return id;
}

Data& ModuleIndex::addLocalData(std::string name, std::string section, Location location) {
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
