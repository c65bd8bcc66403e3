#include "formats/llvm/globals.h"

#include "formats/llvm/abi.h"
#include "formats/llvm/constants.h"
#include "formats/llvm/intrinsics.h"

namespace usm::llvm {
namespace {

using Item = Outline::Item;

constexpr unsigned longestAliasChain = 256;

// What the words before a global's type say.
struct Prefix {
  Linkage linkage = Linkage::Exported;
  Visibility visibility = Visibility::Default;
  bool isExternal = false;  // defined elsewhere, even if its contents are shown
  bool isThreadLocal = false;
};

class GlobalReader {
 public:
  GlobalReader(ModuleIndex& index, const Outline& outline)
      : index_(index),
        module_(index.module),
        types_(index.types),
        outline_(outline),
        scanner_(module_.source, 0) {}

  void run() {
    index_.bodies.resize(module_.symbols.size());
    // An initialiser has to know which addresses it may not take.
    for (const Item& item : outline_.variables) classifyVariable(item);
    for (const Item& item : outline_.functions) readFunction(item);
    for (const Item& item : outline_.variables) readVariable(item);
    resolveAliases();
  }

 private:
  void moveTo(const Item& item) { scanner_.moveTo(module_.source.data() + item.start); }

  bool acceptPrefixWord(Prefix& prefix) {
    const std::string_view word = scanner_.peekWord();
    if (word == "private" || word == "internal") {
      prefix.linkage = Linkage::Local;
    } else if (word == "weak" || word == "weak_odr" || word == "linkonce" || word == "linkonce_odr") {
      prefix.linkage = Linkage::Weak;
    } else if (word == "common") {
      prefix.linkage = Linkage::Common;
    } else if (word == "external" || word == "extern_weak" || word == "available_externally") {
      prefix.isExternal = true;
      if (word == "extern_weak") prefix.linkage = Linkage::Weak;
    } else if (word == "hidden" || word == "protected") {
      prefix.visibility = word == "hidden" ? Visibility::Hidden : Visibility::Protected;
    } else if (word == "thread_local") {
      prefix.isThreadLocal = true;
    } else if (word == "addrspace" || word == "ifunc" || word == "dllimport" || word == "dllexport") {
      fail(scanner_.location(), "'{}' is not supported", word);
    } else if (word != "dso_local" && word != "dso_preemptable" && word != "default" && word != "appending" &&
               word != "externally_initialized" && !word.ends_with("unnamed_addr")) {
      return false;
    }
    scanner_.skip(word);
    scanner_.skipParentheses();
    return true;
  }

  Prefix readPrefix() {
    Prefix prefix;
    while (acceptPrefixWord(prefix)) {
    }
    return prefix;
  }

  // One symbol can have two names in LLVM, of which one asks not to be mangled.
  Symbol& describe(const Item& item, const Prefix& prefix, Symbol::Kind kind, bool isDefined) {
    Symbol& symbol = module_.symbols[index_.globals[item.name].symbol];
    if (symbol.isDefined && isDefined) fail(item.location, "the symbol '{}' is defined twice", symbol.name);
    if (symbol.isDefined) return duplicate_;
    symbol.kind = kind;
    symbol.linkage = prefix.linkage;
    symbol.visibility = prefix.visibility;
    symbol.isThreadLocal = prefix.isThreadLocal;
    symbol.isDefined = isDefined;
    symbol.location = item.location;
    if (!isDefined && (prefix.linkage == Linkage::Local || prefix.linkage == Linkage::Common)) {
      fail(item.location, "@{} needs a definition with this linkage", item.name);
    }
    return symbol;
  }

  std::string_view readSection() {
    const Location location = scanner_.location();
    const std::string_view name = module_.keep(unescape(scanner_.readString()));
    if (name.find('\0') != std::string_view::npos) fail(location, "a section's name cannot have a zero byte");
    return name;
  }

  void skipAttachments() {
    while (scanner_.accept('!')) scanner_.readBareName();
  }

