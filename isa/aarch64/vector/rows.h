// Makes the rows of vector/table.h at compile time. A name is the assembler's mnemonic and the arrangement,
// as in add.4s, umull2.16b and sqadd.h. Only instructions.cpp includes this.
#pragma once

#include "isa/aarch64/vector/fields.h"
#include "isa/aarch64/vector/table.h"

namespace usm::aarch64::simd {

class RowWriter {
 public:
  constexpr RowWriter(OpcodeRow& row, const Line& line, Arrangement arrangement)
      : row_(row),
        line_(line),
        arrangement_(arrangement),
        lane_(laneSizeOf(arrangement)),
        size_(static_cast<uint32_t>(lane_)),
        isScalar_(isScalar(arrangement)),
        isFull_(isFull(arrangement)),
        bits_(line.bits),
        readsTarget_((line.traits & ReadsTarget) != 0) {}

  constexpr void write() {
    addOperands();
    for (uint8_t i = 0; readsTarget_ && i < row_.defCount; i++) {
      row_.roles[i].tiedUse = row_.useCount;
      use({.bank = Bank::Float, .bits = row_.roles[i].bits, .isImplicit = true});
    }
    addName();
    row_.encoding = std::bit_cast<uint64_t>(Encoding{bits_, Op::Simd, lane_});
  }

 private:
  using Role = OperandRole;
  using Field = SimdField;
  enum Place : uint8_t { Rd, Rn, Rm };
  static constexpr uint32_t q = 1U << 30;

  constexpr void def(const Role& role) { row_.roles[row_.defCount++] = role; }
  constexpr void use(const Role& role) { row_.roles[row_.defCount + row_.useCount++] = role; }

  static constexpr Role vector(Field kind, Size lane, unsigned bits) {
    return {.bank = Bank::Float, .bits = static_cast<uint16_t>(bits), .format = formatOf(kind, lane)};
  }
  static constexpr Field at(Field first, Place place) {
    return static_cast<Field>(static_cast<unsigned>(first) + place);
  }
  static constexpr Role scalar(Place place, Size size) {
    return vector(at(Field::ScalarD, place), size, widthOf(size));
  }
  constexpr unsigned width() const { return isFull_ ? 128 : 64; }
  constexpr Size wideLane() const { return static_cast<Size>(size_ + 1); }
  constexpr Role same(Place place) const {
    return isScalar_ ? scalar(place, lane_) : vector(at(Field::VectorD, place), lane_, width());
  }
  constexpr Role wide(Place place) const {
    return isScalar_ ? scalar(place, wideLane()) : vector(at(Field::VectorD, place), wideLane(), 128);
  }
  // The register may be of either width. writesWithinItsType looks at the lane.
  constexpr Role element(Field kind) const { return vector(kind, lane_, 64); }
  constexpr Role immediate(Field kind) const {
    return {.accepts = Role::Accepts::Immediate, .format = formatOf(kind, lane_)};
  }
  constexpr Role integer(uint8_t format) const {
    return {.bits = static_cast<uint16_t>(lane_ == Size::X ? 64 : 32), .format = format};
  }

  // The targets of instructions that have a "2" form. One that writes the upper half keeps the lower.
  constexpr Role longTarget() {
    hasHalves_ = true;
    return wide(Rd);
  }
  constexpr Role narrowTarget() {
    hasHalves_ = true;
    readsTarget_ = isFull_;
    return same(Rd);
  }

  using Roles = std::initializer_list<Role>;
  constexpr void plain(const Role& target, Roles sources, uint32_t bits = 0) {
    def(target);
    for (const Role& source : sources) use(source);
    bits_ |= bits;
  }
  // With the bits that tell a scalar, half a register and a whole one apart.
  constexpr void unsized(const Role& target, Roles sources) {
    plain(target, sources, isScalar_ ? scalarBits : isFull_ ? q : 0);
  }
  // And with the size of a lane. Where floats have two sizes, that of the wider is encoded.
  constexpr void sized(const Role& target, Roles sources) {
    if ((line_.traits & Unsized) != 0) return plain(target, sources);
    unsized(target, sources);
    bits_ |= ((line_.traits & OfFloats) != 0 ? (size_ + (hasHalves_ ? 1 : 0)) & 1 : size_) << 22;
  }

