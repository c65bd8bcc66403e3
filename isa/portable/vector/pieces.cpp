#include "isa/portable/vector/pieces.h"

#include "isa/portable/vector/bit_strings.h"

namespace usm::portable {
namespace {

// A scalar piece is one lane of its part, if that is read as lanes of the piece's type.
Operand asLanesOf(const VectorBuilder& out, const Operand& part, Type piece) {
  return out.reinterpret(part, vectorType(piece, bitsOf(part.type) / bitsOf(piece)));
}

// `first` is the number of bits of the part that come before the piece.
Operand withPiece(VectorBuilder& out, const Operand& part, const Operand& piece, unsigned first) {
  if (piece.type == part.type) return piece;
  if (!isVector(piece.type))
    return out.reinterpret(out.insert(asLanesOf(out, part, piece.type), piece, first / bitsOf(piece.type)),
                           part.type);
  const unsigned count = laneCountOf(part.type);
  const Operand longer = out.slice(piece, 0, count);
  const unsigned start = first / laneBitsOf(part.type);
  if (start == 0) return longer;
  return out.permute(part, longer, count,
                     [&](unsigned lane) { return lane < start ? lane : count + lane - start; });
}

}  // namespace

// What is left of the last part is taken in falling powers of two. Only the first of those, and any that is
// too long for a scalar, is a vector.
std::vector<Type> pieceTypesOf(const VectorBuilder& out, Type type) {
  const unsigned partBits = isMask(type) ? 64 : bitsOf(out.partTypeOf(type));
  const unsigned laneBits = laneBitsOf(type);
  const unsigned width = 8 * accessedBytesOf(type);
  std::vector<Type> types;
  for (unsigned first = 0; first < width; first += bitsOf(types.back())) {
    const unsigned bits = std::min(partBits, std::bit_floor(width - first));
    const bool isScalar = isMask(type) || (bits <= 64 && first % partBits != 0);
    types.push_back(bits == laneBits ? laneTypeOf(type)
                    : isScalar       ? integerType(bits)
                                     : withLaneCount(type, bits / laneBits));
  }
  return types;
}

Operands piecesOf(VectorBuilder& out, const Operand& vector) {
  const BitString bits = isMask(vector.type) ? signBitsOf(out, vector) : BitString();
  const auto pieceAt = [&](unsigned first, Type type) {
    if (isMask(vector.type)) return bits.field(out, first, bitsOf(type));
    if (isVector(type)) return out.chunkOf(vector, first / laneBitsOf(type), laneCountOf(type));
    if (type == laneTypeOf(vector.type)) return out.laneOf(vector, first / bitsOf(type));
    const unsigned partBits = bitsOf(out.partTypeOf(vector.type));
    return out.laneOf(asLanesOf(out, out.partOf(vector, first / partBits), type),
                      first % partBits / bitsOf(type));
  };
  Operands pieces;
  unsigned first = 0;
  for (const Type type : pieceTypesOf(out, vector.type)) {
    pieces.push_back(pieceAt(first, type));
    first += bitsOf(type);
  }
  return pieces;
}

Operand fromPieces(VectorBuilder& out, Type type, const Operands& pieces) {
  const Type part = isMask(type) ? integerType(std::min(64U, 8 * bytesOf(type))) : out.partTypeOf(type);
  Operands parts;
  unsigned first = 0;
  for (const Operand& piece : pieces) {
    if (first == 0) parts.push_back(isMask(type) ? Operand::immediate(part, 0) : Operand::undefined(part));
    parts.back() = isMask(type) ? out.apply(Or, parts.back(), out.apply(Shl, out.resize(piece, part), first))
                                : withPiece(out, parts.back(), piece, first);
    first = (first + bitsOf(piece.type)) % bitsOf(part);
  }
  return isMask(type) ? valueOfBits(out, type, {parts, bitsOf(part)}) : out.fromParts(type, parts);
}

}  // namespace usm::portable
