#include "tools/interpreter/machine.h"

#include <algorithm>

namespace usm::interpreter {

const Callee* Machine::findCallee(int64_t address) const {
  const auto found = std::ranges::lower_bound(callees, address, {}, &Callee::address);
  return found != callees.end() && found->address == address ? &*found : nullptr;
}

Stack& Machine::stackOfThisThread() {
  auto* const stack = reinterpret_cast<Stack*>(stacks.copyOfThisThread());
  if (stack == nullptr) stop({}, "out of memory for the interpreter's stack");
  if (stack->top == nullptr) stack->top = stack->bottom() + Stack::sizeLimit;
  return *stack;
}

void Machine::stop(Location location, const std::string& cause) const {
  if (onFault) onFault(CompileError(location, cause));
  throw CompileError(location, cause);
}

}  // namespace usm::interpreter
