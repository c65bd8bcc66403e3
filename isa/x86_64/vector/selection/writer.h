#pragma once

#include "isa/x86_64/features.h"
#include "isa/x86_64/selector.h"
#include "isa/x86_64/vector/instructions.h"

namespace usm::x86_64 {

constexpr Vec noVec = Vec::Count;

// The mnemonics of one operation for integer lanes of 8, 16, 32 and 64 bits.
struct ByLane {
  std::array<Vec, 4> mnemonics{noVec, noVec, noVec, noVec};

  constexpr ByLane() = default;
  constexpr ByLane(Vec b, Vec w, Vec d, Vec q) : mnemonics{b, w, d, q} {}
  constexpr Vec operator[](unsigned laneBits) const { return mnemonics[std::countr_zero(laneBits / 8)]; }
};

// A part of what a load reads.
struct LoadedBytes {
  InstructionId load{};
  unsigned offset = 0;
  unsigned size = 0;  // 0 if there is no such load
};

// Emits the instructions that compute with vectors of one type, in the encoding that suits the machine.
//
// Its operands are portable values, constants that it has made, and the results of its own calls. It decides
// for each whether it is read from memory or from a register. A scalar stands for a vector that has it in the
// first lane. If AVX lacks an instruction of 256 bits that works on each half alone, it emits two of 128.
class VectorWriter {
 public:
  VectorWriter(X86Selector& itsSelector, Type type)
      : selector(itsSelector), type_(type), form_(formFor(bitsOf(type), has(feature::Avx))) {}

  X86Selector& selector;

  Type type() const { return type_; }
  unsigned laneBits() const { return laneBitsOf(type_); }
  bool isWide() const { return form_ == Form::Vex256; }
  Form form() const { return form_; }
  void setForm(Form form) { form_ = form; }  // for a mnemonic that lacks the machine's
  bool has(size_t feature) const { return selector.machine().has(feature); }
  // Whether the machine has it for 128 bits.
  bool has(Vec mnemonic) const;

  VectorWriter as(Type type) const { return {selector, type}; }
  // For the same register, with other integer lanes.
  VectorWriter withLanes(unsigned bits) const;
  VectorWriter halved() const { return as(withLaneCount(type_, laneCountOf(type_) / 2)); }
  Vec ofFloats(Vec singles, Vec doubles) const { return laneBits() == 32 ? singles : doubles; }

  // These emit nothing until an instruction reads them.
  Operand constant(const portable::VectorConstant& value) const;
  Operand splat(int64_t lane) const;
  Operand zero() const { return splat(0); }
  std::optional<portable::VectorConstant> constantOf(const Operand& value) const;
  std::optional<int64_t> uniformValueOf(const Operand& value) const;

  // The portable instruction that defines the value, whatever its lanes.
  portable::Node makerOf(const Operand& value) const;
  // The same, if its lanes are as wide as ours.
  portable::Node definitionOf(const Operand& value) const;
  // The same, if it can also become part of the one that is being selected, since nothing else needs it.
  portable::Node foldable(const Operand& value) const;
  bool endsHere(const Operand& value) const;
  bool isTemporary(const Operand& value) const { return value.isRegister() && !isPortable(value); }
  // Where the value's bytes still are in memory, if the instruction that is being selected should read them
  // there.
  LoadedBytes loadedBytesOf(const Operand& value) const;
  Source inMemory(const LoadedBytes& bytes) const;

  // An operand that several instructions read should go through this first.
  Operand inRegister(const Operand& value) const;
  // For the operand that may be memory. It is if the instruction reads no more than the value's bytes, and if
  // those are aligned as it requires.
  Source sourceFor(Vec mnemonic, const Operand& value) const;
  bool isInMemoryFor(Vec mnemonic, const Operand& value) const;

  Operand unary(Vec mnemonic, const Operand& value, std::optional<unsigned> immediate = {}) const;
  Operand binary(Vec mnemonic, Operand left, Operand right, std::optional<unsigned> immediate = {}) const;
  Operand binary(const ByLane& family, const Operand& left, const Operand& right) const {
    return binary(family[laneBits()], left, right);
  }
  Operand shift(Vec mnemonic, const Operand& value, unsigned count) const;
  // By the number in the low 64 bits of a register.
  Operand shift(Vec mnemonic, const Operand& value, const Operand& count) const;
  // By the highest bit of each lane of the mask.
  Operand blendv(Vec mnemonic, const Operand& mask, const Operand& ifSet, const Operand& otherwise) const;
  // `leading` and `trailing` stand around the source, and must be in registers.
  Operand compute(Vec mnemonic, Type type, OperandList leading, const Source& source,
                  OperandList trailing = {}) const;

  Operand add(const Operand& left, const Operand& right) const;
  Operand subtract(const Operand& left, const Operand& right) const;
  Operand bitAnd(const Operand& a, const Operand& b) const { return bitwise(Vec::Pand, Vec::Andps, a, b); }
  Operand bitOr(const Operand& a, const Operand& b) const { return bitwise(Vec::Por, Vec::Orps, a, b); }
  Operand bitXor(const Operand& a, const Operand& b) const { return bitwise(Vec::Pxor, Vec::Xorps, a, b); }
  Operand andNot(const Operand& inverted, const Operand& b) const {
    return bitwise(Vec::Pandn, Vec::Andnps, inverted, b);
  }

  // Of 256 bits. Each half is an operand for 128 bits.
  Operand upperHalf(const Operand& value) const;
  Operand concatenate(const Operand& lower, const Operand& upper) const;
  // Whether the instructions for floats suit it better. Results pass more slowly between the two kinds.
  bool prefersFloats() const { return hasFloatLanes(type_) || (isWide() && !has(feature::Avx2)); }

  // Makes the value that of a portable instruction's result.
  void define(const Operand& result, const Operand& value) const;
  Type registerType() const { return isWide() ? Type::V256 : Type::V128; }

 private:
  bool isPortable(const Operand& value) const {
    return value.isRegister() && value.id < selector.firstTemporary();
  }
  Operand viewedBy(const Operand& value) const;
  Operand materialize(const portable::VectorConstant& value) const;
  Operand moveFromInteger(const Operand& value) const;
  uint32_t alignmentOf(const LoadedBytes& bytes) const;
  bool needsHalves(Vec mnemonic) const;
  Operand bitwise(Vec ofIntegers, Vec ofSingles, const Operand& left, const Operand& right) const {
    return binary(prefersFloats() ? ofSingles : ofIntegers, left, right);
  }

  Type type_;
  Form form_;
};

inline Operand immediateByte(unsigned value) { return Operand::constant(Type::I8, value); }

}  // namespace usm::x86_64
