#pragma once

#include <map>

#include "engine/ir/body_reader.h"
#include "formats/usm/opcode_index.h"
#include "formats/usm/type_reader.h"

namespace usm::text {

// From where each nested function's text starts to where it ends.
using NestedEnds = std::map<uint32_t, uint32_t>;

// Reads a definition, from after `func`, into a function that has just been reset, and verifies it.
void readFunction(Lexer lexer, const TypeReader& types, const OpcodeIndex& opcodes,
                  const NestedEnds& nestedEnds, Function& function, Workspace& workspace);

}  // namespace usm::text
