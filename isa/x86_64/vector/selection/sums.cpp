// Sums of all lanes. A vectorised loop adds up its terms lane by lane, and sums the lanes after its end. It
// then does not matter which lane a term is in, so psadbw and pmaddwd may add neighbouring terms at once.
#include "isa/x86_64/vector/selection/patterns.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

// Of 128 bits, with zeros after the lanes of the vector.
Operand paddedWithZeros(const VectorWriter& w, const Operand& value) {
  const unsigned size = bytesOf(value.type);
  if (size == 16) return value;
  const auto byteOf = [&](unsigned i) { return i < size ? static_cast<int>(i) : ShuffleMask::zeroLane; };
  return permuteBy(w.as(Type::V128), value, {}, byteOf);
}

}  // namespace

Operand selectPartialSums(const VectorWriter& w, const Node& node) {
  if (!isAnyOf(node.opcode, Abs, Mul) || hasFloatLanes(w.type()) || !w.selector.isOnlySummed(node.result))
    return {};
  const bool isDistance = node.opcode == Abs;
  const Node terms = isDistance ? w.selector.vectorDefinitionOf(node[0]) : node;
  if (isDistance ? terms.opcode != Sub : w.laneBits() != 32) return {};
  std::array<Operand, 2> narrow;
  for (const size_t side : {0, 1}) {
    const Node extension = w.selector.vectorDefinitionOf(terms[side]);
    if (extension.opcode != (isDistance ? ZExt : SExt) ||
        laneBitsOf(extension[0].type) != (isDistance ? 8 : 16))
      return {};
    narrow[side] = extension[0];
  }
  const VectorWriter half = w.as(Type::V128);
  const Vec mnemonic = isDistance ? Vec::Psadbw : Vec::Pmaddwd;
  const Operand first = half.inRegister(paddedWithZeros(w, narrow[0]));
  return half.compute(mnemonic, w.registerType(), {first},
                      half.sourceFor(mnemonic, paddedWithZeros(w, narrow[1])));
}

Operand selectReduction(const VectorWriter& w, const Node& node) {
  if (node.opcode == ReduceUMin) return firstLaneAs(w, Type::I16, w.unary(Vec::Phminposuw, node[0]));
  if (node.opcode != ReduceAdd) w.selector.refuse(node);
  const VectorWriter narrow = w.isWide() ? w.halved() : w;
  Operand value = w.inRegister(node[0]);
  if (w.isWide()) value = narrow.add(value, w.upperHalf(value));
  // psadbw sums eight bytes.
  for (unsigned count = laneCountOf(narrow.type()) / 2; count >= (w.laneBits() == 8 ? 8 : 1); count /= 2) {
    const auto upper = ShuffleMask::of(count, [&](unsigned i) { return count + i; });
    value = narrow.add(permute(narrow, upper, value), value);
  }
  return firstLaneAs(w, node.result.type,
                     w.laneBits() == 8 ? narrow.binary(Vec::Psadbw, value, narrow.zero()) : value);
}

}  // namespace usm::x86_64
