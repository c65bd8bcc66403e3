#include "object/jit/image_linker.h"

#include <elf.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>

#include "object/jit/host_symbols.h"
#include "object/jit/thread_local_storage.h"

namespace usm {
namespace {

using Reach = ObjectFormat::Reach;
using Descriptor = ThreadLocalStorage::Descriptor;

uint64_t asNumber(const void* address) { return reinterpret_cast<uintptr_t>(address); }

// As linkers sort them: .init_array.N by rising N, and then .init_array.
uint64_t priorityOf(const Section& section) {
  const std::string_view suffix = section.name.substr(section.name.rfind('.') + 1);
  uint64_t priority = UINT64_MAX;
  std::from_chars(suffix.data(), suffix.data() + suffix.size(), priority);
  return priority;
}

void checkLoadable(const Section& section) {
  if ((section.flags & SHF_WRITE) != 0 && (section.flags & SHF_EXECINSTR) != 0) {
    fail(section.location, "the section '{}' is writable and executable, which code in memory never is",
         section.name);
  }
  if (section.belongsTo(".ctors") || section.belongsTo(".dtors") || section.name == ".init" ||
      section.name == ".fini") {
    fail(section.location, "the section '{}' is not supported in memory: use .init_array or .fini_array",
         section.name);
  }
}

}  // namespace

Image::Linker::Linker(Image& image, const ObjectFile& object, const Resolver& resolver)
    : image_(image),
      object_(object),
      resolver_(resolver),
      plan_(object.plan),
      handleSetter_(object.format.codeToSetFourthArgument(asNumber(&image))) {
  links_.assign(object.module.symbols.size());
  image_.definitions_.assign(object.module.symbols.size());
  sectionOffsets_.assign(plan_.sections.size());
  for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
    checkLoadable(plan_.sections[id]);
    sectionsByName_[plan_.sections[id].name] = id;
  }
}

// Those that are defined or referred to.
template <class Visit>
void Image::Linker::forEachSymbol(Visit visit) {
  for (SymbolId id(0); id.index < links_.size(); id.index++) {
    const Symbol& symbol = object_.module.symbols[id];
    if (symbol.isDefined || links_[id].isReferenced) visit(id, symbol, links_[id]);
  }
}

Image::Linker::Segment Image::Linker::segmentOf(const Section& section) {
  if ((section.flags & SHF_EXECINSTR) != 0) return Code;
  const bool isConstant =
      (section.flags & SHF_WRITE) == 0 || (section.flags & SHF_TLS) != 0 || section.belongsTo(".data.rel.ro");
  return isConstant ? Constants : Variables;
}

const Symbol& Image::Linker::symbolAround(SectionId section, uint64_t offset) const {
  SymbolId id(0);
  while (plan_.sectionOf[id] != section || offset - object_.extents[id].offset >= object_.extents[id].size) {
    id.index++;
  }
  return object_.module.symbols[id];
}

void Image::Linker::findNeeds() {
  for (SectionId section(0); section.index < plan_.sections.size(); section.index++) {
    for (const Relocation& relocation : object_.contents[section].relocations) {
      if (!relocation.symbol) continue;
      const Reach reach = object_.format.reachOf(relocation.type);
      if (reach == Reach::ThreadLocal) {
        const Symbol& user = symbolAround(section, relocation.offset);
        fail(user.location, "'{}' reaches '{}' from the thread pointer, which works only in an object file",
             user.name, object_.module.symbols[relocation.symbol].name);
      }
      Link& link = links_[relocation.symbol];
      link.isReferenced = true;
      link.isCalled = link.isCalled || reach == Reach::Call;
      link.needsSlot = link.needsSlot || reach == Reach::AddressSlot;
    }
  }
}

void Image::Linker::askResolver() {
  forEachSymbol([&](SymbolId, const Symbol& symbol, Link& link) {
    if (symbol.isDefined) return;
    const Resolution given = resolver_(symbol.name);
    if (given.address != nullptr && given.isThreadLocal != symbol.isThreadLocal) {
      fail(symbol.location, "'{}' is thread-local {}", symbol.name,
           given.isThreadLocal ? "where it is defined, but not here" : "here, but not where it is defined");
    }
    link.given = given.address;
  });
}

uint64_t Image::Linker::reserve(uint64_t size, uint64_t alignment) {
  const uint64_t offset = alignUp(size_, alignment);
  if (offset > ObjectFile::sectionSizeLimit || size > ObjectFile::sectionSizeLimit) throw std::bad_alloc();
  size_ = offset + size;
  alignment_ = std::max(alignment_, alignment);
  return offset;
}

