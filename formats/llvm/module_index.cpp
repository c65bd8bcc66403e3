#include "formats/llvm/module_index.h"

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

}  // namespace usm::llvm
