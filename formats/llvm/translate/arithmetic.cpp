// Arithmetic, comparisons and casts. A vector with odd lanes is worked on lane by lane.

#include "formats/llvm/translate/function_translator.h"
#include "formats/llvm/translate/lanes.h"

namespace usm::llvm {

using namespace portable;

Value FunctionTranslator::binaryOtherwise(Opcode opcode, const Value& left, const Value& right) {
  require(left.type->lane()->isInteger(), "integers", left.type);
  if (left.type->hasOddLanes() && !isBitwise(opcode)) {
    return byLanes(out_, left.type, std::array{left, right},
                   [&](auto lanes) { return binaryOtherwise(opcode, lanes[0], lanes[1]).operand; });
  }
  if (!isShift(opcode)) return {left.type, out_.binary(opcode, left.operand, right.operand)};
  // A count that reaches the width gives poison, so its upper words do not matter.
  const Operand count = isWide(right.operand.type) ? asIndex(right) : out_.laneIfUniform(right.operand);
  return {left.type, out_.binary(opcode, left.operand, count)};
}

Value FunctionTranslator::binary(FloatOperation operation, const Value& left, const Value& right) {
  require(left.type->lane()->isFloat(), "floats", left.type);
  if (!left.type->hasOddLanes()) return floats_.binary(operation, left, right);
  return byLanes(out_, left.type, std::array{left, right},
                 [&](auto lanes) { return floats_.binary(operation, lanes[0], lanes[1]).operand; });
}

Value FunctionTranslator::negate(const Value& value) {
  require(value.type->lane()->isFloat(), "a float", value.type);
  if (!value.type->hasOddLanes()) return {value.type, floats_.negate(value)};
  return byLanes(out_, value.type, {&value, 1}, [&](auto lanes) { return floats_.negate(lanes[0]); });
}

const IrType* FunctionTranslator::flagsFor(const IrType* compared) const {
  return out_.withLanesOf(compared, types_.integer(1));
}

Value FunctionTranslator::compareLanes(Opcode opcode, const Value& left, const Value& right) {
  require(left.type->lane()->isInteger() || left.type->lane()->isPointer(), "integers or pointers",
          left.type);
  const IrType* flags = flagsFor(left.type);
  if (!left.type->hasOddLanes()) return {flags, out_.binary(opcode, left.operand, right.operand)};
  return byLanes(out_, flags, std::array{left, right},
                 [&](auto lanes) { return out_.binary(opcode, lanes[0].operand, lanes[1].operand); });
}

Value FunctionTranslator::compare(FloatPredicate predicate, const Value& left, const Value& right) {
  require(left.type->lane()->isFloat(), "floats", left.type);
  const IrType* flags = flagsFor(left.type);
  if (!left.type->hasOddLanes()) return {flags, floats_.compare(predicate, left, right)};
  return byLanes(out_, flags, std::array{left, right},
                 [&](auto lanes) { return floats_.compare(predicate, lanes[0], lanes[1]); });
}

void FunctionTranslator::checkSameShape(const Value& value, const IrType* type) const {
  require(value.type->isSingle(), "a scalar or a vector", value.type);
  require(type->isSingle() && type->count == value.type->count, "a result of the same shape", type);
  out_.noteType(type->portable());
}

Value FunctionTranslator::resize(const Value& value, const IrType* type, bool isSigned) const {
  if (!value.type->hasOddLanes() && !type->hasOddLanes())
    return {type, out_.resize(value.operand, type->portable(), isSigned)};
  return byLanes(out_, type, {&value, 1},
                 [&](auto lanes) { return resize(lanes[0], type->element, isSigned).operand; });
}

Value FunctionTranslator::convertOtherwise(Opcode opcode, const Value& value, const IrType* type) {
  checkSameShape(value, type);
  const bool takesInteger = takesIntegers(opcode);
  const bool givesInteger = !has(opcode, traits::ToFloat);
  require(takesInteger ? value.type->lane()->isInteger() : value.type->lane()->isFloat(),
          takesInteger ? "an integer" : "a float", value.type);
  require(givesInteger ? type->lane()->isInteger() : type->lane()->isFloat(),
          givesInteger ? "an integer result" : "a float result", type);
  if (takesInteger == givesInteger) {
    const bool narrows = opcode == Trunc || opcode == FTrunc;
    require(narrows ? type->bits < value.bits() : type->bits > value.bits(),
            narrows ? "a narrower result" : "a wider result", type);
    if (takesInteger) return resize(value, type, opcode == SExt);
  }
  if (value.type->hasOddLanes() || type->hasOddLanes()) {
    return byLanes(out_, type, {&value, 1},
                   [&](auto lanes) { return convertOtherwise(opcode, lanes[0], type->element).operand; });
  }
  if (takesInteger) return floats_.fromInteger(value.operand, type, opcode == SToF);
  if (givesInteger) return {type, floats_.toInteger(value, type->portable(), opcode == FToS)};
  return floats_.convert(value, type);
}

Value FunctionTranslator::pointerToInteger(const Value& value, const IrType* type) {
  require(value.type->lane()->isPointer(), "a pointer", value.type);
  require(type->lane()->isInteger(), "an integer result", type);
  checkSameShape(value, type);
  return resize(type->isVector() ? value : Value{value.type, out_.withoutObject(value.operand)}, type, false);
}

Value FunctionTranslator::integerToPointer(const Value& value, const IrType* type) {
  require(value.type->lane()->isInteger(), "an integer", value.type);
  require(type->lane()->isPointer(), "a pointer result", type);
  checkSameShape(value, type);
  const Value address = resize(value, type, false);
  return type->isVector() || value.bits() < 64 ? address : Value{type, out_.withoutObject(address.operand)};
}

Value FunctionTranslator::bitcast(const Value& value, const IrType* type) {
  require(type->bits != 0 && type->bits == value.bits(), "a result of the same width", type);
  out_.noteType(type->portable());
  return {type, out_.reinterpret(value.operand, type->portable())};
}

Value FunctionTranslator::select(const Value& condition, const Value& ifSet, const Value& ifClear) {
  require(condition.type == types_.integer(1) || condition.type == flagsFor(ifSet.type),
          "a condition of the type i1", condition.type);
  if (condition.type->isVector() && ifSet.type->hasOddLanes()) {
    return byLanes(out_, ifSet.type, std::array{condition, ifSet, ifClear}, [&](auto lanes) {
      return out_.select(lanes[0].operand, lanes[1].operand, lanes[2].operand);
    });
  }
  return out_.valueOf(ifSet.type, [&](size_t i) {
    return out_.select(condition.operand, out_.part(ifSet, i), out_.part(ifClear, i));
  });
}

Value FunctionTranslator::freeze(const Value& value) {
  return out_.valueOf(value.type, [&](size_t i) {
    const Operand part = out_.part(value, i);
    if (part.isUndefined()) return out_.number(part.type, 0);
    return part.isRegister() ? out_.compute(Freeze, part.type, {part}) : part;
  });
}

}  // namespace usm::llvm
