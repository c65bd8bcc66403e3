#include "formats/llvm/translate/globals.h"

#include <algorithm>

#include "engine/code/runtime_symbols.h"
#include "engine/ir/exceptions.h"
#include "formats/llvm/translate/abi.h"
#include "formats/llvm/translate/constants.h"
#include "formats/llvm/translate/intrinsics.h"

namespace usm::llvm {
namespace {

constexpr unsigned longestAliasChain = 256;

Linkage linkageOf(IrLinkage linkage) {
  switch (linkage) {
    case IrLinkage::Internal: return Linkage::Local;
    case IrLinkage::Common: return Linkage::Common;
    case IrLinkage::LinkOnce:
    case IrLinkage::LinkOnceOdr:
    case IrLinkage::Weak:
    case IrLinkage::WeakOdr:
    case IrLinkage::ExternWeak: return Linkage::Weak;
    default: return Linkage::Exported;
  }
}

Linking linkingOf(const ModuleContext& context, const FunctionHeader& header) {
  return linkingOf(context, header.convention, header.qualifiers.linkage == IrLinkage::Internal,
                   header.result.location);
}

bool isDefinedHere(const Symbol& symbol) { return symbol.isDefined && symbol.linkage != Linkage::Available; }

// The personalities of C, C++ and Rust do nothing for a frame that has no table.
bool actsOnlyOnPads(std::string_view personality) {
  return personality == "__gxx_personality_v0" || personality == "__gcc_personality_v0" ||
         personality == "rust_eh_personality" ||
         (personality.starts_with("_R") && personality.ends_with("rust_eh_personality"));
}

}  // namespace

Global GlobalTranslator::declare(std::string_view name, Location location) {
  if (name.starts_with("llvm.")) {
    context_.asksObjectSizes |= name.starts_with("llvm.objectsize.");
    context_.inspectsFrames |= name.starts_with("llvm.returnaddress") ||
                               name.starts_with("llvm.frameaddress") ||
                               name.starts_with("llvm.addressofreturnaddress");
    context_.asksIfConstant |= name.starts_with("llvm.is.constant.");
    return {.name = name, .intrinsic = findIntrinsic(context_, name)};
  }
  if (name.starts_with('\1')) name.remove_prefix(1);  // which says that the name is not to be mangled
  if (name.empty() || name.find('\0') != std::string_view::npos)
    fail(location, "a global's name cannot be empty or have a zero byte");
  return {.name = name, .symbol = module_.intern(name, location)};
}

Global GlobalTranslator::declareUnnamed(uint32_t number, Location location) {
  const std::string_view name = module_.keep(fmt::format("__unnamed_{}", number));
  return {.name = name.substr(name.rfind('_') + 1), .symbol = module_.intern(name, location)};
}

void GlobalTranslator::markThreadLocal(const Global& global) {
  module_.symbols[global.symbol].isThreadLocal = true;
}

// The fastest that the global's linkage allows.
ThreadModel GlobalTranslator::threadModelFor(const Qualifiers& qualifiers) const {
  if (!qualifiers.threadModel || !context_.isForExecutable)
    return qualifiers.threadModel.value_or(ThreadModel::GeneralDynamic);
  const bool isInExecutable =
      qualifiers.isDsoLocal || qualifiers.linkage == IrLinkage::Internal ||
      (qualifiers.visibility != Visibility::Default && qualifiers.linkage != IrLinkage::ExternWeak);
  return std::max(*qualifiers.threadModel,
                  isInExecutable ? ThreadModel::LocalExec : ThreadModel::InitialExec);
}

ComdatId GlobalTranslator::comdatOf(Comdat comdat, Location location) {
  if (comdat.name.empty()) return {};
  if (comdat.name.starts_with('\1')) comdat.name.remove_prefix(1);
  return module_.internComdat(comdat, location);
}

// One symbol can have two names in LLVM, of which one asks not to be mangled.
Symbol& GlobalTranslator::describe(const Global& global, const Qualifiers& qualifiers, Symbol::Kind kind,
                                   bool isDefined) {
  const Location location = qualifiers.location;
  const IrLinkage linkage = qualifiers.linkage;
  if (linkage == IrLinkage::Appending)
    fail(location, "'appending' is not supported, but on LLVM's own variables");
  if (qualifiers.section.find('\0') != std::string_view::npos)
    fail(location, "a section's name cannot have a zero byte");
  Symbol& symbol = module_.symbols[global.symbol];
  if (symbol.isDefined && isDefined) fail(location, "the symbol '{}' is defined twice", symbol.name);
  if (symbol.isDefined) return duplicate_;
  symbol.kind = kind;
  symbol.linkage = linkageOf(linkage);
  symbol.isOdr = linkage == IrLinkage::LinkOnceOdr || linkage == IrLinkage::WeakOdr;
  symbol.isDroppable = linkage == IrLinkage::LinkOnce || linkage == IrLinkage::LinkOnceOdr;
  symbol.visibility = qualifiers.visibility;
  symbol.isThreadLocal = qualifiers.threadModel.has_value();
  // Text leaves out a dso_local that the linkage or the visibility implies, and bitcode does not.
  // In a shared library, a linker refuses the direct address of a symbol that the library exports.
  const bool mayBeForLibrary = context_.isPositionIndependent && !context_.isForExecutable;
  symbol.isDirect = qualifiers.isDsoLocal && !mayBeForLibrary &&
                    qualifiers.visibility == Visibility::Default && linkage != IrLinkage::Internal &&
                    linkage != IrLinkage::ExternWeak && !symbol.isThreadLocal;
  symbol.threadModel = threadModelFor(qualifiers);
  symbol.isDefined = isDefined;
  symbol.location = location;
  if (isDefined && linkage == IrLinkage::AvailableExternally) {
    symbol.linkage = Linkage::Available;
  } else if (isDefined) {
    symbol.section = qualifiers.section;
    symbol.comdat = comdatOf(qualifiers.comdat, location);
  } else if (linkage == IrLinkage::Internal || linkage == IrLinkage::Common) {
    fail(location, "@{} needs a definition with this linkage", global.name);
  }
  return symbol;
}

Attributes GlobalTranslator::sumOf(const Qualifiers& qualifiers, bool hasBody) const {
  Attributes sum{.options = context_.usualOptions};
  for (const Attribute& attribute : qualifiers.attributes) sum.add(context_, attribute, hasBody);
  return sum;
}

Signature GlobalTranslator::signatureOf(const FunctionHeader& header) const {
  Signature signature =
      planSignature(context_, header.result, header.parameters, linkingOf(context_, header));
  signature.isVariadic = header.isVariadic;
  return signature;
}

// Of a function that is available_externally, whose body is of no other use. The body of a library routine
// may be the intrinsic that is translated to a call of that routine.
bool GlobalTranslator::mayBeInlined(const Global& global, const Qualifiers& qualifiers) const {
  if (!module_.mayBeOptimized || runtime::isInTable(global.name)) return false;
  const Inlining inlining = sumOf(qualifiers, false).inlining;
  return inlining == Inlining::Default || inlining == Inlining::Hinted;
}

bool GlobalTranslator::addFunction(Global& global, FunctionHeader header) {
  const Qualifiers& qualifiers = header.qualifiers;
  const IrLinkage linkage = qualifiers.linkage;
  if (qualifiers.threadModel || linkage == IrLinkage::Common)
    fail(qualifiers.location, "only a variable can be 'thread_local' or 'common'");
  if (header.hasBody && linkage == IrLinkage::ExternWeak)
    fail(qualifiers.location, "a function that is 'extern_weak' cannot have a body");
  const bool isAvailable = linkage == IrLinkage::AvailableExternally;
  const bool isDefined = header.hasBody && (!isAvailable || mayBeInlined(global, qualifiers));
  Symbol& symbol = describe(global, qualifiers, Symbol::Kind::Function, isDefined);
  symbol.signature = signatureOf(header);
  Attributes attributes = sumOf(qualifiers, isDefined);
  if (attributes.returnsTwice) module_.markAsReturningTwice(symbol);
  symbol.mustNotBeCalled =
      attributes.mustNotBeCalled || (attributes.warnsIfCalled && module_.forbidsWarnedCalls);
  symbol.neverUnwinds = attributes.neverUnwinds;
  hasPersonality_ |= static_cast<bool>(header.personality);
  global.isNoBuiltin = attributes.isNoBuiltin;
  global.allocation = attributes.allocation;
  // Such a call is meant to vanish as its guard is folded.
  module_.needsInlining |= symbol.mustNotBeCalled;
  if (!isDefined) {
    // The optimiser turns a __memcpy_chk that cannot fail into memcpy, and cannot add a symbol.
    if (const std::string_view name = symbol.name; name.starts_with("__mem") && name.ends_with("_chk"))
      module_.intern(name.substr(2, name.rfind('_') - 2), qualifiers.location);
    if (!header.hasBody || attributes.inlining != Inlining::Always) return false;
    global.localCopy = addLocalCopy(global.symbol);
    attributes = sumOf(qualifiers, true);
  }
  define(global, std::move(header), attributes);
  return true;
}

void GlobalTranslator::define(const Global& global, FunctionHeader header, const Attributes& attributes) {
  Symbol& symbol = module_.symbols[global.symbolOfBody()];
  symbol.alignment = header.qualifiers.alignment;
  symbol.inlining = attributes.inlining;
  if (header.personality && !actsOnlyOnPads(module_.symbols[header.personality].name))
    symbol.personality = header.personality;
  symbol.options = attributes.options;
  // Front ends give a naked function the options for frames that they give to any other.
  if (const FunctionOptions& asked = attributes.options; asked.isNaked) {
    symbol.options = {.marksBranchTargets = asked.marksBranchTargets,
                      .isNaked = true,
                      .reservedRegisters = asked.reservedRegisters};
  }
  symbol.options.cpu = attributes.internCpu(context_, header.qualifiers.location);
  if (attributes.skipsBranchCheck && context_.facts.omitsMarksWithoutCheck)
    symbol.options.marksBranchTargets = false;
  if (symbol.section.empty() && header.qualifiers.linkage != IrLinkage::AvailableExternally)
    symbol.section = attributes.textSection;
  if (attributes.hasLongerRegisters) {
    refuseLongVectors(context_, header.result, linkingOf(context_, header));
    for (const Passed& parameter : header.parameters)
      refuseLongVectors(context_, parameter, linkingOf(context_, header));
  }
  module_.functions.push_back({global.symbolOfBody(), header.bodyOffset});
  context_.bodies.resize(module_.symbols.size());
  context_.bodies[global.symbolOfBody()] = {.linking = linkingOf(context_, header),
                                            .result = header.result,
                                            .parameters = std::move(header.parameters),
                                            .personality = header.personality,
                                            .leastBufferSize = attributes.leastBufferSize,
                                            .callsNoBuiltins = attributes.isNoBuiltin,
                                            .hasLongerRegisters = attributes.hasLongerRegisters};
}

bool GlobalTranslator::mayHaveToBeInlined(const Global& global) const {
  return !module_.needsInlining && module_.symbols[global.symbolOfBody()].inlining == Inlining::Always;
}

// No other object need define a function that is always inlined. A call that cannot be inlined has this
// one.
SymbolId GlobalTranslator::addLocalCopy(SymbolId original) {
  Symbol copy = module_.symbols[original];
  std::string name = fmt::format("{}.inline", copy.name);
  for (size_t number = 1; module_.find(name); number++) name = fmt::format("{}.inline.{}", copy.name, number);
  copy.name = module_.keep(std::move(name));
  copy.linkage = Linkage::Local;
  copy.visibility = Visibility::Default;
  copy.isDirect = false;
  copy.isDefined = copy.isDroppable = true;
  const SymbolId id = module_.intern(copy.name, copy.location);
  module_.symbols[id] = std::move(copy);
  return id;
}

void GlobalTranslator::addIntrinsic(const Global& global, const IrType* first, Location location) {
  const std::string_view routine = routineFor(context_, *global.intrinsic, first);
  if (!routine.empty()) module_.intern(routine, location);
}

bool GlobalTranslator::needsInitialiser(const VariableHeader& header) const {
  const Qualifiers& qualifiers = header.qualifiers;
  return qualifiers.linkage != IrLinkage::AvailableExternally ||
         (module_.mayBeOptimized && header.isConstant && !qualifiers.threadModel &&
          !qualifiers.isExternallyInitialized);
}

void GlobalTranslator::addVariable(const Global& global, const VariableHeader& header,
                                   std::optional<Data> initialiser) {
  const Qualifiers& qualifiers = header.qualifiers;
  if (!needsInitialiser(header)) initialiser.reset();
  Symbol& symbol = describe(global, qualifiers, initialiser ? Symbol::Kind::Data : Symbol::Kind::Unknown,
                            initialiser.has_value());
  const Attributes attributes = sumOf(qualifiers, false);
  if (!initialiser) return;
  Data& data = module_.data.emplace_back(std::move(*initialiser));
  if (data.symbol && data.symbol != global.symbol) failInData(qualifiers.location);
  data.symbol = global.symbol;
  data.alignment = qualifiers.alignment != 0 ? qualifiers.alignment : header.type->alignment;
  symbol.isReadOnly = header.isConstant && !qualifiers.isExternallyInitialized;
  symbol.isKept |= qualifiers.isExternallyInitialized;
  const bool isPlaced =
      symbol.isThreadLocal || !symbol.section.empty() || symbol.linkage == Linkage::Available;
  if (qualifiers.linkage != IrLinkage::Common) {
    if (!isPlaced) chooseSection(symbol, data, header.isConstant, attributes);
  } else if (isPlaced || !data.isAllZeros()) {
    fail(qualifiers.location, "a common variable must be all zeros, without 'thread_local' or 'section'");
  }
}

void GlobalTranslator::chooseSection(Symbol& symbol, const Data& data, bool isConstant,
                                     const Attributes& attributes) const {
  if (isConstant) {
    const bool isRelocated = data.hasAddresses() && context_.isPositionIndependent;
    symbol.section = isRelocated ? attributes.relroSection : attributes.readOnlySection;
  } else if (!attributes.bssSection.empty() && data.isAllZeros()) {
    symbol.section = attributes.bssSection;
    symbol.sectionFlags = "awb";
  } else if (!attributes.dataSection.empty() && !data.isAllZeros()) {
    symbol.section = attributes.dataSection;
  }
}

void GlobalTranslator::addAlias(const Global& global, const Qualifiers& qualifiers, const Operand& target,
                                Location location) {
  // Such an alias says only what another object defines.
  const bool isDefined = qualifiers.linkage != IrLinkage::AvailableExternally;
  describe(global, qualifiers, Symbol::Kind::Unknown, isDefined);
  if (!target.isSymbol() || !target.symbol()) fail(location, "an alias must name a place in a global");
  if (isDefined) module_.aliases.push_back({global.symbol, target.symbol(), target.value});
}

void GlobalTranslator::addIndirectFunction(const Global& global, const Qualifiers& qualifiers,
                                           const Operand& resolver, Location location) {
  if (!resolver.isSymbol() || qualifiers.threadModel || qualifiers.linkage == IrLinkage::AvailableExternally)
    fail(location, "an ifunc must name a function that the module defines");
  addAlias(global, qualifiers, resolver, location);
  module_.symbols[global.symbol].isIndirect = true;
}

SpecialVariable GlobalTranslator::kindOf(const Global& special, Location location) {
  if (special.name == "llvm.global.annotations") return SpecialVariable::Ignored;
  if (special.name == "llvm.used") return SpecialVariable::Used;
  if (special.name == "llvm.compiler.used") return SpecialVariable::CompilerUsed;
  if (special.name == "llvm.global_ctors") return SpecialVariable::Constructors;
  if (special.name == "llvm.global_dtors") return SpecialVariable::Destructors;
  fail(location, "the variable '{}' is not supported", special.name);
}

// llvm.compiler.used holds a global against the optimiser, and llvm.used against the linker too.
void GlobalTranslator::markUsed(SpecialVariable list, const Global& global) {
  if (!global.symbol) return;
  Symbol& symbol = module_.symbols[global.symbol];
  symbol.isKept = true;
  symbol.isRetained |=
      list == SpecialVariable::Used && isDefinedHere(symbol) && symbol.linkage != Linkage::Common;
}

// The linker sorts sections by the priority in their names.
void GlobalTranslator::addStartupFunction(SpecialVariable list, uint64_t priority, const Operand& function,
                                          const Operand& key, Location location) {
  const bool constructs = list == SpecialVariable::Constructors;
  const size_t position = startupCounts_[constructs ? 0 : 1]++;
  // Whichever module defines the key runs the function.
  if (!function.isSymbol() || (key.isSymbol() && !isDefinedHere(module_.symbols[key.symbol()]))) return;
  const std::string section = constructs ? ".init_array" : ".fini_array";
  const std::string suffix = priority == defaultPriority ? "" : fmt::format(".{:05}", priority);
  Data& entry =
      context_.addLocalData(fmt::format("llvm{}.{}", section, position), section + suffix, location);
  entry.appendAddress(function.symbol(), function.value);
  if (!key.isSymbol()) return;
  // So that it runs once, however many objects define the key.
  const Symbol& owner = module_.symbols[key.symbol()];
  const bool needsGroup = !owner.comdat && owner.linkage == Linkage::Weak;
  module_.symbols[entry.symbol].comdat = needsGroup ? comdatOf({owner.name}, location) : owner.comdat;
}

void GlobalTranslator::resolveAliases() {
  if (module_.aliases.empty()) return;
  IdVector<SymbolId, const Alias*> bySymbol;
  bySymbol.assign(module_.symbols.size());
  for (const Alias& alias : module_.aliases) bySymbol[alias.symbol] = &alias;
  for (Alias& alias : module_.aliases) {
    Symbol& symbol = module_.symbols[alias.symbol];
    for (unsigned length = 0; bySymbol[alias.target] != nullptr; length++) {
      if (length == longestAliasChain) {
        fail(symbol.location, "aliases may form chains of at most {}, and no cycle", longestAliasChain);
      }
      // An alias of an ifunc is an ifunc with the same resolver.
      if (module_.symbols[alias.target].isIndirect && std::exchange(symbol.isIndirect, true))
        fail(symbol.location, "the resolver of an ifunc cannot be an ifunc");
      const Alias& next = *bySymbol[alias.target];
      alias.offset =
          static_cast<int64_t>(static_cast<uint64_t>(alias.offset) + static_cast<uint64_t>(next.offset));
      alias.target = next.target;
    }
    Symbol& target = module_.symbols[alias.target];
    if (!isDefinedHere(target) || target.linkage == Linkage::Common) {
      fail(symbol.location, "an {} must name something that the module defines",
           symbol.isIndirect ? "ifunc" : "alias");
    }
    target.isRetained |= std::exchange(symbol.isRetained, false);
    if (symbol.isIndirect) {
      if (target.kind != Symbol::Kind::Function || alias.offset != 0)
        fail(symbol.location, "an ifunc must name a function that the module defines");
      continue;
    }
    symbol.kind = target.kind;
    symbol.signature = target.signature;
    symbol.isThreadLocal = target.isThreadLocal;
  }
}

// Without invokes, `nounwind` would only lengthen the printed text. With them, it also holds for the routines
// that stand for intrinsics and arithmetic, so that the inliner makes no invoke of those. A function that the
// input declares under such a name speaks for itself.
void GlobalTranslator::settleUnwinding() {
  if (!hasPersonality_) {
    for (Symbol& symbol : module_.symbols) symbol.neverUnwinds = false;
    return;
  }
  keepPersonalities(module_);
  const auto mark = [&](std::string_view name) {
    if (const SymbolId id = module_.find(name);
        id && module_.symbols[id].kind == Symbol::Kind::Unknown && !module_.symbols[id].isDefined)
      module_.symbols[id].neverUnwinds = true;
  };
  mark(runtime::copyMemory);
  using enum runtime::Group;
  for (const runtime::Group group : {WideIntegers, FloatArithmetic, OnRequest})
    std::ranges::for_each(runtime::namesOf(group), mark);
}

void GlobalTranslator::finish() {
  resolveAliases();
  module_.namesCLibrary = true;  // a call that means otherwise is `nobuiltin`
  module_.needsInlining |= context_.asksObjectSizes;
  // A function that is always inlined means its caller's frame, lies in its section, and has its CPU.
  // Clang puts C++'s initialisers in .text.startup only to keep them together.
  const auto isCodeInSection = [](const Symbol& it) {
    return it.kind == Symbol::Kind::Function && !it.section.empty() && it.section != ".text.startup";
  };
  if (std::ranges::count(module_.symbols, Inlining::Always, &Symbol::inlining) != 0) {
    module_.needsInlining |= context_.inspectsFrames || module_.cpus.size() > 1 ||
                             std::ranges::any_of(module_.symbols, isCodeInSection);
  }
  // No declaration tells whether a body has such arithmetic, and the bodies are read by threads.
  runtime::declare(module_, runtime::Group::WideIntegers, runtime::Precision::Quadruple);
  runtime::declare(module_, runtime::Group::FloatArithmetic, runtime::Precision::Quadruple);
  settleUnwinding();
}

}  // namespace usm::llvm
