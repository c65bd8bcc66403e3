#pragma once

#include "object/object_file.h"

namespace usm::dwarf {

using TableId = ObjectFile::TableId;

// A place in a function's own code. The offset is one of a DescribedFunction.
struct CodePoint {
  SymbolId function;
  uint32_t offset = 0;
};

// One of DWARF's sections being written, into an object or as assembly. Only the assembler knows distances in
// its code, so whatever depends on one has a method of its own.
class TableWriter {
 public:
  // A place in the table. Its start is 0.
  using Mark = uint32_t;
  enum class Width : uint8_t { Leb128 = 0, Bytes4 = 4, Bytes8 = 8 };

  virtual void putBytes(std::string_view bytes) = 0;
  virtual void putAddress(CodePoint point) = 0;
  // The two lie in one section.
  virtual void putDistance(CodePoint from, CodePoint to, Width width) = 0;
  // Eight bytes: the address or, of a thread-local symbol, the offset in its module's block.
  virtual void putSymbol(SymbolId symbol) = 0;
  // Four bytes: where the mark is in its section, once that is linked.
  virtual void putOffset(TableId table, Mark mark) = 0;
  virtual Mark mark() = 0;
  // Puts the length of all that will follow in the table.
  virtual void putLength() = 0;

 protected:
  ~TableWriter() = default;
};

class Sink {
 public:
  // The table exists from the first call on.
  virtual TableWriter& table(TableId id) = 0;

  // Whether a distance may have the width Leb128.
  virtual bool hasShortDistances() const = 0;

  const Module& module;
  const ObjectFormat& format;
  const SectionPlan& plan;
  const bool isInMemory;

 protected:
  Sink(const Module& owner, const ObjectFormat& targetFormat, const SectionPlan& sections, bool inMemory)
      : module(owner), format(targetFormat), plan(sections), isInMemory(inMemory) {}
  ~Sink() = default;
};

}  // namespace usm::dwarf
