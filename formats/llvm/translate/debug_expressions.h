#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "engine/ir/source_map.h"

namespace usm::llvm {

// A DIExpression, taken apart.
struct DebugExpression {
  VariablePiece piece;
  std::string_view operations;  // DWARF's bytes, without the fragment and DW_OP_stack_value
  bool isExpressible = true;    // if not, only the piece holds
  bool readsBitField = false;   // it ends by loading one, which only a declaration's can
  bool isStackValue = false;
  bool startsWithConstant = false;
  bool endsInDeref = false;
  bool readsHighBits = false;  // of its input, which are not defined in a narrow value
};

DebugExpression translateExpression(std::span<const uint64_t> elements, SourceMap& keeper);
// For a name such as DW_OP_plus. Nothing if we do not know it.
std::optional<uint64_t> debugOperationNamed(std::string_view name);

}  // namespace usm::llvm
