#include "object/jit/image_linker.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "object/jit/host_symbols.h"
#include "object/jit/thread_exit_handlers.h"
#include "object/jit/thread_local_storage.h"

namespace usm {
namespace {

using Reach = FixupRow::Reach;
using Descriptor = ThreadLocalStorage::Descriptor;

uint64_t asNumber(const void* address) { return reinterpret_cast<uintptr_t>(address); }

constexpr uint64_t stubAlignment = 16;  // a stub holds an address, and should lie in one cache line

void checkLoadable(const Section& section) {
  if (section.isWritable() && section.isExecutable()) {
    fail(section.location, "the section '{}' is writable and executable, which code in memory never is",
         section.name);
  }
  if (section.needsLinker) {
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
  for (const Section& section : plan_.sections) checkLoadable(section);
}

// Those that are defined or referred to.
template <class Visit>
void Image::Linker::forEachSymbol(Visit visit) {
  for (SymbolId id(0); id.index < links_.size(); id.index++) {
    const Symbol& symbol = object_.module.symbols[id];
    if (symbol.isDefined || links_[id].isReferenced) visit(id, symbol, links_[id]);
  }
}

Image::Linker::Part Image::Linker::partOf(const Section& section) {
  if (section.isExecutable()) return Part::Code;
  if (section.isOfPool()) return Part::Pool;
  const bool isConstant = !section.isWritable() || section.isThreadLocal() || section.isReadOnlyOnceLoaded();
  return isConstant ? Part::Constants : Part::Variables;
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
    for (const Fixup& it : object_.contents[section].fixups) {
      if (!it.symbol()) continue;
      const Reach reach = object_.format.fixups[it.kind].reach;
      if (reach == Reach::ThreadLocal) {
        const Symbol& user = symbolAround(section, it.offset);
        fail(user.location, "'{}' reaches '{}' from the thread pointer, which works only in an object file",
             user.name, object_.module.symbols[it.symbol()].name);
      }
      Link& link = links_[it.symbol()];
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

void Image::Linker::reserveSections(Part part) {
  for (const bool areZeros : {false, true}) {
    for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
      const Section& section = plan_.sections[id];
      if (partOf(section) != part || section.holdsOnlyZeros() != areZeros) continue;
      // Each thread gets its zeros elsewhere.
      if (areZeros && section.isThreadLocal()) continue;
      sectionOffsets_[id] = reserve(object_.contents[id].bytes.size(), object_.contents[id].alignment);
    }
  }
}

bool Image::Linker::poolJoinsCode() {
  uint64_t end = size_;
  for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
    const Part part = partOf(plan_.sections[id]);
    if (part == Part::Constants) return false;
    if (part == Part::Pool)
      end = alignUp(end, object_.contents[id].alignment) + object_.contents[id].bytes.size();
  }
  bool isAlone = true;
  forEachSymbol([&](SymbolId, const Symbol& symbol, const Link& link) {
    isAlone = isAlone && !link.needsSlot && !symbol.isThreadLocal;
  });
  return isAlone && end <= MemoryPages::pageSize();
}

void Image::Linker::layOut() {
  const ObjectFormat& format = object_.format;
  reserveSections(Part::Code);
  forEachSymbol([&](SymbolId, const Symbol& symbol, Link& link) {
    if (symbol.isIndirect || (link.isCalled && !symbol.isDefined))
      link.stub = reserve(format.stubSize, stubAlignment);
    if (!symbol.isDefined && !symbol.isThreadLocal && findHandleTakingFunction(symbol.name) != nullptr) {
      if (!image_.threadExitHandlers_) image_.threadExitHandlers_ = std::make_shared<ThreadExitHandlers>();
      link.home = reserve(handleSetter_.size() + format.stubSize, stubAlignment);
    }
  });
  // Here it needs no page of its own, and so a small function needs one page in all.
  if (const size_t size = object_.tables[ObjectFile::UnwindTable].bytes.size())
    unwindTable_ = reserve(size + 4, 8);
  const bool sharesPage = object_.pool.size() != 0 && poolJoinsCode();
  if (sharesPage) reserveSections(Part::Pool);

  constantsStart_ = reserve(0, MemoryPages::pageSize());
  if (!sharesPage) reserveSections(Part::Pool);
  forEachSymbol([&](SymbolId, const Symbol& symbol, Link& link) {
    if (link.needsSlot) link.slot = reserve(sizeof(void*), alignof(void*));
    if (symbol.isThreadLocal) link.home = reserve(sizeof(Descriptor), alignof(Descriptor));
  });
  reserveSections(Part::Constants);

  variablesStart_ = reserve(0, MemoryPages::pageSize());
  reserveSections(Part::Variables);
  forEachSymbol([&](SymbolId id, const Symbol& symbol, Link& link) {
    if (symbol.isDefined && !plan_.sectionOf[id] && !symbol.isThreadLocal) {
      link.home = reserve(object_.extents[id].size, object_.extents[id].offset);
    }
  });
}

void Image::Linker::copySections() {
  for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
    image_.sectionAddresses.push(asNumber(startOf(id)));
    if (plan_.sections[id].holdsOnlyZeros()) continue;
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
      const uint64_t initialSize = plan_.sections[section].holdsOnlyZeros() ? 0 : contents.bytes.size();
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
  const SectionId section = plan_.find(name.substr(name.find('_', 2) + 1));
  return section ? startOf(section) + (isEnd ? object_.contents[section].bytes.size() : 0) : nullptr;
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
  } else if (symbol.isIndirect) {
    address = at(link.stub);
  } else if (plan_.sectionOf[id] && !symbol.isThreadLocal) {
    address = startOf(plan_.sectionOf[id]) + object_.extents[id].offset;
  }
  image_.definitions_[id] = {address, symbol.isThreadLocal};
  if (link.stub != 0) object_.format.writeStub(at(link.stub), asNumber(address));
  if (link.slot != 0) std::memcpy(at(link.slot), &address, sizeof address);
}

const void* Image::Linker::destinationOf(const Fixup& it) const {
  if (it.to == Fixup::To::Code) {
    const SymbolId function(it.index);
    return startOf(plan_.sectionOf[function]) + object_.extents[function].offset;
  }
  if (it.to == Fixup::To::Pool) {
    const auto [section, offset] = object_.pool[PoolId(it.index)];
    return startOf(section) + offset;
  }
  const Link& link = links_[it.symbol()];
  const Reach reach = object_.format.fixups[it.kind].reach;
  if (reach == Reach::AddressSlot) return at(link.slot);
  return reach == Reach::Call && link.stub != 0 ? at(link.stub) : image_.definitions_[it.symbol()].address;
}

// `start` is that of the fixup's section. Returns false if the destination is out of range.
bool Image::Linker::apply(const Fixup& it, uint8_t* start) const {
  return it.to == Fixup::To::FirstOfPair ||
         object_.format.fixups[it.kind].apply(start + it.offset,
                                              asNumber(destinationOf(it)) + static_cast<uint64_t>(it.addend));
}

void Image::Linker::applyFixups(SectionId section) const {
  for (const Fixup& it : object_.contents[section].fixups) {
    if (apply(it, startOf(section))) continue;
    if (!it.symbol()) fail(plan_.sections[section].location, "the code is too large to reach its constants");
    const Symbol& user = symbolAround(section, it.offset);
    fail(user.location, "in memory, the address of '{}' is out of range for its use in '{}'",
         object_.module.symbols[it.symbol()].name, user.name);
  }
}

void Image::Linker::copyUnwindTable() {
  if (unwindTable_ == 0) return;
  const ObjectFile::Table& table = object_.tables[ObjectFile::UnwindTable];
  std::memcpy(at(unwindTable_), table.bytes.data(), table.bytes.size());
  for (const Fixup& it : table.fixups) {
    if (!apply(it, at(unwindTable_))) fail({}, "the code is too large for its unwind table");
  }
  image_.unwindTable_ = at(unwindTable_);
}

template <class FunctionPointer>
void Image::Linker::collect(SectionKind kind, std::vector<FunctionPointer>& functions) const {
  std::vector<std::pair<uint64_t, SectionId>> arrays;
  for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
    if (plan_.sections[id].kind == kind) arrays.emplace_back(plan_.sections[id].priority, id);
  }
  std::sort(arrays.begin(), arrays.end());
  for (const auto& [priority, id] : arrays) {
    for (uint64_t i = 0; i < object_.contents[id].bytes.size() / sizeof(FunctionPointer); i++) {
      std::memcpy(&functions.emplace_back(), startOf(id) + i * sizeof(FunctionPointer),
                  sizeof(FunctionPointer));
    }
  }
}

void Image::Linker::protect(uint64_t start, uint64_t end, int protection) const {
  if (start != end && mprotect(at(start), end - start, protection) != 0) {
    fail({}, "cannot protect the program's memory: {}", std::strerror(errno));
  }
}

void Image::Linker::protectCode(uint64_t start, uint64_t end) const {
  __builtin___clear_cache(reinterpret_cast<char*>(at(start)), reinterpret_cast<char*>(at(end)));
  protect(start, end, PROT_READ | PROT_EXEC);
}

// The stub stands for the function, so that the resolvers run with every address in place. Each is called as
// glibc's oldest protocol has it, with the processor's capabilities and no more.
void Image::Linker::resolveIndirectFunctions() const {
  using IndirectResolver = uint64_t (*)(uint64_t capabilities, void*, void*);
  for (const Alias& alias : object_.module.aliases) {
    if (!object_.module.symbols[alias.symbol].isIndirect) continue;
    const auto resolver = reinterpret_cast<IndirectResolver>(image_.definitions_[alias.target].address);
    const uint64_t destination = resolver(getauxval(AT_HWCAP), nullptr, nullptr);
    const uint64_t stub = links_[alias.symbol].stub;
    const uint64_t start = stub & ~(MemoryPages::pageSize() - 1);
    const uint64_t end = stub + object_.format.stubSize;
    protect(start, end, PROT_READ | PROT_WRITE);
    object_.format.writeStub(at(stub), destination);
    protectCode(start, end);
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
  for (SectionId id(0); id.index < plan_.sections.size(); id.index++) applyFixups(id);
  copyUnwindTable();
  collect(SectionKind::EarlyConstructors, image_.constructors_);
  collect(SectionKind::Constructors, image_.constructors_);
  collect(SectionKind::Destructors, image_.destructors_);

  protectCode(0, constantsStart_);
  protect(constantsStart_, variablesStart_, PROT_READ);
  // Made now, while a lack of memory can still be reported.
  if (image_.threadLocals_ && image_.threadLocals_->copyOfThisThread() == nullptr) throw std::bad_alloc();
  resolveIndirectFunctions();
}

}  // namespace usm
