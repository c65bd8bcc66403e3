#pragma once

#include "assembly/reader/listing.h"
#include "assembly/reader/words.h"

namespace usm::gas {

using assembly::LabelId;
using assembly::Listing;
using assembly::StatementId;

// One of the meanings that `.set`, or the repeated definition of a numeric label, gives a name.
struct Definition {
  enum class Kind : uint8_t {
    Constant,
    Label,
    Expression,  // whose symbols mean what they did at the definition
    Formula,     // whose symbols mean what they do at each use: `.eqv`
  };

  StatementId statement;
  Kind kind = Kind::Constant;
  LabelId label;
  int64_t number = 0;
  std::string_view text;
};

struct Symbol {
  // The one in force at a statement. Before the first, that is the first.
  const Definition& definitionAt(StatementId statement) const;
  // How many of the definitions come before a statement.
  size_t countBefore(StatementId statement) const;

  LabelId label;  // none until it is used as an address or given an attribute
  std::vector<Definition> definitions;
};

// Every name, with its whole history, so that a statement can be evaluated after the file has been read.
class Symbols {
 public:
  explicit Symbols(Listing& listing) : listing_(listing) {}

  // Valid until the next name is added. `name` must outlive the listing.
  Symbol& operator[](std::string_view name) { return symbols_[name]; }
  const Symbol* find(std::string_view name) const;
  LabelId labelOf(std::string_view name) { return labelOf(symbols_[name], name); }
  LabelId labelOf(Symbol& symbol, std::string_view name);
  bool isDefined(std::string_view name) const;
  bool isWeak(const Symbol& symbol) const { return symbol.label && listing_.labels[symbol.label].isWeak; }

  LabelId defineLabel(std::string_view name, StatementId statement);
  // For a Label, gives the one that it makes.
  LabelId assign(std::string_view name, Definition definition);

 private:
  Listing& listing_;
  NameMap<Symbol> symbols_;
};

// `007` and `7` are the same numeric label.
std::string_view withoutLeadingZeros(std::string_view digits);

}  // namespace usm::gas
