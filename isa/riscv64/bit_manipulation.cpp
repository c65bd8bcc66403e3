// Patterns for the extensions Zba (addresses), Zbb (basic bit manipulation) and Zbs (single bits).
#include <bit>

#include "isa/riscv64/features.h"
#include "isa/riscv64/selector.h"

namespace usm::riscv64 {
namespace {

using namespace portable;

constexpr int64_t mostScaleShift = 3;

bool isImmediateOf(const Operand& operand, int64_t value) {
  return operand.isImmediate() && operand.value == value;
}

class BitPatterns {
 public:
  BitPatterns(RiscvSelector& selector, const Node& node)
      : selector_(selector), node_(node), type_(node.result.type) {}

  bool selectZba() {
    if (type_ != Type::I64) return false;
    if (node_.opcode == Add) return eitherWay(&BitPatterns::scaledSum);
    return node_.opcode == Mul && eitherWay(&BitPatterns::smallProduct);
  }

  bool selectZbb() {
    switch (node_.opcode) {
      case And:
      case Or:
      case Xor: return eitherWay(&BitPatterns::withInverse);
      case Clz: return put(sized(Op::Clz, type_), {read(0)});
      // In qemu 7, on which code is often run, ctzw goes on counting in the upper half.
      case Ctz: return put(sized(Op::Ctz, type_), {selector_.readWhole(node_[0])});
      case Popcount: return put(sized(Op::Cpop, type_), {read(0)});
      case Min: return putOfWhole(Op::Min);
      case Max: return putOfWhole(Op::Max);
      case UMin: return putOfWhole(Op::MinU);
      case UMax: return putOfWhole(Op::MaxU);
      case Abs: {
        const Operand value = selector_.readWhole(node_[0]);
        return put(Op::Max, {value, selector_.compute(sized(Op::Sub, type_), {zero, value})});
      }
      case BSwap:
        return type_ == Type::I64 ? put(Op::Rev8, {read(0)})
                                  : put(Op::SraI, {selector_.compute(Op::Rev8, {read(0)}), word(32)});
      case Rotl:
      case Rotr: return rotation();
      default: return false;
    }
  }

  bool selectZbs() {
    return isBitwise(node_.opcode) && (eitherWay(&BitPatterns::oneBitChanged) ||
                                       (node_.opcode == And && eitherWay(&BitPatterns::oneBitExtracted)));
  }

 private:
  using Pattern = bool (BitPatterns::*)(const Operand& other, const Operand& matched);

  bool eitherWay(Pattern pattern) {
    return (this->*pattern)(node_[0], node_[1]) || (this->*pattern)(node_[1], node_[0]);
  }
  Operand read(size_t i) { return selector_.read(node_[i]); }
  bool put(Op op, OperandList uses) const {
    selector_.put(op, node_.result, uses);
    return true;
  }
  bool putOfWhole(Op op) { return put(op, {selector_.readWhole(node_[0]), selector_.readWhole(node_[1])}); }

  // What defines all 64 bits of the value.
  Node wholeDefinitionOf(const Operand& value) const {
    const Node node = selector_.localDefinitionOf(value);
    return node.result.type == Type::I64 ? node : Node();
  }
  // The operand of the `not` that defines the value, or none.
  Operand inverseOf(const Operand& value) const {
    const Node node = selector_.localDefinitionOf(value);
    return node.opcode == Xor && isImmediateOf(node[1], -1) ? node[0] : Operand();
  }

  bool scaledSum(const Operand& base, const Operand& scaled) {
    // With a constant, the sum is an addi or a part of an address.
    if (base.isImmediate()) return false;
    Operand index = scaled;
    Node node = wholeDefinitionOf(index);
    size_t shift = 0;
    if (node.opcode == Shl && node[1].isImmediate() && node[1].value >= 1 &&
        node[1].value <= mostScaleShift) {
      shift = static_cast<size_t>(node[1].value);
      node = wholeDefinitionOf(index = node[0]);
    }
    if (node.opcode == ZExt && node[0].type == Type::I32)
      return put(Op::AddUW + shift, {selector_.read(node[0]), selector_.read(base)});
    return shift != 0 && put(Op::Sh1Add + (shift - 1), {selector_.read(index), selector_.read(base)});
  }

