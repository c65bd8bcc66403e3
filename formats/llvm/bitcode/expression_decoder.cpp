// Constant expressions. One on scalars takes a short way, which needs no list of lanes.

#include "formats/llvm/bitcode/constant_decoder.h"

namespace usm::llvm::bitcode {

void ConstantDecoder::enterExpression() {
  constexpr unsigned depthLimit = ConstantBuilder::depthLimit;
  if (++depth_ > depthLimit) fail(location_, "constant expressions may nest at most {} deep", depthLimit);
}

ConstantDecoder::Found ConstantDecoder::takeTyped(Operands& operands) const {
  const IrType* type = index_.types.at(operands.take(), location_);
  return find(operands.take(), type);
}

IntegerOperation ConstantDecoder::takeOperation(Operands& operands) const {
  return index_.binaryOperation(operands.take(), location_).onIntegers;
}

TypedPieces ConstantDecoder::readOperand(const Found& found, bool needsLanes) {
  LaneExpression::checkOperand(found.type, needsLanes, location_);
  return LaneExpression::operand(found.type, readPieces(found));
}

Constant ConstantDecoder::readScalarOperand(const Found& found) {
  LaneExpression::checkScalarOperand(found.type, location_);
  return readScalar(found);
}

Constant ConstantDecoder::readScalarExpression(const Found& found) {
  switch (found.entry.code) {
    case ConstantCode::ElementAddress:
    case ConstantCode::RangedElementAddress: return readElementAddress(found);
    case ConstantCode::BlockAddress: return readBlockAddress(found);
    case ConstantCode::LocalEquivalent:
    case ConstantCode::NoCfi: {
      Operands operands = operandsOf(found);
      const Found global = takeTyped(operands);
      if (global.entry.code != ConstantCode::Global) failUnfit();
      return readScalar(global);
    }
    default: break;
  }
  const TypedPieces result = readLaneExpression(found);
  return {result.type, result.pieces[0].low, result.pieces[0].high, result.pieces[0].origin};
}

// Gives the type that the first index steps over.
const IrType* ConstantDecoder::takeAddressHead(const Found& found, Operands& operands) const {
  const IrType* element = index_.types.sized(operands.take(), location_);
  index_.checkFlags(Flags::Address, operands.take(), location_);
  if (found.entry.code == ConstantCode::RangedElementAddress) operands.skipRange(operands.take());
  return element;
}

Constant ConstantDecoder::readElementAddress(const Found& found) {
  Operands operands = operandsOf(found);
  ElementAddress element{takeAddressHead(found, operands)};
  const Found base = takeTyped(operands);
  if (!base.type->isPointer()) failMismatch(location_, &types_.pointer, base.type);
  element.address = readScalar(base).low;
  while (!operands.atEnd()) builder_.addIndex(element, readScalarOperand(takeTyped(operands)), location_);
  return {&types_.pointer, element.address};
}

Constant ConstantDecoder::readBlockAddress(const Found& found) {
  Operands operands = operandsOf(found);
  const Found owner = takeTyped(operands);
  if (owner.entry.code != ConstantCode::Global) failUnfit();
  const Global& function = index_.globals[owner.entry.first];
  BlockNumbers& numbers =
      growing_ != nullptr ? growing_->blocksInData[function.symbolOfBody().index] : *ownBlocks_;
  return builder_.blockAddress(function, numbers.numberOf(operands.takeSmall()), location_);
}

TypedPieces ConstantDecoder::readLaneExpression(const Found& found) {
  const auto refuseExpression = [&](std::string_view name) {
    fail(location_, "the constant expression '{}' is not supported", name);
  };
  const IrType* type = found.type;
  Operands operands = operandsOf(found);
  LaneExpression expression(builder_, types_, location_);
  switch (found.entry.code) {
    case ConstantCode::Cast: {
      using enum CastCode;
      const auto cast = static_cast<CastCode>(operands.takeSmall());
      if (cast == AddrSpaceCast) refuseExpression("addrspacecast");
      if (cast != Trunc && cast != PtrToInt && cast != PtrToAddr && cast != IntToPtr && cast != Bitcast)
        index_.stream.failUnknown(location_, "the constant cast", static_cast<uint32_t>(cast));
      return expression.cast(readOperand(takeTyped(operands), cast != Bitcast), type, cast == Bitcast);
    }
    case ConstantCode::Binary: {
      const IntegerOperation operation = takeOperation(operands);
      TypedPieces left = readOperand(find(operands.take(), type));
      return expression.binary(operation, std::move(left), readOperand(find(operands.take(), type)));
    }
    case ConstantCode::ElementAddress:
    case ConstantCode::RangedElementAddress:
      expression.startAddresses(type, takeAddressHead(found, operands));
      do {
        budget_.spend(type->laneCount(), location_);
        expression.addToAddresses(readOperand(takeTyped(operands)), location_);
      } while (!operands.atEnd());
      return expression.finishAddresses();
    case ConstantCode::ExtractElement: {
      TypedPieces vector = readOperand(takeTyped(operands));
      return expression.extract(std::move(vector), readScalarOperand(takeTyped(operands)));
    }
    case ConstantCode::InsertElement: {
      TypedPieces vector = readOperand(find(operands.take(), type));
      const Constant lane = readOperand(find(operands.take(), type->lane())).pieces[0];
      return expression.insert(std::move(vector), lane, readScalarOperand(takeTyped(operands)));
    }
    case ConstantCode::ResizingShuffle: type = index_.types.at(operands.take(), location_); [[fallthrough]];
    case ConstantCode::Shuffle: {
      TypedPieces first = readOperand(find(operands.take(), type));
      const TypedPieces second = readOperand(find(operands.take(), type));
      return expression.shuffle(std::move(first), second, readMask(operands.take()));
    }
    case ConstantCode::SignedPointer:
    case ConstantCode::SignedPointer2: refuseExpression("ptrauth"); break;
    default: break;
  }
  failUnfit();
}

}  // namespace usm::llvm::bitcode
