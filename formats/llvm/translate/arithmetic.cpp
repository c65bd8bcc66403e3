#include <algorithm>

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

using namespace portable;

// Reads two scalars of one part each, and applies the opcode to them.
Operand BodyParser::readOperands(Opcode opcode, const IrType* type) {
  const Operand left = readSimple(type);
  scanner_.expect(',');
  return out_.binary(opcode, left, readSimple(type));
}

Value BodyParser::readIntegerBinary(Opcode opcode) {
  bool neverWraps = false;
  if (scanner_.peek() != 'i') {
    scanner_.acceptWord("nuw");
    neverWraps = scanner_.acceptWord("nsw") && mayWrap(opcode);
    if (scanner_.peek() != 'i') skipFlags(scanner_);
  }
  const IrType* type = readValueType();
  if (type->isInteger() && !type->isWide()) {
    const Value result = out_.valueOf(type, readOperands(opcode, type));
    if (neverWraps)
      function_[InstructionId(function_.instructionCount() - 1)].flags = Instruction::NoSignedWrap;
    return result;
  }
  const Value left = readValue(type);
  require(type->lane()->isInteger(), "integers", type);
  scanner_.expect(',');
  const Value right = readValue(type);
  return mapLanes(
      left.type, [&](size_t i) { return integers_.binary(opcode, out_.lane(left, i), out_.lane(right, i)); });
}

Value BodyParser::readFloatBinary(Opcode opcode) {
  skipFlags(scanner_);
  const Value left = readTypedValue();
  require(left.type->lane()->isFloat(), "floats", left.type);
  scanner_.expect(',');
  const Value right = readValue(left.type);
  return mapLanes(left.type,
                  [&](size_t i) { return floats_.binary(opcode, out_.lane(left, i), out_.lane(right, i)); });
}

Value BodyParser::readNegation() {
  skipFlags(scanner_);
  const Value value = readTypedValue();
  require(value.type->lane()->isFloat(), "a float", value.type);
  return mapLanes(value.type, [&](size_t i) { return floats_.negate(out_.lane(value, i)); });
}

const IrType* BodyParser::flagsFor(const IrType* compared) {
  const IrType* flag = types_.integer(1);
  return compared->isVector() ? types_.vectorOf(flag, compared->count, out_.location) : flag;
}

Value BodyParser::readIntegerComparison() {
  const std::string_view predicate = scanner_.peekWord();
  Opcode opcode = Eq;
  switch (keyOf(predicate)) {
    case key("eq"): break;
    case key("ne"): opcode = Ne; break;
    case key("slt"): opcode = Lt; break;
    case key("sle"): opcode = Le; break;
    case key("sgt"): opcode = Gt; break;
    case key("sge"): opcode = Ge; break;
    case key("ult"): opcode = ULt; break;
    case key("ule"): opcode = ULe; break;
    case key("ugt"): opcode = UGt; break;
    case key("uge"): opcode = UGe; break;
    default: scanner_.failExpecting("a predicate such as 'eq'");
  }
  scanner_.skip(predicate);
  const IrType* type = readValueType();
  if (type->isSimple() && !type->isFloat())
    return out_.valueOf(types_.integer(1), readOperands(opcode, type));
  const Value left = readValue(type);
  require(left.type->lane()->isInteger() || left.type->lane()->isPointer(), "integers or pointers",
          left.type);
  scanner_.expect(',');
  const Value right = readValue(left.type);
  return mapLanes(flagsFor(left.type), [&](size_t i) {
    return integers_.flag(integers_.compare(opcode, out_.lane(left, i), out_.lane(right, i)));
  });
}

Value BodyParser::readFloatComparison() {
  // A predicate's position is its set of outcomes.
  static constexpr std::array<std::string_view, 16> predicates{"false", "oeq", "ogt", "oge", "olt", "ole",
                                                               "one",   "ord", "uno", "ueq", "ugt", "uge",
                                                               "ult",   "ule", "une", "true"};
  skipFlags(scanner_);
  const auto* found = std::ranges::find(predicates, scanner_.peekWord());
  if (found == predicates.end()) scanner_.failExpecting("a predicate such as 'oeq'");
  scanner_.skip(*found);
  const auto outcomes = static_cast<unsigned>(found - predicates.begin());
  const Value left = readTypedValue();
  require(left.type->lane()->isFloat(), "floats", left.type);
  scanner_.expect(',');
  const Value right = readValue(left.type);
  return mapLanes(flagsFor(left.type), [&](size_t i) {
    return integers_.flag(floats_.compare(outcomes, out_.lane(left, i), out_.lane(right, i)));
  });
}

