#include "assembly/syntax/role_table.h"

#include <algorithm>
#include <bit>

namespace usm::assembly {
namespace {

struct Use {
  std::string name;
  uint32_t pattern;
  uint32_t entry = 0;
};

// Removes and returns what precedes the first `separator`, which goes too.
std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

void expand(std::string prefix, std::string_view name, uint32_t pattern, std::vector<Use>& uses) {
  const bool hasAlternatives = name.find('{') != std::string_view::npos;
  prefix += takeUntil(name, '{');
  if (!hasAlternatives) {
    uses.push_back({std::move(prefix), pattern});
    return;
  }
  std::string_view alternatives = takeUntil(name, '}');
  for (auto left = std::ranges::count(alternatives, ','); left >= 0; left--) {
    expand(prefix + std::string(takeUntil(alternatives, ',')), name, pattern, uses);
  }
}

}  // namespace

RoleTable::RoleTable(std::string_view text) {
  std::vector<Use> uses;
  while (!text.empty()) {
    std::string_view line = takeUntil(text, '\n');
    line = line.substr(0, line.find('#'));
    if (line.empty()) continue;
    if (line.front() != ' ') {
      const size_t colon = line.rfind(':');
      patterns_.push_back(line.substr(0, colon));
      line.remove_prefix(colon + 1);
    }
    while (!line.empty()) {
      const std::string_view name = takeUntil(line, ' ');
      if (!name.empty()) expand({}, name, static_cast<uint32_t>(patterns_.size() - 1), uses);
    }
  }

  slots_.resize(std::bit_ceil(2 * uses.size() + 1));
  for (Use& use : uses) {
    uint32_t& slot = slots_[slotOf(use.name)];
    if (slot == 0) {
      entries_.push_back({std::move(use.name)});
      slot = static_cast<uint32_t>(entries_.size());
    }
    use.entry = slot - 1;
    entries_[use.entry].count++;
  }

  uint32_t first = 0;
  for (Entry& entry : entries_) {
    entry.first = first;
    first += entry.count;
    entry.count = 0;
  }
  found_.resize(uses.size());
  foundIndices_.resize(uses.size());
  for (const Use& use : uses) {
    Entry& entry = entries_[use.entry];
    const uint32_t place = entry.first + entry.count++;
    found_[place] = patterns_[use.pattern];
    foundIndices_[place] = use.pattern;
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

std::span<const std::string_view> RoleTable::find(std::string_view mnemonic) const {
  const uint32_t slot = slots_[slotOf(mnemonic)];
  if (slot == 0) return {};
  return std::span(found_).subspan(entries_[slot - 1].first, entries_[slot - 1].count);
}

std::span<const uint32_t> RoleTable::findIndices(std::string_view mnemonic) const {
  const uint32_t slot = slots_[slotOf(mnemonic)];
  if (slot == 0) return {};
  return std::span(foundIndices_).subspan(entries_[slot - 1].first, entries_[slot - 1].count);
}

}  // namespace usm::assembly
