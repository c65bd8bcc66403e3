#include "isa/portable/selection/selector.h"

#include <algorithm>

#include "engine/debug/note_edits.h"
#include "engine/plugin/target.h"
#include "isa/portable/evaluate.h"

namespace usm::portable {
namespace {

constexpr unsigned offsetBits = 30;  // with a frame's offset added, it still fits 32 bits
constexpr uint32_t changesMemory = trait::WritesMemory | trait::Effect;

}  // namespace

Node Selector::nodeOf(InstructionId id) const {
  Node node{(*function_)[id].opcode, id};
  if (const auto defs = function_->defs(id); !defs.empty()) node.result = defs[0];
  const auto uses = function_->uses(id);
  for (size_t i = 0; i < std::min(uses.size(), node.operands.size()); i++) node.operands[i] = uses[i];
  return node;
}

Node Selector::definitionOf(const Operand& value) const {
  return value.isRegister() ? nodeOf(values_[value.reg()].definition) : Node();
}

Node Selector::localDefinitionOf(const Operand& value) const {
  return value.isRegister() && values_[value.reg()].block == at_.block ? definitionOf(value) : Node();
}

[[gnu::flatten]] Node Selector::foldableLoad(const Operand& value) const {
  return hasOneUse(value) ? repeatableLoad(value) : Node();
}

Node Selector::repeatableLoad(const Operand& value) const {
  if (!value.isRegister()) return {};
  const InstructionId id = values_[value.reg()].definition;
  const Instruction& load = (*function_)[id];
  const bool folds = load.opcode == Load && !function_->isVolatile(id) && memoryEpochs_[id] == memoryEpoch_ &&
                     (function_->defs(id)[0].type == value.type || isVector(value.type));
  return folds ? nodeOf(id) : Node();
}

Condition Selector::conditionOf(const Node& comparison) {
  if (comparison[0].isImmediate()) return {mirrorOf(comparison.opcode), comparison[1], comparison[0]};
  return {comparison.opcode, comparison[0], comparison[1]};
}

Condition Selector::conditionOf(const Operand& value, Opcode comparison) const {
  Condition condition{comparison, value, Operand::immediate(value.type, 0)};
  // Front ends test the result of a test, and widen it on the way.
  constexpr int deepest = 4;
  Operand tested = value;
  for (int depth = 0; depth < deepest && (condition.comparison == Eq || condition.comparison == Ne);
       depth++) {
    // Comparing again is cheaper than keeping a truth value in a register.
    const Node node = optimizes_ && isComparison(definitionOf(tested).opcode) ? definitionOf(tested)
                                                                              : localDefinitionOf(tested);
    if (node.opcode == ZExt || node.opcode == SExt ||
        (node.opcode == And && node[1].isImmediate() && (node[1].value & 1) != 0)) {
      tested = node[0];
      continue;
    }
    if (!isComparison(node.opcode)) break;
    Condition inner = conditionOf(node);
    if (condition.comparison == Eq) {
      if (isFloat(inner.left.type)) break;
      inner.comparison = negationOf(inner.comparison);
    }
    condition = inner;
    if (!isInteger(inner.left.type) || !inner.right.isImmediate() || inner.right.value != 0) break;
    tested = inner.left;
  }
  return condition;
}

Condition Selector::conditionOfJump(const Node& jump) const {
  return conditionOf(jump[0], comparisonOf(jump.opcode));
}

Sum Selector::sumOf(const Operand& value) const {
  constexpr int deepest = 8;  // additions, so that each address takes constant time
  Sum sum{value};
  const auto take = [&](int64_t more) {
    if (!fitsSigned(more, offsetBits) || !fitsSigned(sum.offset + more, offsetBits)) return false;
    sum.offset += more;
    return true;
  };
  for (int depth = 0; depth < deepest && sum.base.isRegister(); depth++) {
    const InstructionId id = values_[sum.base.reg()].definition;
    if ((*function_)[id].opcode != Add) break;
    const auto uses = function_->uses(id);
    if (!uses[1].isImmediate() || uses[1].type != Type::I64 || !take(uses[1].value)) break;
    sum.base = uses[0];
  }
  if ((sum.base.isSymbol() || sum.base.isSlot()) && take(sum.base.value)) sum.base.value = 0;
  return sum;
}

Operand Selector::useConstant(const Operand& constant) {
  const Operand target = temporary(containerOf(constant.type));
  materialize(target, constant.withDetail(Operand::noDetail));
  return target;
}

void Selector::emitWithConvention(size_t row, const Node& node, OperandList leading, size_t skipped) {
  defs_.assign(function_->defs(node.id).begin(), function_->defs(node.id).end());
  uses_.assign(leading.begin(), leading.end());
  for (size_t i = skipped; i < (*function_)[node.id].useCount; i++) {
    const Operand value = function_->uses(node.id)[i];
    if (!value.isUndefined()) uses_.push_back(use(value).withDetail(value.detail));
  }
  const InstructionId made = emit(row, defs_, uses_);
  function_->copyRecord(made, *function_, node.id);
}

void Selector::emitCall(size_t directRow, size_t indirectRow, const Node& node) {
  const bool isDirect = node[0].isSymbol() && node[0].value == 0;
  if (isDirect) return emitWithConvention(directRow, node, {node[0]}, 1);
  const MachineRegister fixed = function_->rowOf(function_->isa->opcodeOf(indirectRow)).use(0).fixed;
  emitWithConvention(indirectRow, node, {use(node[0]).withDetail(fixed)}, 1);
}

void Selector::refuse(const Node& node) const {
  fail(at_.location, "{} cannot compile '{}'", function_->isa->name, function_->rowOf(node.id).name());
}

void Selector::emitJumpTable(size_t row, const Node& node) {
  uses_.assign(function_->uses(node.id).begin(), function_->uses(node.id).end());
  uses_[0] = use(uses_[0]);
  emit(row, {temporary(Type::I64), temporary(Type::I64)}, uses_);
}

void Selector::resolve(Operand& use) {
  if (!use.isRegister()) return;
  if (const uint32_t alias = values_[use.reg()].alias; alias != noAlias) {
    use.replaceValue(aliases_[alias]);
    if (use.isImmediate()) use.value = Operand::constant(use.type, use.value).value;
  }
  if (use.isRegister()) values_[use.reg()].useCount++;
}

// A note asks for nothing, and names the value by which the machine code knows it, if it does.
void Selector::resolve(VariableNote& note) const {
  Operand& value = note.value;
  if (value.isRegister() && values_[value.reg()].alias != noAlias)
    value.replaceValue(aliases_[values_[value.reg()].alias]);
  if (value.isImmediate()) value.value = Operand::constant(value.type, value.value).value;
  if (!value.isRegister()) return;
  // A mask has a form of the target's, and a vector that is only summed may have its lanes mixed.
  const bool isAsWritten = !isVector(value.type) || (!isMask(value.type) && isOnlySummed_.empty() &&
                                                     function_->registers[value.reg()].type == value.type);
  if (!isAsWritten) {
    note = note.unknown();
  } else if (value.type == Type::I64 && values_[value.reg()].definition) {
    const Sum sum = sumOf(value);
    if (sum.base.isSlot()) {
      value = sum.base.withValue(sum.offset);
    } else if (sum.base.isRegister() && !values_[value.reg()].isDemanded) {
      noteAsSum(*function_, note, sum.base, sum.offset);
    }
  }
}

// A comparison clears the rest of its register on every target, and so does a flag.
bool Selector::masksComparison(InstructionId mask) const {
  const auto uses = function_->uses(mask);
  if (!uses[0].isRegister() || !uses[1].isImmediate() || (uses[1].value & 1) == 0) return false;
  const InstructionId made = values_[uses[0].reg()].definition;
  return made && (isComparison((*function_)[made].opcode) || isFlag(uses[0]));
}

// Each reader that looks at how such a value is made may fill the unspecified lanes in a way of its own.
bool Selector::comesFromLanes(Operand value) const {
  if (isVector(value.type)) return true;
  if (value.isRegister() && values_[value.reg()].alias != noAlias)
    value = aliases_[values_[value.reg()].alias];
  const InstructionId made = value.isRegister() ? values_[value.reg()].definition : InstructionId();
  return made && (*function_)[made].useCount != 0 && isVector(function_->uses(made)[0].type);
}

// Whether its result is the register of its first operand.
bool Selector::isAlias(InstructionId id) const {
  switch ((*function_)[id].opcode) {
    case core::Copy: return true;
    case Freeze: return !function_->mayHaveVectors || !comesFromLanes(function_->uses(id)[0]);
    case Trunc: return !isVector(function_->defs(id)[0].type);
    case Bitcast: return isVector(function_->defs(id)[0].type) && isVector(function_->uses(id)[0].type);
    case And: return masksComparison(id);
    default: return false;
  }
}

[[gnu::flatten]] void Selector::surveyBlock(BlockId block) {
  memoryEpoch_++;
  for (const InstructionId id : function_->instructionsOf(block)) {
    const Instruction& instruction = (*function_)[id];
    if (isAlias(id)) {
      Operand source = function_->uses(id)[0];
      uint32_t inherited = source.isRegister() ? values_[source.reg()].alias : noAlias;
      if (instruction.opcode == Freeze &&
          (inherited != noAlias ? aliases_[inherited] : source).isUndefined()) {
        source = Operand::immediate(source.type, 0);
        inherited = noAlias;
      }
      values_[function_->defs(id)[0].reg()].alias =
          inherited != noAlias ? inherited : static_cast<uint32_t>(aliases_.size());
      if (inherited == noAlias) aliases_.push_back(source);
      function_->remove(block, id);
      continue;
    }
    if (instruction.opcode == core::Phi) {
      phis_.push_back(id);
    } else {
      const bool onlyPassesOn = function_->rowOf(id).has(trait::Call | trait::Return);
      for (Operand& use : function_->uses(id)) {
        resolve(use);
        // Two reads of an undefined value must agree, or a jump table's index escapes its bounds check.
        if (use.isUndefined() && !onlyPassesOn && !isVector(use.type) && instruction.opcode != Build)
          use = Operand::immediate(use.type, 0);
      }
    }
    for (const Operand& def : function_->defs(id)) values_[def.reg()] = {id, block};
    memoryEpochs_[id] = memoryEpoch_;
    if (function_->rowOf(id).has(changesMemory) || function_->isVolatile(id)) memoryEpoch_++;
  }
}

// The allocator can put an integer on an edge; any other constant needs a register in the predecessor.
void Selector::preparePhi(InstructionId phi) {
  for (size_t i = 1; i < (*function_)[phi].useCount; i += 2) {
    resolve(function_->uses(phi)[i]);
    const Operand input = function_->uses(phi)[i];
    if (input.isImmediate() && isInteger(input.type)) continue;
    const BlockId predecessor = function_->uses(phi)[i - 1].block();
    const InstructionId jump = (*function_)[predecessor].last;
    at_ = {function_, predecessor, jump, (*function_)[jump].location};
    const Operand inRegister = use(input);
    function_->uses(phi)[i] = inRegister;
  }
}

bool Selector::isNeeded(InstructionId id) const {
  const auto defs = function_->defs(id);
  for (const Operand& def : defs) {
    if (values_[def.reg()].isDemanded || values_[def.reg()].isTested) return true;
  }
  return function_->rowOf(id).has(changesMemory | trait::Terminator) || function_->isVolatile(id);
}

void Selector::selectInstruction(InstructionId id) {
  Node node = nodeOf(id);
  // A constant is stored as an integer, which needs no float register.
  if (node.opcode == Store && node[1].isImmediate() && isFloat(node[1].type)) {
    node.operands[1] = Operand::constant(integerType(bitsOf(node[1].type)), node[1].value);
  }
  memoryEpoch_ = memoryEpochs_[id];
  switch (node.opcode) {
    case Jump: emit(function_->isa->jumpRow, {}, {node[0]}); return;
    case Barrier:
      // It stands for code that reads them, so they have to be computed.
      for (const Operand& value : function_->uses(id)) {
        if (value.isRegister()) use(value);
      }
      return;
    case Load:
      select(node);
      // It is volatile or atomic, and a pass over the machine code must not take it for dead.
      if (!values_[node.result.reg()].isDemanded)
        function_->setRecord((*function_)[id].previous, volatileAccess);
      return;
    case Assembly:
    case PureAssembly: return selectAssembly(id);
    case Freeze:
    case Hide: return emitCopy(node.result, use(node[0]));
    case Alloca: return materialize(node.result, Operand::of(dynamicSlot));
    case FrameAddress:
      return emitCopy(node.result, Operand::machine(function_->isa->target->registerFile().framePointer));
    case StackSave: return emitCopy(node.result, Operand::machine(stackPointer_));
    case StackRestore: return emitCopy(Operand::machine(stackPointer_), use(node[0]));
    default: return hasCheckedArithmetic_ && isChecked(node.opcode) ? selectChecked(id) : select(node);
  }
}

void Selector::passOnHint(InstructionId jump) {
  const InstructionId branch = (*function_)[jump].previous;
  if (!function_->rowOf(branch).has(trait::Conditional)) return;
  const bool isSameWay =
      *std::ranges::find_if(function_->uses(branch), &Operand::isBlock) == function_->uses(jump)[1];
  (*function_)[branch].flags = (*function_)[jump].flags ^ (isSameWay ? 0 : Instruction::hints);
}

void Selector::selectBlock(BlockId block) {
  for (InstructionId id = (*function_)[block].last; id;) {
    const Instruction instruction = (*function_)[id];
    const bool isPortable = portable::owns(instruction.opcode);
    if (isPortable && isNeeded(id)) {
      at_ = {function_, block, id, instruction.location};
      const InstructionId firstEmitted(function_->instructionCount());
      selectInstruction(id);
      if (pinsRoundings_) pinRounding(id, firstEmitted);
      if (isConditionalJump(instruction.opcode) && instruction.flags != 0) passOnHint(id);
    }
    if (isPortable || (instruction.opcode == core::Phi && !isNeeded(id))) function_->remove(block, id);
    id = instruction.previous;
  }
}

void Selector::run(Function& function, const LoweringRules& rules, PassContext& context) {
  function_ = &function;
  firstOpcode_ = function.isa->firstOpcode;
  stackPointer_ = rules.registers->stackPointer;
  optimizes_ = context.optimizes();
  machine_ = context.machine;
  hasCheckedArithmetic_ = lowerForSelection(function, rules, context);
  prepare(function);
  isOnlySummed_.clear();
  if (optimizes_ && function.mayHaveVectors) findSummedVectors();

  graph_ = &context.workspace.controlFlow(function);
  loops_ = optimizes_ && function.mayHaveVectors ? &context.workspace.loops(function) : nullptr;
  const auto order = graph_->reversePostorder();
  blocks_.assign(order.begin(), order.end());
  values_.assign(function.registers.size());
  memoryEpochs_.resize(function.instructionCount());
  if (hasCheckedArithmetic_) marks_.reset(function.registers.size());
  aliases_.clear();
  phis_.clear();
  for (const BlockId block : blocks_) surveyBlock(block);
  for (const InstructionId phi : phis_) preparePhi(phi);
  if (optimizes_) studyPhis(phis_);
  const bool hasDynamicRounding = function.symbol().options.hasDynamicRounding;
  if (hasDynamicRounding && function.mayHaveVectors) keepRoundingsOutOfPatterns();
  pinsRoundings_ = hasDynamicRounding && optimizes_;
  // Postorder, so that every user has made its demands before the definition is reached.
  std::for_each(blocks_.rbegin(), blocks_.rend(), [&](BlockId block) { selectBlock(block); });
  function.variables.forEach([&](VariableNote& note) { resolve(note); });
  if (!optimizes_) context.workspace.keepGraphOf(function);
}

}  // namespace usm::portable
