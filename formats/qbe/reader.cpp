#include "formats/qbe/reader.h"

#include "formats/qbe/module_index.h"

namespace usm::qbe {
namespace {

constexpr uint32_t defaultDataAlignment = 8;

// What the words before "data" or "function" say.
struct LinkageWords {
  bool isExported = false;
  bool isThreadLocal = false;
  bool isCommon = false;
  std::string_view section;
  std::string_view sectionFlags;
};

class ModuleParser {
 public:
  ModuleParser(Module& module, ModuleIndex& index)
      : module_(module), index_(index), scanner_(module.source, afterByteOrderMark(module.source)) {}

  void run() {
    for (scanner_.skipSpace(); !scanner_.atEnd(); scanner_.skipSpace()) readItem();
    // A symbol has one way of addressing. These work wherever the direct ways do.
    for (const SymbolId id : externSymbols_) {
      Symbol& symbol = module_.symbols[id];
      symbol.isDirect = false;
      if (symbol.isThreadLocal) symbol.threadModel = ThreadModel::InitialExec;
    }
  }

 private:
  // Outside function bodies a line break is as good as a blank.
  bool acceptWord(std::string_view word) {
    if (!scanner_.acceptWord(word)) return false;
    scanner_.skipSpace();
    return true;
  }
  bool accept(char c) {
    scanner_.skipSpace();
    if (!scanner_.accept(c)) return false;
    scanner_.skipSpace();
    return true;
  }
  void expect(char c) {
    if (!accept(c)) scanner_.expect(c);
  }

  void readItem() {
    if (acceptWord("type")) return index_.typeNames.readDefinition(scanner_, module_);
    if (acceptWord("dbgfile")) return index_.debugFiles.push_back(scanner_.readString());
    const Location start = scanner_.location();
    const LinkageWords linkage = readLinkage();
    if (acceptWord("data")) return readData(linkage);
    if (!acceptWord("function")) {
      const bool hasLinkage = scanner_.location().offset != start.offset;
      scanner_.failExpecting(hasLinkage ? "'function' or 'data'" : "'function', 'data' or 'type'");
    }
    if (linkage.isThreadLocal || linkage.isCommon) fail(start, "only data can be 'thread' or 'common'");
    readFunction(linkage);
  }

  LinkageWords readLinkage() {
    LinkageWords linkage;
    for (;;) {
      if (acceptWord("export")) {
        linkage.isExported = true;
      } else if (acceptWord("thread")) {
        linkage.isThreadLocal = true;
      } else if (acceptWord("common")) {
        linkage.isCommon = true;
      } else if (acceptWord("section")) {
        linkage.section = readSectionString();
        linkage.sectionFlags = scanner_.peek() == '"' ? readSectionString() : "";
      } else {
        return linkage;
      }
    }
  }

  std::string_view readSectionString() {
    const Location location = scanner_.location();
    const std::string_view text = module_.keep(scanner_.readString());
    if (text.find('\0') != std::string_view::npos) fail(location, "a section cannot have a zero byte here");
    scanner_.skipSpace();
    return text;
  }

  // The first mention of a symbol settles whether it is thread-local.
  SymbolId readSymbol(bool isThreadLocal) {
    const Location location = scanner_.location();
    std::string_view name = scanner_.readSymbolName(unescapedName_);
    if (name.data() == unescapedName_.data()) name = module_.keep(unescapedName_);
    const size_t knownCount = module_.symbols.size();
    const SymbolId id = module_.intern(name, location);
    Symbol& symbol = module_.symbols[id];
    if (id.index >= knownCount) symbol.isThreadLocal = isThreadLocal;
    if (symbol.isThreadLocal != isThreadLocal) {
      fail(location, "${} is {}", name,
           isThreadLocal ? "thread-local here, but not above" : "thread-local above, but not here");
    }
    return id;
  }

