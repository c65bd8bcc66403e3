// Patterns for POPCNT, LZCNT, BMI1, BMI2 and MOVBE. As in the baseline, a result of 32 bits clears the rest
// of its register.
#include "isa/x86_64/bit_manipulation.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

class BitPatterns {
 public:
  BitPatterns(X86Selector& selector, const Node& node)
      : selector_(selector), node_(node), type_(node.result.type) {}

  bool select() {
    switch (node_.opcode) {
      case Popcount: return has(feature::Popcnt) && unary(Op::Popcnt, node_[0]);
      case Clz: return has(feature::Lzcnt) && unary(Op::Lzcnt, node_[0]);
      case Ctz: return has(feature::Bmi) && unary(Op::Tzcnt, node_[0]);
      case And:
        return (has(feature::Bmi2) && eitherWay(&BitPatterns::lowBits)) ||
               (has(feature::Bmi) && (eitherWay(&BitPatterns::lowestBit) || eitherWay(&BitPatterns::andNot)));
      case Xor: return has(feature::Bmi) && eitherWay(&BitPatterns::lowestBit);
      case Shl: return shift(Op::Shlx);
      case Shr: return shift(Op::Shrx);
      case Sar: return shift(Op::Sarx);
      case Rotl:
      case Rotr: return rotation();
      case UMulHigh: return wholeProduct();
      case BSwap:
        return has(feature::Movbe) && selector_.foldableLoad(node_[0]) && unary(Op::Movbe, node_[0]);
      case Store: return has(feature::Movbe) && swappedStore();
      default: return false;
    }
  }

 private:
  using Pattern = bool (BitPatterns::*)(const Operand& other, const Operand& matched);

  static bool is(const Operand& operand, int64_t value) {
    return operand.isImmediate() && operand.value == value;
  }

  bool has(feature::Index feature) const { return selector_.machine().has(feature); }
  Size size() const { return sizeOf(containerOf(type_)); }
  bool eitherWay(Pattern pattern) {
    return (this->*pattern)(node_[0], node_[1]) || (this->*pattern)(node_[1], node_[0]);
  }

  // What defines the value at the node's own width, if nothing else reads it.
  Node foldable(const Operand& value) const {
    const Node node = selector_.hasOneUse(value) ? selector_.localDefinitionOf(value) : Node();
    return node.result.type == type_ ? node : Node();
  }
  static bool decrements(const Node& node) {
    return (node.opcode == Add && is(node[1], -1)) || (node.opcode == Sub && is(node[1], 1));
  }
  static bool inverts(const Node& node) { return node.opcode == Xor && is(node[1], -1); }

  // `before` and `after` are the uses around the one that may be in memory; either may be none.
  bool emit(Op op, const Operand& before, const Operand& value, const Operand& after) {
    const bool isWhole = value.type == containerOf(type_);
    selector_.emitWith(
        op, size(), {node_.result}, before,
        isWhole ? selector_.inRegisterOrMemory(value) : Source{Shape::RR, selector_.use(value)}, after);
    return true;
  }
  bool unary(Op op, const Operand& value) { return emit(op, {}, value, {}); }

  bool andNot(const Operand& other, const Operand& inverted) {
    const Node inversion = foldable(inverted);
    return inverts(inversion) && !other.isImmediate() &&
           emit(Op::Andn, selector_.use(inversion[0]), other, {});
  }

  // x & (x - 1), x ^ (x - 1) and x & -x.
  bool lowestBit(const Operand& value, const Operand& derived) {
    const Node node = foldable(derived);
    if (decrements(node) && node[0] == value)
      return unary(node_.opcode == And ? Op::Blsr : Op::Blsmsk, value);
    const bool negates = (node.opcode == Neg && node[0] == value) ||
                         (node.opcode == Sub && is(node[0], 0) && node[1] == value);
    return node_.opcode == And && negates && unary(Op::Blsi, value);
  }

  // x & ((1 << n) - 1) and x & ~(-1 << n). A shift takes its count modulo the width, and bzhi does not.
  bool lowBits(const Operand& value, const Operand& mask) {
    const Node outer = type_ == containerOf(type_) ? foldable(mask) : Node();
    const Node shift = decrements(outer) || inverts(outer) ? foldable(outer[0]) : Node();
    if (shift.opcode != Shl || !is(shift[0], inverts(outer) ? -1 : 1) || !shift[1].isRegister()) return false;
    const int64_t highest = bitsOf(type_) - 1;
    const Node source = selector_.definitionOf(shift[1]);
    Operand count = selector_.use(shift[1]);
    if (source.opcode != And || !source[1].isImmediate() || (source[1].value & ~highest) != 0 ||
        bitsOf(source.result.type) < 8) {
      const Operand reduced = selector_.temporary(Type::I32);
      selector_.emit(rowFor(Op::And, Size::L, Shape::RI), {reduced},
                     {count, Operand::immediate(Type::I32, highest)});
      count = reduced;
    }
    return emit(Op::Bzhi, {}, value, count);
  }

  bool shift(Op op) {
    return has(feature::Bmi2) && !node_[1].isImmediate() && emit(op, {}, node_[0], selector_.use(node_[1]));
  }

  // The baseline's is shorter, but overwrites its operand.
  bool rotation() {
    if (!has(feature::Bmi2) || !node_[1].isImmediate() ||
        (selector_.endsHere(node_[0]) && !selector_.foldableLoad(node_[0])))
      return false;
    const int64_t count = (node_.opcode == Rotl ? -node_[1].value : node_[1].value) & (bitsOf(type_) - 1);
    return emit(Op::Rorx, {}, node_[0], Operand::immediate(Type::I8, count));
  }

  // It ties down one register where mul has two, and that one survives.
  bool wholeProduct() {
    if (!has(feature::Bmi2) || !selector_.isDemanded(node_.result)) return false;
    const auto defs = selector_.function().defs(node_.id);
    const Operand lower = defs.size() == 2 ? Operand(defs[1]) : selector_.temporary(type_);
    const bool swaps =
        !node_[1].isRegister() || (selector_.foldableLoad(node_[0]) && !selector_.foldableLoad(node_[1]));
    const Operand factor = selector_.use(node_[swaps ? 1 : 0]);
    selector_.emitWith(Op::Mulx, size(), {node_.result, lower}, {},
                       selector_.inRegisterOrMemory(node_[swaps ? 0 : 1]), factor.withDetail(Rdx));
    return true;
  }

  bool swappedStore() {
    const Node swap = selector_.endsHere(node_[1]) ? selector_.localDefinitionOf(node_[1]) : Node();
    if (swap.opcode != BSwap || swap.result.type != node_[1].type || !isInteger(swap.result.type))
      return false;
    const Address address = selector_.addressOf(node_[0]);
    selector_.emit(rowFor(Op::Movbe, sizeOf(swap.result.type), Shape::MR), {},
                   {address.base, address.index, selector_.use(swap[0])});
    return true;
  }

  X86Selector& selector_;
  const Node& node_;
  const Type type_;
};

}  // namespace

bool selectBitManipulation(X86Selector& selector, const Node& node) {
  return BitPatterns(selector, node).select();
}

}  // namespace usm::x86_64
