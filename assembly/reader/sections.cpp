#include "assembly/reader/sections.h"

#include <algorithm>

#include "assembly/reader/words.h"

namespace usm::gas {
namespace {

// `.text` and `.text.more`, but not `.texture`.
bool isOneOf(std::string_view name, std::initializer_list<std::string_view> families) {
  return std::ranges::any_of(families, [&](std::string_view family) {
    return name.starts_with(family) && (name.size() == family.size() || name[family.size()] == '.');
  });
}

assembly::Section describe(std::string_view name, std::string_view flags) {
  const bool isCode = flags.find('x') != flags.npos || isOneOf(name, {".text", ".init", ".fini"});
  const bool isForTools = name.starts_with(".debug") || isOneOf(name, {".eh_frame", ".stab", ".comment"});
  const bool isAllocated = isCode || flags.empty() || flags.find('a') != flags.npos ||
                           isOneOf(name, {".data", ".rodata", ".tdata", ".init_array", ".fini_array"});
  return {.name = name, .isCode = isCode, .isLoaded = isAllocated && !isForTools};
}

// The group, the linked symbol and the unique number.
std::string identityOf(std::string_view flags, std::string_view rest) {
  takeOperand(rest);
  if (flags.find('M') != flags.npos) takeOperand(rest);
  std::string identity(rest);
  std::erase_if(identity, isSpace);
  return identity;
}

}  // namespace

Sections::Sections(std::vector<assembly::Section>& sections) : sections_(sections) {
  enter({.name = ".text"});
}

uint32_t Sections::indexOf(const Key& key, const assembly::Section& ifNew) {
  const auto [entry, isNew] = indices_.emplace(key, sections_.size());
  if (isNew) {
    sections_.push_back(ifNew);
    keys_.push_back(key);
  }
  return entry->second;
}

void Sections::enter(const Choice& choice) {
  std::string_view rest = choice.attributes;
  const std::string_view flags = takeOperand(rest);
  state_.previous = state_.current;
  state_.current = indexOf({choice.name, identityOf(flags, rest), 0}, describe(choice.name, flags));
  if (choice.subsection == 0) return;
  const uint32_t previous = state_.previous;
  enterSubsection(choice.subsection);
  state_.previous = previous;
}

void Sections::enterSubsection(int64_t subsection) {
  Key key = keys_[state_.current];
  std::get<int64_t>(key) = subsection;
  state_.previous = state_.current;
  state_.current = indexOf(key, assembly::Section(sections_[state_.current]));
}

void Sections::pop() {
  if (stack_.empty()) fail({}, "'.popsection' has no '.pushsection'");
  state_ = stack_.back();
  stack_.pop_back();
}

}  // namespace usm::gas
