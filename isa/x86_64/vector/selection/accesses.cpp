// Loads and stores of vectors. Each touches exactly the bytes of its type, at any alignment.
#include <tuple>

#include "isa/portable/builder.h"
#include "isa/x86_64/vector/selection/patterns.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

Vec moveOf(unsigned size) { return size == 4 ? Vec::Movd : size == 8 ? Vec::Movq : Vec::Movups; }

// Some bytes of a register, at an offset that is a multiple of their count.
struct RegisterPart {
  Operand value;
  unsigned offset = 0;
};

RegisterPart partStoredBy(const VectorWriter& w, const Operand& value) {
  const Node node = w.makerOf(value);
  const unsigned size = bytesOf(value.type);
  if (node.opcode == Bitcast && !isVector(node.result.type) && isVector(node[0].type)) return {node[0]};
  if (node.opcode == Extract && w.endsHere(value))
    return {node[0], static_cast<unsigned>(node[1].value) * laneBitsOf(node[0].type) / 8};
  if (node.opcode == Shuffle && w.endsHere(value)) {
    const auto part = w.selector.maskOfShuffle(node).widened(laneCountOf(node.result.type));
    if (part && (*part)[0] >= 0)
      return {node[ShuffleMask::sideOf((*part)[0])], ShuffleMask::positionOf((*part)[0]) * size};
  }
  return {isVector(value.type) ? value : Operand()};
}

// The mnemonic that stores that part straight from the register, with its immediate if it has one.
std::pair<Vec, Operand> storeOfPart(const VectorWriter& w, unsigned size, unsigned offset) {
  if (offset == 0 && size >= 4) return {moveOf(size), {}};
  if (size == 16) return {w.has(feature::Avx2) ? Vec::Vextracti128 : Vec::Vextractf128, immediateByte(1)};
  if (size == 8 && offset == 8) return {Vec::Movhps, {}};
  if (offset >= 16 || !w.has(feature::Sse41)) return {noVec, {}};
  return {ByLane(Vec::Pextrb, Vec::PextrwStore, Vec::Pextrd, noVec)[8 * size], immediateByte(offset / size)};
}

// The lanes beyond a narrow vector must touch no memory.
Operand accessMask(const VectorWriter& w, const Operand& mask) {
  const unsigned count = laneCountOf(w.type());
  const Operand signs = withSameSigns(w, mask);
  if (bitsOf(w.type()) >= 128) return w.inRegister(signs);
  const auto laneOf = [&](unsigned i) { return i < count ? static_cast<int>(i) : ShuffleMask::zeroLane; };
  return w.inRegister(permute(w, ShuffleMask::of(128 / w.laneBits(), laneOf), signs));
}

// A vector of addresses as a scalar, plus a vector that is scaled.
struct Indexing {
  Operand base = word(0);
  Operand indices;
  int64_t scale = 1;
};

Indexing indexingOf(const VectorWriter& w, const Operand& addresses) {
  Indexing indexing{.indices = addresses};
  if (const Node sum = w.definitionOf(addresses); sum.opcode == Add && hasIntegerLanes(sum.result.type)) {
    for (const size_t side : {0, 1}) {
      if (const Node base = w.selector.vectorDefinitionOf(sum[side]); base.opcode == Splat)
        indexing = {base[0], sum[1 - side]};
    }
  }
  if (const Node scaled = w.definitionOf(indexing.indices);
      scaled.opcode == Shl && scaled[1].isImmediate() && scaled[1].value <= 3)
    indexing = {indexing.base, scaled[0], int64_t{1} << scaled[1].value};
  if (const Node extended = w.definitionOf(indexing.indices);
      extended.opcode == SExt && laneBitsOf(extended[0].type) == 32)
    indexing.indices = extended[0];
  return indexing;
}

