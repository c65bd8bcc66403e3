#pragma once

#include <functional>
#include <vector>

#include "engine/ir/reachability.h"

namespace usm {

// Whether the module has a definition that is read and compiled only if something needs it.
bool hasDefinitionsOnDemand(const Module& module);

// Reads the function at `index` in Module::functions, and appends the symbols that it names. No two threads
// have the same `thread`, which is below the count of threads, and is 0 where there is only one.
using FunctionVisit = std::function<void(size_t index, size_t thread, std::vector<SymbolId>& references)>;

// Visits the functions that the module needs, on up to `threadCount` threads, and no other function. A visit
// that throws may be repeated. The result, and which error is thrown, do not depend on the threads.
Reachability visitReachedFunctions(const Module& module, size_t threadCount, const FunctionVisit& visit);

}  // namespace usm
