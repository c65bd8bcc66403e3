#include "formats/llvm/text/global_parser.h"

#include "formats/llvm/text/attribute_parser.h"
#include "formats/llvm/text/constant_parser.h"
#include "formats/llvm/translate/intrinsics.h"

namespace usm::llvm {
namespace {

// It may lie in a comment or a string.
bool hasWord(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word, 1); at != text.npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if (text[at - 1] <= ' ' && end < text.size() && (text[end] <= ' ' || text[end] == '"')) return true;
  }
  return false;
}

}  // namespace

void GlobalParser::declareAll() {
  index_.globals.reserve(outline_.globals.size());
  for (const Item& item : outline_.globals) {
    const Name& name = item.name;
    const Location location = item.location;
    const auto [entry, isNew] = index_.globals.try_emplace(name.text);
    if (!isNew) fail(location, "@{} is defined twice", name.text);
    if (name.number != Name::noNumber) {
      entry->second = translator_.declareUnnamed(name.number, location);
      continue;
    }
    const std::string_view text = name.isPlain ? name.text : withoutEscapes(index_.context.module, name.text);
    scanner_.moveTo(index_.source.data() + item.start);
    const bool isPrivate = !item.isFunction && scanner_.acceptWord("private");
    entry->second =
        isPrivate ? translator_.declarePrivate(text, location) : translator_.declare(text, location);
  }
}

void GlobalParser::readAll() {
  std::vector<std::pair<const Item*, Global*>> functions, variables, specialVariables;
  for (const Item& item : outline_.globals) {
    Global& global = index_.globals[item.name.text];
    (item.isFunction ? functions : global.symbol ? variables : specialVariables).emplace_back(&item, &global);
  }
  for (const auto& [item, global] : variables) classifyVariable(*item, *global);
  for (const auto& [item, global] : functions)
    global->symbol ? readFunction(*item, *global) : readIntrinsic(*item, *global);
  for (const auto& [item, global] : variables) readVariable(*item, *global);
  for (const auto& [item, global] : specialVariables) readSpecialVariable(*item, *global);
  translator_.finish();
}

void GlobalParser::readFunction(const Item& item, Global& global) {
  FunctionHeader header{.qualifiers = readPrefix(item), .hasBody = item.bodyEnd != 0};
  header.convention = readCallingConvention(scanner_);
  header.result = readResultType(scanner_, index_.types);
  scanner_.readName('@');
  scanner_.expect('(');
  ModuleIndex::Body body{.end = item.bodyEnd};
  while (!header.isVariadic && scanner_.peek() != ')') {
    if (!header.parameters.empty()) scanner_.expect(',');
    header.isVariadic = scanner_.acceptWord("...");
    if (header.isVariadic) break;
    header.parameters.push_back(readArgumentType(scanner_, index_.types));
    const Name name = scanner_.peek() == '%' ? scanner_.readName('%') : Name();
    if (header.hasBody) body.parameterNames.push_back(name);
  }
  scanner_.expect(')');
  readFunctionSuffix(item, header);
  if (!debugNodes_.empty()) body.subprogram = debugNodes_[0];
  if (header.hasBody) scanner_.expect('{');
  const uint32_t start = header.bodyOffset = scanner_.location().offset;
  if (!translator_.addFunction(global, std::move(header))) return;
  if (translator_.mayHaveToBeInlined(global)) {
    const std::string_view text = index_.source.substr(start, body.end - start);
    index_.context.module.needsInlining =
        hasWord(text, "asm") ||
        (index_.context.asksIfConstant && text.find("@llvm.is.constant") != text.npos);
  }
  index_.bodies.resize(index_.context.module.symbols.size());
  index_.bodies[global.symbolOfBody()] = std::move(body);
}

void GlobalParser::readIntrinsic(const Item& item, const Global& global) {
  if (item.bodyEnd != 0) fail(item.location, "the intrinsic '{}' cannot be defined", global.name);
  // The others may take types that are refused.
  if (global.intrinsic == nullptr || !mayNeedRoutine(*global.intrinsic)) return;
  scanner_.moveTo(index_.source.data() + item.location.offset);
  scanner_.readName('@');
  scanner_.expect('(');
  const IrType* first = scanner_.peek() == ')' ? &index_.context.types.voidType : index_.types.read(scanner_);
  translator_.addIntrinsic(global, first, item.location);
}

