// A worklist of functions, which grows as their bodies are read. The set that it reaches is the same in any
// order. Threads only work ahead, as in function_stream.cpp: after any trouble, one thread walks the list
// again in its own fixed order, and visits what is missing.
#include "driver/reached_functions.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "driver/threads.h"

namespace usm {
namespace {

// Any other local definition is read even if it is unused, so that its errors are reported.
bool isNeededAnyway(const Symbol& symbol) {
  return !symbol.mayBeDropped() ||
         (symbol.linkage == Linkage::Local && !symbol.isDroppable && !symbol.isPrivateToComdat());
}

// By function. Those that have not been visited have none.
using References = std::vector<std::optional<std::vector<SymbolId>>>;

void visitAhead(const Module& module, size_t threadCount, const FunctionVisit& visit, References& found) {
  Reachability reachability(module, isNeededAnyway);
  std::mutex mutex;
  std::condition_variable visitEnded;
  size_t startedCount = 0;
  size_t busyCount = 0;
  bool hasFailed = false;
  runOnThreads(threadCount, [&] {
    std::unique_lock lock(mutex);
    const size_t thread = startedCount++;
    while (!hasFailed) {
      const std::optional<size_t> index = reachability.nextFunction();
      if (!index && busyCount == 0) return;
      if (!index) {
        visitEnded.wait(lock);
        continue;
      }
      busyCount++;
      lock.unlock();
      try {
        std::vector<SymbolId> references;
        visit(*index, thread, references);
        lock.lock();
        for (const SymbolId symbol : references) reachability.reach(symbol);
        found[*index] = std::move(references);
      } catch (...) {
        if (!lock.owns_lock()) lock.lock();
        hasFailed = true;
      }
      busyCount--;
      visitEnded.notify_all();
    }
  });
}

}  // namespace

bool hasDefinitionsOnDemand(const Module& module) {
  return std::ranges::any_of(
      module.symbols, [](const Symbol& symbol) { return symbol.isDefined && !isNeededAnyway(symbol); });
}

Reachability visitReachedFunctions(const Module& module, size_t threadCount, const FunctionVisit& visit) {
  References found(module.functions.size());
  if (threadCount > 1) visitAhead(module, threadCount, visit, found);
  Reachability reachability(module, isNeededAnyway);
  std::vector<SymbolId> references;
  while (const std::optional<size_t> index = reachability.nextFunction()) {
    references.clear();
    if (!found[*index]) visit(*index, 0, references);
    for (const SymbolId symbol : found[*index] ? *found[*index] : references) reachability.reach(symbol);
  }
  return reachability;
}

}  // namespace usm