Number BodyParser::convert(Opcode opcode, const Number& number, const IrType* type) const {
  const bool takesInteger = takesIntegers(opcode);
  const bool givesInteger = !has(opcode, traits::ToFloat);
  require(takesInteger ? number.type->isInteger() : number.type->isFloat(),
          takesInteger ? "an integer" : "a float", number.type);
  require(givesInteger ? type->isInteger() : type->isFloat(),
          givesInteger ? "an integer result" : "a float result", type);
  if (takesInteger != givesInteger) {
    return takesInteger ? floats_.fromInteger(number, type, opcode == SToF)
                        : floats_.toInteger(number, type, opcode == FToS);
  }
  const bool narrows = opcode == Trunc || opcode == FTrunc;
  require(narrows ? type->bits < number.bits() : type->bits > number.bits(),
          narrows ? "a narrower result" : "a wider result", type);
  return takesInteger ? integers_.resize(number, type->bits, opcode == SExt) : floats_.convert(number, type);
}

Value BodyParser::readCast(Opcode opcode) {
  if (scanner_.peek() != 'i') skipFlags(scanner_);
  const Value value = readTypedValue();
  scanner_.expectWord("to");
  const IrType* type = readValueType();
  if (isResize(opcode) && value.type->isInteger() && !value.type->isWide() && type->isInteger() &&
      type->isSimple() && (opcode == Trunc ? type->bits < value.type->bits : type->bits > value.type->bits))
    return out_.valueOf(type, out_.resize(out_.part(value), type->simple, opcode == SExt));
  require(!value.type->isAggregate(), "a scalar", value.type);
  require(type->count == value.type->count && !type->isAggregate(), "a result of the same shape", type);
  return mapLanes(type, [&](size_t i) { return convert(opcode, out_.lane(value, i), type->lane()); });
}

Value BodyParser::readPointerCast(bool makesPointer) {
  Number number = makesPointer ? readInteger() : Number{types_.integer(64), readPointer()};
  if (number.low.type == Type::I64) number.low = out_.withoutObject(number.low);
  scanner_.expectWord("to");
  const IrType* type = readValueType();
  require(makesPointer ? type->isPointer() : type->isInteger(),
          makesPointer ? "a pointer result" : "an integer result", type);
  return {type, out_.valueOf(integers_.resize(number, type->bits)).firstPart};
}

Value BodyParser::readBitcast() {
  const Value value = readTypedValue();
  scanner_.expectWord("to");
  const IrType* type = readValueType();
  require(type->bits != 0 && type->bits == value.type->bits, "a result of the same width", type);
  const Value result = out_.startValue(type);
  unsigned position = 0;
  for (const IrType::Part& part : type->parts) {
    const std::span<const Operand> sources(&out_.parts[value.firstPart], value.type->partCount);
    out_.parts.push_back(out_.extractBits(sources, position, part.type));
    position += bitsOf(part.type);
  }
  return result;
}

Value BodyParser::readSelect() {
  skipFlags(scanner_);
  const Value condition = readTypedValue();
  scanner_.expect(',');
  const Value ifSet = readTypedValue();
  scanner_.expect(',');
  const Value ifClear = readValueOf(ifSet.type);
  const bool isByLane = condition.type != types_.integer(1);
  require(!isByLane || condition.type == flagsFor(ifSet.type), "a condition of the type i1", condition.type);
  const Value result = out_.startValue(ifSet.type);
  for (size_t i = 0; i < result.type->partCount; i++) {
    out_.parts.push_back(
        out_.select(out_.part(condition, isByLane ? i : 0), out_.part(ifSet, i), out_.part(ifClear, i)));
  }
  return result;
}

Value BodyParser::readFreeze() {
  const Value value = readTypedValue();
  const Value result = out_.startValue(value.type);
  for (size_t i = 0; i < value.type->partCount; i++) {
    const Operand part = out_.part(value, i);
    out_.parts.push_back(part.isRegister() ? out_.compute(Freeze, part.type, {part}) : part);
  }
  return result;
}

}  // namespace usm::llvm
