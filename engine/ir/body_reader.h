#pragma once

#include "engine/ir/function.h"
#include "engine/ir/source_map.h"

namespace usm {

class Workspace;

// What a reader hands back after it has indexed a module's top-level items.
class BodyReader {
 public:
  virtual ~BodyReader() = default;

  // Resets `function` and reads one body into it, such that it would pass verify. Called from any
  // thread, in any order.
  virtual void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const = 0;
  // Of the program that the input was made from. Null if the input does not say.
  virtual std::unique_ptr<SourceMap> readSourceMap() const { return nullptr; }
};

}  // namespace usm
