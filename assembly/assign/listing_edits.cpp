#include "assembly/assign/listing_edits.h"

#include <algorithm>
#include <numeric>

namespace usm::assembly {

void respell(Listing& listing, StatementId id, std::span<const MachineRegister> registers) {
  Statement& statement = listing.statements[id];
  const std::span mentions(listing.mentions.data() + statement.mentions.first, statement.mentions.count);
  if (std::ranges::equal(mentions, registers, {}, &Mention::reg)) return;
  std::vector<size_t> order(mentions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return mentions[i].offset; });

  std::string text;
  size_t copied = 0;
  size_t start = 0;
  for (const size_t i : order) {
    Mention& mention = mentions[i];
    const bool changes = std::exchange(mention.reg, registers[i]) != registers[i];
    if (mention.length == 0) continue;
    // One name may stand for a destination and a source.
    if (mention.offset >= copied) {
      text += statement.text.substr(copied, mention.offset - copied);
      start = text.size();
      text += changes ? listing.syntax->spell(mention.reg, mention.view)
                      : std::string(statement.text.substr(mention.offset, mention.length));
      copied = size_t{mention.offset} + mention.length;
    }
    mention.offset = static_cast<uint16_t>(start);
    mention.length = static_cast<uint16_t>(text.size() - start);
  }
  statement.text = listing.keep(text.append(statement.text.substr(copied)));
}

void Insertions::mergeInto(Listing& listing) {
  IdVector<StatementId, Statement> merged;
  auto next = lines_.begin();
  const auto addLines = [&](StatementId id, bool isAfter) {
    if (next == lines_.end() || next->first != std::pair(id, isAfter)) return;
    for (std::string& line : next++->second) {
      Statement added{.place = listing.statements[id].place, .section = listing.statements[id].section};
      const bool isComment = line.starts_with(listing.syntax->assembler.lineComment);
      (isComment ? added.comment : added.text) = listing.keep(std::move(line));
      merged.push(added);
    }
  };
  for (StatementId id(0); id.index < listing.statements.size(); id.index++) {
    addLines(id, false);
    merged.push(listing.statements[id]);
    addLines(id, true);
  }
  listing.statements = std::move(merged);
}

}  // namespace usm::assembly
