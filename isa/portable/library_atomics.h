#pragma once

#include "isa/portable/builder.h"

// For the atomics that hardware cannot do in one step, which gcc and clang leave to libatomic. It may use a
// lock, so every access to such an object has to go through it.
namespace usm::portable {

// These are sequentially consistent, take integers of whole bytes at any address, and give what they read.
Operand loadThroughLibrary(const Builder& at, Type type, const Operand& address);
Operand swapThroughLibrary(const Builder& at, const Operand& address, const Operand& expected,
                           const Operand& desired);

// What an atomic update leaves in memory.
Operand updatedValue(const Builder& builder, Opcode update, const Operand& old, const Operand& operand);

}  // namespace usm::portable
