#pragma once

#include <unordered_map>
#include <vector>

#include "engine/ir/body_reader.h"
#include "formats/llvm/text/type_parser.h"
#include "formats/llvm/translate/attributes.h"
#include "formats/llvm/translate/block_numbers.h"

namespace usm::llvm {

class DebugMetadata;
using BlockNumbers = BlockNumbering<std::string_view>;

// What the names in a module's text stand for, and where its bodies are.
struct ModuleIndex final : BodyReader {
  struct Body {
    uint32_t end = 0;                      // where its closing brace stands
    std::vector<Name> parameterNames;      // an empty text for one that has none
    uint32_t subprogram = Name::noNumber;  // its node
  };

  ModuleIndex(Module& indexed, const TargetMachine& machine)
      : source(indexed.source), context(indexed, machine), types(indexed.source, context.types) {}
  void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const override;
  std::unique_ptr<SourceMap> readSourceMap() const override;

  // From its '@'.
  const Global& readGlobal(Scanner& scanner) const;

  const std::string_view source;
  ModuleContext context;
  mutable TypeParser types;
  boost::unordered_flat_map<uint32_t, AttributeGroup> attributeGroups;
  boost::unordered_flat_map<std::string_view, Global, NameHash> globals;
  IdVector<SymbolId, Body> bodies;
  MetadataNodes nodes;
  std::vector<std::pair<SymbolId, uint32_t>> describedVariables;  // with the nodes of their !dbg
  mutable DebugMetadata* debugMetadata = nullptr;                 // set by readSourceMap
  std::unordered_map<uint32_t, bool> branchHints;           // as in Outline, if the code may be optimised
  std::unordered_map<uint32_t, BlockNumbers> blocksInData;  // by the function's symbol
};

}  // namespace usm::llvm
