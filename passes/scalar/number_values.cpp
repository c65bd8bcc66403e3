// Dominator-based value numbering (Briggs, Cooper and Simpson). The walk takes a block's children in reverse
// postorder, so all of a phi's inputs but those of back edges are settled when it is reached, and it leaves
// out the blocks that decided branches have cut off.
#include "engine/ir/replacements.h"
#include "isa/portable/evaluate.h"
#include "passes/analysis/rounding.h"
#include "passes/passes.h"
#include "passes/scalar/numbering/constant_memory.h"
#include "passes/scalar/numbering/library_calls.h"
#include "passes/scalar/numbering/memory_states.h"
#include "passes/scalar/numbering/value_table.h"
#include "passes/vector/vector_table.h"

namespace usm::passes {
namespace {

using namespace portable;

// Bytes. Beyond these two, the library is worth its call.
constexpr int64_t longestInlineCopy = 128;
constexpr int64_t longestInlineFill = 64;
constexpr int deepestConjunction = 2;  // each level doubles the facts that one branch gives

class ValueNumberer {
 public:
  // True if a branch has been decided.
  bool run(Function& function, PassContext& context) {
    function_ = &function;
    context_ = &context;
    graph_ = &context.workspace.controlFlow(function);
    dominators_ = &context.workspace.dominators(function);
    table_.reset(function, context.workspace);
    vectors_.reset(table_, valueOf(context.options, "vectors") == "legal");
    memory_.reset(function, table_.aliases, context.workspace);
    replacements_.reset(function);
    orderBlocks();
    hasDecided_ = false;
    for (const BlockId block : order_) {
      block_ = block;
      const auto reaches = [&](BlockId from) {
        return mayBeTaken(from) && !dominators_->dominates(block, from);
      };
      const BlockId above = dominators_->immediateDominator(block);
      blocks_[block].isDead =
          above && (blocks_[above].isDead || std::ranges::none_of(graph_->predecessors(block), reaches));
      if (blocks_[block].isDead) continue;
      memory_.enter(block);
      if (graph_->predecessors(block).size() == 1) learnFromBranch(graph_->predecessors(block)[0]);
      for (const InstructionId id : function.instructionsOf(block)) visit(id);
      blocks_[block].isFinished = true;
    }
    replacements_.applyTo(function);
    return hasDecided_;
  }

 private:
  struct BlockState {
    uint32_t nextChild = 1;  // in order_
    bool isDead = false;
    bool isFinished = false;
    BlockId onlySuccessor;
  };

  void orderBlocks() {
    blocks_.assign(function_->blockCount());
    order_.assign(graph_->reversePostorder().size(), function_->entry());
    for (const BlockId block : graph_->reversePostorder().subspan(1)) {
      uint32_t& next = blocks_[dominators_->immediateDominator(block)].nextChild;
      order_[next] = block;
      blocks_[block].nextChild = next + 1;
      next += dominators_->subtreeSize(block);
    }
  }

  bool mayBeTaken(BlockId from) const {
    return !blocks_[from].isDead && (!blocks_[from].onlySuccessor || blocks_[from].onlySuccessor == block_);
  }

  void assume(const Operand& value, Opcode comparison, int depth = 0) {
    table_.conditions.assume(comparison, value, Operand::immediate(value.type, 0), block_);
    const Expression made = table_.definitionOf(value);
    if (!isEquality(comparison)) return;
    if (isComparison(made.opcode) && isInteger(made[0].type))
      table_.conditions.assume(comparison == Ne ? made.opcode : negationOf(made.opcode), made[0], made[1],
                               block_);
    if (made.opcode == (comparison == Ne ? And : Or) && depth < deepestConjunction) {
      for (const size_t i : {0, 1}) assume(made[i], comparison, depth + 1);
    }
  }

  void learnFromBranch(BlockId predecessor) {
    constexpr size_t mostCases = 64;  // they are searched for each successor of the switch
    const InstructionId branch = (*function_)[predecessor].last;
    const Opcode opcode = (*function_)[branch].opcode;
    const auto uses = function_->uses(branch);
    if (isConditionalJump(opcode) && uses[1] != uses[2]) {
      assume(uses[0], uses[1].block() == block_ ? comparisonOf(opcode) : negationOf(comparisonOf(opcode)));
    } else if (opcode == Switch && uses.size() <= 2 * mostCases && uses[1].block() != block_ &&
               std::ranges::count(uses, Operand::of(block_)) == 1) {
      table_.conditions.assume(Eq, uses[0], *(std::ranges::find(uses, Operand::of(block_)) - 1), block_);
    }
  }

