#include "assembly/syntax/role_table.h"

#include <algorithm>
#include <bit>

#include "assembly/syntax/operand_text.h"

namespace usm::assembly {
namespace {

struct Occurrence {
  std::string name;
  uint32_t pattern;
  uint32_t entry = 0;
};

void expand(std::string prefix, std::string_view name, uint32_t pattern,
            std::vector<Occurrence>& occurrences) {
  const bool hasAlternatives = name.find('{') != std::string_view::npos;
  prefix += takeUntil(name, '{');
  if (!hasAlternatives) {
    occurrences.push_back({std::move(prefix), pattern});
    return;
  }
  std::string_view alternatives = takeUntil(name, '}');
  for (auto left = std::ranges::count(alternatives, ','); left >= 0; left--) {
    expand(prefix + std::string(takeUntil(alternatives, ',')), name, pattern, occurrences);
  }
}

}  // namespace

RoleTable::RoleTable(std::string_view text) {
  std::vector<Occurrence> occurrences;
  std::string_view flagInitials;
  while (!text.empty()) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    std::string_view line = trim(whole.substr(0, whole.find('#')));
    if (line.empty()) continue;
    if (const size_t colon = line.rfind(':'); colon != line.npos) {
      patterns_.push_back(parsePattern(line.substr(0, colon), flagInitials));
      line = trim(line.substr(colon + 1));
    } else if (whole.starts_with("flags ")) {
      takeUntil(line, ' ');
      flagInitials = std::exchange(line, {});
    } else if (!whole.starts_with(' ') || patterns_.empty()) {
      failOnPattern(line, line.substr(line.rfind(' ') + 1));
    }
    while (!line.empty())
      expand({}, takeUntil(line, ' '), static_cast<uint32_t>(patterns_.size() - 1), occurrences);
  }

  slots_.resize(std::bit_ceil(2 * occurrences.size() + 1));
  for (Occurrence& occurrence : occurrences) {
    uint32_t& slot = slots_[slotOf(occurrence.name)];
    if (slot == 0) {
      entries_.push_back({std::move(occurrence.name)});
      slot = static_cast<uint32_t>(entries_.size());
    }
    occurrence.entry = slot - 1;
    entries_[occurrence.entry].count++;
  }

  uint32_t first = 0;
  for (Entry& entry : entries_) {
    entry.first = first;
    first += entry.count;
    entry.count = 0;
  }
  indices_.resize(occurrences.size());
  for (const Occurrence& occurrence : occurrences) {
    Entry& entry = entries_[occurrence.entry];
    indices_[entry.first + entry.count++] = occurrence.pattern;
  }
}

size_t RoleTable::slotOf(std::string_view mnemonic) const {
  uint32_t hash = 2166136261U;  // FNV-1a
  for (const char character : mnemonic) hash = (hash ^ static_cast<unsigned char>(character)) * 16777619U;
  const size_t mask = slots_.size() - 1;
  size_t slot = (hash ^ (hash >> 16)) & mask;
  while (slots_[slot] != 0 && entries_[slots_[slot] - 1].name != mnemonic) slot = (slot + 1) & mask;
  return slot;
}

std::span<const uint32_t> RoleTable::find(std::string_view mnemonic) const {
  const uint32_t slot = slots_[slotOf(mnemonic)];
  if (slot == 0) return {};
  return std::span(indices_).subspan(entries_[slot - 1].first, entries_[slot - 1].count);
}

}  // namespace usm::assembly
