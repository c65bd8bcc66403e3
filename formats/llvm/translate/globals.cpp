#include "formats/llvm/translate/globals.h"

#include "formats/llvm/text/qualifiers.h"
#include "formats/llvm/text/special_variables.h"
#include "formats/llvm/translate/abi.h"
#include "formats/llvm/translate/constants.h"
#include "formats/llvm/translate/intrinsics.h"

namespace usm::llvm {
namespace {

using Item = Outline::Item;

constexpr unsigned longestAliasChain = 256;

class GlobalReader {
 public:
  GlobalReader(ModuleIndex& index, const Outline& outline)
      : index_(index),
        module_(index.module),
        types_(index.types),
        outline_(outline),
        scanner_(module_.source, 0) {}

  void run() {
    // An initialiser has to know which addresses it may not take.
    for (const Item& item : outline_.variables) classifyVariable(item);
    for (const Item& item : outline_.functions) readFunction(item);
    for (const Item& item : outline_.variables) {
      if (index_.globals[item.name].symbol) readVariable(item);
    }
    for (const Item& item : outline_.variables) {
      if (index_.globals[item.name].symbol) continue;
      moveTo(item);
      readPrefix();
      readConstancy();
      readSpecialVariable(scanner_, index_, item.name, item.location);
    }
    resolveAliases();
    module_.needsInlining |= index_.asksObjectSizes;
  }

 private:
  void moveTo(const Item& item) { scanner_.moveTo(module_.source.data() + item.start); }

  Prefix readPrefix() { return llvm::readPrefix(scanner_, index_); }

  // One symbol can have two names in LLVM, of which one asks not to be mangled.
  Symbol& describe(const Item& item, const Prefix& prefix, Symbol::Kind kind, bool isDefined) {
    if (prefix.isAppending) fail(item.location, "'appending' is not supported, but on LLVM's own variables");
    Symbol& symbol = module_.symbols[index_.globals[item.name].symbol];
    if (symbol.isDefined && isDefined) fail(item.location, "the symbol '{}' is defined twice", symbol.name);
    if (symbol.isDefined) return duplicate_;
    symbol.kind = kind;
    symbol.linkage = prefix.linkage;
    symbol.isOdr = prefix.isOdr;
    symbol.isDroppable = prefix.isDroppable;
    symbol.visibility = prefix.visibility;
    symbol.isThreadLocal = prefix.isThreadLocal;
    symbol.threadModel = prefix.threadModel;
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
    while (acceptAttachment(scanner_)) {
    }
  }

  // True if the linker is to pick one copy.
  bool readComdat(const Item& item) {
    std::string_view name = item.name;
    if (scanner_.accept('(')) {
      name = scanner_.readName('$').text;
      scanner_.expect(')');
    }
    return !outline_.comdatsOfOne.contains(name);
  }

  static void allowCopies(Symbol& symbol) {
    if (symbol.isDefined && symbol.linkage == Linkage::Exported) symbol.linkage = Linkage::Weak;
  }

  void readFunction(const Item& item) {
    Global& global = index_.globals[item.name];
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
    const Scanner suffix = scanner_;
    Attributes attributes = readFunctionSuffix(item, symbol, isDefined);
    if (attributes.returnsTwice) module_.markAsReturningTwice(symbol);
    symbol.mustNotBeCalled = attributes.mustNotBeCalled;
    global.isNoBuiltin = attributes.isNoBuiltin;
    global.allocation = attributes.allocation;
    // Such a call is meant to vanish as its guard is folded.
    module_.needsInlining |= attributes.mustNotBeCalled;
    if (!isDefined) {
      symbol.section = {};
      symbol.alignment = 0;
      declareUncheckedForm(symbol.name, item.location);
      if (item.bodyEnd == 0 || attributes.inlining != Inlining::Always) return;
      global.localCopy = addLocalCopy(global.symbol);
      scanner_ = suffix;
      attributes = readFunctionSuffix(item, module_.symbols[global.localCopy], true);
      module_.symbols[global.localCopy].section = {};
    }
    define(item, std::move(body), attributes);
  }

