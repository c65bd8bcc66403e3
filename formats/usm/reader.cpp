// Anything at the top level may be used before it appears. So one pass names the items and skips their
// text, and a second reads signatures and data. Bodies wait until they are asked for.
#include "formats/usm/reader.h"
#include "engine/ir/exceptions.h"

#include <algorithm>
#include <cstring>

#include "formats/usm/data_reader.h"
#include "formats/usm/function_options.h"
#include "formats/usm/function_reader.h"
#include "formats/usm/literals.h"
#include "formats/usm/named_variables.h"
#include "formats/usm/signatures.h"

namespace usm::text {
namespace {

constexpr std::string_view byteOrderMark = "\uFEFF";
constexpr size_t nestingLimit = 64;

// To the lexer such a file is one line, which a comment at its top would silently hide.
void refuseCarriageReturnLines(std::string_view source) {
  const size_t lineEnd = source.find_first_of("\r\n");
  const size_t next = source.find_first_not_of('\r', lineEnd);
  if (next != std::string_view::npos && source[next] != '\n') {
    fail({static_cast<uint32_t>(lineEnd)}, "a line ends with a carriage return alone: use LF or CRLF");
  }
}

class TextBodyReader final : public BodyReader {
 public:
  explicit TextBodyReader(Module& module) : types(module), module_(module) {}

  void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const override {
    function.reset(module_, definition.symbol);
    readFunction(Lexer(module_.source, definition.sourceOffset), types, opcodes, nestedEnds, function,
                 workspace);
  }

  TypeReader types;
  OpcodeIndex opcodes;
  NestedEnds nestedEnds;
  std::vector<Type> dataTypes;

 private:
  const Module& module_;
};

// The words before `func`, `var`, `const` or `alias`.
struct Attributes {
  Location location;
  Linkage linkage = Linkage::Exported;
  bool isOdr = false;
  bool isDroppable = false;
  Visibility visibility = Visibility::Default;
  bool isDirect = false;
  bool isRetained = false;
  bool isThreadLocal = false;
  ThreadModel threadModel = ThreadModel::GeneralDynamic;
  bool isKept = false;
  bool returnsTwice = false;
  bool mustNotBeCalled = false;
  FunctionOptions options;
  Inlining inlining = Inlining::Default;
  bool neverAllocates = false;
  bool neverUnwinds = false;
  uint32_t personalityOffset = 0;
  uint32_t olderVersionOffset = 0;  // of the name after `replaces`
  uint32_t alignment = 0;
  std::optional<Comdat> comdat;  // with no name if it has the global's
  std::string_view section;
  std::string_view sectionFlags;
};

class Indexer {
 public:
  Indexer(Module& module, Registry& registry, TextBodyReader& reader)
      : module_(module),
        registry_(registry),
        types_(reader.types),
        nestedEnds_(reader.nestedEnds),
        dataTypes_(reader.dataTypes),
        lexer_(module.source, module.source.starts_with(byteOrderMark) ? byteOrderMark.size() : 0) {}

  void run() {
    for (lexer_.skipNewlines(); !lexer_.at(Token::End); lexer_.skipNewlines()) indexItem();
    if (!module_.dialects.empty() && module_.isa != module_.portableIsa)
      fail(lastUse_, "only portable code can use a dialect");
    types_.defineAll();
    for (const Item& item : aliases_) readAlias(item);
    for (const Alias& alias : module_.aliases) defineAlias(alias);
    for (const Item& item : items_) readItem(item);
    for (const Item& item : versions_) readOlderVersion(item);
    for (const Item& item : personalities_) readPersonality(item);
    keepPersonalities(module_);
    for (const Alias& alias : module_.aliases) {
      Symbol& symbol = module_.symbols[alias.symbol];
      if (!symbol.isIndirect) symbol.signature = module_.symbols[alias.target].signature;
    }
  }

 private:
  struct Item {
    SymbolId symbol;
    uint32_t offset;  // of its signature, its type and value, or what it is an alias of
    uint32_t alignment;
  };

