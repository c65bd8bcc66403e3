#pragma once

#include <string>

#include "engine/ir/function.h"

namespace usm::text {

// What follows `func` in a definition.
void printSignatureAndBody(const Function& function, std::string& output);

}  // namespace usm::text
