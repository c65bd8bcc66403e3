#pragma once

#include "assembly/syntax/assembler_info.h"

namespace usm::gas {

using assembly::Directive;

// One of every target's directives or of this one's, by its name, with the dot, in any case. Null if there is
// none.
const Directive* findDirective(std::string_view name, const assembly::AssemblerInfo& assembler);

}  // namespace usm::gas