void selectGather(const VectorWriter& w, const Node& node) {
  const VectorWriter addresses = w.as(node[0].type);
  const Indexing indexing = indexingOf(addresses, node[0]);
  const bool hasQuadIndices = laneBitsOf(indexing.indices.type) == 64;
  const Vec mnemonic = w.laneBits() == 32 ? (hasQuadIndices ? Vec::Vpgatherqd : Vec::Vpgatherdd)
                                          : (hasQuadIndices ? Vec::Vpgatherqq : Vec::Vpgatherdq);
  const Operand indices = w.inRegister(indexing.indices);
  const Operand otherwise = w.inRegister(node[2]);
  const Operand mask = accessMask(w, node[1]);
  const Operand base = w.selector.use(indexing.base);
  w.selector.emit(rowFor(mnemonic, (hasQuadIndices ? addresses : w).form(), Shape::RM),
                  {node.result, w.selector.temporary(w.registerType())},
                  {otherwise, base, indices.withValue(indexing.scale), mask});
}

}  // namespace

void selectVectorLoad(const VectorWriter& w, const Node& node) {
  const unsigned size = bytesOf(w.type());
  const Address address = w.selector.addressOf(node[0]);
  if (size > 2) {
    w.selector.emit(rowFor(moveOf(size), w.form(), Shape::RM), {node.result}, {address.base, address.index});
    return;
  }
  const Operand pair = w.selector.temporary(Type::I32);
  w.selector.emit(rowFor(Op::MovZxW, Size::L, Shape::RM), {pair}, {address.base, address.index});
  w.define(node.result, pair);
}

bool selectVectorStore(X86Selector& selector, const Node& node) {
  const VectorWriter narrow(selector, Type::V128);
  const unsigned size = bytesOf(node[1].type);
  RegisterPart part = partStoredBy(narrow, node[1]);
  if (part.value.isNone()) return false;
  auto [mnemonic, immediate] = storeOfPart(narrow, size, part.offset);
  if (mnemonic == noVec) {
    if (!isVector(node[1].type)) return false;
    part = {node[1]};
    std::tie(mnemonic, immediate) = storeOfPart(narrow, size, 0);
  }
  const Operand value =
      mnemonic == noVec ? firstLaneAs(narrow, Type::I16, part.value) : narrow.inRegister(part.value);
  const Address address = selector.addressOf(node[0]);
  const std::array uses{address.base, address.index, value, immediate};
  const Form form = part.offset + size > 16 ? Form::Vex256 : narrow.form();
  selector.emit(mnemonic == noVec ? rowFor(Op::Mov, Size::W, Shape::MR) : rowFor(mnemonic, form, Shape::MR),
                {}, std::span(uses).first(immediate.isNone() ? 3 : 4));
  return true;
}

void selectMaskedAccess(X86Selector& selector, const Node& node) {
  const bool loads = node.opcode != MaskedStore;
  const Operand& data = node[loads ? 2 : 1];
  const VectorWriter w(selector, data.type);
  if (node.opcode == Gather) return selectGather(w, node);
  if (node.opcode == Scatter) selector.refuse(node);
  const Vec mnemonic = hasIntegerLanes(data.type) && w.has(feature::Avx2)
                           ? w.ofFloats(Vec::Vpmaskmovd, Vec::Vpmaskmovq)
                           : w.ofFloats(Vec::Vmaskmovps, Vec::Vmaskmovpd);
  const Operand mask = accessMask(w, node[loads ? 1 : 2]);
  const Address address = selector.addressOf(node[0]);
  if (!loads) {
    selector.emit(rowFor(mnemonic, w.form(), Shape::MR), {},
                  {address.base, address.index, mask, w.inRegister(data)});
    return;
  }
  const Operand loaded =
      w.compute(mnemonic, w.registerType(), {mask}, {Shape::RM, address.base, address.index});
  const bool isAmongZeros = w.uniformValueOf(data) == 0;
  w.define(node.result,
           isAmongZeros ? loaded : w.blendv(w.ofFloats(Vec::Blendvps, Vec::Blendvpd), mask, loaded, data));
}

}  // namespace usm::x86_64
