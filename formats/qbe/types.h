#pragma once

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "formats/qbe/scanner.h"

namespace usm::qbe {

// w, l, s or d; None for any other letter.
constexpr Type baseTypeOf(char letter) {
  switch (letter) {
    case 'w': return Type::I32;
    case 'l': return Type::I64;
    case 's': return Type::F32;
    case 'd': return Type::F64;
    default: return Type::None;
  }
}

// The type of the temporary that holds a value of `type`.
constexpr Type temporaryTypeOf(Type type) {
  return isIntegerBelow(type, 32) ? Type::I32 : registerTypeOf(type);
}

char letterOf(Type baseType);

// Reads a base type, b or h. Gives None, and stays put, at anything else.
Type acceptExtendedType(Scanner& scanner);

// The aggregate types of a file. A name may be defined again, and means the last definition above its use.
class TypeNames {
 public:
  // Reads what follows the word "type".
  void readDefinition(Scanner& scanner, Module& module);

  // Reads the type of a parameter, argument or result.
  Parameter readAbiType(Scanner& scanner) const {
    const Type type = baseTypeOf(scanner.peek());
    if (type == Type::None || !isBlank(scanner.position()[1])) return readOtherAbiType(scanner);
    scanner.accept(scanner.peek());
    return {type};
  }

 private:
  struct Definition {
    uint32_t endOffset;
    Type type;
  };

  Parameter readOtherAbiType(Scanner& scanner) const;
  Type readReference(Scanner& scanner) const;
  std::vector<Field> readFields(Scanner& scanner, TypeTable& types) const;
  std::vector<Field> readVariants(Scanner& scanner, TypeTable& types) const;
  std::string_view claimName(std::string_view name, Module& module);

  std::unordered_map<std::string_view, std::vector<Definition>> definitions_;
  std::unordered_set<std::string_view> claimedNames_;
};

}  // namespace usm::qbe