  // These need no space before a name or a type.
  bool acceptKeyword(std::string_view keyword) {
    const std::string_view text = lexer_.peek().text;
    if (!lexer_.at(Token::Word) || text.substr(0, text.find_first_of("@$")) != keyword) return false;
    lexer_.seek(lexer_.location().offset + keyword.size());
    return true;
  }

  void indexItem() {
    if (lexer_.acceptWord("isa")) return indexIsa();
    if (lexer_.acceptWord("use")) return indexDialect();
    if (lexer_.acceptWord("target")) return indexTarget();
    if (lexer_.acceptWord("extern")) return indexExternal();
    if (lexer_.acceptWord("assembly")) return indexAssembly();
    if (acceptKeyword("type")) {
      const Token name = lexer_.expect(Token::Type, "the type's name");
      types_.declare(name, lexer_.location().offset);
      return skipItem();
    }
    const Attributes attributes = readAttributes();
    if (acceptKeyword("func")) return indexFunction(attributes);
    if (attributes.inlining != Inlining::Default || attributes.neverAllocates || attributes.neverUnwinds ||
        attributes.olderVersionOffset != 0 || attributes.personalityOffset != 0 || attributes.returnsTwice ||
        attributes.mustNotBeCalled || attributes.options.needsPortableCode() ||
        attributes.options.needsFrame())
      lexer_.unexpected("'func'");
    if (acceptKeyword("var")) return indexData(attributes, false);
    if (acceptKeyword("const")) return indexData(attributes, true);
    if (acceptKeyword("alias")) return indexAlias(attributes, false);
    if (acceptKeyword("ifunc")) return indexAlias(attributes, true);
    const bool hasAttributes = attributes.location.offset != lexer_.location().offset;
    lexer_.unexpected(hasAttributes
                          ? "'func', 'var', 'const' or 'alias'"
                          : "'func', 'type', 'var', 'const', 'alias', 'extern', 'use', 'target' or 'isa'");
  }

  // What an external global may have too.
  void readAddressing(Attributes& attributes) {
    if (lexer_.acceptWord("hidden")) {
      attributes.visibility = Visibility::Hidden;
    } else if (lexer_.acceptWord("protected")) {
      attributes.visibility = Visibility::Protected;
    }
    attributes.isDirect = lexer_.acceptWord("direct");
    attributes.isThreadLocal = lexer_.acceptWord("thread");
    for (const auto& [model, word] : threadModelWords) {
      if (attributes.isThreadLocal && attributes.threadModel == ThreadModel::GeneralDynamic &&
          lexer_.acceptWord(word))
        attributes.threadModel = model;
    }
  }

  Comdat readComdat() {
    Comdat comdat{.isDeduplicated = !lexer_.acceptWord("nodeduplicate")};
    if (!lexer_.at(Token::String)) return comdat;
    const Token name = lexer_.take();
    comdat.name = keptTextOf(name, module_);
    if (comdat.name.empty()) fail(name.location, "a comdat's name cannot be empty");
    return comdat;
  }

