#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/support/list_pool.h"
#include "isa/portable/selection/lowering.h"
#include "isa/portable/selection/vector_values.h"

namespace usm::portable {

// A lowered instruction by value, so that it stays readable while others are added.
struct Node {
  Opcode opcode = End;  // End: there is no such instruction
  InstructionId id;
  Operand result;
  std::array<Operand, 3> operands;

  const Operand& operator[](size_t i) const { return operands[i]; }
  explicit operator bool() const { return opcode != End; }
};

// A comparison of two floats, or of two integers of 32 or 64 bits. A constant is on the right.
struct Condition {
  Opcode comparison;
  Operand left;
  Operand right;
};

// A condition that the condition codes hold: the flag of checked arithmetic, or its opposite.
struct FlagTest {
  Opcode arithmetic;
  bool isNegated = false;
};

// A value as a register or constant, plus a constant.
struct Sum {
  Operand base;
  int64_t offset = 0;
};

// The part of instruction selection that is the same for every target. It goes backwards, and selects
// an instruction only if it has an effect or something has asked for its result with `use`. So a target
// folds an instruction into its user simply by taking that instruction's operands in place of its result.
//
// Moves and truncations are gone by then: an operand's type is the width at which it is read, which
// may differ from that of its definition. A truncation of a vector stays, but a bitcast between two vectors
// is gone in the same way.
class Selector {
 public:
  virtual ~Selector() = default;
  void run(Function& function, const LoweringRules& rules, PassContext& context);

 protected:
  // Sees the lowered function before any of it is selected, and may change its instructions in place.
  virtual void prepare(Function& /*lowered*/) {}
  // When optimising: sees them once `definitionOf` works.
  virtual void studyPhis(std::span<const InstructionId> /*phis*/) {}
  // Emits the target's instructions for anything but a phi, a move, `entry`, a jump, a barrier, hide, alloca,
  // stacksave and stackrestore. It adds no block, and a terminator keeps its successors.
  virtual void select(const Node& node) = 0;
  // Defines `target` as an immediate, symbol or slot address, without changing the flags.
  virtual void materialize(const Operand& target, const Operand& constant) = 0;

  // For a target with native checked arithmetic. `select` gets such a node with no result if only its flag is
  // wanted. It leaves the flag in the condition codes, and finds any carry there. It must not change those
  // but by the one instruction. The next two move a flag out of them as 0 or 1, and a carry into them.
  virtual void emitFlagToRegister(Opcode /*arithmetic*/, const Operand& /*target*/) {}
  virtual void emitCarryFromRegister(Opcode /*arithmetic*/, const Operand& /*carry*/) {}
  // If it gives a test, what is emitted next finds that in the condition codes.
  std::optional<FlagTest> flagTestOf(const Condition& condition) {
    return hasCheckedArithmetic_ ? findFlagTest(condition) : std::nullopt;
  }
  // Whether it is the second result of checked arithmetic, which fills its whole register.
  bool isFlag(const Operand& value) const;
  // Whether a selected instruction reads it.
  bool isDemanded(const Operand& result) const { return values_[result.reg()].isDemanded; }

  // A register that holds the value. An undefined one stays undefined.
  Operand use(const Operand& value) {
    if (value.isRegister()) {
      // A target's own temporaries are newer than the table.
      if (value.id < values_.size()) values_[value.reg()].isDemanded = true;
      return Operand::of(value.reg(), value.type);
    }
    return value.isUndefined() ? Operand::undefined(value.type) : useConstant(value);
  }
  Operand temporary(Type type) const { return function_->addTemporary(type); }
  // `row` is an index into the target's table.
  [[gnu::always_inline]] InstructionId emit(size_t row, OperandList defs, OperandList uses) const {
    return at_.add(static_cast<Opcode>(firstOpcode_ + row), defs, uses);
  }
  void emitCopy(const Operand& to, const Operand& from) const { at_.add(core::Copy, {to}, {from}); }
  // With their arguments and results in the convention's registers, after the operands of the row's roles.
  void emitCall(size_t directRow, size_t indirectRow, const Node& node);
  void emitReturn(size_t row, const Node& node, OperandList leading = {}) {
    emitWithConvention(row, node, leading, 0);
  }
  // The row has two scratch results, the index, and a block per entry.
  void emitJumpTable(size_t row, const Node& node);
  [[noreturn]] void refuse(const Node& node) const;

  Node definitionOf(const Operand& value) const;
  // The same, but only if it is in this block, so that folding it stretches no value far.
  Node localDefinitionOf(const Operand& value) const;
  bool hasOneUse(const Operand& value) const {
    return value.isRegister() && values_[value.reg()].useCount == 1;
  }
  // The load of exactly the value's type that defines it, if nothing else needs the value and memory
  // cannot have changed since.
  Node foldableLoad(const Operand& value) const;
  // The same, even if others need the value too.
  Node repeatableLoad(const Operand& value) const;

