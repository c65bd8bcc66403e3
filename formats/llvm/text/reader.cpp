#include "formats/llvm/text/reader.h"

#include "formats/llvm/text/attribute_parser.h"
#include "formats/llvm/text/flag_parser.h"
#include "formats/llvm/text/global_parser.h"

namespace usm::llvm {

const Global& ModuleIndex::readGlobal(Scanner& scanner) const {
  const Location location = scanner.location();
  const std::string_view name = scanner.readName('@').text;
  const auto entry = globals.find(name);
  if (entry == globals.end()) fail(location, "unknown global @{}", name);
  return entry->second;
}

std::unique_ptr<BodyReader> indexModule(Module& module, const TargetChooser& chooseTarget) try {
  Outline outline = readOutline(module.source);
  const TargetMachine machine = chooseTarget(outline.triple);
  checkDataLayout(machine, outline.dataLayout, outline.dataLayoutLocation);
  auto index = std::make_unique<ModuleIndex>(module, machine);
  if (module.mayBeOptimized) index->branchHints = outline.branchHints;
  for (const ModuleAssembly& line : outline.assembly)
    module.assembly.push_back({module.keep(unescape(line.text)), line.location});
  GlobalParser globals(*index, outline);
  globals.declareAll();
  index->types.readDefinitions(outline.types);
  readAttributeGroups(*index, outline);
  readModuleFlags(*index, outline);
  globals.readAll();
  index->nodes = std::move(outline.nodes);
  return index;
} catch (const CompileError& error) {
  failNamingProducer(error, findProducer(module.source));
}

}  // namespace usm::llvm
