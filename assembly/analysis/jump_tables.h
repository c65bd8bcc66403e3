#pragma once

#include <unordered_map>

#include "assembly/analysis/code_map.h"

namespace usm::assembly {

// Where indirect jumps go.
class JumpTables {
 public:
  using TableId = Id<struct TableTag>;

  struct Destination {
    TableId table;           // none: out of the routine
    bool mayLeave = false;   // the table is only what it can reach within the routine
    bool isUnknown = false;  // it adds to the address of an instruction
  };

  JumpTables(const Listing& listing, const CodeMap& map);

  // Follows the routine that starts at `entry`. The answers hold until the next call.
  void trace(StatementId entry);
  Destination destinationOf(StatementId jump) const;
  const std::vector<StatementId>& targetsOf(TableId table) const { return tables_[table].targets; }

 private:
  struct Table {
    std::vector<StatementId> targets;
    bool isRelative = false;
    bool hasOthers = false;  // it also holds functions
  };
  // What a register's value was made from.
  struct Source {
    TableId table;
    bool isLabel = false;    // the address of an instruction, and no more
    bool isShifted = false;  // that, plus something
    bool isMixed = false;    // on other paths, something else

    bool isAny() const { return table || isLabel || isShifted; }
    friend bool operator==(const Source&, const Source&) = default;
  };
  using Sources = std::array<Source, 65>;  // by machine register; the last is for all virtual ones

  void readTable(LabelId label);
  Source sourceOf(LabelId label) const;
  Source merge(Source a, Source b);
  Source apply(StatementId id, Sources& sources);
  void escape(TableId table);
  void flowTo(StatementId item, const Sources& sources);
  void follow(StatementId start);
  void resolve(StatementId jump, Source source, const Sources& sources);

  const Listing& listing_;
  const CodeMap& map_;
  IdVector<TableId, Table> tables_;
  IdVector<LabelId, TableId> tableOf_;  // that it labels, or is the base of
  std::unordered_map<uint32_t, std::vector<StatementId>> takenByOwner_;

  StatementId entry_;
  TableId escaped_;  // where a jump of unknown source may go
  std::vector<TableId> escapedTables_;
  std::vector<TableId> mentioned_;
  std::vector<TableId> jumpedThrough_;
  std::unordered_map<uint32_t, Sources> states_;
  std::unordered_map<uint32_t, Destination> destinations_;
  std::vector<StatementId> work_;
  std::vector<StatementId> unresolved_;
};

}  // namespace usm::assembly
