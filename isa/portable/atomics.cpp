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

Operand updatedValue(const Builder& builder, Opcode update, const Operand& old, const Operand& operand) {
  const auto keepIf = [&](Opcode comparison) {
    const Operand chosen = builder.select(builder.binary(comparison, old, operand), old, operand);
    // A NaN loses to any number. If `old` is one, the comparison has failed.
    return isFloat(old.type) ? builder.select(builder.binary(Unordered, operand, operand), old, chosen)
                             : chosen;
  };
  switch (update) {
    case AtomicAdd: return builder.binary(Add, old, operand);
    case AtomicSub: return builder.binary(Sub, old, operand);
    case AtomicAnd: return builder.binary(And, old, operand);
    case AtomicOr: return builder.binary(Or, old, operand);
    case AtomicXor: return builder.binary(Xor, old, operand);
    case AtomicNand: return builder.binary(Xor, builder.binary(And, old, operand), -1);
    case AtomicMin: return keepIf(Lt);
    case AtomicMax: return keepIf(Gt);
    case AtomicUMin: return keepIf(ULt);
    case AtomicUMax: return keepIf(UGt);
    default: return operand;
  }
}

}  // namespace usm::portable