  void define(const Item& item, ModuleIndex::Body body, const Attributes& attributes) {
    const Global& global = index_.globals[item.name];
    Symbol& symbol = module_.symbols[global.symbolOfBody()];
    symbol.inlining = attributes.inlining;
    symbol.options = attributes.options;
    if (index_.architecture == Architecture::X86_64 && attributes.skipsBranchCheck)
      symbol.options.marksBranchTargets = false;
    if (symbol.section.empty() && !global.localCopy) symbol.section = attributes.textSection;
    body.leastBufferSize = attributes.leastBufferSize;
    body.callsNoBuiltins = attributes.isNoBuiltin;
    scanner_.expect('{');
    const uint32_t start = scanner_.location().offset;
    if (symbol.inlining == Inlining::Always && !module_.needsInlining)
      module_.needsInlining = global.localCopy || asksIfConstant(start, item.bodyEnd);
    module_.functions.push_back({global.symbolOfBody(), start});
    index_.bodies.resize(module_.symbols.size());
    index_.bodies[global.symbolOfBody()] = std::move(body);
  }

  bool asksIfConstant(uint32_t start, uint32_t end) const {
    return index_.asksIfConstant &&
           module_.source.substr(start, end - start).find("@llvm.is.constant") != std::string_view::npos;
  }

  // No other object need define a function that is always inlined. A call that cannot be inlined has this
  // one.
  SymbolId addLocalCopy(SymbolId original) {
    Symbol copy = module_.symbols[original];
    std::string name = fmt::format("{}.inline", copy.name);
    for (size_t number = 1; module_.find(name); number++)
      name = fmt::format("{}.inline.{}", copy.name, number);
    copy.name = module_.keep(std::move(name));
    copy.linkage = Linkage::Local;
    copy.visibility = Visibility::Default;
    copy.isDefined = true;
    const SymbolId id = module_.intern(copy.name, copy.location);
    module_.symbols[id] = std::move(copy);
    return id;
  }