  constexpr void addOperands() {
    using enum SimdField;
    switch (line_.shape) {
      case Binary: return sized(same(Rd), {same(Rn), same(Rm)});
      case LongBinary: return sized(longTarget(), {same(Rn), same(Rm)});
      case WideBinary: return sized(longTarget(), {wide(Rn), same(Rm)});
      case NarrowBinary: return sized(narrowTarget(), {wide(Rn), wide(Rm)});
      case DotProduct:
        return sized(same(Rd), {vector(VectorN, Size::B, width()), vector(VectorM, Size::B, width())});
      case Unary: return sized(same(Rd), {same(Rn)});
      case AgainstZero:
        return sized(same(Rd),
                     {same(Rn), immediate((line_.traits & OfFloats) != 0 ? FloatZero : IntegerZero)});
      case LongUnary: return sized(longTarget(), {same(Rn)});
      case LongByWidth: return sized(longTarget(), {same(Rn), immediate(LaneWidth)});
      case NarrowUnary: return sized(narrowTarget(), {wide(Rn)});
      case LongPairs: return sized(vector(VectorD, wideLane(), width()), {same(Rn)});
      case Reduction: return sized(scalar(Rd, lane_), {same(Rn)});
      case LongReduction: return sized(scalar(Rd, wideLane()), {same(Rn)});
      case Shape::LeftShift: return unsized(same(Rd), {same(Rn), immediate(LeftShift)});
      case Shape::RightShift: return unsized(same(Rd), {same(Rn), immediate(RightShift)});
      case LongShift: return unsized(longTarget(), {same(Rn), immediate(LeftShift)});
      case NarrowShift: return unsized(narrowTarget(), {wide(Rn), immediate(RightShift)});
      case ByElement: return sized(same(Rd), {same(Rn), element(ElementM), immediate(FactorLane)});
      case LongByElement: return sized(longTarget(), {same(Rn), element(ElementM), immediate(FactorLane)});
      case Extraction: {
        const Role first = immediate(FirstByte).as(formatOf(FirstByte, isFull_ ? Size::Q : Size::X));
        return unsized(same(Rd), {same(Rn), same(Rm), first});
      }
      case Lookup: return addLookup();
      case DupInteger:
      case DupElement:
      case InsInteger:
      case InsElement:
      case SignedMove:
      case UnsignedMove: return addCopy();
      case ShiftedByte:
      case ByteWithOnes:
      case WholeByte:
      case FloatConstant: return addConstant();
      case Structures:
      case OneStructure: return addAccess();
      case HashRounds: return plain(scalar(Rd, Size::Q), {scalar(Rn, Size::Q), same(Rm)});
      case HashRoundsOfScalar: return plain(scalar(Rd, Size::Q), {scalar(Rn, lane_), same(Rm)});
      case Checksum:
        return plain({.bits = 32, .format = field::Rd},
                     {{.bits = 32, .format = field::Rn}, integer(field::Rm)},
                     size_ << 10 | (lane_ == Size::X ? 1U << 31 : 0));
    }
  }

  constexpr void addLookup() {
    unsized(same(Rd), {vector(Field::ListN, lane_, 128)});
    for (unsigned i = 1; i < line_.listLength; i++) use(vector(Field::ListNext, lane_, 128));
    use(same(Rm));
    bits_ |= (line_.listLength - 1U) << 13;
  }

  // The lowest bit that is set in imm5 gives the size.
  constexpr void addCopy() {
    using enum SimdField;
    bits_ |= 1U << (16 + size_);
    const Role source = element(ElementN);
    switch (line_.shape) {
      case DupInteger: return unsized(same(Rd), {integer(field::Rn)});
      case DupElement: return unsized(same(Rd), {source, immediate(SourceLane)});
      case InsInteger: return plain(element(ElementD), {immediate(TargetLane), integer(field::Rn)}, q);
      case InsElement:
        return plain(element(ElementD), {immediate(TargetLane), source, immediate(InsertedLane)}, q);
      case SignedMove: return plain({.format = field::Rd}, {source, immediate(SourceLane)}, q);
      default: return plain(integer(field::Rd), {source, immediate(SourceLane)}, lane_ == Size::X ? q : 0);
    }
  }

