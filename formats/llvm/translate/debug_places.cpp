// From the location of an instruction to its place in the source program.
#include <algorithm>

#include "engine/debug/debug_nodes.h"
#include "formats/llvm/translate/debug_metadata.h"

namespace usm::llvm {

void DebugMetadata::addBody(Location function, Location start) {
  const auto body = static_cast<uint32_t>(bodies_.size());
  bodies_.emplace_back();
  regions_.push_back({function.offset, body, true});
  regions_.push_back({start.offset, body, false});
}

const DebugMetadata::Region* DebugMetadata::regionOf(Location location) const {
  const auto next = std::ranges::upper_bound(regions_, location.offset, {}, &Region::offset);
  return next == regions_.begin() ? nullptr : &next[-1];
}

void DebugMetadata::keepPlaces(Location function, const BodyPlaces& places) const {
  const Region* const region = regionOf(function);
  if (region == nullptr || bodies_[region->body].load() != nullptr) return;
  const BodyPlaces* const copy = new BodyPlaces(places);
  if (const BodyPlaces* none = nullptr; !bodies_[region->body].compare_exchange_strong(none, copy))
    delete copy;
}

SourcePlace DebugMetadata::placeIn(const IrLocation& location) const {
  const Entry& scope = at(location.scope);
  if (scope.kind != Kind::Node && scope.kind != Kind::BlockFile) return {};
  if (scope.file == noFile) return {.scope = DebugNodeId(scope.index)};
  return {scope.file, location.line, location.column, DebugNodeId(scope.index)};
}

SourcePlace DebugMetadata::placeOf(Location location, std::vector<InlinedCall>& calls) const {
  constexpr size_t longestChain = 1024;  // of inlined calls; it also ends a cycle
  const Region* const region = regionOf(location);
  const BodyPlaces* const places = region != nullptr ? bodies_[region->body].load() : nullptr;
  if (places == nullptr) return {};
  if (region->isHeader) {
    const Entry& subprogram = at(places->subprogram);
    if (region->offset != location.offset || subprogram.kind != Kind::Node) return {};
    return placeIn({.line = unit->nodes[DebugNodeId(subprogram.index)].line, .scope = places->subprogram});
  }
  const auto* const found =
      std::ranges::lower_bound(places->attachments, location.offset, {}, &BodyPlaces::Attachment::offset);
  if (found == places->attachments.end() || found->offset != location.offset) return {};

  const size_t first = calls.size();
  for (MetadataId call = found->location.inlinedAt; at(call).kind == Kind::Location;) {
    if (calls.size() - first == longestChain) {
      calls.resize(first);
      break;
    }
    const IrLocation& outer = locations_[at(call).index];
    // The sites of our own inlining are offsets in the source.
    calls.push_back({placeIn(outer), static_cast<uint32_t>(Module::sourceLimit + call.index)});
    call = outer.inlinedAt;
  }
  std::reverse(calls.begin() + static_cast<ptrdiff_t>(first), calls.end());
  if (calls.size() - first <= inliningLimit) return placeIn(found->location);
  const SourcePlace deepest = calls[first + inliningLimit].place;
  calls.resize(first + inliningLimit);
  return deepest;
}

}  // namespace usm::llvm
