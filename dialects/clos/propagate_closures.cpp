#include "dialects/clos/dialect.h"
#include "engine/ir/def_use.h"
#include "engine/ir/replacements.h"

namespace usm::clos {
namespace {

class Propagation {
 public:
  Propagation(Editor& editor, Function& function)
      : editor_(editor), clos_(editor.clos), function_(function) {}

  // In reverse postorder, every operand but a phi's is settled before it is read.
  void run() {
    definitions_.compute(function_);
    replacements_.reset(function_);
    const ControlFlowGraph& graph = editor_.workspace.controlFlow(function_);
    for (const BlockId block : graph.reversePostorder()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        replacements_.applyTo(function_.uses(id));
        if (clos_.opOf(function_, id) == Op::Call) callDirectly(id);
        const Operand same =
            function_.isPhi(id) ? onlyInputOf(id, graph.predecessors(block).size()) : valueOf(id);
        if (same.isNone()) continue;
        replacements_.add(function_.defs(id)[0].reg(), same);
        function_.remove(block, id);
      }
    }
    replacements_.applyTo(function_);
  }

 private:
  std::span<const Operand> fieldsOf(const Operand& closure) const {
    const InstructionId pack = definitions_.of(closure);
    return isPack(clos_.opOf(function_, pack)) ? function_.uses(pack) : std::span<Operand>();
  }

  Operand onlyInputOf(InstructionId phi, size_t predecessorCount) const {
    const auto uses = function_.uses(phi);
    Operand only;
    for (size_t i = 1; i < uses.size(); i += 2) {
      if (uses[i] == function_.defs(phi)[0]) continue;
      if (!only.isNone() && only != uses[i]) return {};
      only = uses[i];
    }
    return uses.size() == 2 * predecessorCount ? only : Operand();
  }

  Operand valueOf(InstructionId id) const {
    const auto uses = function_.uses(id);
    if (function_[id].opcode == core::Copy && function_[id].flags == 0) return uses[0];
    if (clos_.opOf(function_, id) != Op::Field) return {};
    const auto fields = fieldsOf(uses[0]);
    const auto index = static_cast<size_t>(uses[1].value);
    return index < fields.size() && fields[index].type == function_.defs(id)[0].type ? fields[index]
                                                                                     : Operand();
  }

  void callDirectly(InstructionId id) {
    const auto fields = fieldsOf(function_.uses(id)[0]);
    if (fields.empty() || !fields[0].isSymbol()) return;
    std::vector<Operand> uses = copyOf(function_.uses(id));
    uses.insert(uses.begin(), fields[0]);
    function_[id].opcode = portable::Call;
    function_.setOperands(id, copyOf(function_.defs(id)), uses);
  }

  Editor& editor_;
  const Clos& clos_;
  Function& function_;
  Definitions definitions_;
  Replacements replacements_;
};

}  // namespace

void propagateClosures(Editor& editor) {
  for (Function& function : editor.bodies) Propagation(editor, function).run();
}

}  // namespace usm::clos
