#include "isa/x86_64/vector/selection/writer.h"

#include <algorithm>
#include <cassert>
#include <functional>

namespace usm::x86_64 {

using namespace portable;

bool VectorWriter::has(Vec mnemonic) const {
  return mnemonic != noVec && isAvailable(selector.machine(), mnemonic, formFor(128, has(feature::Avx)));
}

VectorWriter VectorWriter::withLanes(unsigned bits) const {
  return as(vectorType(integerType(bits), (isWide() ? 256 : 128) / bits));
}

Operand VectorWriter::constant(const VectorConstant& value) const {
  return selector.inserter().function->addConstant(vectorType(Type::I8, value.size), value.view());
}

Operand VectorWriter::splat(int64_t lane) const {
  return constant(VectorConstant::splat(isWide() ? 32 : 16, laneBits(), lane));
}

std::optional<VectorConstant> VectorWriter::constantOf(const Operand& value) const {
  if (!value.isImmediate()) return selector.constantOf(value);
  if (!isVector(value.type))
    return VectorConstant::splat(bytesOf(value.type), bitsOf(value.type), value.value);
  VectorConstant known = VectorConstant::splat(bytesOf(value.type), 8, 0);
  std::ranges::copy(selector.function().bytesOfConstant(value), known.bytes.begin());
  return known;
}

std::optional<int64_t> VectorWriter::uniformValueOf(const Operand& value) const {
  const auto known = constantOf(value);
  return known ? known->uniformValue(laneBits()) : std::nullopt;
}

Node VectorWriter::makerOf(const Operand& value) const {
  return isPortable(value) ? selector.definitionOf(value) : Node();
}

Node VectorWriter::definitionOf(const Operand& value) const {
  const Node node = makerOf(value);
  return isVector(node.result.type) && laneBitsOf(node.result.type) == laneBits() ? node : Node();
}

Node VectorWriter::foldable(const Operand& value) const {
  return endsHere(value) ? definitionOf(value) : Node();
}

bool VectorWriter::endsHere(const Operand& value) const {
  return isPortable(value) && selector.endsHere(value) && !selector.isDemanded(value);
}

// The value whose register holds this one as it is, or none.
Operand VectorWriter::viewedBy(const Operand& value) const {
  const Node node = makerOf(value);
  if (node.opcode == Bitcast && isVector(node.result.type))
    return isFloat(node[0].type) || endsHere(value) ? node[0] : Operand();
  if (node.opcode != Shuffle || selector.function().uses(node.id)[2].value > 0) return {};
  return selector.maskOfShuffle(node).matches(std::identity()) ? node[0] : Operand();
}

LoadedBytes VectorWriter::loadedBytesOf(const Operand& value) const {
  if (!endsHere(value)) return {};
  const Operand viewed = viewedBy(value);
  if (const Node load = selector.foldableLoad(endsHere(viewed) ? viewed : value))
    return {load.id, 0, accessedBytesOf(load.result.type)};
  // Reading a part again is cheaper than a shuffle. Before SSE4.1, few instructions could.
  const Node part = makerOf(value);
  const Node load = part.opcode == Shuffle && has(feature::Sse41) ? selector.repeatableLoad(part[0]) : Node();
  const unsigned size = bytesOf(value.type);
  if (!load || size >= bytesOf(load.result.type)) return {};
  const auto whole = selector.maskOfShuffle(part).widened(laneCountOf(part.result.type));
  if (!whole || !whole->reads(0)) return {};
  return {load.id, ShuffleMask::positionOf((*whole)[0]) * size, size};
}

Source VectorWriter::inMemory(const LoadedBytes& bytes) const {
  const Address address = selector.addressOf(Operand(selector.function().uses(bytes.load)[0]));
  return {Shape::RM, address.base.withValue(address.base.value + bytes.offset), address.index};
}

Operand VectorWriter::materialize(const VectorConstant& value) const {
  const Type type = value.size > 16 ? Type::V256 : Type::V128;
  const VectorWriter whole = as(type);
  const Source anything{Shape::RR, Operand::undefined(type)};
  // A VEX instruction clears the upper half.
  if (value.isZero()) return as(Type::V128).compute(Vec::Xorps, type, {anything.first}, anything);
  if (value.isAllOnes() && !whole.needsHalves(Vec::Pcmpeqd))
    return whole.compute(Vec::Pcmpeqd, type, {anything.first}, anything);
  const auto load = [&](Vec mnemonic, const VectorConstant& bytes) {
    return whole.compute(mnemonic, type, {}, {Shape::RM, constant(bytes), noIndex});
  };
  if (value.size <= 8) return load(Vec::Movq, value);
  if (const auto lane = value.uniformValue(32); lane && has(feature::Avx))
    return load(Vec::Vbroadcastss, VectorConstant::splat(4, 32, *lane));
  if (const auto lane = value.uniformValue(64); lane && whole.isWide())
    return load(Vec::Vbroadcastsd, VectorConstant::splat(8, 64, *lane));
  return load(Vec::Movaps, value);
}

Operand VectorWriter::moveFromInteger(const Operand& value) const {
  const Size size = sizeOf(containerOf(value.type));
  const Operand result = selector.temporary(Type::V128);
  const Source source = isPortable(value) && !isIntegerBelow(value.type, 32)
                            ? selector.inRegisterOrMemory(value)
                            : Source{Shape::RR, selector.use(value)};
  if (source.shape == Shape::RM)
    return as(Type::V128).compute(size == Size::Q ? Vec::Movq : Vec::Movd, Type::V128, {}, source);
  selector.emit(rowFor(Op::MovToXmm, size, Shape::RR), {result}, {source.first});
  return result;
}

Operand VectorWriter::inRegister(const Operand& value) const {
  if (const auto known = constantOf(value)) return materialize(*known);
  if (isInteger(value.type)) return moveFromInteger(value);
  // Only one step, so that a long chain of them takes linear time.
  const Operand viewed = viewedBy(value);
  if (viewed.isNone()) return selector.use(value);
  if (const auto known = constantOf(viewed)) return materialize(*known);
  return isInteger(viewed.type) ? moveFromInteger(viewed) : selector.use(viewed);
}

uint32_t VectorWriter::alignmentOf(const LoadedBytes& bytes) const {
  const Function& function = selector.function();
  const Sum sum = selector.sumOf(function.uses(bytes.load)[0]);
  uint32_t ofBase = 1;
  if (sum.base.isSlot() && sum.base.id >= fixedSlotCount) ofBase = function.slots[sum.base.slot()].alignment;
  const bool keepsIt = (sum.base.value + sum.offset) % ofBase == 0;
  const uint32_t ofLoad = std::max(function.accessOf(bytes.load).alignment, keepsIt ? ofBase : 1);
  return 1U << std::countr_zero(ofLoad | bytes.offset);
}

bool VectorWriter::isInMemoryFor(Vec mnemonic, const Operand& value) const {
  if (!isAvailable(selector.machine(), mnemonic, form_, Shape::RM)) return false;
  // A loop's constants are loaded before it, and two of them need no memory at all.
  if (const auto known = constantOf(value))
    return !selector.isInLoop() && !known->isZero() && !known->isAllOnes();
  const LoadedBytes loaded = loadedBytesOf(value);
  const unsigned size = memoryBytesOf(mnemonic, form_);
  return size <= loaded.size && (!needsAlignment(mnemonic, form_) || alignmentOf(loaded) >= size);
}

Source VectorWriter::sourceFor(Vec mnemonic, const Operand& value) const {
  if (!isInMemoryFor(mnemonic, value)) return {Shape::RR, inRegister(value)};
  if (const auto known = constantOf(value)) return {Shape::RM, constant(*known), noIndex};
  return inMemory(loadedBytesOf(value));
}

Operand VectorWriter::compute(Vec mnemonic, Type type, OperandList leading, const Source& source,
                              OperandList trailing) const {
  assert(isAvailable(selector.machine(), mnemonic, form_, source.shape));
  std::array<Operand, OpcodeRow::roleLimit> uses;
  auto* end = std::ranges::copy(leading, uses.data()).out;
  *end++ = source.first;
  if (source.shape == Shape::RM) *end++ = source.index;
  for (const Operand& operand : trailing) {
    if (!operand.isNone()) *end++ = operand;
  }
  const Operand result = selector.temporary(type);
  selector.emit(rowFor(mnemonic, form_, source.shape), {result}, std::span<const Operand>(uses.data(), end));
  return result;
}

bool VectorWriter::needsHalves(Vec mnemonic) const {
  return isWide() && !has(feature::Avx2) && !isAvailable(selector.machine(), mnemonic, form_) &&
         !isAvailable(selector.machine(), mnemonic, form_, Shape::RM);
}

Operand VectorWriter::unary(Vec mnemonic, const Operand& value, std::optional<unsigned> immediate) const {
  if (needsHalves(mnemonic)) {
    const Operand upper = halved().unary(mnemonic, upperHalf(value), immediate);
    return concatenate(halved().unary(mnemonic, value, immediate), upper);
  }
  return compute(mnemonic, registerType(), {}, sourceFor(mnemonic, value),
                 {immediate ? immediateByte(*immediate) : Operand()});
}

Operand VectorWriter::binary(Vec mnemonic, Operand left, Operand right,
                             std::optional<unsigned> immediate) const {
  if (needsHalves(mnemonic)) {
    const Operand upperLeft = upperHalf(left);
    const Operand upper = halved().binary(mnemonic, upperLeft, upperHalf(right), immediate);
    return concatenate(halved().binary(mnemonic, left, right, immediate), upper);
  }
  if (left == right) left = right = inRegister(left);
  const bool commutes = hasRow(mnemonic, form_) && rows()[rowFor(mnemonic, form_)].has(trait::Commutative);
  if (commutes && !isInMemoryFor(mnemonic, right) && (isInMemoryFor(mnemonic, left) || constantOf(left)))
    std::swap(left, right);
  const Operand first = inRegister(left);
  // From memory, insertps takes the first lane whichever it is asked for.
  const bool differs = mnemonic == Vec::Insertps && *immediate >> 6 != 0;
  return compute(mnemonic, registerType(), {first},
                 differs ? Source{Shape::RR, inRegister(right)} : sourceFor(mnemonic, right),
                 {immediate ? immediateByte(*immediate) : Operand()});
}

Operand VectorWriter::shift(Vec mnemonic, const Operand& value, unsigned count) const {
  return count == 0 ? value : shift(mnemonic, value, immediateByte(count));
}

Operand VectorWriter::shift(Vec mnemonic, const Operand& value, const Operand& count) const {
  if (isWide() && !has(feature::Avx2)) {
    const Operand upper = halved().shift(mnemonic, upperHalf(value), count);
    return concatenate(halved().shift(mnemonic, value, count), upper);
  }
  return compute(mnemonic, registerType(), {inRegister(value)},
                 {count.isImmediate() ? Shape::RI : Shape::RR, count});
}

Operand VectorWriter::blendv(Vec mnemonic, const Operand& mask, const Operand& ifSet,
                             const Operand& otherwise) const {
  const Operand first = inRegister(otherwise);
  const Source second = sourceFor(mnemonic, ifSet);
  const Operand third = inRegister(mask);
  return compute(mnemonic, registerType(), {first}, second,
                 {form_ == Form::Sse ? third.withDetail(Xmm0) : third});
}

Operand VectorWriter::add(const Operand& left, const Operand& right) const {
  if (hasFloatLanes(type_)) return binary(ofFloats(Vec::Addps, Vec::Addpd), left, right);
  return binary({Vec::Paddb, Vec::Paddw, Vec::Paddd, Vec::Paddq}, left, right);
}

Operand VectorWriter::subtract(const Operand& left, const Operand& right) const {
  if (hasFloatLanes(type_)) return binary(ofFloats(Vec::Subps, Vec::Subpd), left, right);
  return binary({Vec::Psubb, Vec::Psubw, Vec::Psubd, Vec::Psubq}, left, right);
}

Operand VectorWriter::upperHalf(const Operand& value) const {
  if (auto known = constantOf(value)) {
    std::copy_n(known->bytes.begin() + 16, 16, known->bytes.begin());
    known->size = 16;
    return constant(*known);
  }
  return compute(prefersFloats() ? Vec::Vextractf128 : Vec::Vextracti128, Type::V128, {},
                 {Shape::RR, inRegister(value)}, {immediateByte(1)});
}

Operand VectorWriter::concatenate(const Operand& lower, const Operand& upper) const {
  return binary(prefersFloats() ? Vec::Vinsertf128 : Vec::Vinserti128, lower, upper, 1);
}

// The last instruction can usually write the result itself.
void VectorWriter::define(const Operand& result, const Operand& value) const {
  const Operand source = isInteger(result.type) ? value : inRegister(value);
  Function& function = *selector.inserter().function;
  const InstructionId last = function[selector.inserter().before].previous;
  if (!isPortable(source) && last && function[last].defCount != 0 && function.defs(last)[0] == source &&
      function.rowOf(last).def(0).bits <= std::max(64U, bitsOf(result.type))) {
    function.defs(last)[0] = result;
  } else {
    selector.emitCopy(result, source);
  }
}

}  // namespace usm::x86_64
