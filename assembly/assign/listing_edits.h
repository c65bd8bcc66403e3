#pragma once

#include <map>

#include "assembly/reader/listing.h"

namespace usm::assembly {

// Gives the statement's mentions these registers, in its text too.
void respell(Listing& listing, StatementId id, std::span<const MachineRegister> registers);

// Lines to put among a listing's statements, whose ids stay valid until the lines are merged in.
class Insertions {
 public:
  // Each goes after the lines that are already on that side of the statement.
  void addBefore(StatementId id, std::string line) { lines_[{id, false}].push_back(std::move(line)); }
  void addAfter(StatementId id, std::string line) { lines_[{id, true}].push_back(std::move(line)); }

  // Afterwards the listing is only fit to be printed.
  void mergeInto(Listing& listing);

 private:
  std::map<std::pair<StatementId, bool>, std::vector<std::string>> lines_;
};

}  // namespace usm::assembly
