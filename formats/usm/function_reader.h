#pragma once

#include "engine/ir/body_reader.h"
#include "formats/usm/opcode_index.h"
#include "formats/usm/type_reader.h"

namespace usm::text {

// Reads a definition, from after `func`, into a function that has just been reset, and verifies it.
void readFunction(Lexer lexer, const TypeReader& types, const OpcodeIndex& opcodes, Function& function,
                  Workspace& workspace);

}  // namespace usm::text
