#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "engine/ir/opcode.h"

namespace usm {

// A set of the machine registers numbered below 64, which all allocatable ones are.
using RegisterMask = uint64_t;

constexpr RegisterMask maskOf(MachineRegister reg) { return reg < 64 ? RegisterMask{1} << reg : 0; }
constexpr RegisterMask maskOf(std::span<const MachineRegister> registers) {
  RegisterMask mask = 0;
  for (const MachineRegister reg : registers) mask |= maskOf(reg);
  return mask;
}
constexpr MachineRegister lowestOf(RegisterMask mask) {
  return static_cast<MachineRegister>(std::countr_zero(mask));
}

// for (MachineRegister reg : RegistersIn{mask})
struct RegistersIn {
  RegisterMask mask;

  MachineRegister operator*() const { return lowestOf(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator!=(RegistersIn other) const { return mask != other.mask; }
  RegistersIn begin() const { return *this; }
  static RegistersIn end() { return {0}; }
};

struct MachineRegisterInfo {
  std::string_view name;    // in USM text, without the %
  Type type = Type::I64;    // all that it can hold
  bool isConstant = false;  // a zero register: never renamed
};

// The conventions that code can name, by Signature::convention and CallSite::convention.
constexpr std::array<std::string_view, 5> conventionNames{"c", "fast", "cold", "preserve_most",
                                                          "preserve_none"};

// The registers of a calling convention. How values are classified and laid on the stack is the target's own
// business, and is the same for all of its conventions.
struct Convention {
  // By bank, in the order in which they are taken.
  using Registers = std::array<std::span<const MachineRegister>, allocatableBankCount>;

  std::string_view name;  // empty if the target lacks it
  Registers arguments{};
  Registers results{};
  RegisterMask hiddenArguments = 0;  // what else a callee may read
  RegisterMask preserved = 0;        // by a callee; never one that can hold a result
  unsigned preservedFloatBits = 0;   // the low part that it keeps of those in the float bank
  // What a callee has to preserve too, unless it holds a result. Our callers do not count on these, which a
  // linker's stubs may change.
  RegisterMask alsoRestored = 0;

  RegisterMask argumentMask() const { return maskOf(arguments[0]) | maskOf(arguments[1]); }
  RegisterMask resultMask() const { return maskOf(results[0]) | maskOf(results[1]); }
  // Within the type's bank, these are the registers in which all of such a value survives a call.
  RegisterMask preservedFor(Type type) const {
    return isInteger(type) || bitsOf(type) <= preservedFloatBits ? preserved : 0;
  }
};

struct RegisterFile {
  template <class T>
  using PerBank = std::array<T, allocatableBankCount>;

  std::span<const MachineRegisterInfo> registers;
  PerBank<RegisterMask> allocatable{};  // with the frame pointer, which only a dynamic frame takes away
  RegisterMask compact = 0;             // those with shorter encodings, if that varies
  MachineRegister stackPointer = noMachineRegister;
  MachineRegister framePointer = noMachineRegister;
  // In the order of conventionNames. The first is that of C on the target's system.
  std::span<const Convention> conventions;

  const Convention& cConvention() const { return conventions[0]; }
  RegisterMask allAllocatable() const { return allocatable[0] | allocatable[1]; }
  // At least in part.
  bool survives(MachineRegister reg, const Convention& callee) const {
    return reg == stackPointer || (maskOf(reg) & callee.preserved) != 0;
  }
  Bank bankOf(MachineRegister reg) const { return usm::bankOf(registers[reg].type); }

  MachineRegister find(std::string_view name) const {
    for (size_t i = 0; i < registers.size(); i++) {
      if (registers[i].name == name) return static_cast<MachineRegister>(i);
    }
    return noMachineRegister;
  }
};

}  // namespace usm
