#pragma once

#include "driver/driver.h"

namespace usm {

enum class GraphKind : uint8_t { ControlFlow, Dominators, DominatorJoin };

// For Graphviz: that graph of each function, as Product::Ssa would print it.
Result<ByteChain> drawGraphs(const Source& source, GraphKind kind, const Options& options = {});

// A page of HTML that follows one function from its source to its machine code.
Result<ByteChain> drawStages(const Source& source, std::string_view function, const Options& options = {});

}  // namespace usm