void Image::Linker::reserveSections(Segment segment, bool areZeros) {
  for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
    const Section& section = plan_.sections[id];
    if (segmentOf(section) != segment || (section.type == SHT_NOBITS) != areZeros) continue;
    // Each thread gets its zeros elsewhere.
    if (areZeros && (section.flags & SHF_TLS) != 0) continue;
    sectionOffsets_[id] = reserve(object_.contents[id].bytes.size(), object_.contents[id].alignment);
  }
}

void Image::Linker::layOut() {
  const ObjectFormat& format = object_.format;
  reserveSections(Code, false);
  reserveSections(Code, true);
  forEachSymbol([&](SymbolId, const Symbol& symbol, Link& link) {
    if (symbol.isDefined) return;
    if (link.isCalled) link.stub = reserve(format.stubSize, format.functionAlignment);
    if (!symbol.isThreadLocal && findHandleTakingFunction(symbol.name) != nullptr) {
      link.home = reserve(handleSetter_.size() + format.stubSize, format.functionAlignment);
    }
  });
  // Here it needs no page of its own, and so a small function needs one page in all.
  if (const size_t size = object_.tables[ObjectFile::UnwindTable].bytes.size())
    unwindTable_ = reserve(size + 4, 8);

  segmentStarts_[Constants] = reserve(0, MemoryPages::pageSize());
  forEachSymbol([&](SymbolId, const Symbol& symbol, Link& link) {
    if (link.needsSlot) link.slot = reserve(sizeof(void*), alignof(void*));
    if (symbol.isThreadLocal) link.home = reserve(sizeof(Descriptor), alignof(Descriptor));
  });
  reserveSections(Constants, false);
  reserveSections(Constants, true);

  segmentStarts_[Variables] = reserve(0, MemoryPages::pageSize());
  reserveSections(Variables, false);
  reserveSections(Variables, true);
  forEachSymbol([&](SymbolId id, const Symbol& symbol, Link& link) {
    if (symbol.isDefined && !plan_.sectionOf[id] && !symbol.isThreadLocal) {
      link.home = reserve(object_.extents[id].size, object_.extents[id].offset);
    }
  });
}

void Image::Linker::copySections() {
  for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
    image_.sectionAddresses.push(asNumber(startOf(id)));
    if (plan_.sections[id].type == SHT_NOBITS) continue;
    uint8_t* place = startOf(id);
    for (const ByteChain::Piece& piece : object_.contents[id].bytes.pieces()) {
      std::memcpy(place, piece.bytes.data(), piece.bytes.size());
      place += piece.bytes.size() + piece.zerosAfter;
    }
  }
}

void Image::Linker::setUpThreadLocals() {
  IdVector<SectionId, uint64_t> offsets;
  offsets.assign(plan_.sections.size(), UINT64_MAX);
  auto offsetOf = [&](SymbolId id, const Symbol& symbol, ThreadLocalStorage& storage) {
    const ObjectFile::Extent& extent = object_.extents[id];
    const SectionId section = plan_.sectionOf[id];
    if (!symbol.isDefined) return storage.addExternal(std::string(symbol.name));
    if (!section) return storage.add(extent.size, extent.offset);
    if (offsets[section] == UINT64_MAX) {
      const ObjectFile::Contents& contents = object_.contents[section];
      const uint64_t initialSize = plan_.sections[section].type == SHT_NOBITS ? 0 : contents.bytes.size();
      offsets[section] =
          storage.add(contents.bytes.size(), contents.alignment, startOf(section), initialSize);
    }
    return offsets[section] + extent.offset;
  };
  forEachSymbol([&](SymbolId id, const Symbol& symbol, const Link& link) {
    if (!symbol.isThreadLocal || link.given != nullptr) return;
    auto& storage = image_.threadLocals_;
    if (!storage) storage = std::make_unique<ThreadLocalStorage>();
    new (at(link.home)) Descriptor{storage.get(), offsetOf(id, symbol, *storage), !symbol.isDefined};
  });
}

// Linkers define __start_NAME and __stop_NAME around the section NAME.
uint8_t* Image::Linker::findSectionBound(std::string_view name) const {
  const bool isEnd = name.starts_with("__stop_");
  if (!isEnd && !name.starts_with("__start_")) return nullptr;
  const auto found = sectionsByName_.find(name.substr(name.find('_', 2) + 1));
  if (found == sectionsByName_.end()) return nullptr;
  return startOf(found->second) + (isEnd ? object_.contents[found->second].bytes.size() : 0);
}

uint8_t* Image::Linker::findExternal(SymbolId id) const {
  const Symbol& symbol = object_.module.symbols[id];
  if (!symbol.isThreadLocal) {
    if (void* const function = findHandleTakingFunction(symbol.name)) {
      uint8_t* const entry = at(links_[id].home);
      object_.format.writeStub(std::copy(handleSetter_.begin(), handleSetter_.end(), entry),
                               asNumber(function));
      return entry;
    }
    if (symbol.name == "__dso_handle") return reinterpret_cast<uint8_t*>(&image_);
    if (uint8_t* const bound = findSectionBound(symbol.name)) return bound;
  }
  void* const address = findHostSymbol(std::string(symbol.name));
  if (address == nullptr && symbol.linkage != Linkage::Weak) {
    fail(symbol.location, "'{}' is defined neither in the input{} nor in libc or libm", symbol.name,
         resolver_ ? ", nor by the host or earlier code," : "");
  }
  return static_cast<uint8_t*>(address);
}