  void readFunction(const Item& item) {
    const Global& global = index_.globals[item.name];
    if (!global.symbol) return readIntrinsic(item, global.intrinsic);
    moveTo(item);
    skipAttachments();
    const Prefix prefix = readPrefix();
    if (prefix.isThreadLocal || prefix.linkage == Linkage::Common) {
      fail(item.location, "only a variable can be 'thread_local' or 'common'");
    }
    const bool isPrivate = readCallingConvention(scanner_);
    if (isPrivate && prefix.linkage != Linkage::Local) {
      fail(item.location, "'fastcc' and 'coldcc' are supported only for internal functions");
    }
    ModuleIndex::Body body{.end = item.bodyEnd, .result = readResultType(scanner_, types_)};
    const bool isDefined = item.bodyEnd != 0 && !prefix.isExternal;
    Symbol& symbol = describe(item, prefix, Symbol::Kind::Function, isDefined);
    scanner_.readName('@');
    symbol.signature = readSignature(body, isPrivate);
    readFunctionSuffix(symbol, isDefined);
    if (!isDefined) return;
    scanner_.expect('{');
    module_.functions.push_back({global.symbol, scanner_.location().offset});
    index_.bodies[global.symbol] = std::move(body);
  }

  void readIntrinsic(const Item& item, const Intrinsic* intrinsic) {
    if (item.bodyEnd != 0) fail(item.location, "the intrinsic '{}' cannot be defined", item.name);
    if (intrinsic == nullptr || isIgnored(*intrinsic)) return;
    scanner_.moveTo(module_.source.data() + item.location.offset);
    scanner_.readName('@');
    scanner_.expect('(');
    declareRoutineFor(index_, *intrinsic, scanner_.peek() == ')' ? &types_.voidType : types_.read(scanner_),
                      item.location);
  }

  Signature readSignature(ModuleIndex::Body& body, bool isPrivate) {
    Signature signature;
    const Transport results = resultTransport(index_, body.result);
    for (const Transport::Word& each : results.words()) signature.results.push_back(each.parameter);
    scanner_.expect('(');
    for (size_t i = 0; !signature.isVariadic && scanner_.peek() != ')'; i++) {
      if (i != 0) scanner_.expect(',');
      signature.isVariadic = scanner_.acceptWord("...");
      if (signature.isVariadic) break;
      Passed& passed = body.parameters.emplace_back(readArgumentType(scanner_, types_));
      passed.isPrivate = isPrivate;
      signature.parameters.push_back(argumentTransport(index_, passed, i).storage[0].parameter);
      body.parameterNames.push_back(scanner_.peek() == '%' ? scanner_.readName('%') : Name());
    }
    scanner_.expect(')');
    return signature;
  }

  void readFunctionSuffix(Symbol& symbol, bool isDefined) {
    FunctionAttributes attributes;
    for (skipAttachments(); !scanner_.atLineEnd() && scanner_.peek() != '{'; skipAttachments()) {
      const Location location = scanner_.location();
      const std::string_view word = scanner_.peekWord();
      if (scanner_.accept('#')) {
        const auto group =
            outline_.attributeGroups.find(static_cast<uint32_t>(scanner_.readCount("a number", UINT32_MAX)));
        if (group == outline_.attributeGroups.end()) continue;
        attributes.returnsTwice |= group->second.returnsTwice;
        if (group->second.inlining != Inlining::Default) attributes.inlining = group->second.inlining;
        if (!group->second.unsupported.empty()) attributes.unsupported = group->second.unsupported;
      } else if (scanner_.acceptWord("section")) {
        symbol.section = readSection();
      } else if (scanner_.acceptWord("align")) {
        symbol.alignment = scanner_.readAlignment();
      } else if (word == "personality" || word == "prefix" || word == "prologue" || word == "gc" ||
                 word == "addrspace") {
        fail(location, "'{}' is not supported", word);
      } else {
        readFunctionAttribute(scanner_, attributes);
      }
      if (isDefined && !attributes.unsupported.empty()) {
        fail(location, "the attribute '{}' is not supported", attributes.unsupported);
      }
    }
    if (attributes.returnsTwice) module_.markAsReturningTwice(symbol);
    if (isDefined) symbol.inlining = attributes.inlining;
    if (isDefined) return;
    symbol.section = {};
    symbol.alignment = 0;
  }