  Attributes readAttributes() {
    Attributes attributes{.location = lexer_.location()};
    if (lexer_.acceptWord("local")) {
      attributes.linkage = Linkage::Local;
      attributes.isKept = lexer_.acceptWord("keep");
    } else if (lexer_.acceptWord("common")) {
      attributes.linkage = Linkage::Common;
    } else if (lexer_.acceptWord("available")) {
      attributes.linkage = Linkage::Available;
    } else if (lexer_.acceptWord("weak")) {
      attributes.linkage = Linkage::Weak;
      attributes.isOdr = lexer_.acceptWord("odr");
      attributes.isDroppable = lexer_.acceptWord("droppable");
    }
    readAddressing(attributes);
    attributes.isRetained = lexer_.acceptWord("retain");
    if (lexer_.acceptWord("comdat")) attributes.comdat = readComdat();
    if (lexer_.acceptWord("section")) {
      attributes.section = keptTextOf(lexer_.expect(Token::String, "the section's name, in quotes"), module_);
      if (lexer_.at(Token::String)) attributes.sectionFlags = keptTextOf(lexer_.take(), module_);
    }
    attributes.alignment = readAlignment(lexer_, 0);
    for (const auto& [inlining, word] : inliningWords) {
      if (attributes.inlining == Inlining::Default && lexer_.acceptWord(word)) attributes.inlining = inlining;
    }
    attributes.neverAllocates = lexer_.acceptWord("noalloc");
    attributes.returnsTwice = lexer_.acceptWord("returnstwice");
    attributes.mustNotBeCalled = lexer_.acceptWord("dontcall");
    attributes.neverUnwinds = lexer_.acceptWord("nounwind");
    attributes.options = readFunctionOptions(lexer_, module_);
    if (lexer_.acceptWord("personality"))
      attributes.personalityOffset =
          lexer_.expect(Token::Global, "the name of the personality").location.offset;
    if (lexer_.acceptWord("replaces"))
      attributes.olderVersionOffset =
          lexer_.expect(Token::Global, "the name of the older version").location.offset;
    return attributes;
  }

  void indexIsa() {
    const Token name = lexer_.expect(Token::Word, "the name of an ISA");
    if (std::exchange(hasIsaLine_, true)) fail(name.location, "a file has at most one 'isa' line");
    module_.isa = &registry_.requireIsa(name.text, name.location);
    lexer_.expectLineEnd();
  }

  void indexDialect() {
    const Token name = lexer_.expect(Token::Word, "the name of a dialect");
    const Dialect& dialect = registry_.requireDialect(name.text, name.location);
    auto& used = module_.dialects;
    if (std::ranges::count(used, &dialect) != 0)
      fail(name.location, "the dialect '{}' is used twice", name.text);
    used.insert(dialect.infersTypes ? used.begin() : used.end(), &dialect);
    for (size_t i = 0; i < dialect.typeNames.size(); i++)
      module_.types.dialectTypes[dialect.typeOf(i)] = dialect.typeNames[i];
    lastUse_ = name.location;
    lexer_.expectLineEnd();
  }

  void indexTarget() {
    const Token name = lexer_.expect(Token::Word, "the name of a target");
    if (!module_.targetName.empty()) fail(name.location, "a file has at most one 'target' line");
    module_.targetName = name.text;
    // No plugin can be loaded once bodies are being read, and most portable code needs none.
    if (module_.source.find("intrinsic") != std::string_view::npos) {
      const Target* target = registry_.requireIsa(name.text, name.location).target;
      module_.intrinsics = target != nullptr ? target->intrinsics : nullptr;
    }
    module_.targetLocation = name.location;
    lexer_.expectLineEnd();
  }

  void indexAssembly() {
    const Token text = lexer_.expect(Token::String, "the text of the assembly, in quotes");
    module_.assembly.push_back({keptTextOf(text, module_), text.location});
    lexer_.expectLineEnd();
  }

  void indexExternal() {
    Attributes attributes{.linkage = lexer_.acceptWord("weak") ? Linkage::Weak : Linkage::Exported};
    readAddressing(attributes);
    declare(attributes, Symbol::Kind::Unknown);
    lexer_.expectLineEnd();
  }

  void indexAlias(const Attributes& attributes, bool isIndirect) {
    if (attributes.linkage == Linkage::Common || attributes.isThreadLocal || attributes.alignment != 0 ||
        !attributes.section.empty() || attributes.isRetained) {
      fail(attributes.location,
           "an alias takes no 'common', 'thread', 'section' or 'align', and no 'retain'");
    }
    if (attributes.comdat || attributes.linkage == Linkage::Available)
      fail(attributes.location, "an alias goes with its target: it takes no 'comdat' or 'available'");
    const SymbolId id = declare(attributes, Symbol::Kind::Unknown);
    module_.symbols[id].isIndirect = isIndirect;
    aliases_.push_back({id, lexer_.location().offset, 0});
    skipItem();
  }

