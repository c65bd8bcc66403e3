#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace usm::assembly {

// A target's mnemonics, each with the patterns that say what its operands do. It is made from lines
//
//     PATTERN: name name ...   # a comment
//        name name ...
//
// in which a line that starts with a blank continues the names, and a name may hold any number of brace
// alternatives: `{,v}padd{b,w,d,q}`. What a pattern means is the target's own.
class RoleTable {
 public:
  // `text` must outlive the table.
  explicit RoleTable(std::string_view text);

  // The patterns of all lines that have the mnemonic, in order. Empty if it is unknown.
  std::span<const std::string_view> find(std::string_view mnemonic) const;
  // For a target that decodes each pattern once: the same, as indices into `patterns`.
  std::span<const uint32_t> findIndices(std::string_view mnemonic) const;
  std::span<const std::string_view> patterns() const { return patterns_; }

  // Calls visit(mnemonic, patterns) for each mnemonic, in the order in which they first appear.
  template <class F>
  void forEach(F visit) const {
    for (const Entry& entry : entries_) visit(std::string_view(entry.name), find(entry.name));
  }

 private:
  struct Entry {
    std::string name;
    uint32_t first = 0;  // in `found_` and `foundIndices_`
    uint32_t count = 0;
  };

  // The mnemonic's slot, or the empty one that it would take.
  size_t slotOf(std::string_view mnemonic) const;

  std::vector<std::string_view> patterns_;
  std::vector<Entry> entries_;
  std::vector<uint32_t> slots_;  // an index into `entries_`, plus one
  std::vector<std::string_view> found_;
  std::vector<uint32_t> foundIndices_;
};

}  // namespace usm::assembly