bool GlobalParser::readConstancy() {
  const bool isConstant = scanner_.acceptWord("constant");
  if (isConstant || scanner_.acceptWord("global")) return isConstant;
  const std::string_view word = scanner_.peekWord();
  if (word.empty() || isDigit(word.back())) scanner_.failExpecting("'global', 'constant' or 'alias'");
  fail(scanner_.location(), "'{}' is not supported here: expected 'global', 'constant' or 'alias'", word);
}

void GlobalParser::classifyVariable(const Item& item, Global& global) {
  if (readPrefix(item).threadModel) translator_.markThreadLocal(global);
}

void GlobalParser::readVariable(const Item& item, const Global& global) {
  VariableHeader header{.qualifiers = readPrefix(item)};
  if (const bool isIndirect = scanner_.acceptWord("ifunc"); isIndirect || scanner_.acceptWord("alias"))
    return readAlias(item, global, header.qualifiers, isIndirect);
  header.isConstant = readConstancy();
  const bool isDeclared = saysExternal_ || !translator_.needsInitialiser(header);
  header.type = isDeclared ? index_.types.read(scanner_) : index_.types.readSized(scanner_);
  ConstantParser constants(scanner_, index_);
  std::optional<Data> initialiser;
  if (isDeclared) {
    skipInitialiser(item);
  } else {
    initialiser = constants.readInitialiser(header.type);
  }
  readVariableSuffix(item, header.qualifiers);
  for (const uint32_t node : debugNodes_) index_.describedVariables.emplace_back(global.symbol, node);
  translator_.addVariable(global, header, std::move(initialiser));
}

// Of a variable that is available_externally: up to a comma outside all brackets.
void GlobalParser::skipInitialiser(const Item& item) {
  for (int vectors = 0; isWithin(item) && (vectors > 0 || (scanner_.peek() != ',' && scanner_.peek() != '#'));
       scanner_.skipToken())
    vectors += scanner_.peek() == '<' ? 1 : scanner_.peek() == '>' ? -1 : 0;
}

void GlobalParser::readAlias(const Item& item, const Global& global, const Qualifiers& qualifiers,
                             bool isIndirect) {
  index_.types.read(scanner_);
  scanner_.skipParentheses();
  scanner_.expect(',');
  scanner_.acceptWord("ptr");
  const Location location = scanner_.location();
  const Operand target = scanner_.peek() == '@'
                             ? Operand::of(index_.readGlobal(scanner_).symbol)
                             : ConstantParser(scanner_, index_).readScalar(&index_.context.types.pointer).low;
  isIndirect ? translator_.addIndirectFunction(global, qualifiers, target, location)
             : translator_.addAlias(global, qualifiers, target, location);
  if (scanner_.acceptComma()) skipHarmlessQualifier();
  expectEnd(item);
}

void GlobalParser::readSpecialVariable(const Item& item, const Global& global) {
  readPrefix(item);
  readConstancy();
  const SpecialVariable list = GlobalTranslator::kindOf(global, item.location);
  if (list == SpecialVariable::Ignored) return;
  const uint64_t count = index_.types.readSized(scanner_)->count;
  if (scanner_.acceptWord("zeroinitializer")) return;
  scanner_.expect('[');
  for (uint64_t i = 0; i < count; i++) {
    if (i != 0) scanner_.expect(',');
    if (list == SpecialVariable::Constructors || list == SpecialVariable::Destructors) {
      readStartupEntry(list);
    } else {
      scanner_.expectWord("ptr");
      translator_.markUsed(list, index_.readGlobal(scanner_));
    }
  }
  scanner_.expect(']');
}

// A priority, a function and a key.
void GlobalParser::readStartupEntry(SpecialVariable list) {
  const Location location = scanner_.location();
  index_.types.read(scanner_);
  scanner_.expect('{');
  scanner_.expectWord("i32");
  const uint64_t priority = scanner_.readCount("a priority", GlobalTranslator::defaultPriority);
  std::array<Operand, 2> pointers;
  for (Operand& pointer : pointers) {
    scanner_.expect(',');
    scanner_.expectWord("ptr");
    pointer = ConstantParser(scanner_, index_).readScalar(&index_.context.types.pointer).low;
  }
  scanner_.expect('}');
  translator_.addStartupFunction(list, priority, pointers[0], pointers[1], location);
}

}  // namespace usm::llvm
