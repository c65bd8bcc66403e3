#pragma once

#include <optional>

#include "formats/llvm/text/module_index.h"
#include "formats/llvm/translate/constant_expressions.h"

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
  Pieces readMask();  // of a shufflevector, with its type
  Data readInitialiser(const IrType* type);

 private:
  void read(const IrType* type, uint64_t offset);
  void readMembers(const IrType* type, uint64_t offset);
  void expectType(const IrType* type);
  bool acceptUndefined() { return scanner_.acceptWord("undef") || scanner_.acceptWord("poison"); }
  bool acceptZero() { return scanner_.acceptWord("zeroinitializer") || acceptUndefined(); }
  void enterExpression(Location location);
  static std::optional<IntegerOperation> operationNamed(std::string_view name);
  [[noreturn]] void failExpression(std::string_view name, const IrType* type);

  Constant readFloat(const IrType* type);
  Constant readExpression(const IrType* type);
  Constant readTypedScalar();
  Constant readArithmetic(IntegerOperation operation, const IrType* type);
  Constant readElementAddress();
  Constant readBlockAddress();

  // vector_constant_parser.cpp. These take scalars too.
  using Typed = TypedPieces;
  Pieces readPieces(const IrType* type);
  void appendPieces(const IrType* type, Pieces& pieces);
  Typed readOperand(bool needsLanes = true);
  Pieces readOperandOf(const IrType* type);
  Typed readVectorExpression(std::string_view name, const IrType* type);
  Typed readCast(const IrType* type, bool isBitcast);
  Typed readLaneArithmetic(IntegerOperation operation, const IrType* type);
  Typed readLaneAddresses(const IrType* type);
  Typed readLaneAccess(bool inserts);
  Typed readShuffle();

  Scanner& scanner_;
  const ModuleIndex& index_;
  TypeStore& types_ = index_.context.types;
  ConstantBuilder builder_;
  ModuleIndex* growing_ = nullptr;     // outside a function
  BlockNumbers* ownBlocks_ = nullptr;  // inside one
  unsigned depth_ = 0;
};

}  // namespace usm::llvm
