#pragma once

#include <set>
#include <string>

#include "engine/ir/function.h"

namespace usm::text {

// Everything that comes before the functions, which will be in `isa`: types, declarations and data. The
// routines are the last declarations, which is where they stay when the text is read and printed again.
void printModuleHead(const Module& module, const Isa& isa, std::string& output,
                     const std::set<SymbolId>& routines = {});

// The head leaves out the other library routines that the input does not name, since few of them are ever
// called. These two find the ones that a function does name, and declare one.
std::set<SymbolId> routinesNamedBy(const Function& function);
void printRoutine(const Module& module, SymbolId routine, std::string& output);

// One definition, after a blank line. The head, the routines and the functions together read back to the same
// program.
void printFunction(const Function& function, std::string& output);

}  // namespace usm::text