  void classifyVariable(const Item& item) {
    Global& global = index_.globals[item.name];
    if (!global.symbol) return;
    moveTo(item);
    const Prefix prefix = readPrefix();
    module_.symbols[global.symbol].isThreadLocal = prefix.isThreadLocal;
    if (prefix.linkage != Linkage::Local || !scanner_.acceptWord("constant") || !scanner_.accept('[')) return;
    scanner_.readWord();
    constexpr std::string_view opening = "x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr ";
    global.isRelativeTable = std::string_view(scanner_.position(), opening.size()) == opening &&
                             scanner_.position()[opening.size()] != 'b';  // not a blockaddress
  }

  void readVariable(const Item& item) {
    const Global& global = index_.globals[item.name];
    moveTo(item);
    const Prefix prefix = readPrefix();
    if (global.symbol && scanner_.acceptWord("alias")) return readAlias(item, prefix);
    const bool isConstant = scanner_.acceptWord("constant");
    if (!isConstant && !scanner_.acceptWord("global"))
      scanner_.failExpecting("'global', 'constant' or 'alias'");
    const IrType* type = prefix.isExternal ? types_.read(scanner_) : types_.readSized(scanner_);
    if (!global.symbol) return readSpecialVariable(item, type);
    Symbol& symbol = describe(item, prefix, prefix.isExternal ? Symbol::Kind::Unknown : Symbol::Kind::Data,
                              !prefix.isExternal);
    if (prefix.isExternal) return;
    symbol.isReadOnly = isConstant;
    Data data{.symbol = global.symbol, .alignment = type->alignment};
    ConstantReader constants(scanner_, index_);
    global.isRelativeTable ? constants.readRelativeTable(type, data) : constants.readInitialiser(type, data);
    readVariableSuffix(symbol, data);
    if (global.isRelativeTable) data.alignment = types_.pointer.alignment;
    if (prefix.linkage == Linkage::Common &&
        (!data.isAllZeros() || prefix.isThreadLocal || !symbol.section.empty())) {
      fail(item.location, "a common variable must be all zeros, without 'thread_local' or 'section'");
    }
    module_.data.push_back(std::move(data));
  }

  void readVariableSuffix(Symbol& symbol, Data& data) {
    while (scanner_.acceptComma()) {
      if (scanner_.acceptWord("align")) {
        data.alignment = scanner_.readAlignment();
      } else if (scanner_.acceptWord("section")) {
        symbol.section = readSection();
      } else if (scanner_.acceptWord("comdat")) {
        scanner_.skipParentheses();
      } else if (scanner_.peekWord().starts_with("no_sanitize_")) {
        scanner_.readWord();
      } else {
        fail(scanner_.location(), "'{}' is not supported on a variable", scanner_.peekWord());
      }
    }
    if (scanner_.accept('#')) scanner_.readWord();
    scanner_.endLine();
  }

  void readSpecialVariable(const Item& item, const IrType* type) {
    if (item.name == "llvm.global_ctors") return readStartupList(type, ".init_array");
    if (item.name == "llvm.global_dtors") return readStartupList(type, ".fini_array");
    if (item.name == "llvm.used" || item.name == "llvm.compiler.used") return readUsedList(type);
    if (item.name != "llvm.global.annotations")
      fail(item.location, "the variable '{}' is not supported", item.name);
  }

  void readUsedList(const IrType* type) {
    if (scanner_.acceptWord("zeroinitializer")) return;
    scanner_.expect('[');
    for (uint64_t i = 0; i < type->count; i++) {
      if (i != 0) scanner_.expect(',');
      scanner_.expectWord("ptr");
      const Location location = scanner_.location();
      if (const SymbolId symbol = index_.global(scanner_.readName('@').text, location).symbol)
        module_.symbols[symbol].isKept = true;
    }
    scanner_.expect(']');
  }

