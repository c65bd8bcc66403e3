// Settles `objectsize` and `isconstant`, which _FORTIFY_SOURCE rests on, once inlining has brought all that
// it can. Sizes come first, since the C library asks whether a comparison with one is constant. A checked
// call that cannot fail then becomes the plain one.
#include "isa/portable/builder.h"
#include "passes/analysis/object_sizes.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

template <class Visit>
void forEachInstruction(Function& function, Opcode opcode, Visit visit) {
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (function[id].opcode == opcode) visit(Builder{{&function, block, id, function[id].location}});
    }
  }
}

void answer(const Builder& at, Operand value) {
  (*at.function)[at.before].opcode = core::Copy;
  (*at.function)[at.before].useCount = 1;
  at.function->uses(at.before)[0] = value;
}

struct SizeQuery {
  Builder at;
  std::optional<int64_t> bound;
  std::optional<ObjectSizes::Object> object;  // if the answer is to be computed at run time
};

Operand sizeFor(const SizeQuery& query) {
  const Builder& at = query.at;
  if (!query.object) return query.bound ? word(*query.bound) : at.function->uses(at.before)[1];
  const Operand address = at.function->uses(at.before)[0];
  const Operand offset = at.binary(Sub, address, query.object->start);
  const Operand isOutside = at.binary(UGt, offset, query.object->size);
  return at.select(isOutside, word(0), at.binary(Sub, query.object->size, offset));
}

void answerSizes(Function& function, Workspace& workspace) {
  auto& sizes = workspace.scratch<ObjectSizes>();
  sizes.reset(function, workspace);
  std::vector<SizeQuery> queries;
  forEachInstruction(function, ObjectSize, [&](const Builder& at) {
    const auto uses = function.uses(at.before);
    const bool wantsMost = uses[1].value != 0;
    SizeQuery& query = queries.emplace_back(SizeQuery{at, sizes.bytesAfter(uses[0], wantsMost)});
    if (uses[2].value != 0 && (!query.bound || query.bound != sizes.bytesAfter(uses[0], !wantsMost)))
      query.object = sizes.objectOf(uses[0]);
  });
  for (const SizeQuery& query : queries) answer(query.at, sizeFor(query));
  forEachInstruction(function, Extent, [&](const Builder& at) { answer(at, function.uses(at.before)[0]); });
}

// __memcpy_chk(destination, source, size, room), and the same for memmove and memset.
void dropNeedlessCheck(Function& function, InstructionId call, const PassContext& context) {
  const auto uses = function.uses(call);
  if (uses.size() != 5 || !uses[0].isSymbol() || uses[0].value != 0 || !function.isPlainCall(call)) return;
  const Module& module = function.module();
  const Symbol& checked = module.symbols[uses[0].symbol()];
  if (checked.isDefined ||
      (checked.name != "__memcpy_chk" && checked.name != "__memmove_chk" && checked.name != "__memset_chk"))
    return;
  const Operand& size = uses[3];
  const Operand& room = uses[4];
  const bool fits = size == room || room == word(-1) ||
                    (size.isImmediate() && room.isImmediate() &&
                     static_cast<uint64_t>(size.value) <= static_cast<uint64_t>(room.value));
  const SymbolId plain = module.find(checked.name.substr(2, checked.name.rfind('_') - 2));
  if (!fits || !plain || module.symbols[plain].isDefined || !context.mayRewrite(function, call)) return;
  uses[0] = Operand::of(plain);
  function[call].useCount--;
}

bool hasQueries(const Function& function) {
  for (InstructionId id(0); id.index < function.instructionCount(); id.index++) {
    if (isQuery(function[id].opcode)) return true;
  }
  return false;
}

}  // namespace

void answerQueries(Function& function, PassContext& context) {
  if (!hasQueries(function) || !prepareToOptimize(function, context)) return;
  numberValues(function, context);
  answerSizes(function, context.workspace);
  numberValues(function, context);
  forEachInstruction(function, IsConstant, [&](const Builder& at) {
    answer(at, Operand::immediate(function.defs(at.before)[0].type, 0));
  });
  forEachInstruction(function, Call,
                     [&](const Builder& at) { dropNeedlessCheck(function, at.before, context); });
  numberValues(function, context);
  eliminateDeadCode(function, context);
}

}  // namespace usm::passes