  bool replace(InstructionId id, const Operand& value) {
    if (value.isNone() || !context_->mayRewrite(*function_, id)) return false;
    replacements_.add(function_->defs(id)[0].reg(), value);
    function_->remove(block_, id);
    return true;
  }

  void visit(InstructionId id) {
    const Opcode opcode = (*function_)[id].opcode;
    replacements_.applyTo(function_->uses(id));
    if (opcode == core::Phi) return visitPhi(id);
    for (Operand& use : function_->uses(id)) {
      const Operand known = use.isRegister() ? table_.conditions.constantOf(use, block_) : Operand();
      if (!known.isNone() && !isAggregate(use.type) && context_->mayRewrite(*function_, id))
        use.replaceValue(known);
    }
    table_.moveTo(block_, id);
    if (isArithmetic(opcode))
      return function_->mayHaveVectors && hasVector(id) ? visitVector(id) : visitArithmetic(id);
    if (isChecked(opcode)) return visitChecked(id);
    if (isConditionalJump(opcode) || opcode == Switch) return visitBranch(id);
    if (opcode == Call && (expandLibraryCall(id) || replace(id, foldLibraryCall(*function_, id, table_))))
      return;
    switch ((*function_)[id].opcode) {
      case core::Copy: replace(id, function_->uses(id)[0]); return;
      case Freeze:
      case IsConstant: replace(id, resultOnConstant(*function_, id)); return;
      case Load: return visitLoad(id);
      case Store: return visitStore(id);
      case Blit: return visitBlit(id);
      default:
        if (isComputation(*function_, id)) return visitVector(id);
        if (table_.aliases.writesMemory(id)) memory_.noteWrite(id);
    }
  }

  void visitPhi(InstructionId id) {
    const Operand result = function_->defs(id)[0];
    const auto uses = function_->uses(id);
    Operand only = Operand::undefined(result.type);
    bool isSome = uses.size() < 2 * graph_->predecessors(block_).size();  // undefined on some edge
    uint64_t bits = 0;
    for (size_t i = 0; i < uses.size(); i += 2) {
      const Operand& input = uses[i + 1];
      if (!mayBeTaken(uses[i].block()) || input == result) continue;
      bits |= table_.possibleBits(input);
      isSome |= input.isUndefined();
      if (!input.isUndefined()) only = only.isUndefined() || only == input ? input : Operand();
    }
    if (only.isRegister()) {
      // In an irreducible cycle that has been cut off, two phis may each have only the other.
      const BlockId home = table_.definitions.blockOf(only.reg());
      if (!blocks_[home].isFinished || (isSome && !dominators_->dominates(home, block_))) only = {};
    }
    if (!replace(id, only) && !isSome) table_.setPossibleBits(result, bits);
  }

  [[gnu::always_inline]] uint32_t roundingModeOf(InstructionId id) {
    return readsRoundingMode(*function_, id) ? memory_.lastChangeOf({.isRoundingMode = true}).index : 0;
  }

  bool hasVector(InstructionId arithmetic) const {
    return isVector(function_->defs(arithmetic)[0].type) || isVector(function_->uses(arithmetic)[0].type);
  }

  // The rules for vectors know nothing of wrapping, so an equal instruction may stand in for one that
  // promises less.
  void visitVector(InstructionId id) {
    (*function_)[id].flags &= ~Instruction::NoSignedWrap;
    replace(id, vectors_.equalOf(id, roundingModeOf(id)));
  }

  void visitArithmetic(InstructionId id) {
    Expression written = table_.expressionOf(id);
    written.roundingMode = roundingModeOf(id);
    Expression expression = written;
    Operand same = simplify(expression, table_);
    if (same.isNone()) same = table_.find(expression);
    if (replace(id, same)) return;
    if (!same.isNone() || (expression != written && !context_->mayRewrite(*function_, id)))
      expression = written;
    (*function_)[id].opcode = expression.opcode;
    std::copy_n(expression.operands.begin(), (*function_)[id].useCount, function_->uses(id).begin());
    table_.aliases.note(id);
    table_.add(expression, function_->defs(id)[0]);
  }

