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
  if (!type->isVector() || type->element != types_.integer(32))
    fail(location, "type mismatch: 'shufflevector' needs a mask of i32, not {}", type->spelling());
  return readPieces(type);
}

// If `needsLanes`, each piece is a whole lane. None is undefined.
ConstantParser::Typed ConstantParser::readOperand(bool needsLanes) {
  const Location location = scanner_.location();
  const IrType* type = index_.types.read(scanner_);
  if (!type->isSingle() || (needsLanes && type->lane()->isLong()))
    fail(location, "a constant expression on {} is not supported", type->spelling());
  Typed operand{type, readPieces(type)};
  for (Constant& piece : operand.pieces) {
    if (piece.low.isUndefined()) piece = Constant::of(piece.type, 0);
  }
  return operand;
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
  const Location location = scanner_.location();
  scanner_.expect('(');
  Typed from = readOperand(!isBitcast);
  scanner_.expectWord("to");
  expectType(type);
  scanner_.expect(')');
  if (isBitcast ? type->bits != from.type->bits : type->count != from.type->count)
    failMismatch(location, type, from.type);
  if (isBitcast) return {type, builder_.bitcast(from.pieces, type, location)};
  if (type->lane()->isLong())
    fail(location, "a constant expression on {} is not supported", type->spelling());
  for (Constant& lane : from.pieces) lane = builder_.cast(lane, type->lane(), location);
  return {type, std::move(from.pieces)};
}

ConstantParser::Typed ConstantParser::readLaneArithmetic(IntegerOperation operation, const IrType* type) {
  const Location location = scanner_.location();
  skipFlags(scanner_);
  scanner_.expect('(');
  Pieces lanes = readOperandOf(type);
  scanner_.expect(',');
  const Pieces right = readOperandOf(type);
  scanner_.expect(')');
  for (size_t i = 0; i < lanes.size(); i++)
    lanes[i] = builder_.binary(operation, lanes[i], right[i], location);
  return {type, std::move(lanes)};
}

ConstantParser::Typed ConstantParser::readLaneAddresses(const IrType* type) {
  const Location start = scanner_.location();
  skipFlags(scanner_);
  scanner_.expect('(');
  std::vector elements(type->laneCount(), ElementAddress{index_.types.readSized(scanner_)});
  scanner_.expect(',');
  bool isBase = true;
  do {
    const Location location = scanner_.location();
    const Typed operand = readOperand();
    const IrType* wanted = isBase ? &types_.pointer : operand.type->lane();
    if (operand.type->isVector()) wanted = types_.withLanesOf(type, wanted, location);
    if (operand.type != wanted) failMismatch(location, wanted, operand.type);
    for (size_t i = 0; i < elements.size(); i++) {
      const Constant& lane = operand.pieces[i % operand.pieces.size()];
      isBase ? void(elements[i].address = lane.low) : builder_.addIndex(elements[i], lane, location);
    }
    isBase = false;
  } while (scanner_.accept(','));
  scanner_.expect(')');
  Typed result{types_.withLanesOf(type, &types_.pointer, start)};
  for (const ElementAddress& element : elements) result.pieces.push_back({&types_.pointer, element.address});
  return result;
}

ConstantParser::Typed ConstantParser::readLaneAccess(bool inserts) {
  const Location location = scanner_.location();
  scanner_.expect('(');
  Typed vector = readOperand();
  scanner_.expect(',');
  const Pieces inserted = inserts ? readOperandOf(vector.type->lane()) : Pieces();
  if (inserts) scanner_.expect(',');
  const Constant index = readTypedScalar();
  scanner_.expect(')');
  if (!vector.type->isVector() || !index.type->isInteger() || !index.low.isImmediate())
    fail(location, "this constant expression is supported only on a vector and a number");
  Constant& lane = vector.pieces[zeroExtend(index.low.value, bitsOf(index.low.type)) % vector.type->count];
  if (!inserts) return {lane.type, {lane}};
  lane = inserted[0];
  return vector;
}

ConstantParser::Typed ConstantParser::readShuffle() {
  const Location location = scanner_.location();
  scanner_.expect('(');
  Typed both = readOperand();
  scanner_.expect(',');
  for (const Constant& lane : readOperandOf(both.type)) both.pieces.push_back(lane);
  scanner_.expect(',');
  const Pieces mask = readMask();
  scanner_.expect(')');
  Typed result{types_.vectorOf(both.type->lane(), mask.size(), location)};
  for (const int index : indicesOf(mask, both.type, location))
    result.pieces.push_back(both.pieces[index == portable::anyLane ? 0 : static_cast<size_t>(index)]);
  return result;
}

}  // namespace usm::llvm
