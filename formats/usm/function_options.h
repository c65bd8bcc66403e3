#pragma once

#include <string>

#include "engine/ir/function.h"
#include "formats/usm/lexer.h"

// The words before `func` that say how its code is to be made.
namespace usm::text {

// They may stand in any order.
FunctionOptions readFunctionOptions(Lexer& lexer, Module& module);
// Leaves out those that the function's code has already been given.
void printFunctionOptions(const Function& function, std::string& output);

}  // namespace usm::text
