#pragma once

#include <cstdint>
#include <map>
#include <vector>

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
    for (InstructionId id = function[layout[i]].first; id != last;) {
      const Instruction& instruction = function[id];
      output.before(instruction);
      emitter.instruction(id);
      output.after(id, instruction);
      id = instruction.next;
    }

    const auto uses = function.uses(last);
    if (function[last].opcode != jump || uses[0].block() != next) output.before(function[last]);
    BlockId otherwise;
    if (function[last].opcode == jump) {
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

// The labels of a function's jump tables, by their contents.
class JumpTablePool {
 public:
  // The second is true for a new table, which the caller then writes.
  template <class NewLabel>
  std::pair<uint32_t, bool> labelFor(std::span<const Operand> entries, NewLabel newLabel) {
    std::vector<uint32_t> blocks;
    for (const Operand& entry : entries) blocks.push_back(entry.id);
    const auto [table, isNew] = labels_.try_emplace(std::move(blocks));
    if (isNew) table->second = newLabel();
    return {table->second, isNew};
  }

 private:
  std::map<std::vector<uint32_t>, uint32_t> labels_;
};

// The constants that a function reads from memory. They follow its code, eight aligned bytes each.
class LiteralPool {
 public:
  struct Literal {
    uint64_t bits;
    uint32_t label;
  };

  // `newLabel` is called for a constant that is not here yet.
  template <class NewLabel>
  uint32_t labelFor(int64_t bits, NewLabel newLabel) {
    const auto [entry, isNew] = labels_.try_emplace(bits);
    if (isNew) literals_.push_back({static_cast<uint64_t>(bits), entry->second = newLabel()});
    return entry->second;
  }
  const std::vector<Literal>& literals() const { return literals_; }

 private:
  std::map<int64_t, uint32_t> labels_;
  std::vector<Literal> literals_;
};

}  // namespace usm
