#pragma once

#include <optional>

#include "engine/ir/function.h"

namespace usm {

// The instructions that an allocator adds. None may change the flags or any other allocatable register.
// A slot has 16 bytes for a V128 and 8 for any other type, and an integer is moved whole.
class MoveEmitter {
 public:
  virtual ~MoveEmitter() = default;

  // Within one bank. Either may be the stack pointer or another register that is not allocatable.
  virtual void move(const Inserter& at, MachineRegister to, MachineRegister from) const = 0;
  virtual void load(const Inserter& at, Type type, MachineRegister to, SlotId from) const = 0;
  virtual void store(const Inserter& at, Type type, SlotId to, MachineRegister from) const = 0;
  virtual void loadInteger(const Inserter& at, MachineRegister to, const Operand& immediate) const = 0;
  // The row of the same name that has an address, a base and an index, in the place of that register use.
  virtual std::optional<Opcode> memoryFormOf(const Function& /*function*/, InstructionId /*id*/,
                                             size_t /*use*/) const {
    return std::nullopt;
  }
};

constexpr Slot spillSlotFor(Type type) { return type == Type::V128 ? Slot{16, 16} : Slot{8, 8}; }

}  // namespace usm
