#pragma once

#include "engine/ir/register_file.h"

namespace usm::aarch64 {

// The low five bits are the hardware's number, except for the zero register, which shares 31 with %sp.
enum : MachineRegister {
  X0 = 0,
  ResultAddress = 8,  // of an aggregate that is returned in memory
  Environment = 9,
  Scratch = 16,  // the frame's, for offsets that no immediate reaches
  X17 = 17,
  FramePointer = 29,
  Link = 30,
  Sp = 31,
  V0 = 32,
  Zero = V0 + 32,
  Flags,
};

constexpr RegisterMask floatRegisters = ~RegisterMask{0} << V0;

const RegisterFile& registerFile();

}  // namespace usm::aarch64