  SymbolId defineSymbol(Symbol::Kind kind, const LinkageWords& linkage) {
    const Location location = scanner_.location();
    const SymbolId id = readSymbol(linkage.isThreadLocal);
    Symbol& symbol = module_.symbols[id];
    if (symbol.isDefined) fail(location, "${} is defined twice", symbol.name);
    symbol.kind = kind;
    symbol.linkage = linkage.isExported ? Linkage::Exported : Linkage::Local;
    if (linkage.isCommon) symbol.linkage = Linkage::Common;
    symbol.isDefined = true;
    symbol.location = location;
    symbol.section = linkage.section;
    symbol.sectionFlags = linkage.sectionFlags;
    return id;
  }

  // QBE IL has no constants, but the assembler makes these sections read-only.
  static bool isReadOnly(const LinkageWords& linkage) {
    const auto isIn = [&](std::string_view family) {
      return linkage.section.substr(0, linkage.section.find('.', 1)) == family;
    };
    return !linkage.isThreadLocal && linkage.sectionFlags.empty() &&
           (isIn(".rodata") || isIn(".text") || isIn(".note"));
  }

  void readData(const LinkageWords& linkage) {
    const Location location = scanner_.location();
    Data data{.symbol = defineSymbol(Symbol::Kind::Data, linkage)};
    expect('=');
    data.alignment = acceptWord("align") ? scanner_.readAlignment() : defaultDataAlignment;
    expect('{');
    while (!accept('}')) {
      readDataField(data);
      if (data.size > TypeTable::sizeLimit) {
        fail(location, "data may have at most {} bytes", TypeTable::sizeLimit);
      }
      if (!accept(',') && scanner_.peek() != '}') scanner_.failExpecting("',' or '}'");
    }
    if (linkage.isCommon && (!data.isAllZeros() || linkage.isThreadLocal || !linkage.section.empty())) {
      fail(location, "common data must be all zeros, without 'thread' or 'section'");
    }
    module_.symbols[data.symbol].isReadOnly = isReadOnly(linkage);
    module_.data.push_back(std::move(data));
  }

  void readDataField(Data& data) {
    if (acceptWord("z")) return data.appendZeros(scanner_.readCount("a size", TypeTable::sizeLimit));
    const Type type = acceptExtendedType(scanner_);
    if (type == Type::None) scanner_.failExpecting("a field type (b, h, w, l, s, d or z)");
    scanner_.skipSpace();
    if (!acceptDataItem(data, bytesOf(type))) scanner_.failExpecting("a constant or a string");
    do {
      scanner_.skipSpace();
    } while (acceptDataItem(data, bytesOf(type)));
  }

  bool acceptDataItem(Data& data, unsigned size) {
    if (scanner_.atInteger()) {
      data.appendInteger(scanner_.readInteger(), size);
    } else if (scanner_.atFloat()) {
      data.appendInteger(scanner_.readFloatBits(), size);
    } else if (scanner_.peek() == '"') {
      if (size != 1) fail(scanner_.location(), "a string needs the field type b");
      data.appendBytes(scanner_.readString());
    } else if (scanner_.peek() == '$') {
      if (size != 8) fail(scanner_.location(), "an address needs the field type l");
      const SymbolId target = readSymbol(false);
      data.appendAddress(target, accept('+') ? scanner_.readInteger() : 0);
    } else {
      return false;
    }
    return true;
  }

