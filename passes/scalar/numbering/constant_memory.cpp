#include "passes/scalar/numbering/constant_memory.h"

namespace usm::passes {

Operand readConstantMemory(const Module& module, const Place& place, Type type) {
  constexpr size_t mostPieces = 512;  // each load walks them from the start
  if (!place.base.isSymbol() || place.offset < 0) return {};
  const Symbol& symbol = module.symbols[place.base.symbol()];
  if (!symbol.isReadOnly || symbol.dataIndex == UINT32_MAX) return {};
  const Data& data = module.data[symbol.dataIndex];
  const auto first = static_cast<uint64_t>(place.offset);
  const uint64_t end = first + place.size;
  uint64_t bits = 0;
  uint64_t start = 0;
  for (const Data::Piece& piece : std::span(data.pieces).first(std::min(data.pieces.size(), mostPieces))) {
    for (uint64_t at = std::max(first, start); at < std::min(end, start + piece.size); at++) {
      if (piece.kind == Data::Piece::Kind::Address) {
        const bool isWhole = start == first && piece.size == 8 && type == Type::I64;
        const Symbol& target = module.symbols[piece.symbol];
        return isWhole && !target.isThreadLocal && !target.isPrivateToComdat()
                   ? Operand::of(piece.symbol, piece.offset)
                   : Operand();
      }
      if (piece.kind == Data::Piece::Kind::Bytes)
        bits |= uint64_t{static_cast<uint8_t>(data.bytes[piece.offset + (at - start)])} << 8 * (at - first);
    }
    start += piece.size;
    if (start >= end) return Operand::constant(type, static_cast<int64_t>(bits));
  }
  return {};
}

}  // namespace usm::passes
