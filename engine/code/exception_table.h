#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "engine/ir/function.h"

namespace usm {

// What a function's personality is told, in the terms of the language-specific data that GCC's and LLVM's
// personalities read. A place is an offset in the code, or in assembly the number of a label.
struct ExceptionTable {
  static constexpr uint32_t noPad = UINT32_MAX;

  // The calls from `start` up to the next range.
  struct Range {
    uint32_t start;
    uint32_t pad;
    uint32_t action;  // one more than the index of its first action, or 0 for a cleanup alone
  };
  // A clause. Actions that end alike share their tails, so `next` is always an earlier one.
  struct Action {
    int32_t selector;  // above 0 for a catch, 0 for a cleanup, and for a filter -1 minus its index
    uint32_t next;     // as Range::action
    friend auto operator<=>(const Action&, const Action&) = default;
  };
  struct TypeInfo {
    SymbolId symbol;  // none matches anything
    int64_t offset = 0;
    friend auto operator<=>(const TypeInfo&, const TypeInfo&) = default;
  };

  SymbolId personality;  // none if the function has no table
  std::vector<Range> ranges;
  uint32_t end = 0;  // of the last range
  std::vector<Action> actions;
  std::vector<TypeInfo> types;                 // by selector, from 1 on
  std::vector<std::vector<uint32_t>> filters;  // of selectors

  explicit operator bool() const { return static_cast<bool>(personality); }
  uint32_t endOf(size_t range) const { return range + 1 < ranges.size() ? ranges[range + 1].start : end; }
};

// Fills in a table as finished code is walked.
class ExceptionTableBuilder {
 public:
  // False if the function needs no table.
  bool start(const Function& function, ExceptionTable& table);
  // Whether a call of the block starts a new range. If so, addRange has to follow.
  bool startsRange(BlockId block, InstructionId call) const;
  void addRange(BlockId block, InstructionId call, uint32_t start);
  void placePad(BlockId pad, uint32_t place) { padPlaces_[pad] = place; }
  void finish(uint32_t end);

 private:
  BlockId padOf(BlockId block, InstructionId call) const;
  uint32_t actionOf(BlockId pad);
  int32_t selectorOfFilter(std::span<const Operand> types);

  const Function* function_ = nullptr;
  ExceptionTable* table_ = nullptr;
  IdVector<BlockId, uint32_t> padPlaces_;
  std::map<ExceptionTable::Action, uint32_t> actions_;
  std::map<ExceptionTable::TypeInfo, uint32_t> selectors_;
  std::map<std::vector<uint32_t>, uint32_t> filters_;
};

}  // namespace usm
