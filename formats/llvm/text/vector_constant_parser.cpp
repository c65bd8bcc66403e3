// The constants that take more than one Constant: vectors, long integers, and expressions on them.

#include "formats/llvm/text/attribute_parser.h"
#include "formats/llvm/text/constant_parser.h"

namespace usm::llvm {

Pieces ConstantParser::readPieces(const IrType* type) {
  Pieces pieces;
  pieces.reserve(type->laneCount());
  appendPieces(type, pieces);
  return pieces;
}

void ConstantParser::appendPieces(const IrType* type, Pieces& pieces) {
  const Location location = scanner_.location();
  const IrType* lane = type->lane();
  const size_t first = pieces.size();
  const auto append = [&](const Pieces& more) { pieces.insert(pieces.end(), more.begin(), more.end()); };
  if (isLaneType(lane->portable()) && acceptUndefined()) {
    pieces.resize(first + type->laneCount(), {lane, Operand::undefined(lane->portable())});
  } else if (type->isScalar() && !type->isLong()) {
    pieces.push_back(readScalar(type));
  } else if (acceptZero()) {
    append(builder_.zeros(type));
  } else if (type->isScalar() && scanner_.atInteger()) {
    append(builder_.zeros(type));
    Constant* piece = &pieces[first];
    for (const uint64_t each : scanner_.readWords(wordCountOf(type->bits))) {
      *piece = Constant::of(piece->type, each);
      piece++;
    }
  } else if (type->isVector() && scanner_.accept('<')) {
    for (uint64_t i = 0; i < type->count; i++) {
      if (i != 0) scanner_.expect(',');
      expectType(lane);
      appendPieces(lane, pieces);
    }
    scanner_.expect('>');
  } else if (type->isVector() && scanner_.acceptWord("splat")) {
    scanner_.expect('(');
    expectType(lane);
    const Pieces each = readPieces(lane);
    scanner_.expect(')');
    for (uint64_t i = 0; i < type->count; i++) append(each);
  } else {
    enterExpression(location);
    const Typed found = readVectorExpression(scanner_.readWord(), type);
    depth_--;
    if (found.type != type) failMismatch(location, type, found.type);
    append(found.pieces);
  }
}

Pieces ConstantParser::readMask() {
  const Location location = scanner_.location();
  const IrType* type = index_.types.read(scanner_);
  LaneExpression::checkMask(type, location);
  return readPieces(type);
}

ConstantParser::Typed ConstantParser::readOperand(bool needsLanes) {
  const Location location = scanner_.location();
  const IrType* type = index_.types.read(scanner_);
  LaneExpression::checkOperand(type, needsLanes, location);
  return LaneExpression::operand(type, readPieces(type));
}

Pieces ConstantParser::readOperandOf(const IrType* type) {
  const Location location = scanner_.location();
  Typed operand = readOperand();
  if (operand.type != type) failMismatch(location, type, operand.type);
  return std::move(operand.pieces);
}

// From after its name. The caller checks the type of the result.
ConstantParser::Typed ConstantParser::readVectorExpression(std::string_view name, const IrType* type) {
  if (name == "bitcast") return readCast(type, true);
  if (name == "trunc" || name == "ptrtoint" || name == "ptrtoaddr" || name == "inttoptr")
    return readCast(type, false);
  if (name == "getelementptr") return readLaneAddresses(type);
  if (name == "extractelement" || name == "insertelement") return readLaneAccess(name[0] == 'i');
  if (name == "shufflevector") return readShuffle();
  if (const auto operation = operationNamed(name)) return readLaneArithmetic(*operation, type);
  failExpression(name, type);
}

ConstantParser::Typed ConstantParser::readCast(const IrType* type, bool isBitcast) {
  const LaneExpression expression(builder_, types_, scanner_.location());
  scanner_.expect('(');
  Typed from = readOperand(!isBitcast);
  scanner_.expectWord("to");
  expectType(type);
  scanner_.expect(')');
  return expression.cast(std::move(from), type, isBitcast);
}

ConstantParser::Typed ConstantParser::readLaneArithmetic(IntegerOperation operation, const IrType* type) {
  const LaneExpression expression(builder_, types_, scanner_.location());
  skipFlags(scanner_);
  scanner_.expect('(');
  Typed left{type, readOperandOf(type)};
  scanner_.expect(',');
  const Typed right{type, readOperandOf(type)};
  scanner_.expect(')');
  return expression.binary(operation, std::move(left), right);
}

ConstantParser::Typed ConstantParser::readLaneAddresses(const IrType* type) {
  LaneExpression expression(builder_, types_, scanner_.location());
  skipFlags(scanner_);
  scanner_.expect('(');
  expression.startAddresses(type, index_.types.readSized(scanner_));
  scanner_.expect(',');
  do {
    const Location location = scanner_.location();
    expression.addToAddresses(readOperand(), location);
  } while (scanner_.accept(','));
  scanner_.expect(')');
  return expression.finishAddresses();
}

ConstantParser::Typed ConstantParser::readLaneAccess(bool inserts) {
  const LaneExpression expression(builder_, types_, scanner_.location());
  scanner_.expect('(');
  Typed vector = readOperand();
  scanner_.expect(',');
  const Pieces inserted = inserts ? readOperandOf(vector.type->lane()) : Pieces();
  if (inserts) scanner_.expect(',');
  const Constant index = readTypedScalar();
  scanner_.expect(')');
  return inserts ? expression.insert(std::move(vector), inserted[0], index)
                 : expression.extract(std::move(vector), index);
}

ConstantParser::Typed ConstantParser::readShuffle() {
  const LaneExpression expression(builder_, types_, scanner_.location());
  scanner_.expect('(');
  Typed first = readOperand();
  scanner_.expect(',');
  const Typed second{first.type, readOperandOf(first.type)};
  scanner_.expect(',');
  const Pieces mask = readMask();
  scanner_.expect(')');
  return expression.shuffle(std::move(first), second, mask);
}

}  // namespace usm::llvm
