#pragma once

#include <cstdint>
#include <utility>

#include "engine/code/annotator.h"

// What every target's encoder and assembly printer do alike.
namespace usm {

class CodeBuffer;
class Workspace;

// Walks finished code in the order of its layout and leaves out the jumps to the next block. It calls
//   emitter.startBlock(block)
//   emitter.jump(block)
//   emitter.branch(id, isNegated, block)   for a conditional jump, which falls through if not taken
//   emitter.instruction(id)                for anything else
// `output` is the CodeBuffer or the AssemblyText that the emitter writes to.
template <class Emitter>
void emitBlocks(const Function& function, Emitter& emitter, Annotator& output) {
  output.beginFunction(function);
  const auto& layout = function.layout();
  const Opcode jump = function.isa->opcodeOf(function.isa->jumpRow);
  for (size_t i = 0; i < layout.size(); i++) {
    const BlockId next = i + 1 < layout.size() ? layout[i + 1] : BlockId();
    emitter.startBlock(layout[i]);
    output.beginBlock(layout[i]);
    const InstructionId last = function[layout[i]].last;
    InstructionId id = function[layout[i]].first;
    if (function[id].opcode == core::Landing) id = function[id].next;
    while (id != last) {
      const Instruction& instruction = function[id];
      output.before(id);
      if (instruction.opcode == core::Asm) [[unlikely]] {
        output.inlineAssembly(function, id);
      } else {
        emitter.instruction(id);
      }
      output.after(id, instruction);
      id = instruction.next;
    }

    const auto uses = function.uses(last);
    const bool jumps = function[last].opcode == jump || function[last].opcode == core::Unwind;
    if (!jumps || uses[0].block() != next) output.before(last);
    BlockId otherwise;
    if (jumps) {
      otherwise = uses[0].block();
    } else if (function.rowOf(last).has(trait::Conditional)) {
      size_t taken = 0;
      while (!uses[taken].isBlock()) taken++;
      otherwise = uses[taken + 1].block();
      const bool isNegated = uses[taken].block() == next && otherwise != next;
      emitter.branch(last, isNegated, isNegated ? std::exchange(otherwise, next) : uses[taken].block());
    } else {
      emitter.instruction(last);
    }
    if (otherwise && otherwise != next) emitter.jump(otherwise);
  }
  output.endFunction();
}

// Whether the operand is a thread-local symbol, with no offset or modifier.
inline bool namesThreadLocal(const Function& function, const Operand& operand) {
  return operand.isSymbol() && operand.value == 0 && operand.detail == Operand::noDetail &&
         function.module().symbols[operand.symbol()].isThreadLocal;
}

// Tells an assembly printer which forms the encoder's references came to have, so that -S can spell out
// the same instructions where the assembler would choose others or none. It encodes the function, and
// lasts until the workspace encodes another.
class ChosenForms {
 public:
  ChosenForms(const Function& function, Workspace& workspace);

  // To be called once for each of the encoder's calls of CodeBuffer::refer, in the same order. Gives an
  // index into that call's forms.
  size_t next();

 private:
  const CodeBuffer* code_;
  size_t count_ = 0;
};

}  // namespace usm