  bool smallProduct(const Operand& value, const Operand& factor) {
    if (!factor.isImmediate() || (factor.value != 3 && factor.value != 5 && factor.value != 9)) return false;
    const Operand reg = selector_.read(value);
    const auto shift = static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(factor.value - 1)));
    return put(Op::Sh1Add + (shift - 1), {reg, reg});
  }

  bool withInverse(const Operand& other, const Operand& inverted) {
    const Operand source = inverseOf(inverted);
    if (source.isNone() || other.isImmediate()) return false;
    const Op op = node_.opcode == And ? Op::Andn : node_.opcode == Or ? Op::Orn : Op::Xnor;
    return put(op, {selector_.read(other), selector_.read(source)});
  }

  bool rotation() {
    const bool isLeft = node_.opcode == Rotl;
    if (!node_[1].isImmediate()) return put(sized(isLeft ? Op::Rol : Op::Ror, type_), {read(0), read(1)});
    const int64_t count = (isLeft ? -node_[1].value : node_[1].value) & (bitsOf(type_) - 1);
    return put(sized(Op::RorI, type_), {read(0), word(count)});
  }

  bool oneBitChanged(const Operand& value, const Operand& mask) {
    const bool clears = node_.opcode == And;
    const Op op = clears ? Op::Bclr : node_.opcode == Or ? Op::Bset : Op::Binv;
    if (mask.isImmediate()) {
      const auto bit = static_cast<uint64_t>(clears ? ~mask.value : mask.value);
      return !fitsImmediate(mask.value) && std::has_single_bit(bit) &&
             put(op + 1, {selector_.read(value), word(std::countr_zero(bit))});
    }
    if (clears && !wholeDefinitionOf(mask)) return false;
    const Node shift = wholeDefinitionOf(clears ? inverseOf(mask) : mask);
    return shift.opcode == Shl && isImmediateOf(shift[0], 1) &&
           put(op, {selector_.read(value), selector_.read(shift[1])});
  }

  bool oneBitExtracted(const Operand& shifted, const Operand& mask) {
    const Node shift = isImmediateOf(mask, 1) ? selector_.localDefinitionOf(shifted) : Node();
    if (shift.opcode != Shr) return false;
    if (shift[1].isImmediate()) return put(Op::BextI, {selector_.read(shift[0]), word(shift[1].value)});
    return shift.result.type == Type::I64 &&
           put(Op::Bext, {selector_.read(shift[0]), selector_.read(shift[1])});
  }

  RiscvSelector& selector_;
  const Node& node_;
  const Type type_;
};

}  // namespace

bool selectBitManipulation(RiscvSelector& selector, const Node& node) {
  BitPatterns patterns(selector, node);
  const TargetMachine& machine = selector.machine();
  return (machine.has(feature::Zba) && patterns.selectZba()) ||
         (machine.has(feature::Zbs) && patterns.selectZbs()) ||
         (machine.has(feature::Zbb) && patterns.selectZbb());
}

bool selectShortExtension(RiscvSelector& selector, const Operand& target, const Operand& value, int64_t bits,
                          bool isSigned, int64_t shift) {
  const TargetMachine& machine = selector.machine();
  if (machine.has(feature::Zba) && bits == 32 && !isSigned) {
    shift == 0 ? selector.put(Op::AddUW, target, {selector.use(value), zero})
               : selector.put(Op::SllIUW, target, {selector.use(value), word(shift)});
    return true;
  }
  if (!machine.has(feature::Zbb) || shift != 0 || (bits != 16 && (bits != 8 || !isSigned))) return false;
  selector.put(!isSigned ? Op::ZextH : bits == 8 ? Op::SextB : Op::SextH, target, {selector.use(value)});
  return true;
}

}  // namespace usm::riscv64
