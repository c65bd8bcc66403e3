#pragma once

#include <map>

#include "engine/ir/body_reader.h"
#include "formats/llvm/bitcode/attribute_lists.h"
#include "formats/llvm/bitcode/constant_table.h"
#include "formats/llvm/bitcode/metadata_table.h"
#include "formats/llvm/bitcode/names.h"
#include "formats/llvm/translate/block_numbers.h"
#include "formats/llvm/translate/operations.h"

namespace usm::llvm {
class DebugMetadata;
}

namespace usm::llvm::bitcode {

using BlockNumbers = BlockNumbering<uint32_t>;

struct BinaryOperation {
  IntegerOperation onIntegers;
  std::string_view name;
  Flags flags = Flags::None;
  FloatOperation onFloats{};
  std::string_view floatName;  // empty if it is only for integers
};

// By their codes.
inline constexpr BinaryOperation binaryOperations[] = {
    {IntegerOperation::Add, "add", Flags::Wrap, FloatOperation::Add, "fadd"},
    {IntegerOperation::Sub, "sub", Flags::Wrap, FloatOperation::Sub, "fsub"},
    {IntegerOperation::Mul, "mul", Flags::Wrap, FloatOperation::Mul, "fmul"},
    {IntegerOperation::UDiv, "udiv", Flags::Exact},
    {IntegerOperation::SDiv, "sdiv", Flags::Exact, FloatOperation::Div, "fdiv"},
    {IntegerOperation::URem, "urem"},
    {IntegerOperation::SRem, "srem", Flags::None, FloatOperation::Rem, "frem"},
    {IntegerOperation::Shl, "shl", Flags::Wrap},
    {IntegerOperation::LShr, "lshr", Flags::Exact},
    {IntegerOperation::AShr, "ashr", Flags::Exact},
    {IntegerOperation::And, "and"},
    {IntegerOperation::Or, "or", Flags::Disjoint},
    {IntegerOperation::Xor, "xor"},
};

// What the numbers in a module's bitcode stand for.
struct ModuleIndex final : BodyReader {
  ModuleIndex(std::unique_ptr<Outline> found, Module& indexed, const TargetMachine& machine);
  void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const override;
  std::unique_ptr<SourceMap> readSourceMap() const override;

  const Global* findGlobal(uint64_t number) const {
    return number < globals.size() ? &globals[number] : nullptr;
  }
  const BinaryOperation& binaryOperation(uint64_t code, Location location) const {
    if (code >= std::size(binaryOperations)) stream.failUnknown(location, "the operation", code);
    return binaryOperations[code];
  }
  void checkFlags(Flags family, uint64_t bits, Location location) const {
    if ((bits & ~admittedFlags_[static_cast<size_t>(family)]) != 0) refuseFlags(family, bits, location);
  }
  // For metadata on a global.
  void admitAttachment(uint64_t kind, Location location) const;
  // The integer that a node of metadata holds, if it is one. `own` is for a node of a function.
  std::optional<int64_t> integerIn(Record& node, const ConstantTable* own = nullptr) const;

  const std::unique_ptr<Outline> outline;
  const Stream& stream;
  ModuleContext context;
  Budget budget;  // for all but the bodies
  TypeList types;
  AttributeLists attributes;
  std::vector<Global> globals;
  ConstantTable constants;  // which start with the globals
  const MetadataTable metadata;
  std::optional<uint64_t> debugKind, profileKind, singleThreadScope;
  std::vector<uint32_t> functionTypes;                      // by the number of the global
  std::unordered_map<uint32_t, BlockNumbers> blocksInData;  // by the function's symbol
  // These are set by readSourceMap.
  mutable DebugMetadata* debugMetadata = nullptr;
  mutable std::vector<MetadataNumbering> metadataNumberings;  // by the number of the global

 private:
  void readNames();
  [[noreturn, gnu::cold]] void refuseFlags(Flags family, uint64_t bits, Location location) const;

  std::array<uint64_t, std::size(flagNames)> admittedFlags_{};
  std::map<uint64_t, std::string> refusedKinds_;  // of metadata, with their names
};

}  // namespace usm::llvm::bitcode
