#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "engine/ir/variable_notes.h"
#include "engine/support/error.h"

namespace usm {

struct DebugUnit;

struct SourcePlace {
  uint32_t file = 0;  // an index into SourceMap::files
  uint32_t line = 0;  // from 1; 0 if the place is not known
  uint32_t column = 0;
  DebugNodeId scope;  // a subprogram, or a lexical block in one; none if not even that is known
  friend bool operator==(const SourcePlace&, const SourcePlace&) = default;
};

struct InlinedCall {
  SourcePlace place;
  uint32_t site = 0;  // tells apart the calls at one place, such as those of a macro
  friend bool operator==(const InlinedCall&, const InlinedCall&) = default;
};

// Turns locations into what a debugger shows. It is asked only as code is written, so instructions carry
// nothing extra for it. Any thread may use it.
class SourceMap {
 public:
  static constexpr size_t inliningLimit = 64;  // code that lies deeper counts as part of a call

  SourceMap();
  virtual ~SourceMap();

  // Appends the inlined calls around the place, outermost first. For the location of a function's symbol, the
  // place's scope is the function's subprogram.
  SourcePlace resolve(Location location, std::vector<InlinedCall>& calls) const;
  // A location for the copy of a callee's code at `inner`. It lies beyond any source text.
  Location inlined(Location inner, Location call);
  // One for code that no longer runs in the order of the source, and is thus no place for a breakpoint.
  Location displaced(Location location);
  bool isDisplaced(Location location) const;
  // Appends a number for each copy by `inlined` that the location lies in, outermost first. Two that are
  // equal nearly always mean the same copy.
  void identifyCopies(Location location, std::vector<uint64_t>& numbers) const;
  // The one in the source text, for a message.
  Location original(Location location) const;
  // Stores text for a node or a note.
  std::string_view keep(std::string text);

  std::vector<std::string> files;         // at least one: the first is the main one
  std::string directory;                  // of relative ones
  const std::unique_ptr<DebugUnit> unit;  // it does not change once bodies are being read

 protected:
  virtual SourcePlace placeOf(Location location, std::vector<InlinedCall>& calls) const = 0;

 private:
  struct Copy {
    Location inner;
    Location call;  // unknown if the code is only displaced
    uint8_t depth = 0;
    bool isDisplaced = false;
  };
  class Copies;

  const std::unique_ptr<Copies> copies_;
  std::mutex mutex_;
  std::unordered_set<std::string> keptText_;
};

// Each place holds from its offset up to the next one's.
class PlaceTable final : public SourceMap {
 public:
  // By rising offset.
  void add(uint32_t offset, SourcePlace place) { entries_.push_back({offset, place}); }
  // For an input that names no scopes. Each function becomes a subprogram, which holds the places from its
  // symbol's location up to the next function's.
  void describeFunctions(const class Module& module);
  // After that, for functions within others: at each of the rising offsets, the innermost one ends.
  void endNestedFunctions(std::span<const uint32_t> offsets);

 private:
  SourcePlace placeOf(Location location, std::vector<InlinedCall>& calls) const override;

  struct Entry {
    uint32_t offset;
    SourcePlace place;
  };
  struct Subprogram {
    uint32_t offset;
    DebugNodeId node;
  };
  std::vector<Entry> entries_;
  std::vector<Subprogram> subprograms_;
};

}  // namespace usm
