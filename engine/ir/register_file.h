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

struct RegisterFile {
  template <class T>
  using PerBank = std::array<T, allocatableBankCount>;

  std::span<const MachineRegisterInfo> registers;
  PerBank<RegisterMask> allocatable{};  // with the frame pointer, which only a dynamic frame takes away
  RegisterMask calleeSaved = 0;
  RegisterMask compact = 0;  // those with shorter encodings, if that varies
  MachineRegister stackPointer = noMachineRegister;
  MachineRegister framePointer = noMachineRegister;
  // In the convention's order, for machine code that leaves the registers of a call unsaid.
  PerBank<std::span<const MachineRegister>> arguments;
  PerBank<std::span<const MachineRegister>> results;
  RegisterMask hiddenArguments = 0;  // what else a callee may read

  RegisterMask allAllocatable() const { return allocatable[0] | allocatable[1]; }
  bool survivesCalls(MachineRegister reg) const {
    return reg == stackPointer || (maskOf(reg) & calleeSaved) != 0;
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
