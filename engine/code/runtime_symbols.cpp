#include "engine/code/runtime_symbols.h"

#include <algorithm>

#include "engine/plugin/target.h"

namespace usm::runtime {
namespace {

// A single routine is a family of one.
struct Row {
  Group group;
  Family family;
};

#define USM_ROW(identifier, group, ...) {Group::group, {{__VA_ARGS__}}},
constexpr Row rows[] = {USM_RUNTIME_SYMBOLS(USM_ROW, USM_ROW)};
#undef USM_ROW

template <class Visit>
void forEachName(Group group, Precision widest, Visit visit) {
  for (const Row& row : rows) {
    for (size_t i = 0; row.group == group && i <= static_cast<size_t>(widest); i++) {
      if (!row.family.names[i].empty()) visit(row.family.names[i]);
    }
  }
}

void declareAndKeep(Module& module, std::string_view name) {
  Symbol& symbol = module.symbols[module.intern(name, {})];
  symbol.isKept |= symbol.isDefined;
}

void declareAndKeep(Module& module, Group group) {
  forEachName(group, Precision::Double, [&](std::string_view name) { declareAndKeep(module, name); });
}

}  // namespace

void declare(Module& module, Group group, Precision widest) {
  forEachName(group, widest, [&](std::string_view name) { module.intern(name, {}); });
}

void declare(Module& module, const Target& target) {
  bool hasThreadLocals = false;
  bool protectsStack = false;
  for (const Symbol& symbol : module.symbols) {
    hasThreadLocals |= symbol.isThreadLocal;
    protectsStack |= symbol.options.stackProtection != StackProtection::None;
  }
  // Lowering may come to need these. A local one is another function, which only has the same name.
  forEachName(Group::Basic, Precision::Double, [&](std::string_view name) {
    Symbol& symbol = module.symbols[module.intern(name, {})];
    symbol.isKept |= symbol.isDroppable;
  });
  declareAndKeep(module, Group::Exceptions);
  if (hasThreadLocals) declareAndKeep(module, Group::ThreadLocals);
  if (protectsStack) declareAndKeep(module, Group::StackProtector);
  if (module.mayHaveWideIntegers) declareAndKeep(module, Group::WideIntegers);
  if (module.mayHaveWideIntegers && !target.compareAndSwap128.empty())
    declareAndKeep(module, target.compareAndSwap128);
}

SymbolId calleeFor(const Module& module, std::string_view name, Location location) {
  const SymbolId id = module.find(name);
  if (!id || module.symbols[id].kind == Symbol::Kind::Data || module.symbols[id].isThreadLocal)
    fail(location, "this needs the library's function '{}', which the module does not declare as one", name);
  return id;
}

std::vector<std::string_view> namesOf(Group group) {
  std::vector<std::string_view> names;
  forEachName(group, Precision::Double, [&](std::string_view name) { names.push_back(name); });
  return names;
}

bool isInTable(std::string_view name) {
  return !name.empty() && std::ranges::any_of(rows, [&](const Row& row) {
    return std::ranges::count(row.family.names, name) != 0;
  });
}

}  // namespace usm::runtime