void Image::Linker::resolve(SymbolId id, const Symbol& symbol, const Link& link) {
  void* address = at(link.home);
  if (link.given != nullptr) {
    address = link.given;
  } else if (!symbol.isDefined) {
    uint8_t* const external = findExternal(id);
    if (!symbol.isThreadLocal) address = external;
  } else if (plan_.sectionOf[id] && !symbol.isThreadLocal) {
    address = startOf(plan_.sectionOf[id]) + object_.extents[id].offset;
  }
  image_.definitions_[id] = {address, symbol.isThreadLocal};
  if (link.stub != 0) object_.format.writeStub(at(link.stub), asNumber(address));
  if (link.slot != 0) std::memcpy(at(link.slot), &address, sizeof address);
}

void Image::Linker::relocate(SectionId section, const Relocation& relocation) {
  const Link& link = links_[relocation.symbol];
  const Reach reach = object_.format.reachOf(relocation.type);
  const void* destination = image_.definitions_[relocation.symbol].address;
  if (reach == Reach::AddressSlot) destination = at(link.slot);
  if (reach == Reach::Call && link.stub != 0) destination = at(link.stub);
  if (!object_.format.relocate(relocation.type, startOf(section) + relocation.offset,
                               asNumber(destination) + static_cast<uint64_t>(relocation.addend))) {
    const Symbol& user = symbolAround(section, relocation.offset);
    fail(user.location, "in memory, the address of '{}' is out of range for its use in '{}'",
         object_.module.symbols[relocation.symbol].name, user.name);
  }
}

void Image::Linker::copyUnwindTable() {
  if (unwindTable_ == 0) return;
  const ObjectFile::Table& table = object_.tables[ObjectFile::UnwindTable];
  std::memcpy(at(unwindTable_), table.bytes.data(), table.bytes.size());
  for (const ObjectFile::Table::Reference& it : table.relocations) {
    if (!object_.format.relocate(it.type, at(unwindTable_ + it.offset),
                                 asNumber(startOf(it.section)) + it.addend))
      fail({}, "the code is too large for its unwind table");
  }
  image_.unwindTable_ = at(unwindTable_);
}

template <class FunctionPointer>
void Image::Linker::collect(uint32_t sectionType, std::vector<FunctionPointer>& functions) const {
  std::vector<std::pair<uint64_t, SectionId>> arrays;
  for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
    if (plan_.sections[id].type == sectionType) arrays.emplace_back(priorityOf(plan_.sections[id]), id);
  }
  std::sort(arrays.begin(), arrays.end());
  for (const auto& [priority, id] : arrays) {
    for (uint64_t i = 0; i < object_.contents[id].bytes.size() / sizeof(FunctionPointer); i++) {
      std::memcpy(&functions.emplace_back(), startOf(id) + i * sizeof(FunctionPointer),
                  sizeof(FunctionPointer));
    }
  }
}

void Image::Linker::protect(Segment segment, int protection) const {
  const uint64_t start = segmentStarts_[segment];
  const uint64_t size = segmentStarts_[segment + 1] - start;
  if (size != 0 && mprotect(at(start), size, protection) != 0) {
    fail({}, "cannot protect the program's memory: {}", std::strerror(errno));
  }
}

void Image::Linker::link() {
  findNeeds();
  if (resolver_) askResolver();
  layOut();
  image_.pages_ = MemoryPages(size_, alignment_);
  copySections();
  setUpThreadLocals();
  forEachSymbol([&](SymbolId id, const Symbol& symbol, const Link& link) { resolve(id, symbol, link); });
  for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
    for (const Relocation& relocation : object_.contents[id].relocations) {
      if (relocation.symbol) relocate(id, relocation);
    }
  }
  copyUnwindTable();
  collect(SHT_PREINIT_ARRAY, image_.constructors_);
  collect(SHT_INIT_ARRAY, image_.constructors_);
  collect(SHT_FINI_ARRAY, image_.destructors_);

  __builtin___clear_cache(reinterpret_cast<char*>(at(0)),
                          reinterpret_cast<char*>(at(segmentStarts_[Constants])));
  protect(Code, PROT_READ | PROT_EXEC);
  protect(Constants, PROT_READ);
  // Made now, while a lack of memory can still be reported.
  if (image_.threadLocals_ && image_.threadLocals_->copyOfThisThread() == nullptr) throw std::bad_alloc();
}

}  // namespace usm
