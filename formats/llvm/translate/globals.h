#pragma once

#include <optional>
#include <vector>

#include "formats/llvm/translate/attributes.h"

namespace usm::llvm {

// clang-format off
enum class IrLinkage : uint8_t {
  External, Internal, AvailableExternally, LinkOnce, LinkOnceOdr, Weak, WeakOdr, ExternWeak, Common, Appending,
};
// clang-format on

// What any global says of itself.
struct Qualifiers {
  Location location;
  IrLinkage linkage = IrLinkage::External;  // private is Internal
  Visibility visibility = Visibility::Default;
  std::optional<ThreadModel> threadModel;  // of one that is thread-local
  bool isDsoLocal = false;
  bool isExternallyInitialized = false;
  uint32_t alignment = 0;
  std::string_view section;
  Comdat comdat;  // its name has no escapes, and is empty if there is none
  std::vector<Attribute> attributes;
};

struct FunctionHeader {
  Qualifiers qualifiers;
  IrConvention convention = IrConvention::C;
  Passed result;
  std::vector<Passed> parameters;
  bool isVariadic = false;
  bool hasBody = false;
  SymbolId personality;
  uint32_t bodyOffset = 0;  // where the reader will resume
};

struct VariableHeader {
  Qualifiers qualifiers;
  const IrType* type = nullptr;
  bool isConstant = false;
};

// The variables whose names start with "llvm.".
enum class SpecialVariable : uint8_t { Ignored, Used, CompilerUsed, Constructors, Destructors };

// Makes the symbols and data of a module. A reader calls the groups of functions below in their order.
class GlobalTranslator {
 public:
  explicit GlobalTranslator(ModuleContext& context) : context_(context), module_(context.module) {}

  // Every global gets its symbol. A name has no escapes, and must outlive the module.
  Global declare(std::string_view name, Location location);
  // As LLVM does, it gives a private variable the name of a local label, which no symbol table lists. A
  // debugger would show that name beside each pointer to a string literal.
  Global declarePrivate(std::string_view name, Location location) {
    const bool isVerbatim = name.empty() || name.starts_with('\1') || name.starts_with("llvm.");
    return declare(isVerbatim ? name : module_.keep(std::string(".L").append(name)), location);
  }
  Global declareUnnamed(uint32_t number, Location location);
  // An initialiser has to know which addresses it may not take.
  void markThreadLocal(const Global& global);

  // True if the body is to be compiled.
  bool addFunction(Global& global, FunctionHeader header);
  // Whether the reader has to search such a function for assembly and llvm.is.constant, and set
  // Module::needsInlining if it has either.
  bool mayHaveToBeInlined(const Global& global) const;
  // For a function whose name starts with "llvm.". `first` is the type of its first parameter, or void.
  void addIntrinsic(const Global& global, const IrType* first, Location location);
  // Whether the initialiser of such a variable, if it has one, is of any use.
  bool needsInitialiser(const VariableHeader& header) const;
  // Without an initialiser it is a declaration.
  void addVariable(const Global& global, const VariableHeader& header, std::optional<Data> initialiser);
  void addAlias(const Global& global, const Qualifiers& qualifiers, const Operand& target, Location location);
  void addIndirectFunction(const Global& global, const Qualifiers& qualifiers, const Operand& resolver,
                           Location location);

  static SpecialVariable kindOf(const Global& special, Location location);
  // For the entries of those lists.
  void markUsed(SpecialVariable list, const Global& global);
  static constexpr uint64_t defaultPriority = 65535;
  void addStartupFunction(SpecialVariable list, uint64_t priority, const Operand& function,
                          const Operand& key, Location location);

  void finish();

 private:
  Symbol& describe(const Global& global, const Qualifiers& qualifiers, Symbol::Kind kind, bool isDefined);
  ComdatId comdatOf(Comdat comdat, Location location);
  ThreadModel threadModelFor(const Qualifiers& qualifiers) const;
  Attributes sumOf(const Qualifiers& qualifiers, bool hasBody) const;
  bool mayBeInlined(const Global& global, const Qualifiers& qualifiers) const;
  Signature signatureOf(const FunctionHeader& header) const;
  void define(const Global& global, FunctionHeader header, const Attributes& attributes);
  SymbolId addLocalCopy(SymbolId original);
  void chooseSection(Symbol& symbol, const Data& data, bool isConstant, const Attributes& attributes) const;
  void resolveAliases();
  void settleUnwinding();

  ModuleContext& context_;
  Module& module_;
  bool hasPersonality_ = false;
  Symbol duplicate_;  // takes what a declaration says of a symbol that is defined under another name
  std::array<size_t, 2> startupCounts_{};  // of constructors and of destructors
};

}  // namespace usm::llvm