  // No alias counts as defined yet, so none can be the target of another.
  void readAlias(const Item& item) {
    lexer_.seek(item.offset);
    const Location location = lexer_.location();
    if (!lexer_.at(Token::Global)) lexer_.unexpected("the global for which the alias stands");
    const Operand target = readSymbol(lexer_, module_);
    const Symbol& definition = module_.symbols[target.symbol()];
    if (!definition.isDefined || definition.linkage == Linkage::Available) {
      fail(location, "an alias must stand for a function or data that this file defines");
    }
    if (module_.symbols[item.symbol].isIndirect &&
        (definition.kind != Symbol::Kind::Function || target.value != 0))
      fail(location, "the resolver of an ifunc must be a function");
    lexer_.expectLineEnd();
    module_.aliases.push_back({item.symbol, target.symbol(), target.value});
  }

  void defineAlias(const Alias& alias) {
    Symbol& symbol = module_.symbols[alias.symbol];
    const Symbol& target = module_.symbols[alias.target];
    symbol.isDefined = true;
    if (symbol.isIndirect) return;
    symbol.kind = target.kind;
    symbol.isThreadLocal = target.isThreadLocal;
    symbol.threadModel = target.threadModel;
    symbol.isReadOnly = target.isReadOnly;
  }

  void indexData(const Attributes& attributes, bool isReadOnly) {
    const SymbolId id = declare(attributes, Symbol::Kind::Data);
    module_.symbols[id].isDefined = true;
    module_.symbols[id].isReadOnly = isReadOnly;
    items_.push_back({id, lexer_.location().offset, attributes.alignment});
    skipItem();
  }

  void indexFunction(const Attributes& attributes) {
    if (attributes.linkage == Linkage::Common || attributes.isThreadLocal) {
      fail(attributes.location, "'common' and 'thread' are for data, not functions");
    }
    const uint32_t offset = lexer_.location().offset;
    while (!lexer_.at(Token::Global) && !lexer_.at(Token::Register) && !lexer_.atLineEnd()) lexer_.advance();
    const SymbolId id = declare(attributes, Symbol::Kind::Function);
    items_.push_back({id, offset, 0});
    if (findBody()) {
      module_.symbols[id].isDefined = true;
      module_.symbols[id].alignment = attributes.alignment;
      module_.functions.push_back({id, offset});
      if (attributes.olderVersionOffset != 0) versions_.push_back({id, attributes.olderVersionOffset, 0});
      if (attributes.personalityOffset != 0) personalities_.push_back({id, attributes.personalityOffset, 0});
      enclosing_.push_back(id);
      skipBody();
      enclosing_.pop_back();
    } else if (attributes.personalityOffset != 0) {
      fail(attributes.location, "only a function with a body has a personality");
    } else if (attributes.olderVersionOffset != 0) {
      fail(attributes.location, "only a function with a body can replace another");
    } else if (attributes.linkage == Linkage::Local || !attributes.section.empty() ||
               attributes.alignment != 0) {
      fail(attributes.location,
           "a function without a body is external: it takes no 'local', 'section' or 'align'");
    } else if (attributes.comdat || attributes.linkage == Linkage::Available) {
      fail(attributes.location, "only a function with a body takes 'comdat' or 'available'");
    } else if (attributes.isRetained || attributes.options.needsPortableCode() ||
               attributes.options.needsFrame()) {
      fail(attributes.location, "only a function with a body takes 'retain' or an option for its code");
    }
  }

