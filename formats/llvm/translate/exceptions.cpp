// invoke, landingpad and resume. LangRef's invoke is one instruction, and ours is a call and a terminator.
// The terminator is added when the block ends, and what has unpacked the result then moves to the normal
// successor.

#include "engine/ir/exceptions.h"

#include <algorithm>

#include "formats/llvm/translate/function_translator.h"

namespace usm::llvm {

void FunctionTranslator::beginInvoke() {
  if (!body_.personality) fail(out_.location, "a function with an 'invoke' needs a personality");
  invoke_ = {.block = out_.block};
}

void FunctionTranslator::finishInvoke(BlockId normal, BlockId pad) {
  invoke_.normal = normal;
  invoke_.pad = pad;
}

// What cannot throw, as an intrinsic or a call that is marked nounwind, needs no edge.
void FunctionTranslator::closeInvoke() {
  const PendingInvoke invoke = std::exchange(invoke_, {});
  if (!invoke.call) {
    tables_.droppedEdges.emplace_back(invoke.pad, locals().currentBlock());
    return out_.jump(invoke.normal);
  }
  // Invalid input may read such a value in the pad.
  hasMovedResults_ |= function_[invoke.block].last != invoke.call;
  out_.add(core::Unwind, {}, {Operand::of(invoke.normal), Operand::of(invoke.pad)});
}

InstructionId FunctionTranslator::endOf(BlockId block) const {
  return endsWithInvoke(function_, block) ? invokeOf(function_, block) : function_[block].last;
}

void FunctionTranslator::checkCaughtType(const IrType* type) const {
  require(type->kind == IrType::Kind::Struct && type->partCount == 2 && type->members.size() == 2 &&
              type->member(0).type->isPointer() && type->member(1).type == types_.integer(32),
          "{ ptr, i32 }", type);
}

void FunctionTranslator::beginLandingPad(const IrType* type) {
  if (!body_.personality) fail(out_.location, "a function with a 'landingpad' needs a personality");
  if (instructionsAfterPhis_ != 1) fail(out_.location, "only phis may come before a 'landingpad'");
  checkCaughtType(type);
  tables_.clauses.assign(1, Operand::of(body_.personality));
  hasPads_ = true;
}

void FunctionTranslator::addCleanup() { tables_.clauses.push_back(Clause{Clause::Kind::Cleanup}.marker()); }

void FunctionTranslator::addClause(bool isFilter, const Value& types) {
  const IrType* type = types.type;
  isFilter ? require(type->kind == IrType::Kind::Array && type->element->isPointer() && !type->isLarge,
                     fmt::format("an array of at most {} pointers", IrType::partLimit), type)
           : require(type->isPointer(), "a pointer", type);
  tables_.clauses.push_back(Clause{isFilter ? Clause::Kind::Filter : Clause::Kind::Catch}.marker());
  for (const Operand& each : out_.partsOf(types)) {
    if (!each.isSymbol() && each != Clause::anyType)
      fail(out_.location, "the type of an exception must be a global or null");
    tables_.clauses.push_back(each);
  }
}

Value FunctionTranslator::finishLandingPad(const IrType* type) {
  if (tables_.clauses.size() == 1) fail(out_.location, "a 'landingpad' needs a clause or 'cleanup'");
  if (tables_.clauses.size() > Clause::operandLimit)
    fail(out_.location, "a landing pad may have at most {} clauses and types", Clause::operandLimit - 1);
  const Value caught = out_.valueOf(type, [&](size_t i) { return out_.temporary(type->parts()[i].type); });
  out_.add(core::Landing, {out_.part(caught, 0), out_.part(caught, 1)}, tables_.clauses);
  return caught;
}

void FunctionTranslator::resume(const Value& caught) const {
  checkCaughtType(caught.type);
  out_.add(portable::Resume, {}, {out_.part(caught, 0), out_.part(caught, 1)});
}

void FunctionTranslator::removeInputsOfDroppedEdges() {
  auto& edges = tables_.droppedEdges;
  std::ranges::sort(edges);
  BlockId pad;
  for (const auto& edge : edges) {
    if (std::exchange(pad, edge.first) == edge.first) continue;
    for (InstructionId phi = function_[pad].first; phi && function_.isPhi(phi); phi = function_[phi].next) {
      const auto uses = function_.uses(phi);
      uint32_t kept = 0;
      for (size_t i = 0; i < uses.size(); i += 2) {
        if (std::ranges::binary_search(edges, std::pair(pad, uses[i].block()))) continue;
        uses[kept++] = uses[i];
        uses[kept++] = uses[i + 1];
      }
      function_[phi].useCount = kept;
    }
  }
}

}  // namespace usm::llvm
