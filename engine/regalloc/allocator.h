#pragma once

#include <optional>

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"
#include "engine/pipeline/pass.h"

namespace usm {

// The instructions that an allocator adds. None may change the flags or any other allocatable register.
class MoveEmitter {
 public:
  virtual ~MoveEmitter() = default;

  // Within one bank. Either may be the stack pointer or another register that is not allocatable.
  virtual void move(const Inserter& at, MachineRegister to, MachineRegister from) const = 0;
  // For a target whose `move` does not carry all of every vector.
  virtual void moveVector(const Inserter& at, MachineRegister to, MachineRegister from, Type /*type*/) const {
    move(at, to, from);
  }
  virtual void loadInteger(const Inserter& at, MachineRegister to, const Operand& immediate) const = 0;
  // The target's rows that move all of spillSlotFor(type). Their operands are a register and an address.
  virtual size_t reloadRow(Type type) const = 0;
  virtual size_t spillRow(Type type) const = 0;
  // The row of the same name that has an address, a base and an index, in the place of that register use. The
  // address will be spillSlotFor(the use's type), and the row must need no more bytes or alignment than that.
  virtual std::optional<Opcode> memoryFormOf(const Function& /*function*/, InstructionId /*id*/,
                                             size_t /*use*/) const {
    return std::nullopt;
  }
};

// An integer is spilled with all of its register, because selectors rely on how a narrow one is extended.
constexpr Slot spillSlotFor(Type type) {
  return isVector(type) && bytesOf(type) > 8 ? Slot{bytesOf(type), 16} : Slot{8, 8};
}

// Takes a machine function in SSA form, or one that is finished code, to machine registers and slots. The
// context says whether to do that quickly or well, and whether to fill in Function::valueLocations. No value
// is given one of the `withheld` registers.
void runAllocator(Function& function, const MoveEmitter& emitter, PassContext& context,
                  RegisterMask withheld = 0);

}  // namespace usm
