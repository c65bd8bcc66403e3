#include "passes/analysis/bounded_ssa.h"

#include <algorithm>
#include <cstdint>

#include "engine/ssa/function_ssa_info.h"
#include "isa/portable/opcodes.h"
#include "schemes/repair_scheme.h"

namespace usm::passes {
namespace {

using namespace portable;

// Gives registers a slot each. Every definition and use gets a fresh register, with a store or a load next to
// it.
class RegisterDemoter {
 public:
  explicit RegisterDemoter(Function& function) : function_(function) {}

  void run(std::span<const RegisterId> registers) {
    const InstructionId first = function_[function_.entry()].first;
    const Inserter atEntry{&function_, function_.entry(), first, function_[first].location};
    slots_.assign(function_.registers.size());
    for (const RegisterId reg : registers) slots_[reg] = addSlot(atEntry, function_.registers[reg].type);
    for (const Operand& parameter : function_.parameters) {
      if (isDemoted(parameter)) store(atEntry, parameter.reg(), parameter.reg());
    }
    for (const BlockId block : function_.layout())
      rewrite(block, block == function_.entry() ? first : function_[block].first);
    // Last, so that in a block of nothing but phis these loads follow the stores.
    for (const BlockId block : function_.layout()) loadInputsOfPhis(block);
  }

 private:
  RegisterId addSlot(const Inserter& at, Type type) {
    constexpr int64_t mostAlignment = 16;
    const int64_t size = bytesOf(type);
    const Operand address = function_.addTemporary(Type::I64);
    at.add(
        StackSlot, {address},
        {Operand::immediate(Type::I64, size), Operand::immediate(Type::I64, std::min(size, mostAlignment))});
    return address.reg();
  }

  bool isDemoted(const Operand& operand) const {
    return operand.isRegister() && operand.id < slots_.size() && slots_[operand.reg()];
  }

  RegisterId load(const Inserter& at, RegisterId variable) {
    const Operand value = function_.addTemporary(function_.registers[variable].type);
    at.add(Load, {value}, {function_.operandFor(slots_[variable])});
    return value.reg();
  }

  void store(const Inserter& at, RegisterId variable, RegisterId value) {
    at.add(Store, {}, {function_.operandFor(slots_[variable]), function_.operandFor(value)});
  }

  void rewrite(BlockId block, InstructionId first) {
    const InstructionId afterPhis = function_.firstAfterPhis(block);
    for (const InstructionId id : Function::InstructionCursor(function_, first)) {
      const bool isPhi = function_.isPhi(id);
      const Inserter before{&function_, block, id, function_[id].location};
      for (size_t i = 0; !isPhi && i < function_[id].useCount; i++) {
        if (!isDemoted(function_.uses(id)[i])) continue;
        const RegisterId value = load(before, function_.uses(id)[i].reg());
        function_.uses(id)[i].id = value.index;
      }
      const Inserter after{&function_, block, isPhi ? afterPhis : function_[id].next, before.location};
      for (size_t i = 0; i < function_[id].defCount; i++) {
        if (!isDemoted(function_.defs(id)[i])) continue;
        const RegisterId variable = function_.defs(id)[i].reg();
        const RegisterId value = function_.addRegister(function_.registers[variable].type);
        function_.defs(id)[i].id = value.index;
        store(after, variable, value);
      }
    }
  }

  void loadInputsOfPhis(BlockId block) {
    for (InstructionId phi = function_[block].first; function_.isPhi(phi); phi = function_[phi].next) {
      for (size_t i = 1; i < function_[phi].useCount; i += 2) {
        if (!isDemoted(function_.uses(phi)[i])) continue;
        const BlockId from = function_.uses(phi)[i - 1].block();
        const InstructionId branch = function_[from].last;
        const RegisterId value =
            load({&function_, from, branch, function_[branch].location}, function_.uses(phi)[i].reg());
        function_.uses(phi)[i].id = value.index;
      }
    }
  }

  Function& function_;
  IdVector<RegisterId, RegisterId> slots_;  // the address of each demoted register's slot
};

}  // namespace

void constructBoundedSsa(Function& function, Workspace& workspace) {
  const auto scheme = function.isa->newScheme(function);
  const auto costly = tryConstructSsa(function, *scheme, workspace);
  if (costly.empty()) return;
  RegisterDemoter(function).run(costly);
  constructSsa(function, *scheme, workspace);
}

void repairBoundedSsa(Function& function, std::span<const RegisterId> redefined, Workspace& workspace) {
  const auto costly = tryRepairSsa(function, redefined, workspace);
  if (costly.empty()) return;
  RegisterDemoter(function).run(costly);
  repairSsa(function, redefined, workspace);
}

}  // namespace usm::passes
