#pragma once

#include <optional>

#include "engine/ir/def_use.h"
#include "engine/pipeline/pass.h"
#include "passes/analysis/aliases.h"
#include "passes/analysis/instructions.h"
#include "passes/scalar/numbering/conditions.h"

namespace usm::passes {

// An arithmetic instruction without its target.
struct Expression {
  Opcode opcode = portable::End;  // End: the value is not one
  Type type = Type::None;
  std::array<Operand, 3> operands;
  bool hasNoSignedWrap = false;
  uint32_t roundingMode = 0;  // if the result depends on it: the state of memory in which it was last set

  const Operand& operator[](size_t i) const { return operands[i]; }
  size_t operandCount() const { return operands[1].isNone() ? 1 : operands[2].isNone() ? 2 : 3; }
  bool isWithConstant(Opcode wanted) const { return opcode == wanted && operands[1].isImmediate(); }
  friend bool operator==(const Expression& a, const Expression& b) {
    return a.opcode == b.opcode && a.type == b.type && a.operands == b.operands &&
           a.roundingMode == b.roundingMode;
  }
};

// The values that have been computed on every path to the instruction at hand, and what is known of them.
// Blocks must come in a preorder of the dominator tree.
class ValueTable {
 public:
  void reset(Function& function, Workspace& workspace);
  const Function& function() const { return *function_; }
  void moveTo(BlockId block, InstructionId id) { at_ = {function_, block, id, (*function_)[id].location}; }

  Expression expressionOf(InstructionId id) const;
  Expression definitionOf(const Operand& value) const {
    const InstructionId id = definitions.of(value);
    return id && portable::isArithmetic((*function_)[id].opcode) ? expressionOf(id) : Expression();
  }
  // A value that equals the expression, or none.
  Operand find(const Expression& expression);
  void add(const Expression& expression, const Operand& value);
  // The expression, simplified, and computed before the instruction at hand if it has to be.
  Operand make(Expression expression);
  // Whether the register has been assigned on every path to there.
  bool isAvailable(const Operand& reg) const {
    return dominators_->dominates(definitions.blockOf(reg.reg()), at_.block);
  }
  Operand addTemporary(Type type) { return function_->addTemporary(type); }
  // Adds any instruction there.
  InstructionId insert(Opcode opcode, OperandList defs, OperandList uses);

  // Those that may be one, within its width.
  uint64_t possibleBits(const Operand& value) const {
    const uint64_t bits = value.isImmediate()  ? value.value
                          : value.isRegister() ? possibleBits_[value.reg()]
                                               : -1;
    return zeroExtend(static_cast<int64_t>(bits), std::clamp(bitsOf(value.type), 1U, 64U));
  }
  uint64_t possibleBits(const Expression& expression) const;
  void setPossibleBits(const Operand& value, uint64_t bits) { possibleBits_[value.reg()] = bits; }
  Range rangeOf(const Operand& value);
  // Whether the comparison of two integers holds here, if that is known.
  std::optional<bool> decide(Opcode comparison, const Operand& left, const Operand& right);

  Definitions definitions;
  Aliases aliases;
  Conditions conditions;

 private:
  using EntryId = Id<struct EntryTag>;
  struct Entry {
    Expression expression;
    RegisterId value;
    BlockId block;
    EntryId older;
  };

  EntryId& bucketOf(const Expression& expression);
  bool isNeverNull(const Operand& value) const;

  Function* function_ = nullptr;
  const DominatorTree* dominators_ = nullptr;
  Inserter at_;
  IdVector<EntryId, Entry> entries_;
  std::vector<EntryId> buckets_;
  IdVector<RegisterId, uint64_t> possibleBits_;
  unsigned depth_ = 0;
};

// In algebra.cpp. Gives a simpler equal value, or else none, and may then have changed the expression to its
// usual form.
Operand simplify(Expression& expression, ValueTable& table);

// In checked.cpp. Gives values that equal the two results of the checked arithmetic at hand, or else none.
// It adds no instruction before it has asked `mayRewrite`, and may then also change this one.
std::optional<std::array<Operand, 2>> simplifyChecked(Function& function, InstructionId id, ValueTable& table,
                                                      const PassContext& context);

// What to test in place of `value` being other than zero.
struct Test {
  Operand value;
  bool isNegated = false;
};
Test simplifyTest(const Operand& value, ValueTable& table);

}  // namespace usm::passes
