#pragma once

#include <span>

#include "object/object_file.h"

namespace usm {

// Where DWARF's sections go: into an object or into assembly.
class DwarfSink {
 public:
  using TableId = ObjectFile::TableId;

  virtual void begin(TableId table) = 0;
  virtual void putBytes(std::string_view bytes) = 0;
  // Eight bytes. `function` is an index into those that are described.
  virtual void putAddress(size_t function, uint32_t offset) = 0;
  // Four bytes: where this object's part of the table starts, once it is linked.
  virtual void putStartOf(TableId table) = 0;

 protected:
  ~DwarfSink() = default;
};

// The functions and their inlined calls. It refers to a line table, which the assembler or addDebugTables
// makes.
void writeDebugInfo(const Module& module, std::span<const DescribedFunction> functions, DwarfSink& sink);

// That and the line table.
void addDebugTables(ObjectFile& object, std::span<const DescribedFunction> functions);

}  // namespace usm
