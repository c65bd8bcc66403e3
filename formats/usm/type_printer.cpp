#include "formats/usm/type_printer.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/usm/literals.h"
#include "formats/usm/type_reader.h"

// The recursion here is as deep as a type, which TypeTable limits.
namespace usm::text {
namespace {

bool isOverAligned(const TypeTable& types, const Aggregate& aggregate) {
  return aggregate.alignment > 1 &&
         std::none_of(aggregate.fields.begin(), aggregate.fields.end(), [&](const Field& field) {
           return types.alignmentOf(field.type) == aggregate.alignment;
         });
}

void printField(const TypeTable& types, const Field& field, std::string& output) {
  field.isPointer ? void(output += "$8 *") : printType(types, field.type, output);
}

void printArray(const TypeTable& types, const Aggregate& array, std::string& output) {
  printField(types, array.fields[0], output);
  output += fmt::format(" ^{}", array.count);
}

// What follows the name, or the word `record`. An array with a name or an alignment of its own becomes
// the record that holds just that array.
void printShape(const TypeTable& types, const Aggregate& aggregate, std::string& output) {
  if (aggregate.kind == Aggregate::Kind::Union) output += "union ";
  if (aggregate.kind == Aggregate::Kind::Opaque) output += "opaque ";
  if (isOverAligned(types, aggregate)) output += fmt::format("align #{} ", aggregate.alignment);
  if (aggregate.kind == Aggregate::Kind::Opaque) {
    output += fmt::format("#{}", aggregate.size);
    return;
  }
  output += "{ ";
  for (const Field& field : aggregate.fields) {
    if (!aggregate.name.empty() && isOneToken(field.label)) output += fmt::format(".{} ", field.label);
    aggregate.kind == Aggregate::Kind::Array ? printArray(types, aggregate, output)
                                             : printField(types, field, output);
    output += ' ';
  }
  output += '}';
}

void printName(std::string_view name, std::string& output) {
  output += '$';
  if (isOneToken(name) && !name.starts_with('"') && !isDecimal(name) && builtInType(name) == Type::None &&
      vectorTypeNamed(name) == Type::None) {
    output += name;
  } else {
    printString(name, output);
  }
}

}  // namespace

void printType(const TypeTable& types, Type type, std::string& output) {
  if (isInteger(type)) {
    output += '$';
    output += fmt::format_int(bitsOf(type)).c_str();
    return;
  }
  if (!isAggregate(type)) {
    output += type == Type::None ? "$auto" : types.nameOf(type);
    return;
  }
  const Aggregate& aggregate = types[type];
  if (!aggregate.name.empty()) return printName(aggregate.name, output);
  const bool isArray = aggregate.kind == Aggregate::Kind::Array;
  if (isArray && !isOverAligned(types, aggregate)) return printArray(types, aggregate, output);
  if (isArray || aggregate.kind == Aggregate::Kind::Record) output += "record ";
  printShape(types, aggregate, output);
}

void printTypeDefinitions(const TypeTable& types, std::string& output) {
  for (const Type type : types.namedTypes()) {
    output += "type ";
    printName(types[type].name, output);
    output += ' ';
    printShape(types, types[type], output);
    output += '\n';
  }
}

}  // namespace usm::text
