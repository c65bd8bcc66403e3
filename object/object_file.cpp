#include "object/object_file.h"

#include <algorithm>

namespace usm {
namespace {

// Pads the section, and gives the offset of what comes next.
uint64_t alignContents(ObjectFile::Contents& section, uint64_t alignment, uint8_t padding) {
  const uint64_t gap = alignUp(section.bytes.size(), alignment) - section.bytes.size();
  if (padding == 0) {
    section.bytes.appendZeros(gap);
  } else {
    section.bytes.append(std::string(gap, static_cast<char>(padding)));
  }
  section.alignment = std::max(section.alignment, alignment);
  return section.bytes.size();
}

void addMapping(std::vector<ObjectFile::Mapping>& mappings, ObjectFile::Mapping mapping) {
  if (!mappings.empty() && mappings.back().offset == mapping.offset) mappings.pop_back();
  if (mappings.empty() || mappings.back().isData != mapping.isData) mappings.push_back(mapping);
}

Fixup fixupToCode(uint64_t offset, FixupKind kind, SymbolId function, uint64_t offsetInFunction) {
  return {offset, kind, Fixup::To::Code, function.index, static_cast<int64_t>(offsetInFunction)};
}

}  // namespace

ObjectFile::ObjectFile(const Module& owner, const ObjectFormat& targetFormat, const SectionNaming& naming)
    : module(owner), format(targetFormat), plan(owner, naming) {
  contents.resize(plan.sections.size());
  extents.assign(module.symbols.size());
}

ObjectFile::Contents& ObjectFile::place(SymbolId symbol, uint64_t size, uint32_t alignment, uint8_t padding) {
  Contents& section = contents[plan.sectionOf[symbol]];
  const uint64_t offset = alignContents(section, alignment, padding);
  if (size > sectionSizeLimit - offset) {
    fail(module.symbols[symbol].location, "'{}' takes its section past the limit of {} bytes",
         module.symbols[symbol].name, sectionSizeLimit);
  }
  extents[symbol] = {offset, size};
  return section;
}

void ObjectFile::putAddress(Table& table, FixupKind kind, SymbolId function, uint32_t offset) {
  table.fixups.push_back(fixupToCode(table.bytes.size(), kind, function, offset));
  table.bytes.append(kind == fixup::Address64 ? 8 : 4, '\0');
}

SectionId ObjectFile::addSection(Section section) {
  contents.push({});
  return plan.sections.push(std::move(section));
}

SectionId ObjectFile::sectionBeside(SectionKind kind, SymbolId function) {
  SectionId& id = sectionsBesideCode_[{plan.sectionOf[function], kind}];
  if (!id) id = addSection(plan.sectionBeside(kind, function));
  return id;
}

SectionId ObjectFile::sectionFor(const PoolEntry& entry, SymbolId function) {
  if (entry.isJumpTable()) return sectionBeside(SectionKind::JumpTables, function);
  Section wanted = plan.sectionFor(entry, function);
  SectionId& id = constantSections_[wanted.name];
  if (!id) id = addSection(std::move(wanted));
  return id;
}

PoolId ObjectFile::addToPool(const PoolEntry& entry, SymbolId function) {
  if (!entry.isJumpTable()) {
    const auto [known, isNew] = constants_.try_emplace(entry, pool.size());
    if (!isNew) return known->second;
  }
  const SectionId id = sectionFor(entry, function);
  const uint32_t alignment = std::max(entry.alignment, plan.sections[id].mergeSize);
  Contents& section = contents[id];
  const uint64_t start = alignContents(section, alignment, 0);
  section.bytes.append(entry.bytes);
  // An offset counts from its own field, and an entry from the start of the table.
  uint64_t size = 0;
  for (const uint32_t target : entry.targets) {
    section.fixups.push_back(fixupToCode(start + size, fixup::Offset32, function, target + size));
    size += PoolEntry::jumpSize;
  }
  section.bytes.appendZeros(size);
  return pool.push({id, start});
}

PoolId ObjectFile::addressIn(SectionId section, SymbolId symbol, int64_t offset) {
  PoolId& id = addresses_[{section, symbol, offset}];
  if (id) return id;
  Contents& words = contents[section];
  id = pool.push({section, alignContents(words, sizeof(uint64_t), 0)});
  words.fixups.push_back({words.bytes.size(), fixup::Address64, Fixup::To::Symbol, symbol.index, offset});
  words.bytes.appendZeros(sizeof(uint64_t));
  return id;
}

PoolId ObjectFile::addressOfPersonality(SymbolId personality) {
  SectionId& section = personalities_[personality];
  if (!section) section = addSection(plan.sectionOfPersonality(personality));
  return addressIn(section, personality, 0);
}

void ObjectFile::addFunction(SymbolId symbol, const MachineCode& code) {
  place(symbol, code.bytes.size(), std::max(format.functionAlignment, module.symbols[symbol].alignment),
        format.codePadding);
  std::vector<PoolId> poolIds;
  for (const PoolEntry& entry : code.pool) poolIds.push_back(addToPool(entry, symbol));

  Contents& section = contents[plan.sectionOf[symbol]];
  section.bytes.append({reinterpret_cast<const char*>(code.bytes.data()), code.bytes.size()});
  addMapping(section.mappings, {extents[symbol].offset, false});
  for (Fixup it : code.fixups) {
    it.offset += extents[symbol].offset;
    if (it.to == Fixup::To::Pool) it.index = poolIds[it.index].index;
    section.fixups.push_back(it);
  }
}

void ObjectFile::addVariable(const Data& data) {
  Contents& section = place(data.symbol, data.size, data.alignment, 0);
  if (plan.sections[plan.sectionOf[data.symbol]].isExecutable())
    addMapping(section.mappings, {extents[data.symbol].offset, true});
  for (const Data::Piece& piece : data.pieces) {
    if (piece.kind == Data::Piece::Kind::Bytes) {
      section.bytes.append(
          std::string_view(data.bytes).substr(static_cast<size_t>(piece.offset), piece.size));
      continue;
    }
    if (piece.kind == Data::Piece::Kind::Address) {
      const FixupKind kind = piece.size == 8 ? fixup::Address64 : fixup::Offset32;
      section.fixups.push_back(
          {section.bytes.size(), kind, Fixup::To::Symbol, piece.symbol.index, piece.offset});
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
