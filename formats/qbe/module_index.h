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
  };

  explicit ModuleIndex(const Module& indexed) : module(indexed) {}
  void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const override;

  const Module& module;
  TypeNames typeNames;
  IdVector<SymbolId, Body> bodies;
  std::vector<std::string_view> parameterNames;
};

}  // namespace usm::qbe
