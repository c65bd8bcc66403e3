#include "engine/debug/location_expressions.h"

#include "engine/code/unwinding.h"
#include "engine/debug/dwarf_operations.h"
#include "engine/plugin/target.h"

namespace usm {
namespace {

constexpr unsigned shortRegisterCount = 32;  // those whose number is part of the operation

void putRegister(std::string& bytes, const Function& function, MachineRegister reg, char first,
                 char general) {
  const unsigned number = function.isa->target->unwinding->dwarfNumber(reg);
  bytes += number < shortRegisterCount ? static_cast<char>(first + number) : general;
  if (number >= shortRegisterCount) putUnsigned(bytes, number);
}

// A machine register plus a displacement. One in the frame counts from the CFA if it can, which holds in the
// prologue too.
std::string addressOf(const Function& function, const Operand& sum, bool isInFrame) {
  const RegisterFile& file = function.isa->target->registerFile();
  const ValueLocations& frame = function.valueLocations;
  const std::optional<int64_t> depth = !isInFrame                    ? std::nullopt
                                       : sum.id == file.stackPointer ? frame.stackDepth
                                                                     : frame.frameDepth;
  std::string bytes;
  depth ? bytes.push_back(operation::FrameBase)
        : putRegister(bytes, function, sum.machineRegister(), operation::FirstBaseRegister,
                      operation::BaseRegister);
  putSigned(bytes, sum.value - depth.value_or(0));
  return bytes;
}

// `bytes` push the note's value.
std::string finish(std::string bytes, const VariableNote& note) {
  bytes += note.operations;
  if (note.kind == VariableNote::Kind::Value) bytes += operation::StackValue;
  return bytes;
}

}  // namespace

std::string describeFixedValue(const Function& function, const VariableNote& note) {
  const Operand& value = note.value;
  if (value.isMachine() && function.isa->target->unwinding != nullptr)
    return finish(addressOf(function, value, true), note);
  if (!value.isImmediate() || isVector(value.type)) return {};
  std::string bytes;
  if (isWide(value.type)) {
    if (note.kind != VariableNote::Kind::Value || !note.operations.empty()) return {};
    bytes += operation::ImplicitValue;
    putUnsigned(bytes, bytesOf(value.type));
    for (unsigned i = 0; i < bytesOf(value.type); i++)
      bytes += static_cast<char>(value.value >> std::min(8 * i, 63U));
    return bytes;
  }
  const bool isSigned = value.value < 0 && value.type == Type::I64;
  bytes += isSigned ? operation::SignedConstant : operation::UnsignedConstant;
  isSigned ? putSigned(bytes, value.value) : putUnsigned(bytes, zeroExtend(value.value, bitsOf(value.type)));
  return finish(std::move(bytes), note);
}

std::string describeValueIn(const Function& function, const VariableNote& note,
                            const ValueLocations::Range& place) {
  const Type type = note.value.type;
  const bool isInMemory = place.kind == ValueLocations::Kind::Memory;
  if (function.isa->target->unwinding == nullptr || !place.place.isMachine() || isWide(type)) return {};
  std::string bytes;
  if (note.kind == VariableNote::Kind::Value && note.operations.empty() &&
      bitsOf(type) == 8 * bytesOf(type)) {
    if (isInMemory) return addressOf(function, place.place, true);
    putRegister(bytes, function, place.place.machineRegister(), operation::FirstRegister,
                operation::Register);
    return bytes;
  }
  if (!isInteger(type)) return {};
  bytes = addressOf(function, isInMemory ? place.place : place.place.withValue(0), isInMemory);
  if (isInMemory) {
    bytes += operation::DerefSize;
    bytes += static_cast<char>(bytesOf(type));
  }
  // The rest of a narrow integer's register holds anything.
  if (type != Type::I64) {
    bytes += operation::UnsignedConstant;
    putUnsigned(bytes, zeroExtend(-1, bitsOf(type)));
    bytes += operation::And;
  }
  return finish(std::move(bytes), note);
}

}  // namespace usm
