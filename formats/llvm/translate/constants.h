#pragma once

#include "formats/llvm/translate/emitter.h"
#include "formats/llvm/translate/operations.h"

namespace usm::llvm {

// A scalar constant of at most 128 bits.
struct Constant {
  static Constant of(const IrType* type, Bits128 bits);

  const IrType* type = nullptr;
  // Its first 64 bits: a number, an address, or in a function a register. A lane may also be undefined.
  Operand low;
  uint64_t high = 0;
  SymbolId origin;  // in an initialiser: a global whose address is taken off `low`
};

// Any scalar or vector constant, as scalars laid end to end: one for each lane, or for each word of a lane of
// more than 128 bits.
using Pieces = std::vector<Constant>;

// Checks the mask of a shufflevector on two vectors of the type. An undefined index is portable::anyLane.
std::vector<int> indicesOf(const Pieces& mask, const IrType* type, Location location);

// For an expression that an initialiser cannot have.
[[noreturn, gnu::cold]] void failInData(Location location);

// A getelementptr, while its indices are taken.
struct ElementAddress {
  const IrType* type = nullptr;  // what the next index steps into, or over if it is the first
  Operand address;
  uint64_t offset = 0;  // yet to be added
  bool isAtFirstIndex = true;
  Operand lanes;  // a vector that is yet to be added too, if the base or an index is one
};

// Evaluates constants, for a global's initialiser or inside a function. undef and poison are zero,
// except in a portable vector, where they spare the work of filling a lane.
class ConstantBuilder {
 public:
  static constexpr unsigned depthLimit = 256;  // of the nesting of expressions, which a reader checks

  // For initialisers.
  explicit ConstantBuilder(const ModuleContext& context) : context_(context) {}
  // What cannot be folded becomes instructions.
  explicit ConstantBuilder(const Emitter& out) : context_(out.context), out_(&out) {}

  // Expressions.
  Constant addressOf(const Global& global, Location location) const;
  // `number` is from 1, and is the one that the function's indirectbr has for the block.
  Constant blockAddress(const Global& function, uint32_t number, Location location) const;
  // Whether it looks like the address of one of this function's blocks.
  static bool mayBeBlockAddress(const Value& value, SymbolId function);
  // Any cast that keeps the low bits: trunc, ptrtoint, inttoptr and bitcast.
  Constant cast(const Constant& from, const IrType* type, Location location) const;
  Constant binary(IntegerOperation operation, const Constant& left, const Constant& right,
                  Location location) const;
  Pieces bitcast(const Pieces& from, const IrType* type, Location location) const;
  // It leaves no offset to add.
  void addIndex(ElementAddress& element, const Constant& index, Location location) const;

  Pieces zeros(const IrType* type) const;

  // In a function.
  Value valueOf(const Constant& constant) const;

  // Any other constant is put together from its pieces, in the order of their offsets.
  void startValue(const IrType* type);
  Value finishValue(const IrType* type) const;
  void startData(Data& data) { data_ = &data; }
  void finishData(const IrType* type) const { data_->appendZeros(type->size - data_->size); }
  void put(const Constant& constant, uint64_t offset) const;
  void put(const IrType* type, const Pieces& pieces, uint64_t offset, Location location) const;
  void putZeros(const IrType* type, bool isUndefined) const;
  void putBytes(std::string_view bytes, uint64_t offset) const;

 private:
  Operand fold(Opcode opcode, const Operand& left, const Operand& right, Location location) const;
  const Emitter& requireFunction(Location location) const;
  Operand vectorOf(const IrType* type, const Pieces& lanes) const;
  void putPart(const Operand& part, uint64_t offset) const;
  void putDistance(const Constant& distance) const;
  void appendWord(uint64_t value, unsigned bits) const;

  const ModuleContext& context_;
  const Emitter* out_ = nullptr;
  Data* data_ = nullptr;
  size_t firstPart_ = 0;
  Operand room_;  // of a large value
};

}  // namespace usm::llvm
