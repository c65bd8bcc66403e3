// Atomic accesses are volatile ones between fences, and every change is a compare and swap. x86_64 orders
// all accesses by itself, but for a store and a later load. On aarch64, libgcc swaps 16 bytes.

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

using namespace portable;

BodyParser::Ordering BodyParser::readOrdering() {
  Ordering ordering;
  if (scanner_.acceptWord("syncscope")) {
    scanner_.expect('(');
    ordering.isWithinThread = scanner_.readString() == "singlethread";
    scanner_.expect(')');
  }
  const std::string_view name = scanner_.peekWord();
  ordering.isSequential = name == "seq_cst";
  ordering.acquires = ordering.isSequential || name == "acq_rel" || name == "acquire";
  ordering.releases = ordering.isSequential || name == "acq_rel" || name == "release";
  if (!ordering.acquires && !ordering.releases && name != "monotonic" && name != "unordered")
    scanner_.failExpecting("an ordering such as 'seq_cst'");
  scanner_.skip(name);
  return ordering;
}

// Where the hardware keeps the order by itself, passes still have to.
void BodyParser::separate(Ordering ordering, bool evenOnX86) {
  const bool comesFree =
      ordering.isWithinThread || (index_.architecture == Architecture::X86_64 && !evenOnX86);
  out_.add(comesFree ? Barrier : Fence, {}, {});
}

void BodyParser::readAtomicAlignment(const IrType* type) {
  const bool isPair = type == types_.integer(128) && index_.architecture == Architecture::AArch64;
  if (!type->isScalar() || (type->isWide() && !isPair) || type->bits != 8 * type->size) {
    fail(out_.location, "an atomic '{}' of the type {} is not supported", mnemonic_, type->spelling());
  }
  if (readOptionalAlignment(type) < type->size) {
    fail(out_.location, "an atomic '{}' that is not aligned to its size is not supported", mnemonic_);
  }
}

Number BodyParser::compareAndSwap(const Operand& address, const Number& expected,
                                  const Number& desired) const {
  if (!expected.type->isWide())
    return {expected.type,
            out_.compute(CompareAndSwap, desired.low.type, {address, expected.low, desired.low})};
  return callRoutine(out_, "__aarch64_cas16_acq_rel", expected.type,
                     std::array{expected, desired, Number{&types_.pointer, address}});
}

Value BodyParser::readAtomicLoad() {
  scanner_.acceptWord("volatile");
  const IrType* type = readValueType();
  scanner_.expect(',');
  const Operand address = readPointer();
  const Ordering ordering = readOrdering();
  readAtomicAlignment(type);
  if (type->isWide()) return out_.valueOf(compareAndSwap(address, numberOf(type, 0), numberOf(type, 0)));
  if (ordering.isSequential) separate(ordering);
  const Value value = out_.load(type, address, volatileAccess);
  if (ordering.acquires) separate(ordering);
  return value;
}

Value BodyParser::readAtomicStore() {
  scanner_.acceptWord("volatile");
  const Value value = readTypedValue();
  scanner_.expect(',');
  const Operand address = readPointer();
  const Ordering ordering = readOrdering();
  readAtomicAlignment(value.type);
  if (value.type->isWide()) {
    modifyInLoop("xchg", address, value);
    return nothing();
  }
  if (ordering.releases) separate(ordering);
  out_.store(address, value, volatileAccess);
  if (ordering.isSequential) separate(ordering, true);
  return nothing();
}

Value BodyParser::readFence() {
  const Ordering ordering = readOrdering();
  separate(ordering, ordering.isSequential);
  return nothing();
}

Value BodyParser::readCompareExchange() {
  scanner_.acceptWord("weak");
  scanner_.acceptWord("volatile");
  const Operand address = readPointer();
  scanner_.expect(',');
  const Value expected = readTypedValue();
  require(expected.type->isInteger() || expected.type->isPointer(), "an integer or a pointer", expected.type);
  scanner_.expect(',');
  const Number desired = out_.lane(readValueOf(expected.type));
  readOrdering();
  readOrdering();
  readAtomicAlignment(expected.type);
  const Number old = compareAndSwap(address, out_.lane(expected), desired);
  const Operand hasSwapped = integers_.compare(Eq, old, out_.lane(expected));
  const Value first = out_.valueOf(old);
  out_.parts.push_back(hasSwapped);
  return {types_.pairOf(expected.type, types_.integer(1), out_.location), first.firstPart};
}

Number BodyParser::modify(std::string_view operation, const Number& old, const Number& operand) const {
  if (operation == "xchg") return operand;
  const bool takesFloats = operation.starts_with('f');
  require(takesFloats ? old.type->isFloat() : old.type->isInteger(), takesFloats ? "a float" : "an integer",
          old.type);
  auto apply = [&](Opcode opcode) { return integers_.binary(opcode, old, operand); };
  auto keepIf = [&](Opcode comparison) {
    return integers_.select(integers_.compare(comparison, old, operand), old, operand);
  };
  auto unlessNan = [&](const Number& chosen) {
    return integers_.select(out_.binary(Unordered, operand.low, operand.low), old, chosen);
  };
  switch (keyOf(operation)) {
    case key("add"):
    case key("fadd"): return apply(Add);
    case key("sub"):
    case key("fsub"): return apply(Sub);
    case key("and"): return apply(And);
    case key("or"): return apply(Or);
    case key("xor"): return apply(Xor);
    case key("nand"): return integers_.binary(Xor, apply(And), ~Bits128{0});
    case key("max"): return keepIf(Gt);
    case key("min"): return keepIf(Lt);
    case key("umax"): return keepIf(UGt);
    case key("umin"): return keepIf(ULt);
    case key("fmax"): return unlessNan(keepIf(Gt));
    case key("fmin"): return unlessNan(keepIf(Lt));
    default: fail(scanner_.locationOf(operation.data()), "'atomicrmw {}' is not supported", operation);
  }
}

Value BodyParser::readModifyAtomically() {
  scanner_.acceptWord("volatile");
  const std::string_view operation = scanner_.readWord();
  const Operand address = readPointer();
  scanner_.expect(',');
  const Value operand = readTypedValue();
  readOrdering();
  readAtomicAlignment(operand.type);
  return modifyInLoop(operation, address, operand);
}

// The first read is only a guess, so it need not be atomic.
Value BodyParser::modifyInLoop(std::string_view operation, const Operand& address, Value operand) {
  const IrType* bits = types_.integer(operand.type->bits);
  const auto as = [&](const IrType* type, const Number& number) {
    return Number{type, out_.reinterpret(number.low, type->parts[0].type), number.high};
  };
  const BlockId retry = function_.addBlock();
  const BlockId done = function_.addBlock();
  out_.add(Jump, {}, {Operand::of(retry)});
  locals_.continueIn(retry);
  const Number seen = out_.lane(out_.load(bits, address, volatileAccess));
  const Number old = as(operand.type, seen);
  const Number found = compareAndSwap(address, seen, as(bits, modify(operation, old, out_.lane(operand))));
  out_.add(JumpNotZero, {}, {integers_.compare(Ne, found, seen), Operand::of(retry), Operand::of(done)});
  locals_.continueIn(done);
  return out_.valueOf(old);
}

}  // namespace usm::llvm
