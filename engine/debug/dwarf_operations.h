#pragma once

#include <cstdint>
#include <string>

#include "engine/support/leb128.h"

namespace usm {

// Of DWARF 5, section 7.7.1: those that describe where a variable is.
namespace operation {
constexpr char Address = 0x03;
constexpr char Deref = 0x06;
constexpr char Constant8 = 0x0E;
constexpr char UnsignedConstant = 0x10;
constexpr char SignedConstant = 0x11;
constexpr char Duplicate = 0x12;
constexpr char And = 0x1A;
constexpr char Minus = 0x1C;
constexpr char Plus = 0x22;
constexpr char PlusConstant = 0x23;
constexpr char FirstRegister = 0x50;
constexpr char FirstBaseRegister = 0x70;
constexpr char Register = '\x90';
constexpr char FrameBase = '\x91';
constexpr char BaseRegister = '\x92';
constexpr char Piece = '\x93';
constexpr char DerefSize = '\x94';
constexpr char FormThreadAddress = '\x9B';
constexpr char CallFrameCfa = '\x9C';
constexpr char BitPiece = '\x9D';
constexpr char ImplicitValue = '\x9E';
constexpr char StackValue = '\x9F';
}  // namespace operation

// Ends a piece of that many bits.
inline void appendPiece(std::string& expression, uint64_t bits) {
  expression += bits % 8 == 0 ? operation::Piece : operation::BitPiece;
  putUnsigned(expression, bits % 8 == 0 ? bits / 8 : bits);
  if (bits % 8 != 0) putUnsigned(expression, 0);
}

// After pieces that cover `done` of a variable's bits. Without a last, empty one, gdb makes up the rest.
inline void finishPieces(std::string& expression, uint64_t done, uint64_t bits) {
  if (done != 0 && done < bits) appendPiece(expression, bits - done);
}

}  // namespace usm
