#include "driver/loaded_code.h"

#include <algorithm>

#include "object/elf/elf_writer.h"
#include "object/jit/own_allocator.h"
#include "object/jit/perf_map.h"

namespace usm {

LoadedCode::LoadedCode(ObjectFile&& object, const Options& options, Role role)
    : image(object, options.resolver) {
  if (role == Role::Program) checkOwnAllocator(object);
  for (SymbolId id(0); id.index < object.module.symbols.size(); id.index++) {
    const Symbol& symbol = object.module.symbols[id];
    if (!symbol.isDefined) continue;
    definitions.emplace(symbol.name, Definition{id, symbol.kind, symbol.linkage != Linkage::Local,
                                                symbol.location, symbol.signature});
  }
  if (role == Role::Program) replaceOperators();
  if (options.writesPerfMap) addToPerfMap(object, image);
  if (object.module.sourceMap != nullptr) debuggerEntry_.emplace(writeElf(std::move(object), &image).str());
}

void LoadedCode::replaceOperators() {
  const auto isOperator = [](const auto& it) {
    return it.second.isExported && isAllocationOperator(it.first);
  };
  if (isCxxLibraryShared() || std::ranges::none_of(definitions, isOperator)) return;
  operatorReplacement_.emplace([&](std::string_view name) {
    const Definition* const own = find(name);
    return own != nullptr && own->isExported ? image.addressOf(own->id) : nullptr;
  });
}

const LoadedCode::Definition* LoadedCode::find(std::string_view name) const {
  const auto found = definitions.find(name);
  return found != definitions.end() ? &found->second : nullptr;
}

}  // namespace usm
