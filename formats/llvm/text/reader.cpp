#include "formats/llvm/text/reader.h"

#include <algorithm>

#include "engine/pipeline/workspace.h"
#include "formats/llvm/translate/globals.h"
#include "formats/llvm/translate/module_flags.h"

namespace usm::llvm {
namespace {

void chooseArchitecture(ModuleIndex& index, const Outline& outline, std::string_view defaultTarget) {
  static constexpr std::array<std::string_view, 3> names{"x86_64", "aarch64", "riscv64"};  // by Architecture
  const std::string_view triple = outline.triple;
  const auto* name =
      std::ranges::find(names, triple.empty() ? defaultTarget : triple.substr(0, triple.find('-')));
  const bool isLinux = triple.find("-linux") != std::string_view::npos && !triple.ends_with("32");
  if (name == names.end() || (!triple.empty() && !isLinux)) {
    fail(outline.tripleLocation,
         "LLVM IR for '{}' is not supported, only for Linux on x86_64, aarch64 and riscv64",
         triple.empty() ? defaultTarget : triple);
  }
  if (outline.foreignLayout.offset != Location::unknown) {
    fail(outline.foreignLayout, "this 'datalayout' is not supported, only LLVM 19's for {}", *name);
  }
  index.module.targetName = *name;
  index.architecture = static_cast<Architecture>(name - names.begin());
}

// No symbol can be added once threads read bodies. So the few bodies that may call a support routine are
// read once now, which declares exactly those that they do call.
void declareRoutines(const ModuleIndex& index, const Outline& outline) {
  IdVector<SymbolId, uint8_t> isSuspect;
  isSuspect.assign(index.module.symbols.size());
  for (const Outline::Item& item : outline.functions) {
    if (item.mayCallRoutines) isSuspect[index.global(item.name, item.location).symbolOfBody()] = 1;
  }
  Function function;
  Workspace workspace;
  for (const FunctionDefinition& definition : index.module.functions) {
    if (isSuspect[definition.symbol] != 0) index.read(definition, function, workspace);
  }
}

}  // namespace

std::unique_ptr<BodyReader> indexModule(Module& module, std::string_view defaultTarget) {
  auto index = std::make_unique<ModuleIndex>(module);
  module.mayHaveWideIntegers = false;
  const Outline outline = readOutline(*index);
  chooseArchitecture(*index, outline, defaultTarget);
  index->types.readDefinitions();
  for (const auto& [number, start] : outline.attributeGroups) {
    Scanner scanner(module.source, start);
    if (!index->attributeGroups.emplace(number, readAttributeGroup(scanner, *index)).second)
      fail({start}, "the attribute group #{} is defined twice", number);
    scanner.endLine();
  }
  readModuleFlags(*index, outline);
  readGlobals(*index, outline);
  declareRoutines(*index, outline);
  index->isComplete = true;
  return index;
}

}  // namespace usm::llvm
