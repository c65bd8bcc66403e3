// Where a register has room for the exact result, the flag says whether that fits the type. At a register's
// own width, the tests are those of section 2-13 of Warren's "Hacker's Delight". Each ends in a comparison
// if it can, which a branch then takes in.
#include "isa/portable/selection/checked_lowering.h"

namespace usm::portable {
namespace {

struct CheckedExpansion {
  struct Result {
    Operand value;
    Operand flag;
  };

  Operand test(Opcode comparison, const Operand& first, const Operand& second) const {
    return builder.compute(comparison, Type::I64, {first, second});
  }
  Operand test(Opcode comparison, const Operand& value) const {
    return test(comparison, value, Operand::immediate(value.type, 0));
  }
  Operand exactResult(Type room) const {
    const Operand first = builder.extend(left, room, isSigned);
    return builder.binary(operation, first, builder.extend(right, room, isSigned));
  }
  Operand exceedsWidth(const Operand& exact) const { return test(Ne, builder.binary(Shr, exact, width)); }

  Result inRoom(Type room) const {
    const Operand exact = exactResult(room);
    // Hardware that keeps 32 bits extended has the narrow sum at hand for the comparison.
    const bool repeats = width == 32 && operation != Mul;
    const Operand value = repeats ? builder.binary(operation, left, right) : exact.withType(left.type);
    return {value, isSigned ? test(Ne, exact, builder.extend(value, room, true)) : exceedsWidth(exact)};
  }

  Result product() const {
    if (width <= 32) return inRoom(width <= 16 ? Type::I32 : Type::I64);
    const Operand upper = lowerBitOperation(builder, machine, isSigned ? MulHigh : UMulHigh, left, right);
    const Operand value = builder.binary(Mul, left, right);
    return {value, isSigned ? test(Ne, upper, builder.binary(Sar, builder.widen(value, true), 63))
                            : test(Ne, upper)};
  }

  // A signed result has overflowed if it has moved the other way than the right operand's sign says.
  Result sum() const {
    if (left.type != containerOf(left.type)) return inRoom(containerOf(left.type));
    if (isSigned && width == 32 && !right.isImmediate()) return inRoom(Type::I64);
    const Operand value = builder.binary(operation, left, right);
    if (!isSigned) return {value, operation == Add ? test(ULt, value, left) : test(ULt, left, right)};
    if (right.isImmediate())
      return {value, test((operation == Add ? right.value < 0 : right.value > 0) ? Gt : Lt, value, left)};
    const Operand hasFallen = test(Lt, value, left);
    return {value, test(Ne, hasFallen, test(operation == Add ? Lt : Gt, right))};
  }

  // The carry is 0 or 1. At most one of the two steps wraps.
  Result sumWithCarry(const Operand& carry) const {
    const bool hasOneStep = right.isImmediate() && right.value == 0;
    const Operand partial = hasOneStep ? left : builder.binary(operation, left, right);
    const Operand value = builder.binary(operation, partial, carry.withType(left.type));
    const Type room = containerOf(left.type);
    if (room != left.type)
      return {value, exceedsWidth(builder.binary(operation, exactResult(room), carry.withType(room)))};
    const Operand second =
        operation == Add ? test(ULt, value, partial) : test(ULt, partial, carry.withType(room));
    if (hasOneStep) return {value, second};
    return {value,
            builder.binary(Or, operation == Add ? test(ULt, partial, left) : test(ULt, left, right), second)};
  }

  const LoweringBuilder& builder;
  const TargetMachine& machine;
  Opcode operation;
  bool isSigned;
  Operand left;
  Operand right;
  unsigned width = bitsOf(left.type);
};

}  // namespace

void CheckedLowering::lower(const LoweringBuilder& builder, const TargetMachine& machine) {
  Function& function = *builder.function;
  const InstructionId id = builder.before;
  const auto use = [&](size_t i) -> Operand& { return function.uses(id)[i]; };
  if (takesCarry(function[id].opcode) && use(2).isImmediate() && use(2).value == 0) {
    function[id].opcode = withoutCarry(function[id].opcode);
    function[id].useCount = 2;
  }
  const Opcode opcode = function[id].opcode;
  if (has(opcode, traits::Commutative) && use(0).isImmediate()) std::swap(use(0), use(1));
  const Operand value = function.defs(id)[0];
  const Operand flag = function.defs(id)[1];
  const bool takesFlag = takesCarry(opcode) && isFlag(use(2));
  if (takesCarry(opcode)) {
    const Operand carry = takesFlag ? use(2).withType(Type::I64) : builder.widen(use(2), false);
    use(2) = carry;
  }
  if (flag.id >= isFlag_.size()) isFlag_.resize(function.registers.size());
  isFlag_[flag.id] = true;

  const unsigned width = bitsOf(value.type);
  const Opcode operation = uncheckedOf(opcode);
  if (width >= 8 && std::has_single_bit(width) &&
      machine.isNative(operation == Mul ? MulOverflow : AddOverflow, value.type)) {
    leavesAny_ = true;
    return;
  }
  const CheckedExpansion expansion{builder, machine, operation, isSignedOperation(opcode), use(0), use(1)};
  const auto result =
      takesCarry(opcode)
          ? expansion.sumWithCarry(takesFlag ? Operand(use(2)) : expansion.test(Ne, Operand(use(2))))
      : operation == Mul ? expansion.product()
                         : expansion.sum();
  builder.copy(value, result.value);
  builder.copy(flag, result.flag);
  function.remove(builder.block, id);
}

bool pairProductHalves(const LoweringBuilder& builder) {
  // Far enough for what a front end puts between the two, and short enough to keep the search linear.
  constexpr int farthest = 16;
  Function& function = *builder.function;
  const InstructionId high = builder.before;
  const Operand left = function.uses(high)[0];
  const Operand right = function.uses(high)[1];
  for (const auto direction : {&Instruction::previous, &Instruction::next}) {
    InstructionId low = function[high].*direction;
    for (int distance = 0; low && distance < farthest; distance++, low = function[low].*direction) {
      const auto uses = function.uses(low);
      if (function[low].opcode != Mul ||
          ((uses[0] != left || uses[1] != right) && (uses[0] != right || uses[1] != left)))
        continue;
      const auto [first, second] =
          direction == &Instruction::next ? std::pair(high, low) : std::pair(low, high);
      function[first].opcode = function[high].opcode;
      function.setOperands(first, {Operand(function.defs(high)[0]), Operand(function.defs(low)[0])},
                           {left, right});
      function.remove(builder.block, second);
      return true;
    }
  }
  return false;
}

}  // namespace usm::portable
