#pragma once

#include "formats/usm/type_reader.h"

namespace usm::text {

// Reads what follows the name of a `var` or `const`. `alignment` is the one written, or 0. It also gives
// the type, or None if the text has none.
std::pair<Data, Type> readData(Lexer& lexer, const Module& module, const TypeReader& types,
                               uint32_t alignment);

}  // namespace usm::text
