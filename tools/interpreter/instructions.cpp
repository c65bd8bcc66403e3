// What each instruction does, apart from calls and atomics.
#include <cinttypes>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "isa/portable/evaluate.h"
#include "tools/interpreter/activation.h"

namespace usm::interpreter {
namespace {

using namespace portable;

// Calls `work` with an unsigned integer of the type's size, so that it makes one access of that size.
template <class Work>
int64_t atSizeOf(Type type, Work work) {
  const unsigned bits = bitsOf(type);
  if (bits > 32) return static_cast<int64_t>(work(uint64_t{}));
  if (bits > 16) return work(uint32_t{});
  return bits > 8 ? work(uint16_t{}) : work(uint8_t{});
}

int64_t load(const uint8_t* address, Type type) {
  return atSizeOf(type, [&](auto word) {
    std::memcpy(&word, address, sizeof word);
    return word;
  });
}

void store(uint8_t* address, Type type, int64_t value) {
  atSizeOf(type, [&](auto word) {
    word = static_cast<decltype(word)>(zeroExtend(value, bitsOf(type)));
    std::memcpy(address, &word, sizeof word);
    return word;
  });
}

// The host's long double is the x87's.
constexpr size_t extendedSize = 10;

long double loadExtended(const uint8_t* address) {
  long double number = 0;
  std::memcpy(&number, address, extendedSize);
  return number;
}

void storeExtended(uint8_t* address, long double number) { std::memcpy(address, &number, extendedSize); }

long double extendedArithmetic(Opcode opcode, long double x, long double y) {
  if (opcode == F80Add) return x + y;
  if (opcode == F80Sub) return x - y;
  return opcode == F80Mul ? x * y : x / y;
}

int64_t compareExtended(long double x, long double y) { return x > y ? 0 : x < y ? 1 : x == y ? 2 : 3; }

long double toExtended(Type type, int64_t value) {
  if (type == Type::F32) return std::bit_cast<float>(static_cast<uint32_t>(value));
  if (type == Type::F64) return std::bit_cast<double>(value);
  return static_cast<long double>(value);
}

int64_t fromExtended(Type type, long double number) {
  if (type == Type::F32) return std::bit_cast<uint32_t>(static_cast<float>(number));
  if (type == Type::F64) return std::bit_cast<int64_t>(static_cast<double>(number));
  return std::fabs(number) < 0x1p63L ? static_cast<int64_t>(number) : INT64_MIN;
}

int64_t takeVariadic(uint8_t* address, Type type) {
  VariadicList list;
  std::memcpy(&list, address, sizeof list);
  const int64_t value = load(list.take(type), type);
  std::memcpy(address, &list, sizeof list);
  return value;
}

}  // namespace

const Step& Activation::run() {
  while (true) {
    const Step& step = *next_++;
    const Operand* const uses = step.uses;
    switch (step.opcode) {
      case core::Copy: write(step.defs[0], read(uses[0])); break;
      case Load: write(step.defs[0], load(addressIn(uses[0]), step.defs[0].type)); break;
      case Store: store(addressIn(uses[0]), uses[1].type, read(uses[1])); break;
      case StackSlot: write(step.defs[0], numberOf(frame_->at(step.defs[0].value))); break;
      case Jump: jump(uses[0]); break;
      case JumpZero:
      case JumpNotZero:
      case JumpPositive:
      case JumpNotPositive:
      case JumpNegative:
      case JumpNotNegative: branch(step); break;
      case Switch: chooseCase(step); break;
      case Call: next_->opcode == core::Unwind ? invoke(step) : call(step); break;
      case TailCall: tailCall(step); break;
      case FrameAddress:
      case ReturnAddress:
        machine_.stop(step.location, "'frameaddress' and 'returnaddress' cannot be interpreted");
      case core::Unwind:
        if (frame_ == invokingFrame_) return step;
        jump(uses[0]);
        break;
      case Step::wide: performWide(step); break;
      case Step::vector: performOnVectors(step); break;
      case Ret:
        if (frame_->caller == nullptr) return step;
        returnToCaller(step);
        break;
      default: isArithmetic(step.opcode) ? compute(step) : perform(step);
    }
  }
}

void Activation::compute(const Step& step) {
  Operand values[3];
  for (uint32_t i = 0; i < step.useCount; i++)
    values[i] = Operand::immediate(step.uses[i].type, read(step.uses[i]));
  const std::optional<Operand> result = evaluate(step.opcode, step.defs[0].type, {values, step.useCount});
  if (result) return write(step.defs[0], result->value);
  // Front ends compute such a conversion ahead of the test that guards it.
  if (step.opcode == FToS || step.opcode == FToU) return write(step.defs[0], 0);
  machine_.stop(step.location, values[1].value == 0
                                   ? "division by zero"
                                   : "the division of the most negative value by -1 overflows");
}

void Activation::computeChecked(const Step& step) {
  Operand values[3];
  for (uint32_t i = 0; i < step.useCount; i++)
    values[i] = Operand::immediate(step.uses[i].type, read(step.uses[i]));
  const CheckedOutcome outcome = evaluateChecked(step.opcode, {values, step.useCount}).value();
  write(step.defs[0], outcome.value.value);
  write(step.defs[1], outcome.flag ? 1 : 0);
}

void Activation::branch(const Step& step) {
  const int64_t value = read(step.uses[0]);
  const Opcode opcode = step.opcode;
  const bool holds = value == 0 ? opcode == JumpZero || opcode == JumpNotPositive || opcode == JumpNotNegative
                     : value > 0
                         ? opcode == JumpNotZero || opcode == JumpPositive || opcode == JumpNotNegative
                         : opcode == JumpNotZero || opcode == JumpNotPositive || opcode == JumpNegative;
  jump(step.uses[holds ? 1 : 2]);
}

void Activation::chooseCase(const Step& step) {
  const int64_t value = read(step.uses[0]);
  size_t low = 1;
  size_t high = step.useCount / 2;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    const int64_t label = step.uses[2 * middle].value;
    if (label == value) return jump(step.uses[2 * middle + 1]);
    if (label < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  jump(step.uses[1]);
}

void Activation::perform(const Step& step) {
  if (isChecked(step.opcode)) return computeChecked(step);
  const Operand* const uses = step.uses;
  auto give = [&](int64_t value) { write(step.defs[0], value); };
  auto size = [&](size_t i) { return static_cast<uint64_t>(read(uses[i])); };
  auto extended = [&](size_t i) { return loadExtended(addressIn(uses[i])); };
  switch (step.opcode) {
    case Blit: std::memmove(addressIn(uses[0]), addressIn(uses[1]), size(2)); break;
    case Alloca: give(numberOf(allocate(size(0), std::max<uint64_t>(size(1), 16), step.location))); break;
    case StackSave: give(numberOf(stack_.top)); break;
    case StackProbe:
    case StackRestore: stack_.top = addressIn(uses[0]); break;
    case LifetimeStart:
    case LifetimeEnd:
    case Prefetch:
    case Barrier: break;
    case Hide:
    case Freeze:
    case Extent: give(read(uses[0])); break;
    case IsConstant: give(0); break;
    case ObjectSize: give(read(uses[1])); break;
    case DebugTrap: std::raise(SIGTRAP); break;
    case ThreadPointer: give(numberOf(static_cast<uint8_t*>(__builtin_thread_pointer()))); break;
    case F80Add:
    case F80Sub:
    case F80Mul:
    case F80Div:
      storeExtended(addressIn(uses[0]), extendedArithmetic(step.opcode, extended(1), extended(2)));
      break;
    case F80Compare: give(compareExtended(extended(0), extended(1))); break;
    case F80From: storeExtended(addressIn(uses[0]), toExtended(uses[1].type, read(uses[1]))); break;
    case F80To: give(fromExtended(step.defs[0].type, extended(0))); break;
    case ThreadAddress: give(numberOf(machine_.image->addressOf(uses[0].symbol())) + uses[0].value); break;
    case VaStart: std::memcpy(addressIn(uses[0]), &frame_->variadics, sizeof(VariadicList)); break;
    case VaArg: give(takeVariadic(addressIn(uses[0]), step.defs[0].type)); break;
    case Put: std::printf("%" PRId64 "\n", read(uses[0])); break;
    case TypeId: give(selectorFor(step)); break;
    case Resume: resumeUnwinding(step); break;
    case Term: std::exit(0);
    case Trap: machine_.stop(step.location, "the program reached a trap or an unreachable instruction");
    default:
      if (isAtomic(step.opcode)) return performAtomic(step);
      if (isInlineAssembly(step.opcode)) machine_.stop(step.location, "assembly cannot be interpreted");
      if (isIntrinsic(step.opcode))
        machine_.stop(step.location, "a target's intrinsic cannot be interpreted");
      machine_.stop(step.location, "this instruction cannot be interpreted");
  }
}

}  // namespace usm::interpreter
