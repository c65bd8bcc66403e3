#include "assembly/reader/printer.h"

namespace usm::gas {
namespace {

using assembly::Statement;

// Whether the comment that stands alone at `position` is about instructions, and is indented as they are.
bool isAmongInstructions(const assembly::Listing& listing, size_t position) {
  constexpr size_t farthest = 20;  // lines to look ahead, so that a long comment takes linear time
  for (size_t i = position; i < listing.statements.size() && i < position + farthest; i++) {
    const Statement& next = listing.statements[assembly::StatementId(i)];
    if (!next.text.empty()) return next.kind == Statement::Kind::Instruction;
  }
  return false;
}

}  // namespace

std::string print(const assembly::Listing& listing) {
  std::string text;
  for (size_t i = 0; i < listing.statements.size(); i++) {
    const Statement& statement = listing.statements[assembly::StatementId(i)];
    const bool isLabel = statement.kind == Statement::Kind::Label;
    if (statement.text.empty() && statement.comment.empty()) {
      if (!isLabel) text += '\n';
      continue;
    }
    if (statement.text.empty() ? isAmongInstructions(listing, i)
                               : !isLabel || !statement.text.ends_with(':')) {
      text += '\t';
    }
    text += statement.text;
    if (!statement.text.empty() && !statement.comment.empty()) text += '\t';
    text += statement.comment;
    text += '\n';
  }
  return text;
}

std::string printBare(const assembly::Listing& listing) {
  std::string text;
  for (const Statement& statement : listing.statements) text.append(statement.text).push_back('\n');
  return text;
}

}  // namespace usm::gas
