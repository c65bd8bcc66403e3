#pragma once

#include "isa/portable/vector/vector_builder.h"

// A vector goes to memory, and across a call, in *pieces*: register vectors and scalars whose bytes, in
// order, are exactly those of the vector. Unlike its parts, they have no padding.
namespace usm::portable {

std::vector<Type> pieceTypesOf(const VectorBuilder& out, Type type);
Operands piecesOf(VectorBuilder& out, const Operand& vector);
// They have the types that pieceTypesOf gives.
Operand fromPieces(VectorBuilder& out, Type type, const Operands& pieces);

}  // namespace usm::portable