  SymbolId declare(const Attributes& attributes, Symbol::Kind kind) {
    const Token name = lexer_.expect(Token::Global, "a name such as @name");
    std::string_view text = keptTextOf(name, module_);
    if (text.empty()) fail(name.location, "a global needs a name");
    const SymbolId parent = enclosing_.empty() ? SymbolId() : enclosing_.back();
    if (parent) text = module_.keep(nestedName(module_.symbols[parent], text));
    if (module_.find(text)) fail(name.location, "the global '{}' is declared twice", spelling(name));
    const SymbolId id = module_.intern(text, name.location);
    Symbol& symbol = module_.symbols[id];
    symbol.kind = kind;
    symbol.linkage = attributes.linkage;
    symbol.isOdr = attributes.isOdr;
    symbol.isDroppable = attributes.isDroppable;
    symbol.visibility = attributes.visibility;
    symbol.isThreadLocal = attributes.isThreadLocal;
    symbol.isKept = attributes.isKept;
    symbol.threadModel = attributes.threadModel;
    symbol.isDirect = attributes.isDirect;
    symbol.isRetained = attributes.isRetained;
    symbol.mustNotBeCalled = attributes.mustNotBeCalled;
    symbol.options = attributes.options;
    if (attributes.returnsTwice) module_.markAsReturningTwice(symbol);
    symbol.inlining = attributes.inlining;
    symbol.neverAllocates = attributes.neverAllocates;
    symbol.neverUnwinds = attributes.neverUnwinds;
    symbol.parent = parent;
    symbol.section = attributes.section;
    symbol.sectionFlags = attributes.sectionFlags;
    if (attributes.linkage == Linkage::Available && (attributes.comdat || attributes.isRetained))
      fail(attributes.location, "an available definition is never written: it takes no 'comdat' or 'retain'");
    if (std::optional<Comdat> comdat = attributes.comdat) {
      if (comdat->name.empty()) comdat->name = text;
      symbol.comdat = module_.internComdat(*comdat, attributes.location);
    }
    return id;
  }

  // To the first line end outside braces.
  void skipItem() {
    Location opening;
    for (size_t depth = 0; depth != 0 || !lexer_.atLineEnd(); lexer_.advance()) {
      if (lexer_.at(Token::End)) fail(opening, "this '{{' is never closed");
      if (lexer_.at(Token::OpenBrace) && depth++ == 0) opening = lexer_.location();
      if (lexer_.at(Token::CloseBrace) && depth != 0) depth--;
    }
  }

  // Stops at the next brace on this line that is no part of a type, if there is one.
  bool findBrace() {
    size_t announced = 0;
    size_t depth = 0;
    for (; !lexer_.atLineEnd(); lexer_.advance()) {
      if (lexer_.atWord("record") || lexer_.atWord("union")) announced++;
      if (lexer_.at(Token::OpenBrace)) {
        if (announced-- == 0) return true;
        depth++;
      }
      if (lexer_.at(Token::CloseBrace) && depth-- == 0) return true;
    }
    return false;
  }

  bool findBody() {
    if (!findBrace()) return false;
    if (!lexer_.at(Token::OpenBrace)) lexer_.unexpected("'{'");
    return true;
  }

  // Only the lines that hold a brace are split into tokens: it may be in a name or a comment.
  void skipBody() {
    const Location opening = lexer_.take().location;
    const std::string_view source = module_.source;
    while (!findBrace()) {
      if (lexer_.at(Token::End)) fail(opening, "this '{{' is never closed");
      const size_t lineEnd = lexer_.location().offset;
      lexer_.seek(source.rfind('\n', lineEnd + std::strcspn(source.data() + lineEnd, "{}")) + 1);
      if (allowsNesting()) indexNestedFunction();
    }
    if (lexer_.at(Token::OpenBrace)) {
      fail(lexer_.location(),
           "'{{' inside a function: an operand cannot be an aggregate value, or a '}}' is missing above. "
           "Nested functions need 'use clos' above them");
    }
    lexer_.advance();
  }

  bool allowsNesting() const {
    return std::ranges::any_of(module_.dialects,
                               [](const Dialect* it) { return it->outerBlockRow != nullptr; });
  }

  // Does nothing unless one starts here.
  void indexNestedFunction() {
    Attributes attributes = readAttributes();
    if (!acceptKeyword("func")) return;
    if (attributes.linkage != Linkage::Exported || attributes.visibility != Visibility::Default ||
        attributes.olderVersionOffset != 0 || attributes.personalityOffset != 0)
      fail(attributes.location,
           "a nested function takes no linkage, visibility or 'replaces', and no personality");
    if (enclosing_.size() == nestingLimit)
      fail(attributes.location, "functions may nest at most {} deep", nestingLimit);
    attributes.linkage = Linkage::Local;
    indexFunction(attributes);
    nestedEnds_[attributes.location.offset] = lexer_.location().offset;
  }

