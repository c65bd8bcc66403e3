#pragma once

#include <optional>

#include "assembly/reader/listing.h"
#include "assembly/reader/words.h"

namespace usm::gas {

// Other names for registers: `name .req x0`, and `.set name, %rax`.
class RegisterAliases {
 public:
  explicit RegisterAliases(assembly::Listing& listing) : listing_(listing) {}

  // As in the assembler, the name also holds in upper and in lower case, and keeps an earlier meaning.
  void request(std::string_view name, std::string_view value);
  void forget(std::string_view name);
  // False if `value` is no register. The name is then no alias either.
  bool set(std::string_view name, std::string_view value);
  bool isSet(std::string_view name) const;

  // The statement with registers in place of their aliases.
  std::string_view substitute(std::string_view text) { return aliases_.empty() ? text : replaceAll(text); }

 private:
  struct Alias {
    std::string_view value;
    bool isRequested;
  };

  std::string_view replaceAll(std::string_view text);

  assembly::Listing& listing_;
  NameMap<Alias> aliases_;
};

}  // namespace usm::gas
