#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assembly/syntax/pattern.h"

namespace usm::assembly {

// A target's mnemonics, each with the patterns that say what its operands do. The text has lines
//
//     flags LETTERS            # the initials of the flags, the lowest bit first
//     PATTERN: name name ...   # a comment
//        name name ...
//
// A line that starts with a blank continues the names. A name may hold any number of alternatives in braces:
// `{,v}padd{b,w,d,q}`.
class RoleTable {
 public:
  // `text` must outlive the table. Fails for a line that is malformed.
  explicit RoleTable(std::string_view text);

  std::span<const Pattern> patterns() const { return patterns_; }
  // The indices of the patterns of all lines that have the mnemonic, in order. Empty if it is unknown.
  std::span<const uint32_t> find(std::string_view mnemonic) const;

  // Calls visit(mnemonic, pattern) for each pattern of each mnemonic.
  template <class F>
  void forEach(F visit) const {
    for (const Entry& entry : entries_) {
      for (const uint32_t index : find(entry.name)) visit(std::string_view(entry.name), patterns_[index]);
    }
  }

 private:
  struct Entry {
    std::string name;
    uint32_t first = 0;  // in `indices_`
    uint32_t count = 0;
  };

  // The mnemonic's slot, or the empty one that it would take.
  size_t slotOf(std::string_view mnemonic) const;

  std::vector<Pattern> patterns_;
  std::vector<Entry> entries_;
  std::vector<uint32_t> slots_;  // an index into `entries_`, plus one
  std::vector<uint32_t> indices_;
};

}  // namespace usm::assembly
