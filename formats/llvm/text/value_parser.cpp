// The instructions that only compute: arithmetic, comparisons, casts, members and lanes.

#include <algorithm>

#include "formats/llvm/text/body_parser.h"
#include "formats/llvm/translate/hints.h"

namespace usm::llvm {

// A type and two values of it.
[[gnu::always_inline]] inline std::array<Value, 2> BodyParser::readOperands() {
  const Value left = readTypedValue();
  scanner_.expect(',');
  return {left, readValue(left.type)};
}

Value BodyParser::readIntegerBinary(IntegerOperation operation) {
  bool hasNoSignedWrap = false;
  bool isDisjoint = false;
  if (scanner_.peek() != 'i') {
    isDisjoint = operation == IntegerOperation::Or && scanner_.acceptWord("disjoint");
    scanner_.acceptWord("nuw");
    hasNoSignedWrap = scanner_.acceptWord("nsw");
    if (scanner_.peek() != 'i') skipFlags(scanner_);
  }
  const auto [left, right] = readOperands();
  if (isDisjoint) return disjointOr(out_, left, right);
  return out_.binary(operation, left, right, hasNoSignedWrap);
}

Value BodyParser::readFloatBinary(FloatOperation operation) {
  skipFlags(scanner_);
  const auto [left, right] = readOperands();
  return out_.binary(operation, left, right);
}

Value BodyParser::readIntegerComparison() {
  using enum IntegerPredicate;
  scanner_.acceptWord("samesign");
  const std::string_view name = scanner_.peekWord();
  IntegerPredicate predicate = Eq;
  switch (keyOf(name)) {
    case key("eq"): break;
    case key("ne"): predicate = Ne; break;
    case key("slt"): predicate = SLt; break;
    case key("sle"): predicate = SLe; break;
    case key("sgt"): predicate = SGt; break;
    case key("sge"): predicate = SGe; break;
    case key("ult"): predicate = ULt; break;
    case key("ule"): predicate = ULe; break;
    case key("ugt"): predicate = UGt; break;
    case key("uge"): predicate = UGe; break;
    default: scanner_.failExpecting("a predicate such as 'eq'");
  }
  scanner_.skip(name);
  const auto [left, right] = readOperands();
  return out_.compare(predicate, left, right);
}

Value BodyParser::readFloatComparison() {
  const auto& predicates = floatPredicateNames;
  skipFlags(scanner_);
  const auto* found = std::ranges::find(predicates, scanner_.peekWord());
  if (found == predicates.end()) scanner_.failExpecting("a predicate such as 'oeq'");
  scanner_.skip(*found);
  const auto [left, right] = readOperands();
  return out_.compare(FloatPredicate{static_cast<unsigned>(found - predicates.begin())}, left, right);
}

[[gnu::always_inline]] inline std::pair<Value, const IrType*> BodyParser::readCastOperands() {
  const Value value = readTypedValue();
  scanner_.expectWord("to");
  return {value, readValueType()};
}

Value BodyParser::readConversion(Conversion conversion) {
  if (scanner_.peek() != 'i') skipFlags(scanner_);
  const auto [value, type] = readCastOperands();
  return out_.convert(conversion, value, type);
}

Value BodyParser::readCast(Value (FunctionTranslator::*cast)(const Value&, const IrType*)) {
  const auto [value, type] = readCastOperands();
  return (out_.*cast)(value, type);
}

Value BodyParser::readSelect() {
  skipFlags(scanner_);
  const Value condition = readTypedValue();
  scanner_.expect(',');
  const Value ifSet = readTypedValue();
  scanner_.expect(',');
  return out_.select(condition, ifSet, readValueOf(ifSet.type));
}

IrType::Member BodyParser::readMemberPath(const IrType* type) {
  IrType::Member path{type};
  scanner_.expect(',');
  do {
    const Location location = scanner_.location();
    out_.stepToMember(path, scanner_.readCount("an index", UINT64_MAX), location);
  } while (scanner_.acceptComma());
  return path;
}

Value BodyParser::readExtractValue() {
  const Value whole = readTypedValue();
  return out_.extractValue(whole, readMemberPath(whole.type));
}

Value BodyParser::readInsertValue() {
  const Value whole = readTypedValue();
  scanner_.expect(',');
  const Value inserted = readTypedValue();
  return out_.insertValue(whole, inserted, readMemberPath(whole.type));
}

Value BodyParser::readExtractElement() {
  const Value vector = readTypedValue();
  scanner_.expect(',');
  return out_.extractElement(vector, readTypedValue());
}

Value BodyParser::readInsertElement() {
  const Value vector = readTypedValue();
  scanner_.expect(',');
  const Value inserted = readTypedValue();
  scanner_.expect(',');
  return out_.insertElement(vector, inserted, readTypedValue());
}

Value BodyParser::readShuffle() {
  const Value first = readTypedValue();
  scanner_.expect(',');
  const Value second = readValueOf(first.type);
  scanner_.expect(',');
  return out_.shuffle(first, second, constants_.readMask());
}

}  // namespace usm::llvm
