// A table is a label followed by data that name instructions. Rather than match each compiler's idiom, this
// follows which table every register was computed from, forwards, adding a jump's edges as it learns them.
// A jump whose register comes from no one table may be a tail call, or may go to any label whose address has
// been in memory.
#include "assembly/analysis/jump_tables.h"

#include <algorithm>

namespace usm::assembly {
namespace {

constexpr size_t virtualSlot = 64;
size_t slotOf(const Mention& mention) { return std::min<size_t>(mention.reg, virtualSlot); }

template <class T>
void removeRepeats(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

JumpTables::JumpTables(const Listing& listing, const CodeMap& map) : listing_(listing), map_(map) {
  tableOf_.assign(listing.labels.size());
  for (size_t i = 0; i < listing.labels.size(); i++) {
    if (map.isAddressTaken(LabelId(i))) readTable(LabelId(i));
  }
  for (size_t i = 0; i < listing.labels.size(); i++) {
    const StatementId item = map.itemAt(LabelId(i));
    const bool isBase = tableOf_[LabelId(i)] && listing.isFromCompiler;
    if (map.isAddressTaken(LabelId(i)) && map.isInstruction(item) && !map[item].entry && !isBase) {
      takenByOwner_[map[item].owner.index].push_back(item);
    }
  }
}

void JumpTables::readTable(LabelId label) {
  const StatementId first = map_.itemAt(label);
  if (!first || listing_.statements[first].kind != Statement::Kind::Data) return;
  // An anchor stands before the label of the first of many objects.
  for (size_t i = listing_.labels[label].definition.index + 1; i < first.index; i++) {
    if (listing_.statements[StatementId(i)].kind == Statement::Kind::Label) return;
  }
  Table table;
  LabelId base;
  for (StatementId at = first; at && listing_.statements[at].kind == Statement::Kind::Data;
       at = map_[at].next) {
    if (at != first && map_[at].isTarget) break;
    for (const Reference reference : listing_.referencesOf(listing_.statements[at])) {
      const StatementId item = map_.itemAt(reference.label);
      table.isRelative |= reference.kind != Reference::Kind::Address;
      if (reference.kind == Reference::Kind::Subtrahend && map_.isAddressTaken(reference.label)) {
        base = reference.label;
      } else if (map_.isInstruction(item) && !map_[item].entry) {
        table.targets.push_back(item);
      } else {
        table.hasOthers |= !item || map_[item].entry;
      }
    }
  }
  if (table.targets.empty()) return;
  removeRepeats(table.targets);
  tableOf_[label] = tables_.push(std::move(table));
  if (base && !tableOf_[base]) tableOf_[base] = tableOf_[label];
}

JumpTables::Source JumpTables::sourceOf(LabelId label) const {
  const StatementId item = map_.itemAt(label);
  if (tableOf_[label]) return {.table = tableOf_[label]};
  return {.isLabel = map_.isInstruction(item) && !map_[item].entry};
}

void JumpTables::escape(TableId table) {
  if (table) escapedTables_.push_back(table);
}

JumpTables::Source JumpTables::merge(Source a, Source b) {
  if (a.table && b.table && a.table != b.table) escape(b.table);
  return {a.table ? a.table : b.table, a.isLabel || b.isLabel, a.isShifted || b.isShifted,
          a.isMixed || b.isMixed || a.table != b.table};
}

// Gives what the instruction's inputs were made from.
JumpTables::Source JumpTables::apply(StatementId id, Sources& sources) {
  const Statement& statement = listing_.statements[id];
  const auto steps = listing_.stepsOf(statement);
  const auto has = [&](Step::Kind kind) { return std::ranges::count(steps, kind, &Step::kind) != 0; };
  Source named;
  for (const Reference reference : listing_.referencesOf(statement)) {
    if (const Source source = sourceOf(reference.label); source.isAny() && !named.table) named = source;
  }
  if (named.table) mentioned_.push_back(named.table);
  Source result = named;
  bool isFirst = !named.isAny();
  for (const Mention& mention : listing_.mentionsOf(statement)) {
    if (mention.reads == 0 || mention.bank == Bank::Special) continue;
    const Source source = sources[slotOf(mention)];
    if (mention.use == Mention::Use::Moved) {
      if (has(Step::Kind::Store)) escape(source.table);
      result = std::exchange(isFirst, false) ? source : merge(result, source);
    } else if (source.table) {
      if (result.table) {
        result = merge(result, source);
      } else {
        result = source;
      }
    } else if (source.isAny() && !result.isAny() && !has(Step::Kind::Load)) {
      result.isShifted = statement.control.flow == Flow::Next || source.isShifted;
    }
  }
  if (isCall(statement.control.flow)) {
    for (const MachineRegister reg : RegistersIn{~listing_.registers->cConvention().preserved}) {
      // It may survive all the same, if the compiler knows the callee.
      if (!map_.targetOf(statement)) sources[reg] = {};
    }
    for (const MachineRegister reg : listing_.registers->cConvention().results[0])
      sources[reg].isMixed = true;
    return {};
  }
  for (const Mention& mention : listing_.mentionsOf(statement)) {
    if (mention.writes == 0 || mention.bank == Bank::Special ||
        mention.reg == listing_.registers->stackPointer)
      continue;
    sources[slotOf(mention)] = mention.isVirtual() ? merge(sources[virtualSlot], result) : result;
  }
  return result;
}

void JumpTables::flowTo(StatementId item, const Sources& sources) {
  if (!map_.isInstruction(item)) return;
  if (item != entry_ && map_[item].entry && listing_.labels[map_[item].entry].isFunction) return;
  const auto [state, isNew] = states_.try_emplace(item.index, sources);
  bool hasChanged = isNew;
  for (size_t i = 0; i < sources.size() && !isNew; i++) {
    if (sources[i] == state->second[i]) continue;
    const Source merged = merge(state->second[i], sources[i]);
    hasChanged |= std::exchange(state->second[i], merged) != merged;
  }
  if (!hasChanged) return;
  work_.push_back(item);
  std::ranges::push_heap(work_, std::greater());
}

void JumpTables::resolve(StatementId jump, Source source, const Sources& sources) {
  // gcc puts a table right after its jump, which helps if the table's address has been spilled.
  for (size_t i = jump.index + 1; listing_.isFromCompiler && i < listing_.statements.size(); i++) {
    const Statement& following = listing_.statements[StatementId(i)];
    if (following.kind != Statement::Kind::Label && following.kind != Statement::Kind::Other) break;
    const TableId table = following.kind == Statement::Kind::Label ? tableOf_[following.label] : TableId();
    if (table && following.section != listing_.statements[jump].section) source = {.table = table};
  }
  Destination& destination = destinations_[jump.index];
  if (source.table && !source.isMixed && !destination.mayLeave) {
    destination = {source.table, tables_[source.table].hasOthers};
    jumpedThrough_.push_back(source.table);
  } else {
    escape(source.table);
    if (destination.table != escaped_) unresolved_.push_back(jump);
    destination = {escaped_, true, source.isShifted && !source.table};
  }
  for (const StatementId target : tables_[destination.table].targets) flowTo(target, sources);
}

void JumpTables::follow(StatementId start) {
  Sources sources = states_[start.index];
  for (StatementId at = start;; at = map_[at].next) {
    const Statement& statement = listing_.statements[at];
    const Flow flow = statement.control.flow;
    const Source source = apply(at, sources);
    if (flow == Flow::IndirectJump) return resolve(at, source, sources);
    if (flow == Flow::Jump || flow == Flow::Branch) flowTo(map_.targetOf(statement), sources);
    if (isCall(flow)) flowTo(map_[at].landingPad, sources);
    if (flow == Flow::Jump || flow == Flow::Return || flow == Flow::Stop) return;
    if (flow == Flow::Call && map_.neverReturns(statement)) return;
    const StatementId next = map_[at].next;
    if (!map_.isInstruction(next) || map_[next].firstLabel) return flowTo(next, sources);
  }
}

void JumpTables::trace(StatementId entry) {
  entry_ = entry;
  states_ = {};
  destinations_ = {};
  for (auto* list : {&escapedTables_, &mentioned_, &jumpedThrough_}) list->clear();
  unresolved_.clear();
  escaped_ = tables_.push({});
  if (const auto taken = takenByOwner_.find(map_[entry].owner.index); taken != takenByOwner_.end()) {
    tables_[escaped_].targets = taken->second;
    removeRepeats(tables_[escaped_].targets);
  }
  flowTo(entry, {});
  while (!work_.empty()) {
    while (!work_.empty()) {
      std::ranges::pop_heap(work_, std::greater());
      const StatementId start = work_.back();
      work_.pop_back();
      if (work_.empty() || work_.front() != start) follow(start);
    }
    removeRepeats(jumpedThrough_);
    for (const TableId table : mentioned_) {
      if (!tables_[table].isRelative || !std::ranges::binary_search(jumpedThrough_, table)) escape(table);
    }
    removeRepeats(escapedTables_);
    std::vector<StatementId>& targets = tables_[escaped_].targets;
    const size_t known = targets.size();
    for (const TableId table : escapedTables_) {
      targets.insert(targets.end(), tables_[table].targets.begin(), tables_[table].targets.end());
    }
    removeRepeats(targets);
    if (targets.size() == known || unresolved_.empty()) return;
    for (const auto& [item, sources] : states_) work_.emplace_back(item);
    std::ranges::make_heap(work_, std::greater());
  }
}

JumpTables::Destination JumpTables::destinationOf(StatementId jump) const {
  const auto found = destinations_.find(jump.index);
  Destination destination = found == destinations_.end() ? Destination{escaped_, true} : found->second;
  if (tables_[destination.table].targets.empty()) destination.table = {};
  return destination;
}

}  // namespace usm::assembly