  // The optimiser turns a __memcpy_chk that cannot fail into memcpy, and cannot add a symbol.
  void declareUncheckedForm(std::string_view name, Location location) {
    if (name.starts_with("__mem") && name.ends_with("_chk"))
      module_.intern(name.substr(2, name.rfind('_') - 2), location);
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

  Attributes readFunctionSuffix(const Item& item, Symbol& symbol, bool hasBody) {
    Attributes attributes{.options = index_.usualOptions};
    for (skipAttachments(); !scanner_.atLineEnd() && scanner_.peek() != '{'; skipAttachments()) {
      const std::string_view word = scanner_.peekWord();
      if (word.empty() || findProperty(Place::Qualifier, word) == nullptr) {
        readAttribute(scanner_, index_, hasBody, attributes);
      } else if (scanner_.acceptWord("section")) {
        symbol.section = readSection();
      } else if (scanner_.acceptWord("align")) {
        symbol.alignment = scanner_.readAlignment();
      } else if (scanner_.acceptWord("comdat")) {
        if (readComdat(item)) allowCopies(symbol);
      } else {
        skipHarmlessQualifier();
      }
    }
    return attributes;
  }

  void skipHarmlessQualifier() {
    const std::string_view word = scanner_.peekWord();
    if (word.empty()) scanner_.failExpecting("a qualifier such as 'align'");
    if (verdictOn(Place::Qualifier, word) != Verdict::Harmless)
      refuse(Place::Qualifier, word, scanner_.location());
    scanner_.skip(word);
  }

  bool readConstancy() {
    const bool isConstant = scanner_.acceptWord("constant");
    if (isConstant || scanner_.acceptWord("global")) return isConstant;
    const std::string_view word = scanner_.peekWord();
    if (word.empty() || isDigit(word.back())) scanner_.failExpecting("'global', 'constant' or 'alias'");
    fail(scanner_.location(), "'{}' is not supported here: expected 'global', 'constant' or 'alias'", word);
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
    if (scanner_.acceptWord("alias")) return readAlias(item, prefix);
    const bool isConstant = readConstancy();
    const IrType* type = prefix.isExternal ? types_.read(scanner_) : types_.readSized(scanner_);
    Symbol& symbol = describe(item, prefix, prefix.isExternal ? Symbol::Kind::Unknown : Symbol::Kind::Data,
                              !prefix.isExternal);
    Data data{.symbol = global.symbol, .alignment = type->alignment};
    ConstantReader constants(scanner_, index_);
    if (prefix.isExternal) {
      if (!scanner_.atLineEnd() && scanner_.peek() != ',' && scanner_.peek() != '#') skipInitialiser();
      Symbol unused;
      return void(readVariableSuffix(item, unused, data));
    }
    symbol.isReadOnly = isConstant && !prefix.isExternallyInitialized;
    symbol.isKept |= prefix.isExternallyInitialized;
    global.isRelativeTable ? constants.readRelativeTable(type, data) : constants.readInitialiser(type, data);
    const Attributes attributes = readVariableSuffix(item, symbol, data);
    if (global.isRelativeTable) data.alignment = types_.pointer.alignment;
    if (prefix.linkage == Linkage::Common &&
        (!data.isAllZeros() || prefix.isThreadLocal || !symbol.section.empty())) {
      fail(item.location, "a common variable must be all zeros, without 'thread_local' or 'section'");
    }
    if (symbol.section.empty() && !prefix.isThreadLocal && prefix.linkage != Linkage::Common)
      chooseSection(symbol, data, isConstant, attributes);
    module_.data.push_back(std::move(data));
  }

  // Of a variable that is available_externally: up to a comma outside all brackets.
  void skipInitialiser() {
    for (int depth = 0;
         !scanner_.atLineEnd() && (depth > 0 || (scanner_.peek() != ',' && scanner_.peek() != '#'));) {
      const char c = scanner_.peek();
      depth += c == '(' || c == '[' || c == '{' || c == '<'   ? 1
               : c == ')' || c == ']' || c == '}' || c == '>' ? -1
                                                              : 0;
      c == '"' ? void(scanner_.readString()) : void(scanner_.accept(c));
    }
  }

  void chooseSection(Symbol& symbol, const Data& data, bool isConstant, const Attributes& attributes) const {
    if (isConstant) {
      const bool isRelocated = data.hasAddresses() && index_.isPositionIndependent;
      symbol.section = isRelocated ? attributes.relroSection : attributes.readOnlySection;
    } else if (!attributes.bssSection.empty() && data.isAllZeros()) {
      symbol.section = attributes.bssSection;
      symbol.sectionFlags = "awb";
    } else if (!attributes.dataSection.empty() && !data.isAllZeros()) {
      symbol.section = attributes.dataSection;
    }
  }

  Attributes readVariableSuffix(const Item& item, Symbol& symbol, Data& data) {
    std::optional<Location> comdat;
    while (scanner_.accept(',')) {
      const Location location = scanner_.location();
      if (scanner_.acceptWord("align")) {
        data.alignment = scanner_.readAlignment();
      } else if (scanner_.acceptWord("section")) {
        symbol.section = readSection();
      } else if (scanner_.acceptWord("comdat")) {
        if (readComdat(item)) comdat = location;
      } else if (!acceptAttachment(scanner_)) {
        skipHarmlessQualifier();
      }
    }
    if (comdat && !symbol.section.empty())
      fail(*comdat, "'comdat' is not supported on a variable with a 'section'");
    if (comdat) allowCopies(symbol);
    Attributes attributes;
    while (!scanner_.atLineEnd() && (scanner_.peek() == '#' || scanner_.peek() == '"'))
      readAttribute(scanner_, index_, false, attributes);
    scanner_.endLine();
    return attributes;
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
    if (scanner_.acceptComma()) skipHarmlessQualifier();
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
      Symbol& target = module_.symbols[alias.target];
      if (!target.isDefined || target.linkage == Linkage::Common) {
        fail(symbol.location, "an alias must name something that the module defines");
      }
      symbol.kind = target.kind;
      symbol.signature = target.signature;
      symbol.isThreadLocal = target.isThreadLocal;
      target.isRetained |= std::exchange(symbol.isRetained, false);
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
