// Turns lowered inline assembly into the `asm` of machine code, which is the same for every target.
#include "engine/plugin/assembly_rules.h"
#include "engine/plugin/target.h"
#include "isa/portable/selection/selector.h"

namespace usm::portable {

void Selector::selectAssembly(InstructionId id) {
  const AssemblyRules& rules = machine_->target().assemblyRules();
  const InlineAssembly lowered = function_->assemblyOf(id);
  InlineAssembly selected = lowered;
  std::vector<Operand> defs(function_->defs(id).begin(), function_->defs(id).end());
  std::vector<Operand> uses;
  for (const Constraint& each : Constraints(lowered.constraints, at_.location)) {
    if (each.kind == Constraint::Kind::Clobber) {
      defs.push_back(Operand::machine(rules.link));
      selected.constraints.resize(selected.constraints.size() - each.text.size());
      if (!selected.constraints.empty()) selected.constraints.pop_back();
    }
    if (!each.isUse()) continue;
    const Operand value = function_->uses(id)[each.position];
    if (each.codes == "i") {
      uses.push_back(value);
    } else if (each.isIndirect && rules.foldsAddresses) {
      const Sum sum = sumOf(value);
      const bool isNamed = isNear(sum.base) && sum.base.value == 0;
      uses.push_back((isNamed ? sum.base : use(sum.base)).withValue(sum.offset));
    } else {
      uses.push_back(use(value).withDetail(value.detail));
    }
  }
  // Reading the stack pointer keeps the statement within the frame.
  if (std::exchange(selected.alignsStack, false)) uses.push_back(Operand::machine(stackPointer_));
  function_->setRecord(at_.add(core::Asm, defs, uses), selected);
}

}  // namespace usm::portable
