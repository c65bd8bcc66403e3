#pragma once

#include <utility>
#include <vector>

#include "isa/portable/builder.h"

namespace usm::portable {

// An integer as its words, lowest first. Each is an I64 but the last, which has the bits that remain.
using Words = std::vector<Operand>;

constexpr Type typeOfWord(unsigned bits, size_t index) {
  return index + 1 < wordCountOf(bits) ? Type::I64 : integerType(bits - 64 * static_cast<unsigned>(index));
}
inline unsigned widthOf(const Words& words) {
  return 64 * static_cast<unsigned>(words.size() - 1) + bitsOf(words.back().type);
}
constexpr bool isConstant(const Operand& operand, int64_t value) {
  return operand.isImmediate() && operand.value == value;
}
// The value, sign-extended.
Words wordsOfConstant(unsigned bits, int64_t value);

// Writes instructions on single words, and leaves out those whose result it knows. That is what makes
// arithmetic on extended values and on constants short, also where no optimiser follows. A truth value is
// an I64 that is 0 or 1.
class WordBuilder : public Builder {
 public:
  // A loop that runs at least once. It splits the current block.
  struct Loop {
    Words variables;
    std::vector<InstructionId> phis;
    BlockId header;
  };

  // An operator, a function or a comparison.
  Operand apply(Opcode opcode, const Operand& left, const Operand& right) const;
  Operand apply(Opcode opcode, const Operand& left, int64_t right) const {
    return apply(opcode, left, Operand::constant(left.type, right));
  }
  Operand apply(Opcode opcode, const Operand& operand) const;
  Operand choose(const Operand& condition, const Operand& ifSet, const Operand& otherwise) const;
  // AddCarry or SubBorrow, with a truth value for the carry. Gives the result and the next carry.
  std::pair<Operand, Operand> withCarry(Opcode opcode, const Operand& left, const Operand& right,
                                        const Operand& carry) const;
  // All ones if the word is negative, else zero: an I64.
  Operand signOf(const Operand& value);
  // Whether `upper` is known to be signOf(lower).
  bool isSignOf(const Operand& upper, const Operand& lower) const;

  Loop beginLoop(const Words& initialValues);
  // The loop goes round again with these values if the condition is not zero.
  void endLoop(const Loop& loop, const Words& nextValues, const Operand& condition);
  // Memory whose contents last until this is next called. All operations of a function share it.
  Operand scratch(uint64_t size);

  void start(Function& target);

  std::vector<BlockId> addedBlocks;  // by loops, in the order in which they run

 private:
  void continueAfter(InstructionId jump, size_t label);

  InstructionId scratch_;
  IdVector<RegisterId, RegisterId> signSources_;
};

}  // namespace usm::portable
