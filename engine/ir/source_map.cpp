#include "engine/ir/source_map.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "engine/debug/debug_nodes.h"
#include "engine/ir/module.h"

namespace usm {

// A list that threads add to and read without a lock. Its chunks double in size, and never move.
class SourceMap::Copies {
 public:
  ~Copies() {
    for (const std::atomic<Copy*>& chunk : chunks_) delete[] chunk.load();
  }

  static bool holds(Location location) {
    return location.offset >= Module::sourceLimit && location.offset != Location::unknown;
  }
  Copy at(Location location) const {
    if (!holds(location)) return {};
    const size_t position = location.offset - Module::sourceLimit + firstChunkSize;
    return chunks_[std::bit_width(position)].load()[position - std::bit_floor(position)];
  }
  // Gives `otherwise` if the locations are used up.
  Location add(const Copy& copy, Location otherwise) {
    const size_t index = size_++;
    if (Module::sourceLimit + index >= Location::unknown) return otherwise;
    const size_t position = index + firstChunkSize;
    std::atomic<Copy*>& chunk = chunks_[std::bit_width(position)];
    if (chunk.load() == nullptr) {
      const std::scoped_lock lock(mutex_);
      if (chunk.load() == nullptr) chunk = new Copy[std::bit_floor(position)];
    }
    chunk.load()[position - std::bit_floor(position)] = copy;
    return {static_cast<uint32_t>(Module::sourceLimit + index)};
  }

 private:
  static constexpr size_t firstChunkSize = 256;

  std::atomic<size_t> size_ = 0;
  std::array<std::atomic<Copy*>, 34> chunks_{};
  std::mutex mutex_;
};

SourceMap::SourceMap() : unit(std::make_unique<DebugUnit>()), copies_(std::make_unique<Copies>()) {}
SourceMap::~SourceMap() = default;

SourcePlace SourceMap::resolve(Location location, std::vector<InlinedCall>& calls) const {
  for (Copy copy; Copies::holds(location); location = copy.inner) {
    copy = copies_->at(location);
    if (copy.call.offset == Location::unknown) continue;
    const SourcePlace call = resolve(copy.call, calls);
    calls.push_back({call, original(copy.call).offset});
  }
  return location.offset == Location::unknown ? SourcePlace() : placeOf(location, calls);
}

Location SourceMap::inlined(Location inner, Location call) {
  if (inner.offset == Location::unknown || call.offset == Location::unknown) return call;
  const Copy ofInner = copies_->at(inner);
  const size_t depth = size_t{ofInner.depth} + copies_->at(call).depth + 1;
  if (depth > inliningLimit) return call;
  return copies_->add({inner, call, static_cast<uint8_t>(depth), ofInner.isDisplaced}, call);
}

Location SourceMap::displaced(Location location) {
  const Copy copy = copies_->at(location);
  if (copy.isDisplaced || location.offset == Location::unknown) return location;
  return copies_->add({location, {}, copy.depth, true}, location);
}

bool SourceMap::isDisplaced(Location location) const { return copies_->at(location).isDisplaced; }

void SourceMap::identifyCopies(Location location, std::vector<uint64_t>& numbers) const {
  constexpr uint64_t oddMultiplier = 0x9E3779B97F4A7C15;
  for (Copy copy; Copies::holds(location); location = copy.inner) {
    copy = copies_->at(location);
    if (copy.call.offset == Location::unknown) continue;
    identifyCopies(copy.call, numbers);
    numbers.push_back(((numbers.empty() ? 1 : numbers.back()) + original(copy.call).offset) * oddMultiplier);
  }
}

Location SourceMap::original(Location location) const {
  while (Copies::holds(location)) location = copies_->at(location).inner;
  return location;
}

std::string_view SourceMap::keep(std::string text) {
  const std::scoped_lock lock(mutex_);
  return *keptText_.insert(std::move(text)).first;
}

void PlaceTable::describeFunctions(const Module& module) {
  std::vector<InlinedCall> calls;
  std::vector<Subprogram> subprograms;
  for (const FunctionDefinition& definition : module.functions) {
    const Symbol& symbol = module.symbols[definition.symbol];
    const SourcePlace place = resolve(symbol.location, calls);
    subprograms.push_back(
        {symbol.location.offset, unit->nodes.push({.tag = DebugNode::Tag::Subprogram,
                                                   .flags = symbol.bindsLocally() ? 0U : DebugNode::External,
                                                   .file = place.file,
                                                   .line = place.line,
                                                   .name = symbol.name})});
  }
  std::ranges::stable_sort(subprograms, {}, &Subprogram::offset);
  subprograms_ = std::move(subprograms);
  unit->hasOnlyLines = true;
}

// An outermost function is never taken off the stack, which does no harm: the next one covers it.
void PlaceTable::endNestedFunctions(std::span<const uint32_t> offsets) {
  const std::vector<Subprogram> starts = std::exchange(subprograms_, {});
  std::vector<DebugNodeId> open;
  auto next = starts.begin();
  for (const uint32_t end : offsets) {
    for (; next != starts.end() && next->offset < end; ++next)
      open.push_back(subprograms_.emplace_back(*next).node);
    if (open.size() < 2) continue;
    open.pop_back();
    subprograms_.push_back({end, open.back()});
  }
  subprograms_.insert(subprograms_.end(), next, starts.end());
}

SourcePlace PlaceTable::placeOf(Location location, std::vector<InlinedCall>& /*calls*/) const {
  const auto later = std::ranges::upper_bound(entries_, location.offset, {}, &Entry::offset);
  SourcePlace place = later == entries_.begin() ? SourcePlace() : later[-1].place;
  const auto next = std::ranges::upper_bound(subprograms_, location.offset, {}, &Subprogram::offset);
  if (!place.scope && next != subprograms_.begin()) place.scope = next[-1].node;
  return place;
}

}  // namespace usm
