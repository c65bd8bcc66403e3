#pragma once

#include "isa/aarch64/selector.h"
#include "isa/aarch64/vector/instructions.h"

namespace usm::aarch64 {

// Selects the portable instructions on register vectors. A pattern takes portable values and gives the
// register of its result, so patterns nest. Any operand that is None is left out of an instruction.
class VectorSelector {
 public:
  using Node = portable::Node;
  using VectorConstant = portable::VectorConstant;

  // Where the bytes of a value lie in another one that needs no instruction to be read.
  struct Part {
    Operand whole;
    unsigned offset = 0;  // a multiple of the value's size
  };
  struct Lane {
    Operand vector;
    unsigned index;
  };

  explicit VectorSelector(ArmSelector& selector) : selector_(selector) {}

  // False if it is for the scalar patterns.
  bool select(const Node& node);

  // operands.cpp
  Part partOf(const Operand& value) const;
  // The lane of a float register that holds the scalar, or that all lanes of the vector repeat.
  std::optional<Lane> laneOf(const Operand& value) const;
  // What all lanes of a constant hold, sign-extended.
  std::optional<int64_t> uniformOf(const Operand& value) const;
  // What defines the value with these lanes, if its user can take that instruction's place.
  Node foldable(const Operand& value) const;
  // A register whose lowest bits hold the value. A constant is built here, and a short one in both halves, so
  // that instructions on either half can share it.
  Operand use(const Operand& value);
  // The same, for an instruction that overwrites it.
  Operand useAsTarget(const Operand& value);
  // These take registers and immediates.
  Operand compute(Simd mnemonic, Arrangement arrangement, std::initializer_list<Operand> uses,
                  SimdForm form = SimdForm::Plain);
  void define(const Operand& result, const Operand& value);

  // lanes.cpp. A float register that holds the scalar.
  Operand inFirstLane(const Operand& scalar);

  // widths.cpp. These take portable values, but `old` is a register. They choose the form for upper halves,
  // and that for one lane of a factor, where the operands allow it.
  Operand computeLong(Simd mnemonic, const Operand& left, const Operand& right, const Operand& old = {});
  Operand computeProduct(Simd mnemonic, const Operand& left, const Operand& right, const Operand& old = {});

 private:
  // The source of a long instruction: a portable vector, a scalar for all lanes or, if None, a constant.
  struct NarrowSource {
    Operand value;
    VectorConstant constant;
  };
  struct LongSources {
    bool isSigned;
    NarrowSource left;
    NarrowSource right;
  };
  struct Narrowing {
    Simd mnemonic;
    Operand source;
    Operand second;  // a portable vector, an immediate or None
  };

  // operands.cpp
  Node definitionOf(const Operand& value) const { return selector_.vectorDefinitionOf(value); }
  static VectorConstant inBothHalves(VectorConstant constant);
  Node foldableOfAnyLanes(const Operand& value) const;
  Operand compute(size_t row, Type type, std::initializer_list<Operand> uses);
  Operand apply(Simd mnemonic, const Node& node);

  // constants.cpp
  Operand materialize(VectorConstant constant);
  Operand splatOf(Type type, int64_t value);
  Operand withImmediate(Simd mnemonic, const Operand& value, const Operand& constant);

  // selection.cpp
  bool selectScalar(const Node& node);
  bool selectSharedAddress(const Node& node);
  Address addressOf(const Node& access, Size size);
  bool selectLoad(const Node& node);
  bool selectStore(const Node& node);
  Operand vectorOf(const Node& node);
  Operand floatArithmetic(const Node& node);
  Operand fusedProduct(const Node& node);
  Operand integerArithmetic(const Node& node);
  Operand sum(const Node& node);
  Operand shift(const Node& node);
  Operand rotate(const Node& node);
  Operand reverseBytes(Type type, const Operand& source);
  Operand countOnes(const Node& node);
  std::optional<int64_t> countOf(const Node& shift) const;

  // bitwise.cpp
  bool isInversion(const Operand& value) const;
  Operand useInverse(const Operand& value);
  Operand compare(const Node& node, bool isNegated);
  Operand compareIntegers(Opcode comparison, const Operand& left, const Operand& right);
  Operand compareFloats(Opcode comparison, const Operand& left, const Operand& right);
  Operand bitwise(const Node& node);
  Operand mergeBits(const Node& node);
  Operand blend(Operand mask, Operand ifSet, Operand otherwise);
  Operand choose(const Node& node);

  // widths.cpp
  std::optional<NarrowSource> narrowSourceOf(const Operand& wide, bool isSigned) const;
  std::optional<LongSources> longSourcesOf(const Node& node) const;
  Operand repeat(const Operand& value, Size lane);
  Operand computeLong(Simd mnemonic, Size lane, NarrowSource left, NarrowSource right, const Operand& old);
  Operand computeLong(Simd ifSigned, Simd ifUnsigned, const Node& node, const LongSources& sources,
                      const Operand& old = {});
  Operand widen(Simd mnemonic, const Operand& before, const Operand& narrow, const Operand& after);
  Operand wideningSum(const Node& node);
  Operand multiply(const Node& product, Opcode sum, const Operand& addend);
  Operand multiplyDoubleWords(const Node& product, Opcode sum, const Operand& addend);
  Operand multiplyHigh(const Node& node);
  Operand difference(const Node& node, const Operand& addend);
  Narrowing narrowingOf(Opcode conversion, const Operand& wide) const;
  std::optional<Narrowing> exactOperationOf(const Operand& wide) const;
  Operand narrow(const Narrowing& narrowing, Size lane, const Operand& lowerHalf);
  Operand truncate(const Node& node);
  Operand joinTruncated(const Operand& lower, const Operand& upper);
  Operand joinNarrowed(const Operand& lower, const Operand& upper);
  Operand convert(const Node& node);

  // lanes.cpp
  Operand splat(Type type, const Operand& scalar);
  Operand insert(Type type, const Operand& old, unsigned lane, const Operand& scalar);
  Operand insertLane(Type type, Size size, const Operand& old, unsigned lane, const Operand& from,
                     unsigned fromLane);
  Operand build(const Node& node);
  Operand extract(Type type, const Operand& vector, unsigned lane);

  // reductions.cpp
  static constexpr int deepestMask = 5;  // so that the question takes constant time
  bool isFullMask(const Operand& value, int depth = deepestMask) const;
  Operand signBits(const Node& node);
  Operand reduce(const Node& node);

  // shuffles.cpp
  class Shuffler;
  Operand shuffle(const Node& node);
  Operand swizzle(const Node& node);

  ArmSelector& selector_;
  InstructionId last_;  // the latest that `compute` has emitted
};

// For the instructions that know no lanes.
constexpr Arrangement bytesArrangementOf(Type type) { return vectorArrangement(Size::B, bitsOf(type) > 64); }

}  // namespace usm::aarch64
