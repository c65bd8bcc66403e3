#pragma once

#include <map>
#include <tuple>

#include "assembly/reader/listing.h"

namespace usm::gas {

// Which section the statements go to.
class Sections {
 public:
  struct Choice {
    std::string_view name;
    int64_t subsection = 0;
    std::string_view attributes;  // what follows the name: the flags, the type and so on
  };

  explicit Sections(std::vector<assembly::Section>& sections);

  uint32_t current() const { return state_.current; }
  void enter(const Choice& choice);
  void enterSubsection(int64_t subsection);
  void push() { stack_.push_back(state_); }
  void pop();
  void swapWithPrevious() { std::swap(state_.current, state_.previous); }

 private:
  // The name, what tells sections of one name apart, and the subsection.
  using Key = std::tuple<std::string_view, std::string, int64_t>;
  struct State {
    uint32_t current = 0;
    uint32_t previous = 0;
  };

  uint32_t indexOf(const Key& key, const assembly::Section& ifNew);

  std::vector<assembly::Section>& sections_;
  std::map<Key, uint32_t> indices_;
  std::vector<Key> keys_;
  State state_;
  std::vector<State> stack_;
};

}  // namespace usm::gas
