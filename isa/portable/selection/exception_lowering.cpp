#include "isa/portable/selection/exception_lowering.h"

#include "engine/code/unwinding.h"
#include "engine/ir/exceptions.h"
#include "engine/plugin/target.h"

namespace usm::portable {

int32_t ExceptionLowering::selectorOf(const Operand& type, Location location) {
  const std::pair key(type.isSymbol() ? type.id : SymbolId::none, type.value);
  const int32_t selector = selectors_.try_emplace(key, selectors_.size() + 1).first->second;
  if (selector > Clause::selectorLimit)
    fail(location, "a function may catch at most {} types", Clause::selectorLimit);
  return selector;
}

void ExceptionLowering::lowerLanding(const Builder& builder) {
  Function& function = *builder.function;
  const InstructionId landing = builder.before;
  const Unwinding* unwinding = function.isa->target->unwinding;
  if (unwinding == nullptr || unwinding->landingRegisters[0] == noMachineRegister)
    fail(builder.location, "exceptions are not supported on {}", function.isa->name);
  for (Clause clause : Clauses(function, landing)) {
    if (clause.kind != Clause::Kind::Catch) continue;
    clause.selector = selectorOf(clause.types[0], builder.location);
    const auto uses = function.uses(landing);
    uses[static_cast<size_t>(clause.types.data() - uses.data()) - 1] = clause.marker();
  }
  // A personality sets the whole register, and need not extend the selector as the target's C convention
  // does.
  const Operand whole = function.addTemporary(Type::I64);
  const auto defs = function.defs(landing);
  defs[0].detail = unwinding->landingRegisters[0];
  const Operand selector = std::exchange(defs[1], whole.withDetail(unwinding->landingRegisters[1]));
  Builder::justAfter(function, builder.block, landing).add(Trunc, {selector}, {whole});
}

void ExceptionLowering::finishInvoke(const Builder& builder) {
  Function& function = *builder.function;
  const InstructionId call = builder.before;
  // The call has moved the stack pointer to align its arguments.
  if (const InstructionId next = function[call].next; function[next].opcode == StackRestore) {
    const BlockId pad = landingPadOf(function, builder.block);
    function.insertBefore(pad, function[function[pad].first].next, function.clone(function, next));
  }
  // An unwinder restores only the registers that C preserves.
  CallSite site = function.callSiteOf(call);
  const RegisterFile& file = function.isa->target->registerFile();
  const auto preservesAllOf = [](const Convention& a, const Convention& b) {
    return (b.preserved & ~a.preserved) == 0 && a.preservedFloatBits >= b.preservedFloatBits;
  };
  const Convention& callee = file.conventions[site.convention];
  if (preservesAllOf(file.cConvention(), callee)) return;
  if (!preservesAllOf(callee, file.cConvention()))
    fail(builder.location, "an invoke with the convention '{}' is not supported", callee.name);
  site.convention = 0;
  function.setRecord(call, site);
}

}  // namespace usm::portable
