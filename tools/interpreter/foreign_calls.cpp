// Calls of C and from C, through libffi.
#include <algorithm>

#include "tools/interpreter/activation.h"

namespace usm::interpreter {
namespace {

constexpr size_t wordSize = sizeof(int64_t);

size_t bytesInWords(const CallShape::Item& item) { return std::min(item.size, item.wordCount * wordSize); }

int64_t wordAt(const void* place) {
  int64_t word = 0;
  std::memcpy(&word, place, sizeof word);
  return word;
}

}  // namespace

void Activation::callC(const Step& step, int64_t address) {
  const CallShape& shape = *step.shape;
  if (address == 0) machine_.stop(step.location, "a call of the address 0");
  if (!shape.obstacle.empty() || shape.hasOverAlignedParameter) {
    machine_.stop(step.location,
                  "this call of C cannot be interpreted: " +
                      (shape.obstacle.empty() ? "libffi cannot align an argument to more than 16 bytes"
                                              : shape.obstacle));
  }
  // C++ may catch an exception that has left an activation.
  const Stack before = stack_;
  const size_t count = shape.interface.nargs;
  uint8_t* const results =
      allocate(shape.resultSize + 2 * wordSize, std::max(shape.resultAlignment, 16U), step.location);
  auto* const words = reinterpret_cast<int64_t*>(allocate(count * wordSize, wordSize, step.location));
  auto* const places = reinterpret_cast<void**>(allocate(count * wordSize, wordSize, step.location));
  for (size_t i = 0; i < count; i++) places[i] = &words[i];

  size_t next = 0;
  if (shape.isResultInMemory) words[next++] = numberOf(results);
  const Operand* argument = step.uses + step.useCount - shape.parameters.size();
  for (const CallShape::Item& item : shape.parameters) {
    const int64_t value = widened(read(*argument++), item);
    if (item.isInMemory) {
      places[next++] = pointerOf(value);
    } else if (isAggregate(item.type)) {
      std::memcpy(&words[next], pointerOf(value), bytesInWords(item));
      next += item.wordCount;
    } else {
      words[next++] = value;
    }
  }
  int64_t returnedAddress = 0;
  ffi_call(&shape.interface, reinterpret_cast<void (*)()>(address),
           shape.isResultInMemory ? static_cast<void*>(&returnedAddress) : results, places);

  for (uint32_t i = 0; i < step.defCount; i++) {
    const CallShape::Item& item = shape.results[i];
    const uint8_t* const result = results + item.offset;
    write(step.defs[i], isAggregate(item.type)
                            ? numberOf(std::memcpy(frame_->at(step.defs[i].value), result, item.size))
                            : wordAt(result));
  }
  stack_ = before;
}

void Activation::enter(ffi_cif*, void* result, void** arguments, void* entrance) {
  Machine& machine = *static_cast<Machine::Entrance*>(entrance)->machine;
  const Routine& routine = static_cast<Machine::Entrance*>(entrance)->routine;
  if (!routine.shape->obstacle.empty())
    machine.stop(routine.location, "C cannot call this interpreted function: " + routine.shape->obstacle);
  Activation activation(machine);
  const Stack before = activation.stack_;
  try {
    if (++activation.stack_.activationCount > Stack::activationLimit) {
      machine.stop(routine.location, fmt::format("stack overflow: calls from C nest more than {} deep",
                                                 Stack::activationLimit));
    }
    activation.receiveFromC(routine, arguments + (routine.shape->isResultInMemory ? 1 : 0));
    activation.returnToC(activation.runFromLanding(), result, arguments);
  } catch (const CompileError&) {
    activation.stack_ = before;
    throw;
  }
  activation.stack_ = before;
}

void Activation::receiveFromC(const Routine& routine, void** arguments) {
  const CallShape& shape = *routine.shape;
  resume(pushFrame(routine, routine.location), routine.steps.data());
  for (size_t i = 0; i < shape.parameters.size(); i++) {
    const CallShape::Item& item = shape.parameters[i];
    const Operand& parameter = routine.parameters[i];
    if (!isAggregate(item.type)) {
      write(parameter, wordAt(*arguments++));
      continue;
    }
    uint8_t* const copy = frame_->at(parameter.value);
    if (item.isInMemory) std::memcpy(copy, *arguments++, item.size);
    for (size_t word = 0; word < item.wordCount; word++)
      std::memcpy(copy + word * wordSize, *arguments++, wordSize);
    write(parameter, numberOf(copy));
  }
  if (!shape.isVariadic) return;

  VariadicList& list = frame_->variadics;
  list.registers = allocate(VariadicList::floatsEnd, 16, routine.location);
  list.integerOffset -= 8 * shape.freeIntegers;
  list.floatOffset -= 16 * shape.freeFloats;
  for (uint32_t offset = list.integerOffset; offset < VariadicList::integersEnd; offset += 8)
    std::memcpy(list.registers + offset, *arguments++, wordSize);
  for (uint32_t offset = list.floatOffset; offset < VariadicList::floatsEnd; offset += 16)
    std::memcpy(list.registers + offset, *arguments++, wordSize);
  list.overflow = static_cast<uint8_t*>(*arguments);
}

// A longjmp sets the frame and the next step, and then lands here.
const Step& Activation::runFromLanding() {
  sigsetjmp(landing_, 0);
  return run();
}

void Activation::returnToC(const Step& step, void* result, void** arguments) {
  const CallShape& shape = *frame_->routine->shape;
  if (shape.isResultInMemory || shape.hasResultAddress()) std::memcpy(result, arguments[0], wordSize);
  auto* const results =
      shape.isResultInMemory ? pointerOf(wordAt(arguments[0])) : static_cast<uint8_t*>(result);
  for (uint32_t i = 0; i < step.useCount; i++) {
    if (step.uses[i].isUndefined()) continue;
    const CallShape::Item& item = shape.results[i];
    const int64_t value = widened(read(step.uses[i]), item);
    if (isAggregate(item.type)) {
      std::memmove(results + item.offset, pointerOf(value), item.size);
    } else {
      std::memcpy(results + item.offset, &value, step.useCount == 1 ? wordSize : item.size);
    }
  }
}

}  // namespace usm::interpreter
