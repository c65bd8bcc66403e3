#pragma once

#include "assembly/reader/aliases.h"
#include "assembly/reader/directives.h"
#include "assembly/reader/scanner.h"
#include "assembly/reader/sections.h"
#include "assembly/reader/symbols.h"

namespace usm::gas {

// Turns the pieces that expansion leaves into statements, and keeps track of symbols and sections. The
// operands of instructions and data are left for `readOperands`.
class ListingBuilder {
 public:
  explicit ListingBuilder(Listing& listing)
      : listing_(listing), symbols_(listing), aliases_(listing), sections_(listing.sections) {}

  // Where what is added from now on was written.
  void moveTo(const assembly::Place& place) { place_ = place; }
  assembly::PlaceId currentPlace();

  void addLabel(const Piece& piece);
  // Nothing if the comment is empty, unless a blank line is wanted.
  void addComment(std::string_view comment, bool evenIfEmpty = false);
  void addDirective(const Piece& piece, const Directive& directive, std::string_view operands);
  // For `name = value` and `name .req register`. False for any other statement.
  bool addDefinition(const Piece& piece, std::string_view name, std::string_view rest);
  void addInstruction(const Piece& piece);
  // An empty statement at the current place, for an error to point to.
  Location locate();

  // Fails unless the value is known by now.
  int64_t constantOf(std::string_view expression);
  bool isDefined(std::string_view name) const;
  Symbols& symbols() { return symbols_; }

 private:
  using Kind = assembly::Statement::Kind;

  StatementId nextStatement() const { return StatementId(listing_.statements.size()); }
  assembly::Statement& add(Kind kind, const Piece& piece);
  void assign(const Piece& piece, std::string_view name, std::string_view value, Directive::Kind how);
  void changeSection(const Piece& piece, Directive::Kind how, std::string_view operands);
  void describeSymbols(Directive::Kind how, std::string_view operands);

  Listing& listing_;
  Symbols symbols_;
  RegisterAliases aliases_;
  Sections sections_;
  NameMap<bool> commons_;
  assembly::Place place_;
  bool nextCallsDescriptor_ = false;
};

}  // namespace usm::gas
