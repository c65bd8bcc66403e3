#include "formats/llvm/text/metadata_parser.h"

#include <algorithm>

#include "formats/llvm/text/constant_parser.h"

namespace usm::llvm {
namespace {

DebugFields::Kind nodeKindNamed(std::string_view name) {
  using enum DebugFields::Kind;
  // The commonest come first.
  static constexpr std::pair<std::string_view, DebugFields::Kind> kinds[] = {
      {"DILocation", Location},
      {"DILocalVariable", LocalVariable},
      {"DIDerivedType", DerivedType},
      {"DISubprogram", Subprogram},
      {"DILexicalBlock", LexicalBlock},
      {"DISubroutineType", SubroutineType},
      {"DICompositeType", CompositeType},
      {"DITemplateTypeParameter", TemplateType},
      {"DITemplateValueParameter", TemplateValue},
      {"DIEnumerator", Enumerator},
      {"DIImportedEntity", ImportedEntity},
      {"DILexicalBlockFile", LexicalBlockFile},
      {"DIGlobalVariableExpression", GlobalVariableExpression},
      {"DIGlobalVariable", GlobalVariable},
      {"DINamespace", Namespace},
      {"DISubrange", Subrange},
      {"DIFile", File},
      {"DIBasicType", BasicType},
      {"DILabel", Label},
      {"DIModule", Module},
      {"DICompileUnit", CompileUnit}};
  for (const auto& [spelling, kind] : kinds) {
    if (spelling == name) return kind;
  }
  return Other;
}

}  // namespace

std::optional<Constant> readPlainNumber(Scanner& scanner, const ModuleIndex& index, const IrType* type) {
  const std::string_view word = scanner.peekWord();
  const bool isPlain = scanner.atInteger() || word == "true" || word == "false" || word == "null";
  if (!isPlain || !type->isScalar() || type->isLong()) return std::nullopt;
  BlockNumbers noBlocks;
  return ConstantParser(scanner, index, ConstantBuilder(index.context), noBlocks).readScalar(type);
}

void MetadataParser::skipOperand() {
  for (int vectors = 0;
       vectors > 0 || (scanner.peek() != ',' && scanner.peek() != ')' && scanner.peek() != '}');
       scanner.skipToken()) {
    if (scanner.peek() == ')' || scanner.peek() == '}') scanner.failExpecting("'>'");
    vectors += scanner.peek() == '<' ? 1 : scanner.peek() == '>' ? -1 : 0;
  }
}

MetadataId MetadataParser::readOperand() {
  constexpr unsigned depthLimit = 16;
  if (atNodeNumber()) return MetadataId(index_.nodes.positionOf(scanner.readName('!').number));
  MetadataId id;
  if (out_ != nullptr && depth_ < depthLimit && !scanner.acceptWord("null")) {
    if (scanner.peek() != '!') {
      id = readConstant();
    } else if (scanner.position()[1] != '"') {
      depth_++;
      readNode(id = MetadataId(nextId_++));
      depth_--;
    }
  }
  skipOperand();
  return id;
}

// A subrange's bounds have no type.
MetadataId MetadataParser::readConstant() {
  const std::string_view word = scanner.peekWord();
  const bool isScalar = word == "ptr" || word == "double" || word == "float" || word == "half" ||
                        word == "bfloat" || word == "x86_fp80" || word == "fp128" || word.starts_with('i');
  if (!isScalar && !scanner.atInteger()) return {};
  const IrType* const type = isScalar ? index_.types.read(scanner) : index_.context.types.integer(64);
  const std::optional<Constant> number = readPlainNumber(scanner, index_, type);
  if (!number) return {};
  out_->addConstant(MetadataId(nextId_), *number);
  return MetadataId(nextId_++);
}

void MetadataParser::readList(std::vector<MetadataId>& elements) {
  scanner.expect('{');
  for (; !scanner.accept('}'); elements.push_back(readOperand())) {
    if (!elements.empty()) scanner.expect(',');
  }
}

void MetadataParser::readElements(std::vector<uint64_t>& elements) {
  constexpr uint64_t unknown = UINT16_MAX;
  scanner.expect('(');
  while (!scanner.accept(')')) {
    if (!elements.empty()) scanner.expect(',');
    const std::string_view word = scanner.peekWord();
    elements.push_back(word.starts_with("DW_OP_") ? debugOperationNamed(scanner.readWord()).value_or(unknown)
                                                  : readNumber());
  }
}

void MetadataParser::readNumberedNode(MetadataId id) {
  depth_ = 0;
  readNode(id);
}

void MetadataParser::readNode(MetadataId id) {
  scanner.expect('!');
  if (scanner.peek() == '{') {
    std::vector<MetadataId> elements;
    readList(elements);
    return out_->addList(id, elements);
  }
  const std::string_view name = scanner.readWord();
  if (name == "DIExpression") {
    std::vector<uint64_t> elements;
    readElements(elements);
    return out_->addExpression(id, elements);
  }
  if (const DebugFields::Kind kind = nodeKindNamed(name); kind != DebugFields::Kind::Other)
    out_->add(id, readFields(kind));
}

IrLocation MetadataParser::readLocation() {
  if (atNodeNumber()) return index_.debugMetadata->locationOf(readOperand());
  scanner.expect('!');
  scanner.expectWord("DILocation");
  return readFields(DebugFields::Kind::Location).location();
}

DebugExpression MetadataParser::readExpression() {
  if (atNodeNumber()) return index_.debugMetadata->expressionOf(readOperand());
  scanner.expect('!');
  scanner.expectWord("DIExpression");
  std::vector<uint64_t> elements;
  readElements(elements);
  return translateExpression(elements, *index_.debugMetadata);
}

// Digits or a name, or several with a '|' between them. A size that is only known at run time counts as 0.
uint64_t MetadataParser::readNumber() {
  uint64_t result = 0;
  do {
    if (int64_t small = 0; scanner.acceptSmallNumber(small)) {
      result |= static_cast<uint64_t>(small);
    } else if (scanner.atInteger()) {
      result |= static_cast<uint64_t>(scanner.readInteger());
    } else if (scanner.peek() == '!') {
      skipOperand();
    } else {
      result |= debugConstantNamed(scanner.readWord());
    }
  } while (scanner.accept('|'));
  return result;
}

std::string_view MetadataParser::readText() {
  const std::string_view text = scanner.readString();
  return out_ == nullptr || text.find('\\') == text.npos ? text : out_->keep(unescape(text));
}

DebugFields MetadataParser::readFields(DebugFields::Kind kind) {
  DebugFields fields{.kind = kind};
  if (kind == DebugFields::Kind::Subprogram || kind == DebugFields::Kind::GlobalVariable)
    fields.subprogramFlags = DebugFields::Definition;
  scanner.expect('(');
  if (scanner.accept(')')) return fields;
  do {
    const std::string_view name = scanner.readWord();
    scanner.expect(':');
    readField(fields, name);
  } while (scanner.accept(','));
  scanner.expect(')');
  return fields;
}

// The first eight letters tell the fields apart.
void MetadataParser::readField(DebugFields& fields, std::string_view name) {
  using Kind = DebugFields::Kind;
  const auto readFlag = [&](uint64_t& flags, uint64_t flag) {
    flags = readNumber() != 0 ? flags | flag : flags & ~flag;
  };
  switch (keyOf(name.substr(0, 8))) {
    case key("line"): fields.line = readNumber(); break;
    case key("column"): fields.column = readNumber(); break;
    case key("tag"): fields.tag = readNumber(); break;
    case key("size"): fields.size = readNumber(); break;
    case key("offset"): fields.offset = readNumber(); break;
    case key("align"): fields.alignment = readNumber(); break;
    case key("spFlags"): fields.subprogramFlags = readNumber(); break;
    case key("flags"):
      fields.kind == Kind::CompileUnit ? skipOperand() : void(fields.flags = readNumber());
      break;
    case key("encoding"):
    case key("cc"):
    case key("language"): fields.encoding = readNumber(); break;
    case key("arg"):
    case key("virtualI"):
    case key("emission"): fields.index = readNumber(); break;
    case key("isLocal"): readFlag(fields.subprogramFlags, DebugFields::LocalToUnit); break;
    case key("isDefini"): readFlag(fields.subprogramFlags, DebugFields::Definition); break;
    case key("exportSy"): readFlag(fields.flags, DebugFields::ExportSymbols); break;
    case key("isUnsign"): fields.isUnsigned = readNumber() != 0; break;
    case key("defaulte"): fields.isDefaulted = readNumber() != 0; break;
    case key("name"):
    case key("filename"):
    case key("producer"): fields.name = readText(); break;
    case key("linkageN"): fields.linkageName = readText(); break;
    case key("director"): fields.text = readText(); break;
    case key("scope"): fields.scope = readOperand(); break;
    case key("file"): fields.file = readOperand(); break;
    case key("inlinedA"): fields.inlinedAt = readOperand(); break;
    case key("type"):
    case key("baseType"):
    case key("entity"):
    case key("var"): fields.type = readOperand(); break;
    case key("elements"):
    case key("types"):
    case key("globals"): fields.elements = readOperand(); break;
    case key("retained"):
      (fields.kind == Kind::CompileUnit ? fields.retainedTypes : fields.elements) = readOperand();
      break;
    case key("template"): fields.templateParams = readOperand(); break;
    case key("value"):
      if (fields.kind == Kind::Enumerator) {
        fields.enumerator = scanner.readInteger();
      } else if (scanner.peek() == '!' && scanner.position()[1] == '"' && scanner.accept('!')) {
        fields.text = readText();
      } else {
        fields.value = readOperand();
      }
      break;
    case key("extraDat"):
    case key("count"):
    case key("expr"): fields.value = readOperand(); break;
    case key("lowerBou"): fields.lowerBound = readOperand(); break;
    case key("declarat"): fields.declaration = readOperand(); break;
    case key("containi"):
    case key("vtableHo"): fields.holder = readOperand(); break;
    case key("discrimi"):
      fields.kind == Kind::CompositeType ? void(fields.discriminator = readOperand()) : skipOperand();
      break;
    case key("enums"): fields.enums = readOperand(); break;
    case key("imports"): fields.imports = readOperand(); break;
    default: skipOperand();
  }
}

}  // namespace usm::llvm
