#pragma once

#include "formats/llvm/translate/constants.h"

namespace usm::llvm {

struct TypedPieces {
  const IrType* type;
  Pieces pieces;
};

// Evaluates one constant expression lane by lane. A scalar counts as one lane. The reader checks the type of
// the result.
class LaneExpression {
 public:
  LaneExpression(const ConstantBuilder& builder, TypeStore& types, Location location)
      : builder_(builder), types_(types), location_(location) {}

  // For the type of each operand, before that is read. If `needsLanes`, each piece must be a whole lane.
  static void checkOperand(const IrType* type, bool needsLanes, Location location);
  static void checkScalarOperand(const IrType* type, Location location);
  static void checkMask(const IrType* type, Location location);
  // Makes an operand, in which no lane is undefined.
  static TypedPieces operand(const IrType* type, Pieces pieces);

  TypedPieces cast(TypedPieces from, const IrType* type, bool isBitcast) const;
  // Both have one type.
  TypedPieces binary(IntegerOperation operation, TypedPieces left, const TypedPieces& right) const;
  TypedPieces extract(TypedPieces vector, const Constant& index) const;
  TypedPieces insert(TypedPieces vector, const Constant& lane, const Constant& index) const;
  TypedPieces shuffle(TypedPieces first, const TypedPieces& second, const Pieces& mask) const;

  // A getelementptr whose result has the lanes of `shape`. It takes the base, and then each index.
  void startAddresses(const IrType* shape, const IrType* element);
  void addToAddresses(const TypedPieces& operand, Location location);
  TypedPieces finishAddresses() const;

 private:
  Constant& laneAt(TypedPieces& vector, const Constant& index) const;

  const ConstantBuilder& builder_;
  TypeStore& types_;
  const Location location_;
  const IrType* shape_ = nullptr;
  std::vector<ElementAddress> addresses_;
  bool hasBase_ = false;
};

}  // namespace usm::llvm
