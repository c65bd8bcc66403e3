#include "isa/portable/vector/bit_strings.h"
#include "isa/portable/vector/pieces.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

// The record of an access that lies `offset` bytes into another.
MemoryAccess accessAtOffset(MemoryAccess access, unsigned offset) {
  if (offset != 0) access.alignment = std::min(access.alignment, 1U << std::countr_zero(offset));
  return access;
}

// Gives the result, if `type` asks for one.
Operand addAccess(VectorBuilder& out, Opcode opcode, Type type, OperandList uses,
                  const MemoryAccess& access) {
  const Operand result = type == Type::None ? Operand() : out.function->addTemporary(type);
  out.function->setRecord(result.isNone() ? out.add(opcode, {}, uses) : out.add(opcode, {result}, uses),
                          access);
  return result;
}

Operand loadInPieces(VectorBuilder& out, const Operation& load) {
  Operands pieces;
  unsigned offset = 0;
  for (const Type type : pieceTypesOf(out, load.type)) {
    pieces.push_back(
        addAccess(out, Load, type, {out.offset(load[0], offset)}, accessAtOffset(load.access, offset)));
    offset += accessedBytesOf(type);
  }
  return fromPieces(out, load.type, pieces);
}

Operand storeInPieces(VectorBuilder& out, const Operation& store) {
  unsigned offset = 0;
  for (const Operand& piece : piecesOf(out, store[1])) {
    addAccess(out, Store, Type::None, {out.offset(store[0], offset), piece},
              accessAtOffset(store.access, offset));
    offset += accessedBytesOf(piece.type);
  }
  return {};
}

class MaskedAccess {
 public:
  MaskedAccess(VectorBuilder& out, const Operation& operation)
      : out_(out),
        operation_(operation),
        loads_(operation.type != Type::None),
        address_(operation[0]),
        mask_(operation[loads_ ? 1 : 2]),
        data_(operation[loads_ ? 2 : 1]) {}

  std::optional<Operand> legalize() const {
    const Operands uses = usesOf(address_, VectorBuilder::anyValue(withIntegerLanes(data_.type)), data_);
    const unsigned lanes = out_.lanesSelected(operation_.opcode, operation_.type, uses);
    if (lanes == count_ && !isMask(mask_.type)) return std::nullopt;
    return lanes != 0 ? inChunks(lanes) : inScalars();
  }

 private:
  Operands usesOf(const Operand& address, const Operand& mask, const Operand& data) const {
    return loads_ ? Operands{address, mask, data} : Operands{address, data, mask};
  }
  MemoryAccess accessAt(unsigned lane) const {
    return accessAtOffset(operation_.access, isVector(address_.type) ? 0 : lane * laneBytes_);
  }

  Operand inChunks(unsigned lanes) const {
    const Operand full = isMask(mask_.type) ? fullMaskAt(out_, mask_, 8 * laneBytes_) : mask_;
    Operands results;
    for (unsigned first = 0; first < count_; first += lanes) {
      Operand mask = out_.chunkOf(full, first, lanes);
      if (first + lanes > count_)
        mask = out_.binary(And, mask,
                           out_.tabulate(mask.type, [&](unsigned i) { return first + i < count_ ? -1 : 0; }));
      const Operand address = isVector(address_.type) ? out_.chunkOf(address_, first, lanes)
                                                      : out_.offset(address_, first * laneBytes_);
      const Operand data = out_.chunkOf(data_, first, lanes);
      results.push_back(addAccess(out_, operation_.opcode, loads_ ? data.type : Type::None,
                                  usesOf(address, mask, data), accessAt(first)));
    }
    return loads_ ? out_.fromChunks(data_.type, results) : Operand();
  }

  // A lane that is off goes to a slot of the function's own, so that no branch is needed.
  Operand inScalars() const {
    const std::optional<Operands> known =
        out_.constantLanesOf(out_.standsForFullMask(mask_.type) ? out_.fullMaskOf(mask_) : mask_);
    const BitString bits = known ? BitString{*known, 1} : signBitsOf(out_, mask_);
    Operands results;
    for (unsigned lane = 0; lane < count_; lane++) {
      const Operand isOn = bits.field(out_, lane, 1);
      if (isConstant(isOn, 0)) {
        results.push_back(Operand::undefined(laneTypeOf(data_.type)));
        continue;
      }
      Operand address =
          isVector(address_.type) ? out_.laneOf(address_, lane) : out_.offset(address_, lane * laneBytes_);
      if (!isOn.isImmediate()) address = out_.select(isOn, address, out_.scratch(laneBytes_));
      MemoryAccess access = accessAt(lane);
      access.alignment = std::min(access.alignment, laneBytes_);
      results.push_back(
          loads_ ? addAccess(out_, Load, laneTypeOf(data_.type), {address}, access)
                 : addAccess(out_, Store, Type::None, {address, out_.laneOf(data_, lane)}, access));
    }
    if (!loads_) return {};
    return out_.compute(isMask(mask_.type) ? Select : Blend, data_.type,
                        {mask_, out_.fromLanes(data_.type, results), data_});
  }

  VectorBuilder& out_;
  const Operation& operation_;
  const bool loads_;
  const Operand address_;
  const Operand mask_;
  const Operand data_;
  const unsigned count_ = laneCountOf(data_.type);
  const unsigned laneBytes_ = laneBitsOf(data_.type) / 8;
};

}  // namespace

std::optional<Operand> legalizeAccess(VectorBuilder& out, const Operation& operation) {
  if (isMaskedAccess(operation.opcode)) return MaskedAccess(out, operation).legalize();
  const bool loads = operation.opcode == Load;
  if (out.fitsRegister(loads ? operation.type : operation[1].type)) return std::nullopt;
  return loads ? loadInPieces(out, operation) : storeInPieces(out, operation);
}

}  // namespace usm::portable
