#pragma once

#include <unordered_map>
#include <vector>

#include "engine/ir/body_reader.h"
#include "formats/llvm/text/attributes.h"
#include "formats/llvm/translate/function_attributes.h"

namespace usm::llvm {

struct Intrinsic;

enum class Architecture : uint8_t { X86_64, AArch64, RiscV64 };

// What a name that starts with @ stands for.
struct Global {
  SymbolId symbol;                       // none for LLVM's own names
  const Intrinsic* intrinsic = nullptr;  // null for one that is not supported
  // A table of 32-bit distances that only llvm.load.relative reads. It is stored as whole addresses.
  bool isRelativeTable = false;
  // Of a function.
  bool isNoBuiltin = false;
  std::optional<AllocationSize> allocation;
  SymbolId localCopy;  // of a body that is available_externally and alwaysinline

  SymbolId symbolOfBody() const { return localCopy ? localCopy : symbol; }
};

// The numbers, from 1, that stand for the addresses of one function's blocks.
class BlockNumbers {
 public:
  int64_t numberOf(std::string_view label) {
    return numbers_.try_emplace(label, static_cast<int64_t>(numbers_.size()) + 1).first->second;
  }

 private:
  std::unordered_map<std::string_view, int64_t> numbers_;
};

// What reading a body needs to know, beyond the Module.
struct ModuleIndex final : BodyReader {
  struct Body {
    uint32_t end = 0;  // where its closing brace stands
    Passed result;
    std::vector<Passed> parameters;
    std::vector<Name> parameterNames;  // an empty text for one that has none
    uint64_t leastBufferSize = 0;
    bool callsNoBuiltins = false;
  };

  explicit ModuleIndex(Module& indexed) : module(indexed), types(indexed.source) {}
  void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const override;
  std::unique_ptr<SourceMap> readSourceMap() const override;

  const Global& global(std::string_view name, Location location) const;
  // A function of the C library or of the compiler's support library. Indexing declares it.
  SymbolId routine(std::string_view name, Location location) const;
  // Empty, and aligned as an address is. The reference lasts until more data is added.
  Data& addLocalData(std::string name, std::string section, Location location);

  Module& module;
  mutable TypeStore types;
  Architecture architecture = Architecture::X86_64;
  bool isComplete = false;  // from then on, no symbol may be added
  bool isPositionIndependent = false;
  bool isForExecutable = false;
  bool asksObjectSizes = false;
  bool asksIfConstant = false;
  FunctionOptions usualOptions;  // what the module's flags ask of every function
  boost::unordered_flat_map<uint32_t, AttributeGroup> attributeGroups;
  boost::unordered_flat_map<std::string_view, Global, NameHash> globals;
  IdVector<SymbolId, Body> bodies;
  std::unordered_map<uint32_t, BlockNumbers> blocksInData;  // by the function's symbol
};

}  // namespace usm::llvm
