// A short write is straight code, and a long one a call. One that is volatile or may not call is a loop
// instead: a function of the same module could be inlined, and its accesses are not volatile.
#include "formats/llvm/translate/memory_intrinsics.h"

#include <algorithm>

#include "engine/code/runtime_symbols.h"
#include "formats/llvm/translate/calls.h"
#include "formats/llvm/translate/locals.h"

namespace usm::llvm {
namespace {

using namespace portable;

// The back end copies this much without a call.
constexpr uint64_t longestStraightCopy = 128;
constexpr uint64_t longestStraightFill = 64;

class BlockWriter {
 public:
  BlockWriter(const Emitter& out, const BlockWrite& write)
      : out_(out), write_(write), access_{.isVolatile = write.isVolatile} {}

  void run() {
    const bool fills = write_.kind == BlockWrite::Kind::Fill;
    const uint64_t size = write_.size.isImmediate() ? write_.size.value : UINT64_MAX;
    const bool isShort = size <= (fills ? longestStraightFill : longestStraightCopy);
    if (size == 0) return;
    if (isShort && write_.kind == BlockWrite::Kind::Copy && !write_.isVolatile) {
      out_.add(Blit, {}, {write_.destination, write_.source, write_.size});
    } else if (isShort && (fills || write_.isVolatile)) {
      writeStraight(size);
    } else if (write_.kind == BlockWrite::Kind::Move || (write_.mayCall && !write_.isVolatile)) {
      callLibrary();
    } else {
      const Operand pattern = fills ? repeatedByte() : Operand();
      const Operand done = out_.compute(core::Copy, Type::I64, {word(0)});
      writeInLoop(integerType(8 * static_cast<unsigned>(widestAccess())), pattern, done);
      writeInLoop(Type::I8, pattern, done);
    }
  }

 private:
  // What is volatile may be a device, for which no system can emulate a misaligned access.
  uint64_t widestAccess() const {
    const bool isStrict = write_.isVolatile && out_.context.facts.mayTrapOnMisalignment;
    return isStrict ? std::min(write_.alignment, 8U) : 8;
  }

  Operand repeatedByte() const {
    constexpr uint64_t eachByte = 0x0101010101010101;
    const Operand byte = out_.resize(write_.source, Type::I64);
    return byte.isImmediate() ? word(static_cast<int64_t>(eachByte * byte.value))
                              : out_.binary(Mul, byte, int64_t{eachByte});
  }

  // All reads come first, as the ranges of a move may overlap.
  void writeStraight(uint64_t size) const {
    const Operand pattern = write_.kind == BlockWrite::Kind::Fill ? repeatedByte() : Operand();
    std::vector<std::pair<uint64_t, Operand>> pieces;
    for (uint64_t done = 0; done < size; done += bytesOf(pieces.back().second.type)) {
      const Type type =
          integerType(8 * static_cast<unsigned>(std::bit_floor(std::min(size - done, widestAccess()))));
      pieces.emplace_back(done, pattern.isNone()
                                    ? out_.loadPart(type, out_.offset(write_.source, done), access_)
                                    : out_.resize(pattern, type));
    }
    for (const auto& [offset, value] : pieces)
      out_.storePart(out_.offset(write_.destination, offset), value, access_);
  }

  // Advances `done` by whole values of the type, while they fit.
  void writeInLoop(Type type, const Operand& pattern, const Operand& done) const {
    const BlockId test = out_.function->addBlock();
    const BlockId body = out_.function->addBlock();
    const BlockId end = out_.function->addBlock();
    out_.jump(test);
    out_.locals.continueIn(test);
    const Operand fits = out_.binary(UGe, out_.binary(Sub, write_.size, done), int64_t{bytesOf(type)});
    out_.add(JumpNotZero, {}, {fits, Operand::of(body), Operand::of(end)});
    out_.locals.continueIn(body);
    const Operand value = pattern.isNone()
                              ? out_.loadPart(type, out_.binary(Add, write_.source, done), access_)
                              : out_.resize(pattern, type);
    out_.storePart(out_.binary(Add, write_.destination, done), value, access_);
    out_.add(Add, {done}, {done, word(bytesOf(type))});
    out_.jump(test);
    out_.locals.continueIn(end);
  }

  void callLibrary() const {
    const IrType* pointer = &out_.types.pointer;
    const Value second = write_.kind == BlockWrite::Kind::Fill
                             ? Value{out_.types.integer(32), out_.resize(write_.source, Type::I32)}
                             : Value{pointer, write_.source};
    const std::array arguments{Value{pointer, write_.destination}, second,
                               Value{out_.types.integer(64), write_.size}};
    constexpr std::array names{runtime::copyMemory, runtime::moveMemory, runtime::fillMemory};  // by Kind
    if (write_.isVolatile) out_.add(Barrier, {}, {write_.destination, write_.source});
    callRoutine(out_, names.at(static_cast<size_t>(write_.kind)), pointer, arguments,
                {.isNoBuiltin = write_.isVolatile});
    if (write_.isVolatile) out_.add(Barrier, {}, {write_.destination, write_.source});
  }

  const Emitter& out_;
  const BlockWrite& write_;
  const MemoryAccess access_;
};

}  // namespace

void emitBlockWrite(const Emitter& out, const BlockWrite& write) { BlockWriter(out, write).run(); }

}  // namespace usm::llvm
