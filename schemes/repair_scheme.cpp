#include "schemes/repair_scheme.h"

#include "engine/graph/control_flow_edits.h"
#include "engine/ssa/function_ssa_info.h"
#include "schemes/register_scheme.h"

namespace usm {
namespace {

struct RedefinedMarks : IdVector<RegisterId, uint8_t> {};

class RepairScheme final : public RegisterScheme {
 public:
  RepairScheme(Function& function, const RedefinedMarks& marks) : RegisterScheme(function), marks_(marks) {}

  void listAccesses(BlockId block, VariableAccesses& accesses) override {
    for (const InstructionId id : function_.instructionsOf(block)) {
      const auto uses = function_.uses(id);
      for (uint32_t i = 0; i < uses.size(); i++) {
        if (!isVariable(uses[i])) continue;
        function_.isPhi(id) ? accesses.readOnEdge(uses[i].reg(), uses[i - 1].block(), id, i)
                            : accesses.read(uses[i].reg());
      }
      for (const Operand& def : function_.defs(id)) {
        if (isVariable(def)) accesses.write(def.reg());
      }
    }
  }

  void renameBasicBlock(BlockId block, ReachingDefinitionsSet& definitions) override {
    for (const InstructionId id : function_.instructionsOf(block)) {
      for (Operand& use : function_.uses(id)) {
        if (isVariable(use) && !function_.isPhi(id))
          definitions.renameUse(use, function_.registers[use.reg()].type);
      }
      for (Operand& def : function_.defs(id)) {
        if (isVariable(def)) def.id = definitions.renameDefinitionRegister(def.reg()).index;
      }
    }
  }

 private:
  bool isVariable(const Operand& operand) const {
    return operand.isRegister() && operand.id < marks_.size() && marks_[operand.reg()] != 0;
  }

  const RedefinedMarks& marks_;
};

RepairScheme schemeFor(Function& function, std::span<const RegisterId> redefined, Workspace& workspace) {
  auto& marks = workspace.scratch<RedefinedMarks>();
  marks.assign(function.registers.size());
  for (const RegisterId reg : redefined) marks[reg] = 1;
  return {function, marks};
}

}  // namespace

void repairSsa(Function& function, std::span<const RegisterId> redefined, Workspace& workspace) {
  normalizeControlFlow(function, workspace);
  if (redefined.empty()) return;
  RepairScheme scheme = schemeFor(function, redefined, workspace);
  constructSsa(function, scheme, workspace);
}

std::vector<RegisterId> tryRepairSsa(Function& function, std::span<const RegisterId> redefined,
                                     Workspace& workspace) {
  normalizeControlFlow(function, workspace);
  if (redefined.empty()) return {};
  RepairScheme scheme = schemeFor(function, redefined, workspace);
  return tryConstructSsa(function, scheme, workspace);
}

}  // namespace usm
