#pragma once

#include "engine/ir/register_file.h"

namespace usm::x86_64 {

// The low four bits are the hardware's number.
enum : MachineRegister {
  Rax,
  Rcx,
  Rdx,
  Rbx,
  Rsp,
  Rbp,
  Rsi,
  Rdi,
  R8,
  R9,
  R10,
  R11,
  R12,
  R13,
  R14,
  R15,
  Xmm0,
  Flags = Xmm0 + 16
};

constexpr MachineRegister xmm(unsigned number) { return static_cast<MachineRegister>(Xmm0 + number); }

const RegisterFile& registerFile();

}  // namespace usm::x86_64