  void visitChecked(InstructionId id) {
    if (const auto same = simplifyChecked(*function_, id, table_, *context_)) {
      for (const size_t i : {0, 1}) replacements_.add(function_->defs(id)[i].reg(), (*same)[i]);
      return function_->remove(block_, id);
    }
    table_.add(table_.expressionOf(id), function_->defs(id)[0]);
    table_.setPossibleBits(function_->defs(id)[1], 1);
  }

  BlockId decideBranch(InstructionId id) {
    const Opcode opcode = (*function_)[id].opcode;
    const auto uses = function_->uses(id);
    if (const BlockId known = knownSuccessor(opcode, uses); known || opcode == Switch) return known;
    if (!isComputable(uses[0].type)) return {};
    std::optional<bool> holds =
        table_.decide(comparisonOf(opcode), uses[0], Operand::immediate(uses[0].type, 0));
    const Expression made = table_.definitionOf(uses[0]);
    if (!holds && (opcode == JumpZero || opcode == JumpNotZero) && isComparison(made.opcode) &&
        isInteger(made[0].type) && isComputable(made[0].type))
      holds = table_.decide(opcode == JumpZero ? negationOf(made.opcode) : made.opcode, made[0], made[1]);
    return holds ? uses[*holds ? 1 : 2].block() : BlockId();
  }

  void visitBranch(InstructionId id) {
    Opcode& opcode = (*function_)[id].opcode;
    const auto uses = function_->uses(id);
    if (opcode == JumpZero || opcode == JumpNotZero) {
      const Test test = simplifyTest(uses[0], table_);
      if (test.value != uses[0] && context_->mayRewrite(*function_, id)) {
        uses[0] = test.value;
        if (test.isNegated) opcode = opcode == JumpZero ? JumpNotZero : JumpZero;
      }
    }
    const BlockId successor = decideBranch(id);
    if (!successor || !context_->mayRewrite(*function_, id)) return;
    replaceByJump(*function_, id, blocks_[block_].onlySuccessor = successor);
    hasDecided_ = true;
  }

  static Expression contentsOf(const Place& place, Type type, MemoryStateId state) {
    return {Load, type, {place.base.withValue(place.offset), Operand::immediate(Type::I64, state.index)}};
  }

  // The part of a stored value that a load reads.
  Operand extract(Operand value, uint64_t byteOffset, Type type) {
    if (value.type == type) return value;
    if (isVector(value.type) || isVector(type)) return vectors_.partOf(value, byteOffset, type);
    if (!isComputable(value.type) || bitsOf(value.type) < 8 * byteOffset + bitsOf(type)) return {};
    if (isFloat(value.type)) value = table_.make({Bitcast, integerType(bitsOf(value.type)), {value}});
    value = table_.make(
        {Shr, value.type, {value, Operand::immediate(Type::I32, static_cast<int64_t>(8 * byteOffset))}});
    if (bitsOf(type) < bitsOf(value.type)) value = table_.make({Trunc, integerType(bitsOf(type)), {value}});
    return isFloat(type) ? table_.make({Bitcast, type, {value}}) : value;
  }

  Operand readConstantVector(Place place, Type type) {
    if (isMask(type) || laneCountOf(type) > mostFollowedLanes) return {};
    VectorExpression constant{Build, type};
    for (place.size = bytesOf(laneTypeOf(type)); constant.uses.size() < laneCountOf(type);
         place.offset += static_cast<int64_t>(place.size)) {
      constant.uses.push_back(readConstantMemory(function_->module(), place, laneTypeOf(type)));
      if (!constant.uses.back().isImmediate()) return {};
    }
    return vectors_.make(constant);
  }

  void visitLoad(InstructionId id) {
    const Operand result = function_->defs(id)[0];
    if (function_->isVolatile(id) || (!isComputable(result.type) && !isVector(result.type))) return;
    const Place place = table_.aliases.placeOf(id);
    if (replace(id, isVector(result.type) ? readConstantVector(place, result.type)
                                          : readConstantMemory(function_->module(), place, result.type)))
      return;
    const MemoryStateId state = memory_.lastChangeOf(place);
    const Expression contents = contentsOf(place, result.type, state);
    Operand same = table_.find(contents);
    if (const InstructionId store = memory_.writeOf(state); same.isNone() && store) {
      const bool isPlain = (*function_)[store].opcode == Store && !function_->isVolatile(store);
      if (isPlain && table_.aliases.placeOf(store).covers(place))
        same = extract(function_->uses(store)[1], place.offset - table_.aliases.placeOf(store).offset,
                       result.type);
    }
    if (!replace(id, same)) table_.add(contents, result);
  }

