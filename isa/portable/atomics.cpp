#include "isa/portable/atomics.h"

#include <algorithm>

namespace usm::portable {

Ordering orderingOfCas(Ordering success, Ordering failure, Location location) {
  if (failure == Ordering::Release || failure == Ordering::AcquireRelease)
    fail(location, "a 'cas' that fails writes nothing, so its second ordering cannot be '{}'",
         wordFor(failure));
  if (success == Ordering::Release && failure == Ordering::Acquire) return Ordering::AcquireRelease;
  return std::max(success, failure);
}

void verifyOrdering(const Function& function, InstructionId atomic) {
  const Opcode opcode = function[atomic].opcode;
  const Ordering ordering = orderingOf(function, atomic);
  if (ordering == Ordering::Sequential) return;
  std::string_view allowed;
  if (opcode == AtomicLoad && releases(ordering)) allowed = "relaxed, acquire";
  if (opcode == AtomicStore && acquires(ordering)) allowed = "relaxed, release";
  if (opcode == Fence && ordering == Ordering::Relaxed) allowed = "acquire, release, acq_rel";
  if (allowed.empty()) return;
  fail(function[atomic].location, "'{}' cannot be '{}': its ordering is {} or seq_cst",
       function.rowOf(opcode).name(), wordFor(ordering), allowed);
}

}  // namespace usm::portable
