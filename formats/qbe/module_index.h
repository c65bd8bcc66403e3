#pragma once

#include <string_view>
#include <vector>

#include "engine/ir/body_reader.h"
#include "formats/qbe/types.h"

namespace usm::qbe {

// What reading a body needs to know, beyond the Module.
struct ModuleIndex final : BodyReader {
  struct Body {
    uint32_t size = 0;            // in bytes of text
    uint32_t firstParameter = 0;  // in parameterNames
    uint32_t firstMention = 0;    // in mentions
    uint32_t fileCount = 0;       // of the debugFiles above it
  };
  // A symbol in a body.
  struct Mention {
    uint32_t start;
    uint32_t end;
    SymbolId symbol;
  };

  explicit ModuleIndex(const Module& indexed) : module(indexed) {}
  void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const override;
  std::unique_ptr<SourceMap> readSourceMap() const override;

  const Module& module;
  bool standsInForQbe = false;  // see indexModule
  TypeNames typeNames;
  IdVector<SymbolId, Body> bodies;
  std::vector<std::string_view> parameterNames;
  std::vector<std::string> debugFiles;  // of each dbgfile
  std::vector<Mention> mentions;        // in the order of the text
};

}  // namespace usm::qbe