  // Storing what has just been loaded changes nothing, unless the type leaves bits of its bytes unused.
  void visitStore(InstructionId id) {
    const Operand value = function_->uses(id)[1];
    const InstructionId load = table_.definitions.of(value);
    if (load && (*function_)[load].opcode == Load && !function_->isVolatile(id) &&
        bitsOf(value.type) == 8 * bytesOf(value.type)) {
      const Place place = table_.aliases.placeOf(id);
      if (table_.aliases.placeOf(load).covers(place) &&
          table_.find(contentsOf(place, value.type, memory_.lastChangeOf(place))) == value &&
          context_->mayRewrite(*function_, id))
        return function_->remove(block_, id);
    }
    memory_.noteWrite(id);
  }

  void visitBlit(InstructionId id) {
    const Operand to = function_->uses(id)[0];
    const Operand from = function_->uses(id)[1];
    const auto size = static_cast<uint64_t>(function_->uses(id)[2].value);
    if (size > 8 || !std::has_single_bit(size) || !context_->mayRewrite(*function_, id))
      return memory_.noteWrite(id);
    const Operand value = function_->addTemporary(integerType(static_cast<unsigned>(8 * size)));
    const InstructionId load = table_.insert(Load, {value}, {from});
    (*function_)[id].opcode = Store;
    function_->setOperands(id, {}, {to, value});
    visitLoad(load);
    replacements_.applyTo(function_->uses(id));
    memory_.noteWrite(id);
  }

  // C's memcpy and memset, of a few bytes.
  bool expandLibraryCall(InstructionId id) {
    const Instruction call = (*function_)[id];
    if (call.useCount != 4 || call.defCount > 1 || !function_->isPlainCall(id)) return false;
    std::array<Operand, 4> uses;
    std::ranges::transform(function_->uses(id), uses.begin(),
                           [](const Operand& it) { return it.withDetail(Operand::noDetail); });
    const auto& [callee, to, source, size] = uses;
    if (!callee.isSymbol() || callee.value != 0 || !size.isImmediate() || size.value < 0 ||
        to.type != Type::I64 || size.type != Type::I64 ||
        (call.defCount == 1 && function_->defs(id)[0].type != Type::I64))
      return false;
    const Symbol& symbol = function_->module().symbols[callee.symbol()];
    const bool copies =
        symbol.name == "memcpy" && source.type == Type::I64 && size.value <= longestInlineCopy;
    const bool fills = symbol.name == "memset" && source.isImmediate() && size.value <= longestInlineFill;
    if (symbol.isDefined || (!copies && !fills) || !context_->mayRewrite(*function_, id)) return false;
    if (copies) {
      const InstructionId blit = table_.insert(Blit, {}, {to, source, size});
      table_.moveTo(block_, blit);
      visitBlit(blit);
    }
    for (int64_t done = 0; fills && done < size.value;) {
      const auto step = static_cast<unsigned>(std::bit_floor(std::min<uint64_t>(size.value - done, 8)));
      const Operand address = table_.make({Add, Type::I64, {to, Operand::immediate(Type::I64, done)}});
      const auto pattern = static_cast<int64_t>(zeroExtend(source.value, 8) * 0x0101010101010101);
      memory_.noteWrite(
          table_.insert(Store, {}, {address, Operand::constant(integerType(8 * step), pattern)}));
      done += step;
    }
    if (call.defCount == 1) replacements_.add(function_->defs(id)[0].reg(), to);
    function_->remove(block_, id);
    return true;
  }

  Function* function_ = nullptr;
  PassContext* context_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  const DominatorTree* dominators_ = nullptr;
  ValueTable table_;
  VectorTable vectors_;
  MemoryStates memory_;
  Replacements replacements_;
  IdVector<BlockId, BlockState> blocks_;
  std::vector<BlockId> order_;
  BlockId block_;
  bool hasDecided_ = false;
};

}  // namespace

void numberValues(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  if (valueOf(context.options, "if") == "rewritten" && !function.isRewritten) return;
  function.isRewritten = context.workspace.scratch<ValueNumberer>().run(function, context);
  if (function.isRewritten) cleanControlFlow(function, context);
}

}  // namespace usm::passes