  void readPersonality(const Item& item) {
    lexer_.seek(item.offset);
    const Location location = lexer_.location();
    const Operand personality = readSymbol(lexer_, module_);
    if (module_.symbols[personality.symbol()].isThreadLocal)
      fail(location, "a personality must be a function");
    module_.symbols[item.symbol].personality = personality.symbol();
  }

  void readOlderVersion(const Item& item) {
    lexer_.seek(item.offset);
    const Location location = lexer_.location();
    const SymbolId id = readSymbol(lexer_, module_).symbol();
    Symbol& newer = module_.symbols[item.symbol];
    const Symbol& older = module_.symbols[id];
    if (id >= item.symbol || older.kind != Symbol::Kind::Function)
      fail(location, "a function can only replace one that stands above it");
    const auto& parameters = older.signature.parameters;
    if (parameters.empty() || (parameters[0].type != Type::I64 && !isOfDialect(parameters[0].type)))
      fail(location, "a function that has versions takes its closure as its first parameter");
    if (parameters != newer.signature.parameters || older.signature.results != newer.signature.results ||
        older.signature.isVariadic != newer.signature.isVariadic)
      fail(location, "the versions of a function have one signature");
    newer.olderVersion = id;
  }

  void readItem(const Item& item) {
    Symbol& symbol = module_.symbols[item.symbol];
    lexer_.seek(item.offset);
    if (symbol.kind == Symbol::Kind::Function) {
      if (module_.isa->target != nullptr && symbol.options.needsPortableCode()) {
        fail(symbol.location,
             "only portable code takes a stack protector, 'stackalign', 'nojumptables' or 'dynamicrounding'");
      }
      symbol.signature = readSignature(lexer_, types_, symbol.isDefined && module_.isa->target == nullptr);
      return;
    }
    auto [contents, type] = readData(lexer_, module_, types_, item.alignment);
    dataTypes_.push_back(type);
    Data& data = module_.data.emplace_back(std::move(contents));
    data.symbol = item.symbol;
    const bool isPlainVariable = !symbol.isReadOnly && !symbol.isThreadLocal && symbol.section.empty();
    if (symbol.linkage == Linkage::Common && !(isPlainVariable && data.isAllZeros())) {
      fail(symbol.location, "only a 'var' of zeros, without 'thread' or 'section', can be common");
    }
  }

  Module& module_;
  Registry& registry_;
  TypeReader& types_;
  NestedEnds& nestedEnds_;
  std::vector<Type>& dataTypes_;
  Lexer lexer_;
  std::vector<Item> items_;
  std::vector<Item> aliases_;
  std::vector<Item> personalities_;
  std::vector<Item> versions_;
  std::vector<SymbolId> enclosing_;  // the functions whose bodies are being skipped
  Location lastUse_;
  bool hasIsaLine_ = false;
};

}  // namespace

std::unique_ptr<BodyReader> indexModule(Module& module, Registry& registry) {
  refuseCarriageReturnLines(module.source);
  auto reader = std::make_unique<TextBodyReader>(module);
  Indexer(module, registry, *reader).run();
  reader->opcodes = OpcodeIndex(module);
  return reader;
}

std::unique_ptr<BodyReader> describeText(std::unique_ptr<BodyReader> reader, const Module& module,
                                         PlaceTable& table) {
  const auto& index = static_cast<const TextBodyReader&>(*reader);
  std::vector<uint32_t> ends;
  for (const auto& [start, end] : index.nestedEnds) ends.push_back(end);
  std::ranges::sort(ends);
  table.endNestedFunctions(ends);
  return describeNames(std::move(reader), module, index.dataTypes);
}

}  // namespace usm::text
