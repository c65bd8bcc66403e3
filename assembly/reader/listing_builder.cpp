#include "assembly/reader/listing_builder.h"

#include "assembly/reader/expression.h"

namespace usm::gas {

using assembly::PlaceId;
using assembly::Statement;
using How = Directive::Kind;

PlaceId ListingBuilder::currentPlace() {
  if (listing_.places.size() != 0) {
    const PlaceId id(listing_.places.size() - 1);
    const assembly::Place& last = listing_.places[id];
    if (last.line == place_.line && last.file == place_.file && last.caller == place_.caller) return id;
  }
  return listing_.places.push(place_);
}

Statement& ListingBuilder::add(Kind kind, const Piece& piece) {
  return listing_.statements[listing_.statements.push({.text = piece.text,
                                                       .comment = piece.comment,
                                                       .place = currentPlace(),
                                                       .section = sections_.current(),
                                                       .kind = kind})];
}

Location ListingBuilder::locate() {
  const StatementId statement = nextStatement();
  add(Kind::Other, {});
  return assembly::locationOf(statement);
}

int64_t ListingBuilder::constantOf(std::string_view expression) {
  const Value value = evaluate(expression, {symbols_, nextStatement()});
  if (!value.isConstant()) {
    fail({}, "'{}' must be a constant here: it has a label, or a symbol that is not yet set", expression);
  }
  return value.number;
}

bool ListingBuilder::isDefined(std::string_view name) const {
  return symbols_.isDefined(name) || aliases_.isSet(name) || commons_.contains(name);
}

void ListingBuilder::addLabel(const Piece& piece) {
  const std::string_view name = unquoted(trim(piece.text.substr(0, piece.text.size() - 1)));
  const LabelId label = symbols_.defineLabel(name, nextStatement());
  add(Kind::Label, piece).label = label;
}

void ListingBuilder::addComment(std::string_view comment, bool evenIfEmpty) {
  if (evenIfEmpty || !comment.empty()) add(Kind::Other, {.comment = comment});
}

void ListingBuilder::addInstruction(const Piece& piece) {
  const std::string_view text = aliases_.substitute(piece.text);
  // A last operand of `.` gets a label with no text.
  if (text.size() > 1 && text.back() == '.' && !isInName(text[text.size() - 2])) {
    const LabelId label = listing_.labels.push({.name = ".", .definition = nextStatement()});
    add(Kind::Label, {}).label = label;
  }
  Statement& statement = add(Kind::Instruction, piece);
  statement.text = text;
  statement.control.callsDescriptor = std::exchange(nextCallsDescriptor_, false);
}

bool ListingBuilder::addDefinition(const Piece& piece, std::string_view name, std::string_view rest) {
  if (rest.starts_with('=')) {
    const bool isFormula = rest.starts_with("==");
    assign(piece, name, trim(rest.substr(isFormula ? 2 : 1)), isFormula ? How::SetFormula : How::Set);
    return true;
  }
  if (!rest.starts_with(".req") || leadingName(rest) != ".req") return false;
  aliases_.request(name, trim(rest.substr(4)));
  addComment(piece.comment);
  return true;
}

void ListingBuilder::assign(const Piece& piece, std::string_view name, std::string_view value, How how) {
  if (name == ".") {
    add(Kind::Data, piece);
    return;
  }
  if (how != How::Set && isDefined(name)) fail({}, "the symbol '{}' is already defined", name);
  if (aliases_.set(name, value)) return addComment(piece.comment);

  Definition definition{.statement = nextStatement(), .kind = Definition::Kind::Expression, .text = value};
  const Value known = evaluate(value, {symbols_, definition.statement});
  if (how == How::SetFormula) {
    definition.kind = Definition::Kind::Formula;
  } else if (known.isConstant()) {
    definition.kind = Definition::Kind::Constant;
    definition.number = known.number;
  } else if (known.isExactly(Value::Kind::Here)) {
    definition.kind = Definition::Kind::Label;
  }
  const LabelId label = symbols_.assign(name, definition);
  add(label ? Kind::Label : Kind::Other, piece).label = label;
}

void ListingBuilder::changeSection(const Piece& piece, How how, std::string_view operands) {
  if (how == How::PopSection) return sections_.pop();
  if (how == How::PreviousSection) return sections_.swapWithPrevious();
  if (how == How::Subsection) return sections_.enterSubsection(constantOf(operands));
  if (how == How::NamedSection) {
    const std::string name = lowerCase(leadingName(piece.text));
    return sections_.enter({.name = name == ".text"   ? ".text"
                                    : name == ".data" ? ".data"
                                                      : ".bss",
                            .subsection = operands.empty() ? 0 : constantOf(operands)});
  }
  Sections::Choice choice{.name = unquoted(takeOperand(operands))};
  if (choice.name.empty()) fail({}, "a section's name is missing");
  if (how == How::PushSection) {
    sections_.push();
    if (!operands.empty() && isDecimal(operands[0])) choice.subsection = constantOf(takeOperand(operands));
  }
  choice.attributes = operands;
  sections_.enter(choice);
}

void ListingBuilder::describeSymbols(How how, std::string_view operands) {
  do {
    assembly::Label& label = listing_.labels[symbols_.labelOf(takeSymbol(operands))];
    if (how == How::Type) {
      const std::string type = lowerCase(operands);
      label.isFunction = type.find("func") != type.npos || type == "2";
      label.isObject = type.find("object") != type.npos || type.find("tls") != type.npos || type == "1";
      return;
    }
    if (how == How::Common) {
      label.isObject = true;
      commons_.emplace(label.name, true);
      return;
    }
    label.isGlobal = true;
    label.isWeak |= how == How::Weak;
  } while (!operands.empty());
}

void ListingBuilder::addDirective(const Piece& piece, const Directive& directive, std::string_view operands) {
  Kind kind = Kind::Other;
  switch (directive.kind) {
    case How::Set:
    case How::SetOnce:
    case How::SetFormula: {
      const std::string_view name = takeSymbol(operands);
      return assign(piece, name, operands, directive.kind);
    }
    case How::ForgetAlias: aliases_.forget(takeSymbol(operands)); return addComment(piece.comment);
    case How::NamedSection:
    case How::Section:
    case How::PushSection:
    case How::PopSection:
    case How::PreviousSection:
    case How::Subsection: changeSection(piece, directive.kind, operands); break;
    case How::Global:
    case How::Weak:
    case How::Type:
    case How::Common: describeSymbols(directive.kind, operands); break;
    case How::Size: add(Kind::End, piece).label = symbols_.labelOf(takeSymbol(operands)); return;
    case How::Ident: listing_.isFromCompiler = true; break;
    case How::DescriptorCall: nextCallsDescriptor_ = true; break;
    case How::Integers:
    case How::Bytes: kind = Kind::Data; break;
    case How::Frame: add(Kind::Frame, piece).text = aliases_.substitute(piece.text); return;
    case How::EndFrame: kind = Kind::End; break;
    case How::Instruction: return addInstruction(piece);
    case How::Inert:
      if (!operands.empty() && operands == directive.refusedOperand)
        fail({}, "'{} {}' is not supported", leadingName(piece.text), operands);
      break;
    case How::Refused: fail({}, "'{}' is not supported", leadingName(piece.text));
    default: break;
  }
  add(kind, piece);
}

}  // namespace usm::gas
