#pragma once

#include <optional>
#include <vector>

#include "engine/ir/module.h"
#include "formats/usm/lexer.h"
#include "formats/usm/name_map.h"

namespace usm::text {

// The built-in type that `$name` spells, or Type::None. Integer types are not among them.
Type builtInType(std::string_view name);

// The same for a vector, as in `$32x4`. A module may give such a name to a type of its own.
Type vectorTypeNamed(std::string_view name);

// Reads types. Named ones may come in any order: all are declared first, and each is laid out when it is
// first needed by value. After defineAll nothing changes, so any thread may read.
class TypeReader {
 public:
  explicit TypeReader(Module& module) : module_(module) {}

  // `shapeOffset` is where the text after `type $name` starts.
  void declare(const Token& name, uint32_t shapeOffset);
  void defineAll();

  static bool atType(const Lexer& lexer) {
    return lexer.at(Token::Type) || lexer.atWord("record") || lexer.atWord("union") || lexer.atWord("opaque");
  }
  Type read(Lexer& lexer) const { return read(lexer, 0).type; }
  // A type that may be in memory or in a signature.
  Type readStorable(Lexer& lexer) const { return readStorable(lexer, 0).type; }
  // The same, or a dialect's type, or Type::None if a dialect is to infer it.
  Type readInSignature(Lexer& lexer) const;

  std::optional<size_t> findField(const Aggregate& aggregate, std::string_view label) const;

 private:
  struct Named {
    std::string_view name;
    Location location;
    uint32_t shapeOffset = 0;
    Type type = Type::None;
    bool isQuoted = false;
    bool isBeingDefined = false;
    NameMap<size_t> fieldByLabel;
  };

  Field read(Lexer& lexer, unsigned depth) const;
  Field readStorable(Lexer& lexer, unsigned depth) const;
  Type readNamed(Lexer& lexer, unsigned depth) const;
  Type readShape(Lexer& lexer, Named* named, unsigned depth) const;
  void readFields(Lexer& lexer, Aggregate& aggregate, Named* named, unsigned depth) const;
  std::optional<Type> dialectType(std::string_view name) const;
  Type define(Named& named, Location use, unsigned depth) const;

  Module& module_;
  NameMap<size_t> indexByName_;
  mutable std::vector<Named> named_;
};

}  // namespace usm::text
