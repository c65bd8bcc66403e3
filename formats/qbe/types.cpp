#include "formats/qbe/types.h"

#include <algorithm>

namespace usm::qbe {

char letterOf(Type baseType) {
  if (isFloat(baseType)) return baseType == Type::F32 ? 's' : 'd';
  return baseType == Type::I64 ? 'l' : 'w';
}

Type acceptExtendedType(Scanner& scanner) {
  const char letter = scanner.peek();
  const Type type = letter == 'b' ? Type::I8 : letter == 'h' ? Type::I16 : baseTypeOf(letter);
  if (type == Type::None || isNameCharacter(scanner.position()[1])) return Type::None;
  scanner.accept(letter);
  return type;
}

Parameter TypeNames::readOtherAbiType(Scanner& scanner) const {
  if (scanner.peek() == ':') return {readReference(scanner)};
  if (scanner.acceptWord("sb")) return {Type::I8, Passing::SignExtend};
  if (scanner.acceptWord("ub")) return {Type::I8, Passing::ZeroExtend};
  if (scanner.acceptWord("sh")) return {Type::I16, Passing::SignExtend};
  if (scanner.acceptWord("uh")) return {Type::I16, Passing::ZeroExtend};
  const Type type = baseTypeOf(scanner.peek()) == Type::None ? Type::None : acceptExtendedType(scanner);
  if (type == Type::None) scanner.failExpecting("a type (w, l, s, d, sb, ub, sh, uh or :name)");
  return {type};
}

Type TypeNames::readReference(Scanner& scanner) const {
  const Location location = scanner.location();
  const std::string_view name = scanner.readName();
  if (const auto found = definitions_.find(name); found != definitions_.end()) {
    const auto later = std::ranges::upper_bound(found->second, location.offset, {}, &Definition::endOffset);
    if (later != found->second.begin()) return later[-1].type;
  }
  fail(location, "the type :{} is not defined before this use", name);
}

// Stops after the last field.
std::vector<Field> TypeNames::readFields(Scanner& scanner, TypeTable& types) const {
  std::vector<Field> fields;
  for (scanner.skipSpace(); scanner.peek() != '}'; scanner.skipSpace()) {
    const Location location = scanner.location();
    const Type type = scanner.peek() == ':' ? readReference(scanner) : acceptExtendedType(scanner);
    if (type == Type::None) scanner.failExpecting("a field type (b, h, w, l, s, d or :name)");
    scanner.skipSpace();
    const uint64_t count = scanner.atInteger() ? scanner.readCount("a count", TypeTable::sizeLimit) : 1;
    fields.push_back({count == 1 ? type : types.arrayOf({type}, count, location)});
    scanner.skipSpace();
    if (!scanner.accept(',') && scanner.peek() != '}') scanner.failExpecting("',' or '}'");
  }
  return fields;
}

std::vector<Field> TypeNames::readVariants(Scanner& scanner, TypeTable& types) const {
  std::vector<Field> variants;
  for (Location location = scanner.location(); scanner.accept('{'); location = scanner.location()) {
    variants.push_back({types.add({.fields = readFields(scanner, types)}, location)});
    scanner.expect('}');
    scanner.skipSpace();
  }
  return variants;
}

// Printed text has to tell the definitions of one name apart.
std::string_view TypeNames::claimName(std::string_view name, Module& module) {
  while (!claimedNames_.insert(name).second) {
    name = module.keep(fmt::format("{}.{}", name, claimedNames_.size()));
  }
  return name;
}

void TypeNames::readDefinition(Scanner& scanner, Module& module) {
  const Location location = scanner.location();
  const std::string_view name = scanner.expectName(':', "a type name such as :pair");
  Aggregate aggregate{.name = claimName(name, module)};
  scanner.skipSpace();
  scanner.expect('=');
  scanner.skipSpace();
  const bool hasAlignment = scanner.acceptWord("align");
  scanner.skipSpace();
  if (hasAlignment) aggregate.alignment = scanner.readAlignment();
  scanner.skipSpace();
  scanner.expect('{');
  scanner.skipSpace();
  if (scanner.atInteger()) {
    if (!hasAlignment) fail(location, "the opaque type :{} needs an alignment", name);
    aggregate.kind = Aggregate::Kind::Opaque;
    aggregate.size = scanner.readCount("a size", TypeTable::sizeLimit);
    scanner.skipSpace();
  } else if (scanner.peek() == '{') {
    aggregate.kind = Aggregate::Kind::Union;
    aggregate.fields = readVariants(scanner, module.types);
  } else {
    aggregate.fields = readFields(scanner, module.types);
  }
  scanner.expect('}');
  definitions_[name].push_back({scanner.location().offset, module.types.add(std::move(aggregate), location)});
}

}  // namespace usm::qbe
