#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assembly/syntax/operand_text.h"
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

// A pattern whose words have all been decoded. A target derives its Role from OperandRole and its form from
// this, and gives them a function for each sort of its own words, which is false for an unknown one:
//
//     bool Role::addKind(std::string_view word);
//     bool Role::addDetail(std::string_view word);
//     bool Form::addTrait(std::string_view word);
template <class Role>
struct BasicForm : InstructionTraits {
  std::span<const Role> written() const { return std::span(roles).first(writtenCount); }
  std::span<const Role> implied() const { return std::span(roles).subspan(writtenCount); }
  // Whether the operands, each of which has a `text`, suit the written roles. `fits(operand, role)` decides
  // for all but keywords.
  template <class Operand, class Predicate>
  bool accepts(std::span<const Operand> operands, Predicate fits) const {
    if (operands.size() > writtenCount) return false;
    if (operands.size() < writtenCount && !roles[operands.size()].isOptional) return false;
    return std::equal(operands.begin(), operands.end(), roles.begin(),
                      [&](const Operand& operand, const Role& role) {
                        return role.keywords.empty() ? fits(operand, role)
                                                     : isAmong(lowered(operand.text), role.keywords, '/');
                      });
  }
  void append(const Role& role) {
    roles.push_back(role);
    if (!role.isImplied) writtenCount = roles.size();
  }

  std::vector<Role> roles;
  size_t writtenCount = 0;
};

// A RoleTable with a form for each pattern. A target keeps it in a static variable of a function, so that
// only a job that reads an instruction pays for it.
template <class Form>
class FormTable {
 public:
  // Fails for a word that the target does not know.
  explicit FormTable(std::string_view text) : table_(text) {
    forms_.reserve(table_.patterns().size());
    for (const Pattern& pattern : table_.patterns()) forms_.push_back(decode(pattern));
  }

  std::span<const Form> forms() const { return forms_; }
  // Indices into `forms`, in the order of the table. Empty if the mnemonic, in lower case, is unknown.
  std::span<const uint32_t> find(std::string_view mnemonic) const { return table_.find(mnemonic); }
  // The first form of the mnemonic that `fits`, or null.
  template <class Predicate>
  const Form* select(std::string_view mnemonic, Predicate fits) const {
    for (const uint32_t index : find(mnemonic)) {
      if (fits(forms_[index])) return &forms_[index];
    }
    return nullptr;
  }
  // For Syntax::endsInName.
  bool endsInName(std::string_view mnemonic) const {
    return select(mnemonic,
                  [](const Form& form) { return form.writtenCount != 0 && form.written().back().isName; });
  }

 private:
  static Form decode(const Pattern& pattern) {
    const auto require = [&](bool isKnown, std::string_view word) {
      if (!isKnown) failOnPattern(pattern.text, word);
    };
    Form form;
    static_cast<InstructionTraits&>(form) = pattern.traits;
    for (const std::string_view word : pattern.ownTraits) require(form.addTrait(word), word);
    for (const Pattern::Operand& operand : pattern.operands) {
      typename decltype(form.roles)::value_type role;
      static_cast<OperandRole&>(role) = operand.role;
      for (const std::string_view word : operand.kinds) require(role.addKind(word), word);
      for (const std::string_view word : operand.ownDetails) require(role.addDetail(word), word);
      form.append(role);
    }
    return form;
  }

  RoleTable table_;
  std::vector<Form> forms_;
};

}  // namespace usm::assembly
