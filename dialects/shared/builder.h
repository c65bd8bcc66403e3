#pragma once

#include <map>

#include "engine/graph/control_flow_edits.h"
#include "isa/portable/opcodes.h"

// What the passes of dialects use to write portable code.
namespace usm::portable {

constexpr Operand word(int64_t value) { return Operand::immediate(Type::I64, value); }

// A value apart from its role in a call.
constexpr Operand plain(const Operand& operand) {
  return operand.withType(registerTypeOf(operand.type)).withDetail(Operand::noDetail);
}

inline std::vector<Operand> copyOf(std::span<const Operand> operands) {
  return {operands.begin(), operands.end()};
}

struct Builder : Inserter {
  static Builder before(Function& function, BlockId block, InstructionId id) {
    return {{&function, block, id, function[id].location}};
  }
  static Builder after(Function& function, BlockId block, InstructionId id) {
    return {{&function, block, function.isPhi(id) ? function.firstAfterPhis(block) : function[id].next,
             function[id].location}};
  }
  // At the end of a new block, which is last in the layout.
  static Builder inNewBlock(Function& function, Location location, NameId name = {});
  // The same, but the block is the new entry.
  static Builder inNewEntry(Function& function);

  Operand value(Opcode opcode, Type type, OperandList uses) const {
    const Operand result = function->addTemporary(type);
    add(opcode, {result}, uses);
    return result;
  }
  Operand offset(const Operand& address, int64_t bytes) const {
    return bytes == 0 ? address : value(Add, Type::I64, {address, word(bytes)});
  }
  void jump(BlockId successor) const { add(Jump, {}, {Operand::of(successor)}); }
  // Gives the results. The arguments take the types and the passing of the callee's parameters.
  std::vector<Operand> call(SymbolId callee, std::vector<Operand> arguments) const;
};

// Makes room on edges and inside blocks. The phis are wrong until `finish`.
class FlowEditor {
 public:
  explicit FlowEditor(Function& function) : function_(function) {}

  // For code that runs only on the way from one block to the other.
  Builder onEdge(BlockId from, BlockId to);
  // Removes the instruction, and gives the new block with those after it; `block` is left open. Within one
  // block, go from the last instruction to the first.
  BlockId cutAt(BlockId block, InstructionId id);
  void finish();

 private:
  Function& function_;
  std::map<std::pair<BlockId, BlockId>, BlockId> onEdges_;
  std::map<BlockId, BlockId> tails_;
};

// Calls `visit(block, id)` for each instruction. It may remove that one, insert next to it, and add blocks,
// which are not visited.
template <class AnyFunction, class Visit>
void forEachInstruction(AnyFunction& function, Visit visit) {
  for (size_t i = 0, count = function.layout().size(); i < count; i++) {
    const BlockId block = function.layout()[i];
    for (const InstructionId id : function.instructionsOf(block)) visit(block, id);
  }
}

// Nothing, if it is in SSA form already.
void ensureSsa(Function& function, Workspace& workspace);

}  // namespace usm::portable
