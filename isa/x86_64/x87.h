#pragma once

#include "isa/x86_64/emit.h"

namespace usm::x86_64 {

// Writes the machine code of one function's f80 instructions. Each leaves the x87 stack as it found it,
// but for the two that carry a result across a return: see lowering.h.
class X87Writer {
 public:
  explicit X87Writer(bool hasAvx = false) : hasAvx_(hasAvx) {}

  // `value` is the register that the instruction converts or defines, if any; its other operands are
  // addresses.
  void write(const Inserter& at, Opcode opcode, const Operand& value, std::span<const Address> addresses);

 private:
  void emit(Op op) const { emitAt(at_, rowFor(op), {}, {}); }
  void access(Op op, const Address& address, Size size = Size::Q) const {
    emitAt(at_, rowFor(op, size), {}, {address.base, address.index});
  }
  size_t moveOf(Type type, Shape shape) const;
  Address scratch(int64_t offset = 0);
  Operand flagAsInteger(Cc cc) const;
  void compare(const Operand& result) const;
  void push(const Operand& value);
  void pop(const Operand& result);
  void popInteger();

  bool hasAvx_;
  Inserter at_;
  SlotId scratch_;  // the x87 unit reaches other registers only through memory
};

}  // namespace usm::x86_64
