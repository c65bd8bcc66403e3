#pragma once

#include <vector>

#include "object/jit/image.h"

namespace usm {

// Fills an Image. It is one mapping of three segments, each on pages of its own:
//
//   code       executable sections, a stub for each external function that is called, and for each
//              ifunc, and the unwind table
//   constants  the constant pool, address slots, thread-local descriptors and initial values, and read-only
//              sections
//   variables  writable sections, and last, so that their size puts nothing else out of reach, the zeros
//
// Code reaches the rest of the process through stubs and slots, which hold whole addresses.
//
// A second page, and the call that protects it, would slow the compilation of a small function. So
// if the pool is all that is constant, and it fits on the first page after the code, it goes there.
class Image::Linker {
 public:
  Linker(Image& image, const ObjectFile& object, const Resolver& resolver);
  void link();

 private:
  enum class Part : uint8_t { Code, Pool, Constants, Variables };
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

  static Part partOf(const Section& section);
  template <class Visit>
  void forEachSymbol(Visit visit);
  uint8_t* at(uint64_t offset) const { return image_.pages_.start() + offset; }
  uint8_t* startOf(SectionId section) const { return at(sectionOffsets_[section]); }
  const Symbol& symbolAround(SectionId section, uint64_t offset) const;

  void findNeeds();
  void askResolver();
  uint64_t reserve(uint64_t size, uint64_t alignment);
  void reserveSections(Part part);
  bool poolJoinsCode();
  void layOut();
  void copySections();
  void setUpThreadLocals();
  uint8_t* findSectionBound(std::string_view name) const;
  uint8_t* findExternal(SymbolId id) const;
  void resolve(SymbolId id, const Symbol& symbol, const Link& link);
  const void* destinationOf(const Fixup& it) const;
  bool apply(const Fixup& it, uint8_t* start) const;
  void applyFixups(SectionId section) const;
  void copyUnwindTable();
  template <class FunctionPointer>
  void collect(SectionKind kind, std::vector<FunctionPointer>& functions) const;
  void protect(uint64_t start, uint64_t end, int protection) const;
  void protectCode(uint64_t start, uint64_t end) const;
  void resolveIndirectFunctions() const;

  Image& image_;
  const ObjectFile& object_;
  const Resolver& resolver_;
  const SectionPlan& plan_;
  const std::vector<uint8_t> handleSetter_;
  IdVector<SymbolId, Link> links_;
  IdVector<SectionId, uint64_t> sectionOffsets_;
  uint64_t constantsStart_ = 0;
  uint64_t variablesStart_ = 0;
  uint64_t unwindTable_ = 0;
  uint64_t size_ = 1;
  uint64_t alignment_ = 1;
};

}  // namespace usm