  constexpr void addConstant() {
    using enum SimdField;
    plain(same(Rd),
          {immediate(line_.shape == FloatConstant ? Float
                     : lane_ == Size::X           ? ByteMask
                                                  : Byte)},
          (isFull_ ? q : 0) | (lane_ == Size::X ? 1U << 29 : 0) | (lane_ == Size::H ? 1U << 15 : 0));
    if (line_.shape == ShiftedByte) use(immediate(ByteShift));
    if (line_.shape == ByteWithOnes) use(immediate(OnesShift));
  }

  constexpr void addAccess() {
    const bool loads = (bits_ & loadBit) != 0;
    row_.traits = loads ? trait::ReadsMemory : trait::WritesMemory;
    for (unsigned i = 0; i < line_.listLength; i++) {
      const Role member = isScalar_ ? element(i == 0 ? Field::ElementListD : Field::ElementListNext)
                                    : vector(i == 0 ? Field::ListD : Field::ListNext, lane_, width());
      loads ? def(member) : use(member);
    }
    if (isScalar_) {
      bits_ |= lane_ == Size::X ? 0x8400 : size_ << 14;
      use(immediate(Field::StructureLane));
    } else {
      bits_ |= (isFull_ ? q : 0) | size_ << 10;
    }
    use({.format = field::Pointer});
  }

  constexpr void append(std::string_view text) {
    for (const char c : text) row_.spelling[nameLength_++] = c;
  }
  constexpr void addName() {
    append(line_.name);
    if (line_.shape == Checksum) return append(std::string_view("bhwx").substr(size_, 1));
    if (hasHalves_ && isFull_) append("2");
    append(suffixes[static_cast<size_t>(arrangement_)]);
    if (line_.shape == ByteWithOnes) append(".msl");
    // ld2 and its like have the length in their mnemonic.
    if (line_.listLength > 1 && (line_.shape == Lookup || line_.name.back() == '1'))
      append(std::string_view(".x2.x3.x4").substr(3 * (line_.listLength - 2U), 3));
  }

  static constexpr std::string_view suffixes[] = {".8b", ".16b", ".4h", ".8h", ".2s", ".4s",
                                                  ".1d", ".2d",  ".b",  ".h",  ".s",  ".d"};

  OpcodeRow& row_;
  const Line& line_;
  const Arrangement arrangement_;
  const Size lane_;
  const uint32_t size_;
  const bool isScalar_;
  const bool isFull_;
  uint32_t bits_;
  bool readsTarget_;
  bool hasHalves_ = false;  // it reads or writes the lower half of a register, and its "2" form the upper
  size_t nameLength_ = 0;
};

// The rows of one form of one mnemonic follow each other in the order of their arrangements.
struct RowRange {
  uint16_t first = 0;
  uint16_t arrangements = 0;
};
using RowIndex = std::array<std::array<RowRange, simdFormCount>, static_cast<size_t>(Simd::Count)>;

constexpr size_t rowCount = [] {
  size_t count = 0;
  for (const Line& line : lines) count += static_cast<size_t>(std::popcount(line.arrangements));
  return count;
}();

// `first` is the number that the first row is to have.
constexpr RowIndex indexRows(size_t first) {
  RowIndex index{};
  for (const Line& line : lines) {
    index[static_cast<size_t>(line.mnemonic)][static_cast<size_t>(line.form)] = {static_cast<uint16_t>(first),
                                                                                 line.arrangements};
    first += static_cast<size_t>(std::popcount(line.arrangements));
  }
  return index;
}

constexpr void writeRows(OpcodeRow* rows) {
  for (const Line& line : lines) {
    for (unsigned rest = line.arrangements; rest != 0; rest &= rest - 1)
      RowWriter(*rows++, line, static_cast<Arrangement>(std::countr_zero(rest))).write();
  }
}

}  // namespace usm::aarch64::simd
