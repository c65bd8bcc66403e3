#pragma once

#include <cstdint>

namespace usm {

// Of DWARF 5, section 7.7.1: those that describe where a variable is.
namespace operation {
enum : uint8_t {
  Deref = 0x06,
  UnsignedConstant = 0x10,
  SignedConstant = 0x11,
  And = 0x1A,
  Plus = 0x22,
  PlusConstant = 0x23,
  FirstRegister = 0x50,
  FirstBaseRegister = 0x70,
  Register = 0x90,
  FrameBase = 0x91,
  BaseRegister = 0x92,
  Piece = 0x93,
  DerefSize = 0x94,
  BitPiece = 0x9D,
  ImplicitValue = 0x9E,
  StackValue = 0x9F,
};
}

}  // namespace usm
