#pragma once

#include "formats/llvm/bitcode/bit_stream.h"
#include "formats/llvm/translate/module_context.h"

namespace usm::llvm::bitcode {

// An alignment is stored as its logarithm plus 1. This gives 0 for none.
inline uint32_t alignmentOfStorage(uint64_t code, Location location) {
  if (code > std::bit_width(uint64_t{TypeTable::alignmentLimit}))
    fail(location, "an alignment must be a power of two, and at most {}", TypeTable::alignmentLimit);
  return uint32_t{1} << code >> 1;
}

struct FunctionType {
  uint32_t result = 0;
  std::vector<uint32_t> parameters;
  bool isVariadic = false;
};

// A module's types, by number. It also lists those that only skipped declarations and bodies have, so a type
// that is not supported is refused where it is used.
class TypeList {
 public:
  void read(const Stream& stream, const Block& block, ModuleContext& context);

  // Any type but that of a function.
  [[gnu::always_inline]] const IrType* at(uint64_t number, Location location) const {
    const IrType* type = find(number);
    if (type == nullptr) refuseType(number, location);
    return type;
  }
  [[gnu::always_inline]] const IrType* sized(uint64_t number, Location location) const {
    const IrType* type = at(number, location);
    if (!type->isSized()) failUnsized(location, type);
    return type;
  }
  // Null if `at` would fail.
  const IrType* find(uint64_t number) const { return number < types_.size() ? types_[number] : nullptr; }
  const FunctionType& function(uint64_t number, Location location) const {
    if (number >= others_.size() || others_[number].code != TypeCode::Function)
      failMalformed(location, "expected the type of a function");
    return functions_[others_[number].index];
  }
  const IrType* result(const FunctionType& function, Location location) const {
    const IrType* type = at(function.result, location);
    if (!type->isSized() && !type->isVoid()) failUnsized(location, type);
    return type;
  }
  bool isMetadata(uint32_t number) const { return others_[number].code == TypeCode::Metadata; }

 private:
  struct Other {
    TypeCode code{};
    uint32_t index = 0;  // into functions_, or for any other that is null into refusals_
  };

  const IrType* make(const Stream& stream, Record& record, TypeStore& store, std::string_view name);
  uint32_t takeEarlier(Record& record) const;
  const IrType* takeMember(Record& record);
  const IrType* refuseLater(std::string cause);
  [[noreturn, gnu::cold]] void refuseType(uint64_t number, Location location) const;

  std::vector<const IrType*> types_;
  std::vector<Other> others_;
  std::vector<FunctionType> functions_;
  std::vector<std::string> refusals_;
};

}  // namespace usm::llvm::bitcode
