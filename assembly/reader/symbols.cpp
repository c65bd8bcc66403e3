#include "assembly/reader/symbols.h"

#include <algorithm>

namespace usm::gas {

size_t Symbol::countBefore(StatementId statement) const {
  return static_cast<size_t>(std::ranges::lower_bound(definitions, statement, {}, &Definition::statement) -
                             definitions.begin());
}

const Definition& Symbol::definitionAt(StatementId statement) const {
  return definitions[std::max<size_t>(countBefore(statement), 1) - 1];
}

const Symbol* Symbols::find(std::string_view name) const {
  const auto found = symbols_.find(name);
  return found == symbols_.end() ? nullptr : &found->second;
}

LabelId Symbols::labelOf(Symbol& symbol, std::string_view name) {
  if (!symbol.label) symbol.label = listing_.labels.push({.name = name});
  return symbol.label;
}

bool Symbols::isDefined(std::string_view name) const {
  const Symbol* const symbol = find(name);
  return symbol != nullptr &&
         (!symbol->definitions.empty() || (symbol->label && listing_.labels[symbol->label].definition));
}

LabelId Symbols::defineLabel(std::string_view name, StatementId statement) {
  if (std::ranges::all_of(name, isDecimal) && !name.empty()) {
    return assign(withoutLeadingZeros(name), {.statement = statement, .kind = Definition::Kind::Label});
  }
  Symbol& symbol = symbols_[name];
  if (!symbol.definitions.empty())
    return assign(name, {.statement = statement, .kind = Definition::Kind::Label});
  const LabelId label = labelOf(symbol, name);
  if (listing_.labels[label].definition) fail({}, "the symbol '{}' is already defined", name);
  listing_.labels[label].definition = statement;
  return label;
}

LabelId Symbols::assign(std::string_view name, Definition definition) {
  Symbol& symbol = symbols_[name];
  const bool isFirst = symbol.definitions.empty();
  if (isFirst && symbol.label && listing_.labels[symbol.label].definition) {
    fail({}, "the symbol '{}' is already defined", name);
  }
  if (definition.kind == Definition::Kind::Label) {
    definition.label = isFirst ? labelOf(symbol, name) : listing_.labels.push({.name = name});
    listing_.labels[definition.label].definition = definition.statement;
  }
  symbol.definitions.push_back(definition);
  return definition.label;
}

std::string_view withoutLeadingZeros(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

}  // namespace usm::gas
