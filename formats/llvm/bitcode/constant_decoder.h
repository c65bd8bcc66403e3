#pragma once

#include "formats/llvm/bitcode/module_index.h"
#include "formats/llvm/translate/constant_expressions.h"

namespace usm::llvm::bitcode {

// Evaluates constants, for a global's initialiser or inside a function. They are given by their numbers as
// values, and an error is blamed on their user.
class ConstantDecoder {
 public:
  struct Found {
    const ConstantTable& table;
    const ConstantTable::Entry& entry;
    const IrType* type;
  };

  explicit ConstantDecoder(ModuleIndex& index)
      : index_(index), builder_(index.context), budget_(index.budget), growing_(&index) {}
  ConstantDecoder(const ModuleIndex& index, const ConstantBuilder& ofFunction, const ConstantTable& own,
                  BlockNumbers& ownBlocks, Budget& budget)
      : index_(index), builder_(ofFunction), budget_(budget), own_(&own), ownBlocks_(&ownBlocks) {}

  void setUser(Location location) { location_ = location; }
  Found find(uint64_t number) const;
  Found find(uint64_t number, const IrType* type) const;
  std::span<const uint64_t> membersOf(const Found& aggregate) const;
  Operands operandsOf(const Found& found) const { return {found.table.operandsOf(found.entry), location_}; }

  Constant readScalar(uint64_t number, const IrType* type) { return readScalar(find(number, type)); }
  Value readValue(uint64_t number, const IrType* type);
  Pieces readMask(uint64_t number);
  Data readInitialiser(uint64_t number, const IrType* type);

 private:
  // constant_decoder.cpp
  void read(const Found& found, uint64_t offset);
  Constant readScalar(const Found& found);
  Constant readNumber(const Found& found, const IrType* type) const;
  Constant elementOf(const Found& data, uint64_t index) const;
  Pieces readPieces(const Found& found);
  void appendPieces(const Found& found, Pieces& pieces);
  void appendNumber(const Found& found, Pieces& pieces) const;
  [[noreturn]] void failUnfit() const { failMalformed(location_, "a constant does not fit its type"); }

  // expression_decoder.cpp
  void enterExpression();
  Constant readScalarExpression(const Found& found);
  Constant readElementAddress(const Found& found);
  Constant readBlockAddress(const Found& found);
  TypedPieces readLaneExpression(const Found& found);
  TypedPieces readOperand(const Found& found, bool needsLanes = true);
  Constant readScalarOperand(const Found& found);
  Found takeTyped(Operands& operands) const;
  const IrType* takeAddressHead(const Found& found, Operands& operands) const;
  IntegerOperation takeOperation(Operands& operands) const;

  const ModuleIndex& index_;
  TypeStore& types_ = index_.context.types;
  ConstantBuilder builder_;
  Budget& budget_;
  ModuleIndex* growing_ = nullptr;      // outside a function
  const ConstantTable* own_ = nullptr;  // inside one
  BlockNumbers* ownBlocks_ = nullptr;
  Location location_;
  unsigned depth_ = 0;
};

}  // namespace usm::llvm::bitcode
