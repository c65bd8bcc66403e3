// Decodes the numbered nodes of metadata, and what globals have attached.
#include "formats/llvm/text/metadata_parser.h"

namespace usm::llvm {

std::unique_ptr<SourceMap> ModuleIndex::readSourceMap() const {
  if (nodes.units == 0) return nullptr;
  auto map = std::make_unique<DebugMetadata>();
  MetadataParser parser(*this, *map);
  // What is malformed only stays undescribed.
  const auto readAt = [&](uint32_t start, auto read) {
    try {
      parser.scanner.moveTo(source.data() + start);
      read();
    } catch (const CompileError&) {
      return;
    }
  };
  map->reserve(nodes.all.size());
  for (size_t i = 0; i < nodes.all.size(); i++)
    readAt(nodes.all[i].start, [&] { parser.readNumberedNode(MetadataId(i)); });
  for (const auto& [symbol, node] : describedVariables)
    map->attach(symbol, MetadataId(nodes.positionOf(node)));
  for (const FunctionDefinition& definition : context.module.functions)
    map->addBody(context.module.symbols[definition.symbol].location, {definition.sourceOffset});
  std::vector<MetadataId> units;
  readAt(nodes.units, [&] {
    parser.scanner.expect('!');
    parser.readList(units);
  });
  if (!map->finish(units, context.module)) return nullptr;
  debugMetadata = map.get();
  return map;
}

}  // namespace usm::llvm
