#pragma once

#include "formats/llvm/translate/emitter.h"

namespace usm::llvm {

// A call of llvm.memcpy, llvm.memmove or llvm.memset.
struct BlockWrite {
  enum class Kind : uint8_t { Copy, Move, Fill };

  Kind kind;
  Operand destination;
  Operand source;  // for a fill, the byte
  Operand size;
  uint32_t alignment = 1;  // of both addresses
  bool isVolatile = false;
  bool mayCall = true;  // the C library
};

void emitBlockWrite(const Emitter& out, const BlockWrite& write);

}  // namespace usm::llvm
