#pragma once

#include "engine/object/byte_chain.h"
#include "engine/object/object_format.h"
#include "engine/object/section_plan.h"

namespace usm {

// A module's code and data, laid out in sections: what the ELF writer and the in-memory loader start from.
class ObjectFile {
 public:
  static constexpr uint64_t sectionSizeLimit = uint64_t{1} << 46;

  struct Contents {
    ByteChain bytes;
    std::vector<Relocation> relocations;  // by rising offset
    uint64_t alignment = 1;
  };
  struct Extent {
    uint64_t offset = 0;  // in its section; as in ELF, a common symbol has its alignment here
    uint64_t size = 0;
  };

  ObjectFile(const Module& owner, const ObjectFormat& targetFormat);

  void addFunction(SymbolId symbol, const MachineCode& code);
  // Adds all of the module's data and aliases, after the last function.
  void addData();

  const Module& module;
  const ObjectFormat& format;
  const SectionPlan plan;
  IdVector<SectionId, Contents> contents;
  IdVector<SymbolId, Extent> extents;

 private:
  Contents& place(SymbolId symbol, uint64_t size, uint32_t alignment, uint8_t padding);
  void addVariable(const Data& data);
};

}  // namespace usm