  void readFunction(const LinkageWords& linkage) {
    Signature signature;
    if (scanner_.peek() != '$') signature.results.push_back(index_.typeNames.readAbiType(scanner_));
    scanner_.skipSpace();
    const SymbolId id = defineSymbol(Symbol::Kind::Function, linkage);
    index_.bodies.resize(module_.symbols.size());
    index_.bodies[id].firstParameter = static_cast<uint32_t>(index_.parameterNames.size());
    index_.bodies[id].firstMention = static_cast<uint32_t>(index_.mentions.size());
    index_.bodies[id].fileCount = static_cast<uint32_t>(index_.debugFiles.size());
    readParameters(signature);
    module_.symbols[id].signature = std::move(signature);
    module_.symbols[id].options.hasDynamicRounding = true;
    expect('{');
    const uint32_t start = scanner_.location().offset;
    if (!skipBody()) {
      fail(module_.symbols[id].location, "the body of ${} has no closing '}}'", module_.symbols[id].name);
    }
    index_.bodies[id].size = scanner_.location().offset - start;
    module_.functions.push_back({id, start});
  }

  void readParameters(Signature& signature) {
    expect('(');
    while (!accept(')')) {
      if (acceptWord("...")) {
        signature.isVariadic = true;
        return expect(')');
      }
      const Location location = scanner_.location();
      const bool isEnvironment = acceptWord("env");
      if (isEnvironment && !signature.parameters.empty()) fail(location, "'env' must come first");
      signature.parameters.push_back(isEnvironment ? Parameter{Type::I64, Passing::Environment}
                                                   : index_.typeNames.readAbiType(scanner_));
      scanner_.skipSpace();
      index_.parameterNames.push_back(scanner_.expectName('%', "a parameter name such as %a"));
      if (!accept(',') && scanner_.peek() != ')') scanner_.failExpecting("',' or ')'");
    }
  }

  // Finds the closing brace, and interns the symbols on the way so that no thread has to later.
  bool skipBody() {
    const char* start = scanner_.position();
    for (;;) {
      const char* at = findFirst(
          scanner_.position(), [](Chunk c) { return (Chunk(c - '#') <= '$' - '#') | (c == '}') | (c == 0); });
      scanner_.moveTo(at);
      if (scanner_.accept('}')) return true;
      if (scanner_.atEnd()) return false;
      if (*at == '#') {
        scanner_.skipComment();
      } else if (*at == '$' && opensToken(at)) {
        std::string_view before(start, at);
        const SymbolId symbol = readSymbol(dropLastWord(before, "thread"));
        index_.mentions.push_back({scanner_.locationOf(at).offset, scanner_.location().offset, symbol});
        if (index_.standsInForQbe) chooseAddressing(symbol, before);
      } else {
        scanner_.moveTo(at + 1);
      }
    }
  }

  static bool opensToken(const char* at) {
    return !isNameCharacter(at[-1]) && at[-1] != '%' && at[-1] != '@' && at[-1] != ':';
  }

  static bool dropLastWord(std::string_view& text, std::string_view word) {
    while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
    if (!text.ends_with(word) || !opensToken(text.data() + text.size() - word.size())) return false;
    text.remove_suffix(word.size());
    return true;
  }

  // `before` is the body up to a mention of the symbol, without its "thread".
  void chooseAddressing(SymbolId id, std::string_view before) {
    Symbol& symbol = module_.symbols[id];
    const bool isExtern = dropLastWord(before, "extern");
    // The linker reaches a callee wherever it is, so a call says nothing about its address.
    if (!symbol.isThreadLocal && dropLastWord(before, "call")) return;
    if (isExtern) {
      externSymbols_.push_back(id);
    } else if (symbol.isThreadLocal) {
      symbol.threadModel = ThreadModel::LocalExec;
    } else {
      symbol.isDirect = true;
    }
  }

  Module& module_;
  ModuleIndex& index_;
  Scanner scanner_;
  std::vector<SymbolId> externSymbols_;
  std::string unescapedName_;
};

}  // namespace

std::unique_ptr<BodyReader> indexModule(Module& module, bool standsInForQbe) {
  auto index = std::make_unique<ModuleIndex>(module);
  index->standsInForQbe = standsInForQbe;
  module.mayHaveWideIntegers = false;
  module.mayHaveVectors = false;
  ModuleParser(module, *index).run();
  return index;
}

}  // namespace usm::qbe
