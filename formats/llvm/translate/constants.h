#pragma once

#include "formats/llvm/translate/emitter.h"

namespace usm::llvm {

// Reads constants, for a global's initialiser or inside a function. undef and poison are zero.
class ConstantReader {
 public:
  static constexpr unsigned depthLimit = 256;

  // For initialisers.
  ConstantReader(Scanner& scanner, ModuleIndex& index) : scanner_(scanner), index_(index), growing_(&index) {}
  // What cannot be folded becomes instructions.
  ConstantReader(Scanner& scanner, const Emitter& out, BlockNumbers& ownBlocks)
      : scanner_(scanner), index_(out.index), out_(&out), ownBlocks_(&ownBlocks) {}

  Number readScalar(const IrType* type);  // of at most 128 bits
  Value readValue(const IrType* type);
  void readInitialiser(const IrType* type, Data& data);
  // Reads distances from the table to other globals, and stores the addresses of those.
  void readRelativeTable(const IrType* type, Data& data);
  // The address of a global that has been looked up.
  Operand addressOf(const Global& global, std::string_view name, Location location) const;

 private:
  void read(const IrType* type, uint64_t offset);
  void readMembers(const IrType* type, uint64_t offset);
  void readBytes(const IrType* type, uint64_t offset);
  void put(const Operand& part, uint64_t offset);
  void expectType(const IrType* type);
  bool acceptZero();

  Number readFloat(const IrType* type);
  Number readExpression(const IrType* type);
  Number readTypedScalar();
  Number readCast(const IrType* type);
  Number readArithmetic(Opcode opcode, const IrType* type);
  Number readElementAddress();
  Number readBlockAddress();
  Operand fold(Opcode opcode, const Operand& left, const Operand& right, Location location) const;
  const Emitter& requireFunction(Location location) const;

  Scanner& scanner_;
  const ModuleIndex& index_;
  ModuleIndex* growing_ = nullptr;
  const Emitter* out_ = nullptr;
  BlockNumbers* ownBlocks_ = nullptr;
  Data* data_ = nullptr;
  unsigned depth_ = 0;
};

}  // namespace usm::llvm
