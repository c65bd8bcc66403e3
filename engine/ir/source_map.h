#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/error.h"

namespace usm {

struct SourcePlace {
  uint32_t file = 0;  // an index into SourceMap::files
  uint32_t line = 0;  // from 1; 0 if the place is not known
  uint32_t column = 0;
  friend bool operator==(const SourcePlace&, const SourcePlace&) = default;
};

struct InlinedCall {
  std::string_view callee;
  SourcePlace place;
  friend bool operator==(const InlinedCall&, const InlinedCall&) = default;
};

// Turns locations into what a debugger shows. It is asked only as code is written, so instructions carry
// nothing extra for it. Any thread may use it.
class SourceMap {
 public:
  static constexpr size_t inliningLimit = 32;  // code that lies deeper counts as part of a call

  virtual ~SourceMap() = default;

  // Appends the inlined calls around the place, outermost first.
  SourcePlace resolve(Location location, std::vector<InlinedCall>& calls) const;
  // A location for the copy of the callee's code at `inner`. It lies beyond any source text.
  Location inlined(Location inner, std::string_view callee, Location call);
  // The one in the source text, for a message.
  Location original(Location location) const;

  std::vector<std::string> files;  // at least one: the first is the main one
  std::string directory;           // of relative ones

 protected:
  virtual SourcePlace placeOf(Location location, std::vector<InlinedCall>& calls) const = 0;

 private:
  struct Copy {
    Location inner;
    Location call;
    std::string_view callee;
    size_t depth = 0;  // 0 for a location that is no copy
  };
  Copy copyAt(Location location) const;

  mutable std::mutex mutex_;
  std::deque<Copy> copies_;
};

// Each place holds from its offset up to the next one's.
class PlaceTable final : public SourceMap {
 public:
  // By rising offset.
  void add(uint32_t offset, SourcePlace place) { entries_.push_back({offset, place}); }

 private:
  SourcePlace placeOf(Location location, std::vector<InlinedCall>& calls) const override;

  struct Entry {
    uint32_t offset;
    SourcePlace place;
  };
  std::vector<Entry> entries_;
};

}  // namespace usm
