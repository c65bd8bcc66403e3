// With FunctionOptions::hasDynamicRounding, an operation that rounds has to run where it is written. Machine
// code does not show the rounding mode as an operand, so selection is the last stage that can see to that.

#include "isa/portable/evaluate.h"
#include "isa/portable/selection/selector.h"

namespace usm::portable {
namespace {

bool roundsResult(const Node& node) { return isRounded(node.opcode, node.result.type, node[0].type); }

}  // namespace

// A pattern takes in only what has no other reader. No target has one for a scalar that is rounded.
void Selector::keepRoundingsOutOfPatterns() {
  for (Value& value : values_) {
    const Node node = value.definition ? nodeOf(value.definition) : Node();
    if (isVector(node.result.type) && roundsResult(node)) value.useCount++;
  }
}

// What is volatile is neither hoisted, shared nor rematerialised. A scalar is rounded by the last of its
// instructions, and those before make its constants, which may move.
void Selector::pinRounding(InstructionId selected, InstructionId firstEmitted) {
  const Node node = nodeOf(selected);
  if (!roundsResult(node)) return;
  const size_t end = function_->instructionCount();
  const size_t first = isVector(node.result.type) || firstEmitted.index == end ? firstEmitted.index : end - 1;
  for (InstructionId id(first); id.index < end; id.index++) {
    if (!core::owns((*function_)[id].opcode)) function_->setRecord(id, volatileAccess);
  }
}

}  // namespace usm::portable
