#include "object/object_file.h"

#include <elf.h>

#include <algorithm>

namespace usm {

ObjectFile::ObjectFile(const Module& owner, const ObjectFormat& targetFormat)
    : module(owner), format(targetFormat), plan(owner) {
  contents.resize(plan.sections.size());
  extents.assign(module.symbols.size());
}

ObjectFile::Contents& ObjectFile::place(SymbolId symbol, uint64_t size, uint32_t alignment, uint8_t padding) {
  Contents& section = contents[plan.sectionOf[symbol]];
  const uint64_t offset = alignUp(section.bytes.size(), alignment);
  if (size > sectionSizeLimit - offset) {
    fail(module.symbols[symbol].location, "'{}' takes its section past the limit of {} bytes",
         module.symbols[symbol].name, sectionSizeLimit);
  }
  if (padding == 0) {
    section.bytes.appendZeros(offset - section.bytes.size());
  } else {
    section.bytes.append(std::string(offset - section.bytes.size(), static_cast<char>(padding)));
  }
  section.alignment = std::max<uint64_t>(section.alignment, alignment);
  extents[symbol] = {offset, size};
  return section;
}

void ObjectFile::map(Contents& section, Mapping mapping) const {
  if (!format.hasMappingSymbols) return;
  std::vector<Mapping>& mappings = section.mappings;
  if (!mappings.empty() && mappings.back().offset == mapping.offset) mappings.pop_back();
  if (mappings.empty() || mappings.back().isData != mapping.isData) mappings.push_back(mapping);
}

void ObjectFile::addFunction(SymbolId symbol, const MachineCode& code) {
  const uint32_t alignment = std::max(format.functionAlignment, module.symbols[symbol].alignment);
  Contents& section = place(symbol, code.bytes.size(), alignment, format.codePadding);
  section.bytes.append({reinterpret_cast<const char*>(code.bytes.data()), code.bytes.size()});
  map(section, {extents[symbol].offset, false});
  for (const auto& [offset, isData] : code.mappings) {
    if (offset < code.bytes.size()) map(section, {extents[symbol].offset + offset, isData});
  }
  for (Relocation relocation : code.relocations) {
    relocation.offset += extents[symbol].offset;
    section.relocations.push_back(relocation);
  }
}

void ObjectFile::putAddress(Table& table, uint32_t relocation, size_t size, SymbolId function,
                            uint32_t offset) const {
  table.relocations.push_back(
      {table.bytes.size(), relocation, plan.sectionOf[function], {}, extents[function].offset + offset});
  table.bytes.append(size, '\0');
}

void ObjectFile::addVariable(const Data& data) {
  Contents& section = place(data.symbol, data.size, data.alignment, 0);
  if ((plan.sections[plan.sectionOf[data.symbol]].flags & SHF_EXECINSTR) != 0)
    map(section, {extents[data.symbol].offset, true});
  for (const Data::Piece& piece : data.pieces) {
    if (piece.kind == Data::Piece::Kind::Bytes) {
      section.bytes.append(
          std::string_view(data.bytes).substr(static_cast<size_t>(piece.offset), piece.size));
      continue;
    }
    if (piece.kind == Data::Piece::Kind::Address) {
      const uint32_t type = piece.size == 8 ? format.address64Relocation : format.address32Relocation;
      section.relocations.push_back({section.bytes.size(), type, piece.symbol, piece.offset});
    }
    section.bytes.appendZeros(piece.size);
  }
}

void ObjectFile::addData() {
  for (const Data& data : module.data) {
    if (plan.sectionOf[data.symbol]) {
      addVariable(data);
    } else {
      extents[data.symbol] = {data.alignment, data.size};
    }
  }
  for (const Alias& alias : module.aliases) {
    const Extent target = extents[alias.target];
    extents[alias.symbol] = {target.offset + static_cast<uint64_t>(alias.offset),
                             sizeOfAlias(alias, target.size)};
  }
}

}  // namespace usm