  // Each entry is a priority, a function and a key. The linker sorts sections by the priority in their names.
  void readStartupList(const IrType* type, std::string_view section) {
    constexpr uint64_t defaultPriority = 65535;
    if (scanner_.acceptWord("zeroinitializer")) return;
    ConstantReader constants(scanner_, index_);
    scanner_.expect('[');
    for (uint64_t i = 0; i < type->count; i++) {
      if (i != 0) scanner_.expect(',');
      const Location location = scanner_.location();
      types_.read(scanner_);
      scanner_.expect('{');
      scanner_.expectWord("i32");
      const uint64_t priority = scanner_.readCount("a priority", defaultPriority);
      std::array<Operand, 2> pointers;
      for (Operand& pointer : pointers) {
        scanner_.expect(',');
        scanner_.expectWord("ptr");
        pointer = constants.readScalar(&types_.pointer).low;
      }
      scanner_.expect('}');
      if (!pointers[0].isSymbol()) continue;
      const std::string suffix = priority == defaultPriority ? "" : fmt::format(".{:05}", priority);
      addPointer(fmt::format("llvm{}.{}", section, i), std::string(section) + suffix, pointers[0], location);
    }
    scanner_.expect(']');
  }

  void addPointer(std::string name, std::string section, const Operand& target, Location location) {
    Data data{.symbol = module_.intern(module_.keep(std::move(name)), location), .alignment = 8};
    Symbol& symbol = module_.symbols[data.symbol];
    if (symbol.isDefined) fail(location, "the symbol '{}' is defined twice", symbol.name);
    symbol.kind = Symbol::Kind::Data;
    symbol.linkage = Linkage::Local;
    symbol.isDefined = true;
    symbol.section = module_.keep(std::move(section));
    data.appendAddress(target.symbol(), target.value);
    module_.data.push_back(std::move(data));
  }

  void readAlias(const Item& item, const Prefix& prefix) {
    describe(item, prefix, Symbol::Kind::Unknown, true);
    types_.read(scanner_);
    scanner_.skipParentheses();
    scanner_.expect(',');
    scanner_.acceptWord("ptr");
    const Location location = scanner_.location();
    const Operand target = scanner_.peek() == '@'
                               ? Operand::of(index_.global(scanner_.readName('@').text, location).symbol)
                               : ConstantReader(scanner_, index_).readScalar(&types_.pointer).low;
    if (!target.isSymbol() || !target.symbol()) fail(location, "an alias must name a place in a global");
    scanner_.endLine();
    module_.aliases.push_back({index_.globals[item.name].symbol, target.symbol(), target.value});
  }

  void resolveAliases() {
    std::unordered_map<uint32_t, Alias> bySymbol;
    for (const Alias& alias : module_.aliases) bySymbol[alias.symbol.index] = alias;
    for (Alias& alias : module_.aliases) {
      Symbol& symbol = module_.symbols[alias.symbol];
      for (unsigned length = 0; bySymbol.contains(alias.target.index); length++) {
        if (length == longestAliasChain) {
          fail(symbol.location, "aliases may form chains of at most {}, and no cycle", longestAliasChain);
        }
        const Alias& next = bySymbol[alias.target.index];
        alias.offset =
            static_cast<int64_t>(static_cast<uint64_t>(alias.offset) + static_cast<uint64_t>(next.offset));
        alias.target = next.target;
      }
      const Symbol& target = module_.symbols[alias.target];
      if (!target.isDefined || target.linkage == Linkage::Common) {
        fail(symbol.location, "an alias must name something that the module defines");
      }
      symbol.kind = target.kind;
      symbol.signature = target.signature;
      symbol.isThreadLocal = target.isThreadLocal;
    }
  }

  ModuleIndex& index_;
  Module& module_;
  TypeStore& types_;
  const Outline& outline_;
  Scanner scanner_;
  Symbol duplicate_;  // takes what a declaration says of a symbol that is defined under another name
};

}  // namespace

void readGlobals(ModuleIndex& index, const Outline& outline) { GlobalReader(index, outline).run(); }

}  // namespace usm::llvm
