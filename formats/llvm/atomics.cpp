// Atomic accesses are volatile ones between fences, and every change is a compare and swap. x86_64 orders
// all accesses by itself, but for a store and a later load.

#include "formats/llvm/body_parser.h"

namespace usm::llvm {

using namespace portable;

BodyParser::Ordering BodyParser::readOrdering() {
  bool isWithinThread = false;
  if (scanner_.acceptWord("syncscope")) {
    scanner_.expect('(');
    isWithinThread = scanner_.readString() == "singlethread";
    scanner_.expect(')');
  }
  Ordering ordering = Ordering::Relaxed;
  if (scanner_.acceptWord("acquire")) {
    ordering = Ordering::Acquire;
  } else if (scanner_.acceptWord("release")) {
    ordering = Ordering::Release;
  } else if (scanner_.acceptWord("acq_rel")) {
    ordering = Ordering::AcquireRelease;
  } else if (scanner_.acceptWord("seq_cst")) {
    ordering = Ordering::Sequential;
  } else if (!scanner_.acceptWord("monotonic") && !scanner_.acceptWord("unordered")) {
    scanner_.failExpecting("an ordering such as 'seq_cst'");
  }
  const bool comesFree = index_.architecture == Architecture::X86_64 && ordering != Ordering::Sequential;
  return isWithinThread || comesFree ? Ordering::Relaxed : ordering;
}

void BodyParser::readAtomicAlignment(const IrType* type) {
  if (!type->isScalar() || type->isWide() || type->bits != 8 * type->size) {
    fail(out_.location, "an atomic '{}' of the type {} is not supported", mnemonic_, type->spelling());
  }
  if (readOptionalAlignment(type) < type->size) {
    fail(out_.location, "an atomic '{}' that is not aligned to its size is not supported", mnemonic_);
  }
}

Value BodyParser::readAtomicLoad() {
  scanner_.acceptWord("volatile");
  const IrType* type = readValueType();
  scanner_.expect(',');
  const Operand address = readPointer();
  const Ordering ordering = readOrdering();
  readAtomicAlignment(type);
  if (index_.architecture == Architecture::X86_64) return out_.load(type, address, Instruction::Volatile);
  if (ordering == Ordering::Sequential) out_.add(Fence, {}, {});
  const Value value = out_.load(type, address, Instruction::Volatile);
  if (ordering != Ordering::Relaxed) out_.add(Fence, {}, {});
  return value;
}

Value BodyParser::readAtomicStore() {
  scanner_.acceptWord("volatile");
  const Value value = readTypedValue();
  scanner_.expect(',');
  const Operand address = readPointer();
  const Ordering ordering = readOrdering();
  readAtomicAlignment(value.type);
  if (ordering != Ordering::Relaxed && index_.architecture != Architecture::X86_64) out_.add(Fence, {}, {});
  out_.store(address, value, Instruction::Volatile);
  if (ordering == Ordering::Sequential) out_.add(Fence, {}, {});
  return nothing();
}

Value BodyParser::readFence() {
  if (readOrdering() != Ordering::Relaxed) out_.add(Fence, {}, {});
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
  const Operand desired = out_.part(readValueOf(expected.type));
  readOrdering();
  readOrdering();
  readAtomicAlignment(expected.type);
  const Operand old = out_.compute(CompareAndSwap, desired.type, {address, out_.part(expected), desired});
  const Value result = out_.startValue(types_.pairOf(expected.type, types_.integer(1), out_.location));
  out_.parts.push_back(old);
  out_.parts.push_back(out_.binary(Eq, old, out_.part(expected)));
  return result;
}

Number BodyParser::modify(std::string_view operation, const Number& old, const Number& operand) const {
  if (operation == "xchg") return operand;
  const bool takesFloats = operation.starts_with('f');
  require(takesFloats ? old.type->isFloat() : old.type->isInteger(), takesFloats ? "a float" : "an integer",
          old.type);
  auto apply = [&](Opcode opcode) { return Number{old.type, out_.binary(opcode, old.low, operand.low)}; };
  auto keepIf = [&](Opcode comparison) { return integers_.select(apply(comparison).low, old, operand); };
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
    case key("nand"): return integers_.binary(Xor, apply(And), UINT64_MAX);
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

  const Type bits = integerType(operand.type->bits);
  const BlockId retry = function_.addBlock();
  const BlockId done = function_.addBlock();
  out_.add(Jump, {}, {Operand::of(retry)});
  locals_.continueIn(retry);
  const Operand seen = out_.loadPart(bits, address, Instruction::Volatile);
  const Number old{operand.type, out_.reinterpret(seen, operand.type->parts[0].type)};
  const Operand desired = out_.reinterpret(modify(operation, old, out_.lane(operand)).low, bits);
  const Operand found = out_.compute(CompareAndSwap, bits, {address, seen, desired});
  out_.add(JumpNotZero, {}, {out_.binary(Ne, found, seen), Operand::of(retry), Operand::of(done)});
  locals_.continueIn(done);
  return out_.valueOf(old);
}

}  // namespace usm::llvm
