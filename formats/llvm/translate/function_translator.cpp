#include "formats/llvm/translate/function_translator.h"

#include <algorithm>

#include "engine/ir/exceptions.h"
#include "engine/pipeline/workspace.h"

namespace usm::llvm {

FunctionTranslator::FunctionTranslator(const ModuleContext& context, SymbolId symbol,
                                       const LocalSpelling& spelling, Function& function,
                                       Workspace& workspace)
    : context_(context),
      body_(context.bodies[symbol]),
      types_(context.types),
      function_(function),
      workspace_(workspace),
      tables_(workspace.scratch<Tables>()),
      out_{{{&function}}, context, types_, tables_.parts, tables_.operands, tables_.locals} {
  function.reset(context.module, symbol);
  function.mayHaveWideIntegers = false;
  function.mayHaveVectors = false;
  out_.block = function.addBlock();
  out_.location = function.symbol().location;
  tables_.parts.clear();
  tables_.slots.clear();
  tables_.typeTests.clear();
  tables_.edgeConstants.clear();
  tables_.droppedEdges.clear();
  tables_.locals.reset(out_, spelling);
  receiveResultAddress(out_, body_, parameterPlanner_);
}

Value FunctionTranslator::nextParameter() {
  return receiveParameter(out_, body_.parameters[parameterCount_++], parameterPlanner_);
}

void FunctionTranslator::beginBlock(LocalId label, std::string_view name, Location location) {
  if (invoke_.block) closeInvoke();
  out_.location = location;
  isInEntry_ = function_.layout().empty();
  instructionsAfterPhis_ = isInEntry_ ? 1 : 0;
  locals().beginBlock(label, name);
}

void FunctionTranslator::checkValueType(const IrType* type) const {
  require(type->isSized(), "a type with a size", type);
}

void FunctionTranslator::failNeeding(std::string_view wanted, const IrType* found) const {
  fail(out_.location, "type mismatch: '{}' needs {}, not {}", name_, wanted, found->spelling());
}

void FunctionTranslator::finish() {
  assert(function_.mayHaveWideIntegers ||
         std::ranges::none_of(function_.allOperands(), [](const Operand& it) { return isWide(it.type); }));
  assert(function_.mayHaveVectors ||
         std::ranges::none_of(function_.allOperands(), [](const Operand& it) { return isVector(it.type); }));
  if (invoke_.block) closeInvoke();
  if (hasTailCall_) checkTailCalls();
  // The text may jump to a label by its address, which here is only a number.
  if (callBranch_ && body_.hasBlockAddresses)
    fail(*callBranch_, "'callbr' in a function that has a 'blockaddress' is not supported");
  if (hasStrayMarker_) removeLifetimeMarkers();
  if (!tables_.droppedEdges.empty()) removeInputsOfDroppedEdges();
  locals().finish(workspace_);
  if (!tables_.typeTests.empty()) refuseUsesOfTypeTests();
  moveConstantsToEdges();
  if (hasPads_ || function_.mayHaveInvokes()) separateInvokeEdges(function_);
  function_.isReadAsSsa &= !hasMovedResults_;
  largeValues_.finish(function_);
}

}  // namespace usm::llvm
