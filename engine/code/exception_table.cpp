// The ranges cover every call, since C++'s personality ends the program at a call that its table lacks. Until
// `finish`, the pad of a range is a block.
#include "engine/code/exception_table.h"

#include "engine/ir/exceptions.h"

namespace usm {
namespace {

ExceptionTable::TypeInfo typeInfoOf(const Operand& type) {
  return type.isSymbol() ? ExceptionTable::TypeInfo{type.symbol(), type.value} : ExceptionTable::TypeInfo{};
}

}  // namespace

bool ExceptionTableBuilder::start(const Function& function, ExceptionTable& table) {
  if (table) table = {};
  table.personality = function.symbol().personality;
  if (!function.mayHaveInvokes() && !table) return false;
  function_ = &function;
  table_ = &table;
  padPlaces_.assign(function.blockCount());
  actions_.clear();
  selectors_.clear();
  filters_.clear();
  // The code has fixed the selectors of catches. The types that only filters name come after those.
  for (const BlockId block : function.layout()) {
    if (!endsWithInvoke(function, block)) continue;
    const InstructionId landing = function[landingPadOf(function, block)].first;
    table.personality = function.uses(landing)[0].symbol();
    for (const Clause clause : Clauses(function, landing)) {
      if (clause.kind != Clause::Kind::Catch) continue;
      const auto selector = static_cast<uint32_t>(clause.selector);
      if (selector > table.types.size()) table.types.resize(selector);
      selectors_[table.types[selector - 1] = typeInfoOf(clause.types[0])] = selector;
    }
  }
  return static_cast<bool>(table);
}

BlockId ExceptionTableBuilder::padOf(BlockId block, InstructionId call) const {
  return function_->callSiteOf(call).isInvoke ? landingPadOf(*function_, block) : BlockId();
}

bool ExceptionTableBuilder::startsRange(BlockId block, InstructionId call) const {
  return table_->ranges.empty() || BlockId(table_->ranges.back().pad) != padOf(block, call);
}

void ExceptionTableBuilder::addRange(BlockId block, InstructionId call, uint32_t start) {
  const BlockId pad = padOf(block, call);
  table_->ranges.push_back({start, pad.index, pad ? actionOf(pad) : 0});
}

int32_t ExceptionTableBuilder::selectorOfFilter(std::span<const Operand> types) {
  std::vector<uint32_t> filter;
  for (const Operand& type : types) {
    const auto [entry, isNew] = selectors_.try_emplace(typeInfoOf(type), table_->types.size() + 1);
    if (isNew) table_->types.push_back(entry->first);
    filter.push_back(entry->second);
  }
  const auto [entry, isNew] = filters_.try_emplace(filter, table_->filters.size());
  if (isNew) table_->filters.push_back(std::move(filter));
  return -1 - static_cast<int32_t>(entry->second);
}

uint32_t ExceptionTableBuilder::actionOf(BlockId pad) {
  std::vector<int32_t> selectors;
  bool cleansUp = false;
  for (const Clause clause : Clauses(*function_, (*function_)[pad].first)) {
    cleansUp |= clause.kind == Clause::Kind::Cleanup;
    if (clause.kind == Clause::Kind::Catch) selectors.push_back(clause.selector);
    if (clause.kind == Clause::Kind::Filter) selectors.push_back(selectorOfFilter(clause.types));
  }
  if (cleansUp && !selectors.empty()) selectors.push_back(0);
  uint32_t next = 0;
  for (auto selector = selectors.rbegin(); selector != selectors.rend(); ++selector) {
    const auto [entry, isNew] = actions_.try_emplace({*selector, next}, table_->actions.size() + 1);
    if (isNew) table_->actions.push_back(entry->first);
    next = entry->second;
  }
  return next;
}

void ExceptionTableBuilder::finish(uint32_t end) {
  table_->end = end;
  for (ExceptionTable::Range& range : table_->ranges)
    range.pad = BlockId(range.pad) ? padPlaces_[BlockId(range.pad)] : ExceptionTable::noPad;
}

}  // namespace usm
