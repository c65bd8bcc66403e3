#pragma once

#include "engine/ir/register_file.h"

namespace usm::riscv64 {

constexpr uint32_t wordSize = 8;

// The low five bits are the hardware's number.
enum : MachineRegister {
  Zero,
  Ra,
  Sp,
  Gp,
  Tp,
  T0,
  T1,
  T2,
  S0,
  A0 = 10,
  A7 = 17,
  T3 = 28,
  T4,
  T5,
  T6,
  F0,
  Fa0 = F0 + A0
};

// Never allocated: instructions that stand for several may overwrite it.
constexpr MachineRegister scratch = T6;
// The convention `fast` passes its twelfth word in the scratch register. Until the frame is built, this one
// stands for it.
constexpr MachineRegister lastFastArgument = T2;
constexpr bool isFast(const Convention& convention) { return convention.name == "fast"; }

// x8 to x15 and f8 to f15, which the compressed instructions name with three bits.
constexpr RegisterMask compactRegisters = 0x0000'FF00'0000'FF00;
constexpr bool isCompact(MachineRegister reg) { return (compactRegisters & maskOf(reg)) != 0; }

const RegisterFile& registerFile();

}  // namespace usm::riscv64