  // These two also take a target's own temporaries. The first gives none if it has other lanes than `value`.
  Node vectorDefinitionOf(const Operand& value) const;
  std::optional<VectorConstant> constantOf(const Operand& value) const;
  // It does not read a source that is undefined, all zeros, or the same as the first.
  ShuffleMask maskOfShuffle(const Node& shuffle) const;
  // When optimising: whether nothing depends on the lanes of an integer vector but by way of their sum.
  bool isOnlySummed(const Operand& result) const {
    return result.id < isOnlySummed_.size() && isOnlySummed_[result.id];
  }

  static Condition conditionOf(const Node& comparison);
  // That the value compares so with zero, through the comparison that made it if there is one.
  Condition conditionOf(const Operand& value, Opcode comparison) const;
  Condition conditionOfJump(const Node& jump) const;
  // Looks through additions of constants to an I64, while their total fits 30 bits. The offset of a
  // symbol or slot moves into the sum too if it fits.
  Sum sumOf(const Operand& value) const;

  // The registers from here on are the target's own, and have no definition to look at.
  size_t firstTemporary() const { return values_.size(); }
  size_t predecessorCountOf(InstructionId phi) const {
    return graph_->predecessors(values_[function_->defs(phi)[0].reg()].block).size();
  }
  bool optimizes() const { return optimizes_; }
  // Of the instruction that is being selected. It is only known when optimising a function with vectors.
  bool isInLoop() const { return loops_ != nullptr && loops_->loopOf(at_.block); }
  const TargetMachine& machine() const { return *machine_; }
  const Inserter& inserter() const { return at_; }
  const Function& function() const { return *function_; }
  const Symbol& symbolOf(const Operand& operand) const {
    return function_->module().symbols[operand.symbol()];
  }
  // Whether an instruction can name its address. Any other symbol may be in another shared object.
  bool isNear(const Operand& constant) const {
    return constant.isSlot() || (constant.isSymbol() && symbolOf(constant).isNear());
  }

 private:
  struct Value {
    InstructionId definition;
    BlockId block;
    uint32_t useCount = 0;
    uint32_t alias = noAlias;  // into aliases_
    bool isDemanded = false;
    bool isTested = false;  // a flag that is read from the condition codes
  };
  struct TestedFlag {
    RegisterId flag;
    bool isNegated;
  };
  static constexpr uint32_t noAlias = UINT32_MAX;

  Node nodeOf(InstructionId id) const;
  void emitWithConvention(size_t row, const Node& node, OperandList leading, size_t skipped);
  Operand useConstant(const Operand& constant);
  void resolve(Operand& use);
  void resolve(VariableNote& note) const;
  bool masksComparison(InstructionId mask) const;
  bool comesFromLanes(Operand value) const;
  bool isAlias(InstructionId id) const;
  void passOnHint(InstructionId jump);
  void surveyBlock(BlockId block);
  void preparePhi(InstructionId phi);
  bool isNeeded(InstructionId id) const;
  void selectBlock(BlockId block);
  void selectInstruction(InstructionId id);

  // assembly_selection.cpp
  void selectAssembly(InstructionId id);

  // vector_values.cpp
  void findSummedVectors();

  // rounding.cpp
  void keepRoundingsOutOfPatterns();
  void pinRounding(InstructionId selected, InstructionId firstEmitted);

  // checked_selection.cpp
  std::optional<TestedFlag> flagBehind(Operand value) const;
  bool requestInConditionCodes(RegisterId flag);
  std::optional<FlagTest> findFlagTest(const Condition& condition);
  void repeatForFlag(InstructionId checked);
  void supplyCarry(const Node& node);
  void selectChecked(InstructionId id);

  Function* function_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  const LoopForest* loops_ = nullptr;
  const TargetMachine* machine_ = nullptr;
  bool optimizes_ = false;
  bool hasCheckedArithmetic_ = false;
  bool pinsRoundings_ = false;
  ListPool<RegisterId, InstructionId> marks_;  // above the readers of each tested flag
  Opcode firstOpcode_ = 0;
  MachineRegister stackPointer_ = noMachineRegister;
  Inserter at_;
  IdVector<RegisterId, Value> values_;
  std::vector<Operand> aliases_;
  std::vector<bool> isOnlySummed_;                  // by register; empty if the function sums no lanes
  IdVector<InstructionId, uint32_t> memoryEpochs_;  // equal where no write can come between
  uint32_t memoryEpoch_ = 0;
  std::vector<InstructionId> phis_;
  std::vector<BlockId> blocks_;
  std::vector<Operand> defs_;
  std::vector<Operand> uses_;
};

}  // namespace usm::portable
