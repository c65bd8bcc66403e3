// LLVM does not demand that the operand of a debug record dominates it. So a note whose operand comes from
// another block, or from further down, gets its value only once the whole function is there.
#include "formats/llvm/translate/debug_records.h"

#include "engine/ir/exceptions.h"
#include "engine/pipeline/workspace.h"

namespace usm::llvm {

std::optional<DebugRecord::Kind> DebugRecord::kindNamed(std::string_view name) {
  if (name == "declare") return Kind::Declare;
  if (name == "value" || name == "declare_value") return Kind::Value;
  if (name == "assign") return Kind::Assign;
  return std::nullopt;
}

BodyDescriber::BodyDescriber(const DebugMetadata& metadata, const FunctionTranslator& translator,
                             Function& function, Workspace& workspace)
    : metadata_(metadata),
      translator_(translator),
      locals_(translator.locals()),
      function_(function),
      workspace_(workspace),
      tables_(workspace.scratch<Tables>()) {
  tables_.places.subprogram = {};
  tables_.places.attachments.clear();
  tables_.doubts.clear();
}

VariableNote BodyDescriber::noteFor(const DebugRecord& record, const Value& value) const {
  const DebugExpression& expression = record.expression;
  const bool isDeclared = record.kind == DebugRecord::Kind::Declare;
  VariableNote note{.variable = metadata_.variableOf(record.variable),
                    .location = record.location,
                    .value = Operand::undefined(Type::I64),
                    .piece = expression.piece};
  const Operand& operand = value.operand;
  // Stores that have no record may change a variable that still has its memory.
  if (!expression.isExpressible || record.hasAddress || (value.type != nullptr && !value.type->isSingle()) ||
      !(operand.isRegister() || operand.isImmediate()))
    return note;
  std::string_view operations = expression.operations;
  if (expression.readsBitField) {
    if (!isDeclared || !operand.isRegister() || operand.type != Type::I64) return note;
  } else if (isDeclared || (!expression.isStackValue && !operations.empty())) {
    if (isDeclared ? expression.isStackValue : !expression.endsInDeref) return note;
    if (!operand.isRegister() || operand.type != Type::I64) return note;
    if (!isDeclared) operations.remove_suffix(1);
    note.kind = VariableNote::Kind::Address;
  } else if (!operations.empty()) {
    const bool isWord = isInteger(operand.type) && !isWide(operand.type);
    if (!isWord || (expression.readsHighBits && operand.type != Type::I64)) return note;
  }
  note.value = operand;
  note.operations = operations;
  return note;
}

void BodyDescriber::add(const DebugRecord& record, NoteAnchor anchor) {
  if (!metadata_.variableOf(record.variable)) return;
  Value value{.operand = record.number};
  if (record.local) {
    const bool isAbove =
        !record.isDefinedLater && record.local.index < locals_.count() && locals_.isDefined(record.local);
    if (isAbove && (locals_.homeOf(record.local) == locals_.currentBlock() ||
                    translator_.isSlot(locals_.valueOf(record.local).operand))) {
      value = locals_.valueOf(record.local);
    } else {
      tables_.doubts.push_back({record, VariableNotes::NoteId(function_.variables.size()), anchor});
      tables_.doubts.back().record.isDefinedLater = !isAbove;
    }
  }
  function_.variables.append(anchor, noteFor(record, value));
}

// From where on each register has its value.
void BodyDescriber::findDefinitions() {
  tables_.definitions.assign(function_.registers.size(), {function_.entry()});
  for (const BlockId block : function_.layout()) {
    const InstructionId invoke =
        endsWithInvoke(function_, block) ? invokeOf(function_, block) : InstructionId();
    for (const InstructionId id : function_.instructionsOf(block)) {
      for (const Operand& def : function_.defs(id)) {
        tables_.definitions[def.reg()] =
            id == invoke ? NoteAnchor{normalSuccessorOf(function_, block)} : NoteAnchor{block, id};
      }
    }
  }
}

// What unpacks the result of an invoke has moved to the top of this block, and lies below the notes there.
void BodyDescriber::followUnpacking(NoteAnchor definition) {
  if (!(function_.variables.at({definition.block}) != nullptr)) return;
  const Location invoke = function_[definition.after].location;
  for (InstructionId next;
       (next = function_[definition.after].next) && function_[next].location.offset == invoke.offset;)
    definition.after = next;
  function_.variables.move({definition.block}, definition);
}

void BodyDescriber::settle(const Doubt& doubt) {
  const LocalId local = doubt.record.local;
  if (local.index >= locals_.count() || !locals_.isDefined(local)) return;
  const VariableNote note = noteFor(doubt.record, locals_.valueOf(local));
  if (note.value.isRegister()) {
    const NoteAnchor definition = tables_.definitions[note.value.reg()];
    const BlockId block = doubt.anchor.block;
    const ControlFlowGraph& graph = workspace_.controlFlow(function_);
    const bool dominates = definition.block == block
                               ? !doubt.record.isDefinedLater || !definition.after
                               : graph.isReachable(definition.block) && graph.isReachable(block) &&
                                     workspace_.dominators(function_).dominates(definition.block, block);
    if (!dominates) {
      // A declaration holds wherever it stands.
      if (doubt.record.kind == DebugRecord::Kind::Declare) function_.variables.append(definition, note);
      return;
    }
    if (definition.block == block && definition.after && !doubt.anchor.after) followUnpacking(definition);
  }
  function_.variables[doubt.note] = note;
}

void BodyDescriber::finish() {
  metadata_.keepPlaces(function_.symbol().location, tables_.places);
  if (tables_.doubts.empty()) return;
  findDefinitions();
  for (const Doubt& doubt : tables_.doubts) settle(doubt);
}

}  // namespace usm::llvm
