#include "formats/usm/type_reader.h"

#include <charconv>

#include "engine/plugin/dialect.h"
#include "formats/usm/literals.h"

namespace usm::text {
namespace {

bool atSuffix(const Lexer& lexer) { return lexer.at(Token::Star) || lexer.at(Token::Caret); }

uint64_t countOf(const Token& suffix) {
  return suffix.text.empty() ? 1 : decimalOf(suffix, TypeTable::sizeLimit);
}

bool isPointedTo(Lexer lexer) {
  for (; atSuffix(lexer); lexer.advance()) {
    if (lexer.at(Token::Star) && countOf(lexer.peek()) != 0) return true;
  }
  return false;
}

void requireStorable(Type type, Location location) {
  if (isOfDialect(type) || type == Type::None)
    fail(location, "only a register, a parameter or a result can have a dialect's type");
  if (type == Type::Flags) fail(location, "only a register of machine code can be $flags");
}

}  // namespace

Type builtInType(std::string_view name) {
  if (name == "f32") return Type::F32;
  if (name == "f64") return Type::F64;
  if (name == "f80") return Type::F80;
  if (name == "f128") return Type::F128;
  if (name == "v128") return Type::V128;
  return name == "flags" ? Type::Flags : Type::None;
}

Type vectorTypeNamed(std::string_view name) {
  if (name == "v256") return Type::V256;
  constexpr std::array<std::string_view, laneTypes.size()> laneNames{"8", "16",  "32", "64",
                                                                     "1", "f32", "f64"};
  const size_t times = name.find('x');
  const auto* const lane = std::ranges::find(laneNames, name.substr(0, times));
  if (times == std::string_view::npos || lane == laneNames.end()) return Type::None;
  unsigned count = 0;
  const char* const end = name.data() + name.size();
  const bool isNumber = std::from_chars(name.data() + times + 1, end, count).ptr == end;
  return isNumber && count != 0 && count <= laneCountLimit
             ? vectorType(laneTypes[lane - laneNames.begin()], count)
             : Type::None;
}

void TypeReader::declare(const Token& name, uint32_t shapeOffset) {
  if (!name.isQuoted && (isDecimal(name.text) || builtInType(name.text) != Type::None)) {
    fail(name.location, "'{}' is a built-in type", spelling(name));
  }
  const std::string_view text = keptTextOf(name, module_);
  if (text.empty()) fail(name.location, "a type needs a name");
  if (!indexByName_.emplace(text, named_.size()).second) {
    fail(name.location, "the type '{}' is defined twice", spelling(name));
  }
  named_.push_back({text, name.location, shapeOffset, Type::None, name.isQuoted});
}

void TypeReader::defineAll() {
  for (Named& named : named_) {
    if (dialectType(named.name)) fail(named.location, "a dialect already has the type '${}'", named.name);
    define(named, named.location, 0);
  }
}

std::optional<Type> TypeReader::dialectType(std::string_view name) const {
  for (const auto& [type, typeName] : module_.types.dialectTypes) {
    if (typeName == name) return type;
  }
  const bool infers = !module_.dialects.empty() && module_.dialects.front()->infersTypes;
  return infers && name == "auto" ? std::optional(Type::None) : std::nullopt;
}

Type TypeReader::readInSignature(Lexer& lexer) const {
  if (lexer.at(Token::Register) && dialectType("auto")) return Type::None;
  const Location location = lexer.location();
  const Type type = read(lexer);
  if (!isOfDialect(type) && type != Type::None) requireStorable(type, location);
  return type;
}

Type TypeReader::define(Named& named, Location use, unsigned depth) const {
  if (named.type != Type::None) return named.type;
  if (std::exchange(named.isBeingDefined, true)) fail(use, "the type '${}' contains itself", named.name);
  Lexer lexer(module_.source, named.shapeOffset);
  named.type = readShape(lexer, &named, depth);
  lexer.expectLineEnd();
  return named.type;
}

Field TypeReader::read(Lexer& lexer, unsigned depth) const {
  if (!atType(lexer)) lexer.unexpected("a type");
  Field field{lexer.at(Token::Type) ? readNamed(lexer, depth) : readShape(lexer, nullptr, depth)};
  while (atSuffix(lexer)) {
    const Token suffix = lexer.take();
    const uint64_t count = countOf(suffix);
    if (suffix.kind == Token::Caret) {
      requireStorable(field.type, suffix.location);
      field = {module_.types.arrayOf(field, count, suffix.location)};
    } else if (count != 0) {
      field = {.type = Type::I64, .isPointer = true};
    }
  }
  return field;
}

Field TypeReader::readStorable(Lexer& lexer, unsigned depth) const {
  const Location location = lexer.location();
  const Field field = read(lexer, depth);
  requireStorable(field.type, location);
  return field;
}

Type TypeReader::readNamed(Lexer& lexer, unsigned depth) const {
  const Token name = lexer.take();
  if (!name.isQuoted) {
    if (isDecimal(name.text)) return static_cast<Type>(decimalOf(name, bitsOf(Type::WidestInteger)));
    if (const Type type = builtInType(name.text); type != Type::None) return type;
    if (const std::optional<Type> type = dialectType(name.text)) return *type;
  }
  std::string storage;
  const auto entry = indexByName_.find(textOf(name, storage));
  if (!name.isQuoted && (entry == indexByName_.end() || named_[entry->second].isQuoted)) {
    if (const Type type = vectorTypeNamed(name.text); type != Type::None) return type;
  }
  if (entry == indexByName_.end()) {
    const bool meansVector =
        name.text.find('x') != std::string_view::npos && isDecimal(name.text.substr(name.text.find('x') + 1));
    fail(name.location, "unknown type '{}'{}", spelling(name),
         meansVector ? fmt::format(": a vector has 1 to {} lanes of $1, $8, $16, $32, $64, $f32 or $f64",
                                   laneCountLimit)
                     : "");
  }
  // What a pointer points to leaves no trace, so any type can stand in for it.
  return isPointedTo(lexer) ? Type::I8 : define(named_[entry->second], name.location, depth);
}

Type TypeReader::readShape(Lexer& lexer, Named* named, unsigned depth) const {
  const Location location = named != nullptr ? named->location : lexer.location();
  if (depth == TypeTable::depthLimit) fail(location, "types may nest at most {} deep", TypeTable::depthLimit);
  Aggregate aggregate{.name = named != nullptr ? named->name : std::string_view()};
  if (lexer.acceptWord("union")) {
    aggregate.kind = Aggregate::Kind::Union;
  } else if (lexer.acceptWord("opaque")) {
    aggregate.kind = Aggregate::Kind::Opaque;
  } else {
    lexer.acceptWord("record");
  }
  aggregate.alignment = readAlignment(lexer, 1);
  if (aggregate.kind == Aggregate::Kind::Opaque) {
    aggregate.size = readCount(lexer, "a size", TypeTable::sizeLimit);
  } else {
    readFields(lexer, aggregate, named, depth + 1);
  }
  return module_.types.add(std::move(aggregate), location);
}

void TypeReader::readFields(Lexer& lexer, Aggregate& aggregate, Named* named, unsigned depth) const {
  lexer.expect(Token::OpenBrace, "'{'");
  for (lexer.skipNewlines(); !lexer.accept(Token::CloseBrace); lexer.skipNewlines()) {
    std::string_view firstLabel;
    for (; lexer.at(Token::Label); lexer.skipNewlines()) {
      const Token label = lexer.take();
      if (named == nullptr) fail(label.location, "only the fields of a named type can have labels");
      if (!named->fieldByLabel.emplace(label.text, aggregate.fields.size()).second) {
        fail(label.location, "the field '{}' is defined twice", spelling(label));
      }
      if (firstLabel.empty()) firstLabel = label.text;
    }
    aggregate.fields.push_back(readStorable(lexer, depth));
    aggregate.fields.back().label = firstLabel;
  }
}

std::optional<size_t> TypeReader::findField(const Aggregate& aggregate, std::string_view label) const {
  if (aggregate.name.empty()) return std::nullopt;
  const NameMap<size_t>& fields = named_[indexByName_.at(aggregate.name)].fieldByLabel;
  const auto field = fields.find(label);
  return field == fields.end() ? std::nullopt : std::optional(field->second);
}

}  // namespace usm::text
