// Arithmetic, comparisons and casts. A vector is worked on lane by lane.

#include "formats/llvm/translate/function_translator.h"

namespace usm::llvm {

using namespace portable;

Value FunctionTranslator::binaryOtherwise(Opcode opcode, const Value& left, const Value& right) {
  require(left.type->lane()->isInteger(), "integers", left.type);
  // A count that reaches the width gives poison, so its upper words do not matter.
  if (left.type->isWide() && isShift(opcode))
    return {left.type, out_.binary(opcode, left.operand, out_.resize(right.operand, Type::I64))};
  return out_.valueOf(left.type,
                      [&](size_t i) { return out_.binary(opcode, out_.part(left, i), out_.part(right, i)); });
}

Value FunctionTranslator::binary(FloatOperation operation, const Value& left, const Value& right) {
  require(left.type->lane()->isFloat(), "floats", left.type);
  return out_.valueOf(left.type, [&](size_t i) {
    return floats_.binary(operation, out_.lane(left, i), out_.lane(right, i)).operand;
  });
}

Value FunctionTranslator::negate(const Value& value) {
  require(value.type->lane()->isFloat(), "a float", value.type);
  return out_.valueOf(value.type, [&](size_t i) { return floats_.negate(out_.lane(value, i)); });
}

const IrType* FunctionTranslator::flagsFor(const IrType* compared) const {
  const IrType* flag = types_.integer(1);
  return compared->isVector() ? types_.vectorOf(flag, compared->count, out_.location) : flag;
}

Value FunctionTranslator::compareLanes(Opcode opcode, const Value& left, const Value& right) {
  require(left.type->lane()->isInteger() || left.type->lane()->isPointer(), "integers or pointers",
          left.type);
  return out_.valueOf(flagsFor(left.type),
                      [&](size_t i) { return out_.binary(opcode, out_.part(left, i), out_.part(right, i)); });
}

Value FunctionTranslator::compare(FloatPredicate predicate, const Value& left, const Value& right) {
  require(left.type->lane()->isFloat(), "floats", left.type);
  return out_.valueOf(flagsFor(left.type), [&](size_t i) {
    return floats_.compare(predicate, out_.lane(left, i), out_.lane(right, i));
  });
}

Operand FunctionTranslator::convertLane(Opcode opcode, const Value& value, const IrType* type) const {
  const bool takesInteger = takesIntegers(opcode);
  const bool givesInteger = !has(opcode, traits::ToFloat);
  require(takesInteger ? value.type->isInteger() : value.type->isFloat(),
          takesInteger ? "an integer" : "a float", value.type);
  require(givesInteger ? type->isInteger() : type->isFloat(),
          givesInteger ? "an integer result" : "a float result", type);
  out_.noteType(type->portable());
  if (takesInteger != givesInteger) {
    return takesInteger ? floats_.fromInteger(value.operand, type, opcode == SToF).operand
                        : floats_.toInteger(value, type->portable(), opcode == FToS);
  }
  const bool narrows = opcode == Trunc || opcode == FTrunc;
  require(narrows ? type->bits < value.bits() : type->bits > value.bits(),
          narrows ? "a narrower result" : "a wider result", type);
  return takesInteger ? out_.resize(value.operand, type->portable(), opcode == SExt)
                      : floats_.convert(value, type).operand;
}

Value FunctionTranslator::convertOtherwise(Opcode opcode, const Value& value, const IrType* type) {
  require(!value.type->isAggregate(), "a scalar", value.type);
  require(type->count == value.type->count && !type->isAggregate(), "a result of the same shape", type);
  return out_.valueOf(type, [&](size_t i) { return convertLane(opcode, out_.lane(value, i), type->lane()); });
}

Value FunctionTranslator::pointerToInteger(const Value& value, const IrType* type) {
  require(value.type->isPointer(), "a pointer", value.type);
  require(type->isInteger(), "an integer result", type);
  out_.noteType(type->portable());
  return {type, out_.resize(out_.withoutObject(value.operand), type->portable())};
}

Value FunctionTranslator::integerToPointer(const Value& value, const IrType* type) {
  require(value.type->isInteger(), "an integer", value.type);
  require(type->isPointer(), "a pointer result", type);
  const Operand address = out_.resize(value.operand, Type::I64);
  return {type, value.bits() < 64 ? address : out_.withoutObject(address)};
}

Value FunctionTranslator::bitcast(const Value& value, const IrType* type) {
  require(type->bits != 0 && type->bits == value.bits(), "a result of the same width", type);
  const IrType* lane = type->lane();
  return out_.valueOf(type, [&](size_t i) {
    return out_.extractBits(out_.partsOf(value), static_cast<unsigned>(i) * lane->bits, lane->portable());
  });
}

Value FunctionTranslator::select(const Value& condition, const Value& ifSet, const Value& ifClear) {
  require(condition.type == types_.integer(1) || condition.type == flagsFor(ifSet.type),
          "a condition of the type i1", condition.type);
  return out_.valueOf(ifSet.type, [&](size_t i) {
    return out_.select(out_.part(condition, i), out_.part(ifSet, i), out_.part(ifClear, i));
  });
}

Value FunctionTranslator::freeze(const Value& value) {
  return out_.valueOf(value.type, [&](size_t i) {
    const Operand part = out_.part(value, i);
    return part.isRegister() ? out_.compute(Freeze, part.type, {part}) : part;
  });
}

}  // namespace usm::llvm
