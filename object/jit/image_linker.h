#pragma once

#include <array>
#include <map>

#include "object/jit/image.h"

namespace usm {

// Fills an Image. It is one mapping of three segments, each on pages of its own:
//
//   code       executable sections, a stub for each external function that is called, and the unwind table
//   constants  read-only sections, address slots, thread-local descriptors and initial values
//   variables  writable sections, and last, so that their size puts nothing else out of reach, the zeros
//
// Code reaches the rest of the process through stubs and slots, which hold whole addresses.
class Image::Linker {
 public:
  Linker(Image& image, const ObjectFile& object, const Resolver& resolver);
  void link();

 private:
  enum Segment { Code, Constants, Variables, SegmentCount };
  // Offsets in the mapping, where 0 is none; offset 0 is never given out.
  struct Link {
    bool isReferenced = false;
    bool isCalled = false;
    bool needsSlot = false;
    void* given = nullptr;  // by the resolver
    uint64_t stub = 0;
    uint64_t slot = 0;
    uint64_t home = 0;  // of a descriptor, a common symbol or a stub that passes the handle
  };

  static Segment segmentOf(const Section& section);
  template <class Visit>
  void forEachSymbol(Visit visit);
  uint8_t* at(uint64_t offset) const { return image_.pages_.start() + offset; }
  uint8_t* startOf(SectionId section) const { return at(sectionOffsets_[section]); }
  const Symbol& symbolAround(SectionId section, uint64_t offset) const;

  void findNeeds();
  void askResolver();
  uint64_t reserve(uint64_t size, uint64_t alignment);
  void reserveSections(Segment segment, bool areZeros);
  void layOut();
  void copySections();
  void setUpThreadLocals();
  uint8_t* findSectionBound(std::string_view name) const;
  uint8_t* findExternal(SymbolId id) const;
  void resolve(SymbolId id, const Symbol& symbol, const Link& link);
  void relocate(SectionId section, const Relocation& relocation);
  void copyUnwindTable();
  template <class FunctionPointer>
  void collect(uint32_t sectionType, std::vector<FunctionPointer>& functions) const;
  void protect(Segment segment, int protection) const;

  Image& image_;
  const ObjectFile& object_;
  const Resolver& resolver_;
  const SectionPlan& plan_;
  const std::vector<uint8_t> handleSetter_;
  IdVector<SymbolId, Link> links_;
  IdVector<SectionId, uint64_t> sectionOffsets_;
  std::map<std::string_view, SectionId> sectionsByName_;
  std::array<uint64_t, SegmentCount> segmentStarts_{};
  uint64_t unwindTable_ = 0;
  uint64_t size_ = 1;
  uint64_t alignment_ = 1;
};

}  // namespace usm
