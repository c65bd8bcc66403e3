#pragma once

#include "formats/llvm/text/module_index.h"
#include "formats/llvm/translate/constants.h"

namespace usm::llvm {

// Reads constants, for a global's initialiser or inside a function.
class ConstantParser {
 public:
  ConstantParser(Scanner& scanner, ModuleIndex& index)
      : scanner_(scanner), index_(index), builder_(index.context), growing_(&index) {}
  ConstantParser(Scanner& scanner, const ModuleIndex& index, const ConstantBuilder& ofFunction,
                 BlockNumbers& ownBlocks)
      : scanner_(scanner), index_(index), builder_(ofFunction), ownBlocks_(&ownBlocks) {}

  Constant readScalar(const IrType* type);  // of at most 128 bits
  Value readValue(const IrType* type);
  Data readInitialiser(const IrType* type);
  // Reads distances from the table to other globals, and stores the addresses of those.
  Data readRelativeTable(const Global& table, const IrType* type);

 private:
  void read(const IrType* type, uint64_t offset);
  void readMembers(const IrType* type, uint64_t offset);
  void expectType(const IrType* type);
  bool acceptZero();

  Constant readFloat(const IrType* type);
  Constant readExpression(const IrType* type);
  Constant readTypedScalar();
  Constant readCast(const IrType* type);
  Constant readArithmetic(IntegerOperation operation, const IrType* type);
  Constant readElementAddress();
  Constant readBlockAddress();

  Scanner& scanner_;
  const ModuleIndex& index_;
  TypeStore& types_ = index_.context.types;
  ConstantBuilder builder_;
  ModuleIndex* growing_ = nullptr;     // outside a function
  BlockNumbers* ownBlocks_ = nullptr;  // inside one
  unsigned depth_ = 0;
};

}  // namespace usm::llvm
