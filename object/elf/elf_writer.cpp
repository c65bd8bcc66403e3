// The layout is that of the System V gABI, chapter "Object Files": the file header, each section's bytes
// and the section headers. The headers of groups come first, as they must precede those of their members.
// Then come the plan's sections and the tables that are not empty, and symbol n + 1 stands for the nth of
// those. Section indices that do not fit in 16 bits use the gABI's extended numbering.
#include "object/elf/elf_writer.h"

#include <elf.h>

#include <algorithm>

#include "object/elf/sections.h"
#include "object/elf/symbol_table.h"
#include "object/jit/image.h"

namespace usm {
namespace {

static_assert(std::endian::native == std::endian::little, "records are written as they lie in memory");

// Linkers read a section where it lies, but take its alignment in memory from its header alone.
constexpr uint64_t largestFileAlignment = 16;
constexpr std::string_view relocationPrefix = ".rela";

using elf::addString;
using elf::bytesOfRecord;

unsigned bindingOf(const Symbol& symbol) {
  if (symbol.bindsLocally()) return STB_LOCAL;
  return symbol.linkage == Linkage::Weak ? STB_WEAK : STB_GLOBAL;
}

uint8_t visibilityOf(const Symbol& symbol) {
  if (symbol.visibility == Visibility::Hidden) return STV_HIDDEN;
  return symbol.visibility == Visibility::Protected ? STV_PROTECTED : STV_DEFAULT;
}

class ElfWriter {
 public:
  ElfWriter(ObjectFile& object, const Image* image)
      : object_(object), image_(image), module_(object.module), plan_(object.plan) {}

  ByteChain write() {
    findGroups();
    headers_.reserve(1 + groups_.size() + 2 * plan_.sections.size());
    headers_.resize(1 + groups_.size());
    for (size_t i = 0; i < plan_.sections.size(); i++) addContents(SectionId(i));
    for (size_t i = 0; i < ObjectFile::TableCount; i++) addTableOfCode(i);
    sectionSymbolCount_ = symbolOfSection(headers_.size() - 1);
    addSection({.sh_name = addSectionName(".note.GNU-stack"), .sh_type = SHT_PROGBITS, .sh_addralign = 1},
               {});
    const uint32_t symbolTable = addSymbolTable();
    for (size_t i = 0; i < plan_.sections.size(); i++) {
      const SectionId id(i);
      const size_t first = headers_.size();
      addRelocations(object_.contents[id].fixups, indexOf(id), symbolTable);
      if (const ComdatId comdat = plan_.sections[id].comdat) {
        std::string& words = groups_[groupOf_[comdat]].words;
        words += bytesOfRecord(indexOf(id));
        if (headers_.size() != first) words += bytesOfRecord(static_cast<Elf64_Word>(first));
      }
    }
    for (size_t i = 0; i < ObjectFile::TableCount; i++)
      addRelocations(object_.tables[i].fixups, tableIndices_[i], symbolTable);
    addGroups(symbolTable);
    addSectionNames();
    if (headers_.size() >= SHN_LORESERVE) headers_[0].sh_size = headers_.size();
    if (headers_.size() > SHN_LORESERVE) headers_[0].sh_link = static_cast<uint32_t>(headers_.size() - 1);

    align(alignof(Elf64_Shdr));
    ByteChain file;
    file.append(bytesOfRecord(fileHeader()));
    body_.append({reinterpret_cast<const char*>(headers_.data()), headers_.size() * sizeof(Elf64_Shdr)});
    file.adopt(std::move(body_));
    return file;
  }

 private:
  struct Group {
    ComdatId comdat;
    std::string words;  // its flags, and the indices of its members
    uint32_t signature = 0;
  };

  uint32_t indexOf(SectionId section) const {
    return static_cast<uint32_t>(1 + groups_.size() + section.index);
  }
  size_t symbolOfSection(size_t index) const { return index - groups_.size(); }
  uint64_t position() const { return sizeof(Elf64_Ehdr) + body_.size(); }
  void align(uint64_t alignment) { body_.appendZeros(alignUp(position(), alignment) - position()); }

  // In the order of their first sections.
  void findGroups() {
    constexpr uint32_t none = UINT32_MAX;
    groupOf_.assign(module_.comdats.size(), none);
    for (const Section& section : plan_.sections) {
      if (!section.comdat || groupOf_[section.comdat] != none) continue;
      groupOf_[section.comdat] = static_cast<uint32_t>(groups_.size());
      const Elf64_Word flags = module_.comdats[section.comdat].isDeduplicated ? GRP_COMDAT : 0;
      groups_.push_back({section.comdat, std::string(bytesOfRecord(flags))});
    }
  }

  void addGroups(uint32_t symbolTable) {
    if (groups_.empty()) return;
    const uint32_t name = addString(sectionNames_, ".group");
    align(alignof(Elf64_Word));
    for (size_t i = 1; const Group& group : groups_) {
      headers_[i++] = {.sh_name = name,
                       .sh_type = SHT_GROUP,
                       .sh_offset = position(),
                       .sh_size = group.words.size(),
                       .sh_link = symbolTable,
                       .sh_info = group.signature,
                       .sh_addralign = alignof(Elf64_Word),
                       .sh_entsize = sizeof(Elf64_Word)};
      body_.append(group.words);
    }
  }

  // The name of a section is the end of that of its relocations, so the two share their bytes.
  uint32_t addSectionName(std::string_view name, bool hasRelocations = false) {
    if (hasRelocations) sectionNames_ += relocationPrefix;
    return addString(sectionNames_, name);
  }

  void addSection(Elf64_Shdr header, ByteChain bytes) {
    align(std::min(header.sh_addralign, largestFileAlignment));
    header.sh_offset = position();
    header.sh_size = bytes.size();
    headers_.push_back(header);
    if (header.sh_type != SHT_NOBITS) body_.adopt(std::move(bytes));
  }

  void addTable(Elf64_Shdr header, std::string table) {
    header.sh_size = table.size();
    align(header.sh_addralign);
    header.sh_offset = position();
    headers_.push_back(header);
    body_.adopt(std::move(table));
  }

  void addContents(SectionId id) {
    const Section& section = plan_.sections[id];
    ObjectFile::Contents& contents = object_.contents[id];
    addSection({.sh_name = addSectionName(section.name, !contents.fixups.empty()),
                .sh_type = elf::typeOf(section).number,
                .sh_flags = elf::flagsOf(section).bits,
                .sh_addr = image_ != nullptr ? image_->sectionAddresses[id] : 0,
                .sh_addralign = contents.alignment,
                .sh_entsize = elf::entrySizeOf(section)},
               std::move(contents.bytes));
  }

  void addTableOfCode(size_t id) {
    std::string& bytes = object_.tables[id].bytes;
    if (bytes.empty()) return;
    tableIndices_[id] = static_cast<uint32_t>(headers_.size());
    Elf64_Shdr header{.sh_name = addSectionName(elf::tableNames[id], !object_.tables[id].fixups.empty()),
                      .sh_type = SHT_PROGBITS,
                      .sh_addralign = 1};
    if (id == ObjectFile::UnwindTable) {
      header.sh_flags = SHF_ALLOC;
      header.sh_addr = image_ != nullptr ? reinterpret_cast<uintptr_t>(image_->unwindTable()) : 0;
      header.sh_addralign = 4;
    } else if (id == ObjectFile::StringTable) {
      header.sh_flags = SHF_MERGE | SHF_STRINGS;
      header.sh_entsize = 1;
    }
    addTable(header, std::move(bytes));
  }

  // As with the GNU assembler, such a name stays out of the symbol table if it can.
  static bool isPrivateLabel(const Symbol& symbol) {
    return symbol.bindsLocally() && !symbol.isIndirect && symbol.name.starts_with(".L");
  }

  bool mayShrink(SectionId section) const {
    return object_.format.linkerRelaxes && plan_.sections[section].isExecutable();
  }

  // A slot or a thread-local offset belongs to a symbol; an address can be counted from the section's.
  bool goesThroughSection(const Fixup& it) const {
    if (!isPrivateLabel(module_.symbols[it.symbol()]) || mayShrink(plan_.sectionOf[it.symbol()]))
      return false;
    const FixupRow::Reach reach = object_.format.fixups[it.kind].reach;
    return reach == FixupRow::Reach::Direct || reach == FixupRow::Reach::Call;
  }

  void addSymbol(SymbolId id) {
    const Symbol& symbol = module_.symbols[id];
    if (symbol.name.empty() || symbol.name.find('\0') != symbol.name.npos) {
      fail(symbol.location, "a name in an object file cannot be empty or hold a zero byte");
    }
    unsigned type = STT_NOTYPE;
    if (symbol.isDefined) type = symbol.kind == Symbol::Kind::Function ? STT_FUNC : STT_OBJECT;
    if (symbol.isThreadLocal) type = STT_TLS;
    if (symbol.isIndirect) type = STT_GNU_IFUNC;
    const Elf64_Sym entry{.st_name = symbols_.addName(symbol.name),
                          .st_info = static_cast<uint8_t>(ELF64_ST_INFO(bindingOf(symbol), type)),
                          .st_other = visibilityOf(symbol),
                          .st_shndx = static_cast<uint16_t>(symbol.isDefined ? SHN_COMMON : SHN_UNDEF),
                          .st_value = object_.extents[id].offset,
                          .st_size = object_.extents[id].size};
    const SectionId section = plan_.sectionOf[id];
    symbolIndices_[id] = section ? symbols_.add(entry, indexOf(section)) : symbols_.add(entry);
  }

  uint32_t addLabel(uint32_t name, SectionId section, uint64_t offset) {
    return symbols_.add({.st_name = name, .st_value = offset}, indexOf(section));
  }

  IdVector<SymbolId, uint8_t> findListedSymbols() const {
    IdVector<SymbolId, uint8_t> isListed;
    for (const Symbol& symbol : module_.symbols) isListed.push(symbol.isDefined && !isPrivateLabel(symbol));
    const auto listNamed = [&](const std::vector<Fixup>& fixups) {
      for (const Fixup& it : fixups) {
        if (it.symbol() && isListed[it.symbol()] == 0) isListed[it.symbol()] = !goesThroughSection(it);
      }
    };
    for (const ObjectFile::Contents& contents : object_.contents) listNamed(contents.fixups);
    listNamed(object_.tables[ObjectFile::InfoTable].fixups);
    return isListed;
  }

  // Linkers find the first relocation of a pair by a symbol at its place, and will not count from the
  // section's. These symbols are in the order of the relocations, and share a name that linkers discard.
  void addPlaceSymbols() {
    nextPlaceSymbol_ = symbols_.count();
    uint32_t name = 0;
    for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
      for (const Fixup& it : object_.contents[id].fixups) {
        if (it.to != Fixup::To::FirstOfPair) continue;
        if (name == 0) name = symbols_.addName(".Lpair");
        addLabel(name, id, it.offset + static_cast<uint64_t>(it.addend));
      }
    }
  }

  // A linker that merges constants has to know which one a relocation means, and the section's symbol with an
  // addend cannot tell it.
  void addConstantSymbols() {
    uint32_t name = 0;
    for (const auto& [section, offset] : object_.pool) {
      const bool isMerged = plan_.sections[section].mergeSize != 0;
      if (isMerged && name == 0) name = symbols_.addName(".Lconstant");
      constantSymbols_.push(isMerged ? addLabel(name, section, offset) : 0);
    }
  }

  // Such a symbol moves with its function when the linker deletes bytes before it. None is deleted within
  // one, since no relocation here allows that.
  void addCodeSymbols() {
    if (!object_.format.linkerRelaxes || module_.functions.empty()) return;
    const uint32_t name = symbols_.addName(".Lcode");
    codeSymbols_.assign(module_.symbols.size());
    for (const FunctionDefinition& it : module_.functions)
      codeSymbols_[it.symbol] = addLabel(name, plan_.sectionOf[it.symbol], object_.extents[it.symbol].offset);
  }

  void addMappingSymbols() {
    if (!object_.format.elf.hasMappingSymbols) return;
    const uint32_t code = symbols_.addName("$x");
    const uint32_t data = symbols_.addName("$d");
    for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
      for (const auto& [offset, isData] : object_.contents[id].mappings)
        addLabel(isData ? data : code, id, offset);
    }
  }

  // A group is known by the name of a symbol. Gives the module's own for each group, and makes a local one
  // where the module has none.
  std::vector<SymbolId> addSignatures(const IdVector<SymbolId, uint8_t>& isListed) {
    std::vector<SymbolId> own;
    for (uint32_t index = 1; Group & group : groups_) {
      const std::string_view name = module_.comdats[group.comdat].name;
      const SymbolId id = module_.find(name);
      own.push_back(id && isListed[id] != 0 ? id : SymbolId());
      if (!own.back()) group.signature = symbols_.add({.st_name = symbols_.addName(name)}, index);
      index++;
    }
    return own;
  }

  void addSymbols() {
    symbols_.reserve(sectionSymbolCount_ + module_.symbols.size());
    for (size_t i = 0; i < sectionSymbolCount_; i++)
      symbols_.add({.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION)}, indexOf(SectionId(i)));
    const IdVector<SymbolId, uint8_t> isListed = findListedSymbols();
    symbolIndices_.assign(module_.symbols.size());
    const auto addListed = [&](bool areLocal) {
      for (SymbolId id(0); id.index < module_.symbols.size(); id.index++) {
        if (isListed[id] != 0 && module_.symbols[id].bindsLocally() == areLocal) addSymbol(id);
      }
    };
    addListed(true);
    addMappingSymbols();
    addConstantSymbols();
    addCodeSymbols();
    addPlaceSymbols();
    const std::vector<SymbolId> signatures = addSignatures(isListed);
    firstGlobal_ = symbols_.count();
    addListed(false);
    for (size_t i = 0; i < groups_.size(); i++) {
      if (signatures[i]) groups_[i].signature = symbolIndices_[signatures[i]];
    }
  }

  uint32_t addSymbolTable() {
    addSymbols();
    elf::SymbolTable::Sections sections = std::move(symbols_).finish();
    const auto index = static_cast<uint32_t>(headers_.size());
    addTable({.sh_name = addSectionName(".symtab"),
              .sh_type = SHT_SYMTAB,
              .sh_link = index + 1,
              .sh_info = firstGlobal_,
              .sh_addralign = alignof(Elf64_Sym),
              .sh_entsize = sizeof(Elf64_Sym)},
             std::move(sections.entries));
    addTable({.sh_name = addSectionName(".strtab"), .sh_type = SHT_STRTAB, .sh_addralign = 1},
             std::move(sections.names));
    if (!sections.extendedIndices.empty()) {
      addTable({.sh_name = addSectionName(".symtab_shndx"),
                .sh_type = SHT_SYMTAB_SHNDX,
                .sh_link = index,
                .sh_addralign = alignof(Elf64_Word),
                .sh_entsize = sizeof(Elf64_Word)},
               std::move(sections.extendedIndices));
    }
    return index;
  }

  Elf64_Rela relocationFor(const Fixup& it) {
    const auto against = [&](uint64_t symbol, uint64_t offset = 0) {
      return Elf64_Rela{it.offset, ELF64_R_INFO(symbol, object_.format.fixups[it.kind].elfType),
                        static_cast<int64_t>(offset + static_cast<uint64_t>(it.addend))};
    };
    const auto againstSectionOf = [&](SymbolId id) {
      return against(symbolOfSection(indexOf(plan_.sectionOf[id])), object_.extents[id].offset);
    };
    switch (it.to) {
      case Fixup::To::Symbol: break;
      case Fixup::To::Code: {
        const SymbolId function(it.index);
        return object_.format.linkerRelaxes ? against(codeSymbols_[function]) : againstSectionOf(function);
      }
      case Fixup::To::Table: return against(symbolOfSection(tableIndices_[it.index]));
      // The symbol is at the distance that the addend gives, so the two cancel.
      case Fixup::To::FirstOfPair: return against(nextPlaceSymbol_++, -static_cast<uint64_t>(it.addend));
      case Fixup::To::Pool: {
        const PoolId id(it.index);
        if (constantSymbols_[id] != 0) return against(constantSymbols_[id]);
        return against(symbolOfSection(indexOf(object_.pool[id].section)), object_.pool[id].offset);
      }
    }
    return goesThroughSection(it) ? againstSectionOf(it.symbol()) : against(symbolIndices_[it.symbol()]);
  }

  void addRelocations(const std::vector<Fixup>& fixups, uint32_t section, uint32_t symbolTable) {
    if (fixups.empty()) return;
    std::string table;
    table.reserve(fixups.size() * sizeof(Elf64_Rela));
    for (const Fixup& it : fixups) table += bytesOfRecord(relocationFor(it));
    addTable({.sh_name = static_cast<uint32_t>(headers_[section].sh_name - relocationPrefix.size()),
              .sh_type = SHT_RELA,
              .sh_flags = SHF_INFO_LINK | (headers_[section].sh_flags & SHF_GROUP),
              .sh_link = symbolTable,
              .sh_info = section,
              .sh_addralign = alignof(Elf64_Rela),
              .sh_entsize = sizeof(Elf64_Rela)},
             std::move(table));
  }

  void addSectionNames() {
    const uint32_t name = addSectionName(".shstrtab");
    addTable({.sh_name = name, .sh_type = SHT_STRTAB, .sh_addralign = 1}, std::move(sectionNames_));
  }

  Elf64_Ehdr fileHeader() const {
    // That flag and that type are in the ranges that each system defines for itself.
    const auto isIndirect = [&](const Alias& alias) { return module_.symbols[alias.symbol].isIndirect; };
    const bool isForGnu = std::ranges::any_of(plan_.sections, &Section::isRetained) ||
                          std::ranges::any_of(module_.aliases, isIndirect);
    const uint8_t system = isForGnu ? ELFOSABI_GNU : ELFOSABI_NONE;
    const size_t count = headers_.size();
    return {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, system},
            .e_type = ET_REL,
            .e_machine = object_.format.elf.machine,
            .e_version = EV_CURRENT,
            .e_shoff = position(),
            .e_flags = object_.format.elf.flags,
            .e_ehsize = sizeof(Elf64_Ehdr),
            .e_shentsize = sizeof(Elf64_Shdr),
            .e_shnum = static_cast<uint16_t>(count < SHN_LORESERVE ? count : 0),
            .e_shstrndx = static_cast<uint16_t>(count - 1 < SHN_LORESERVE ? count - 1 : SHN_XINDEX)};
  }

  ObjectFile& object_;
  const Image* image_;
  const Module& module_;
  const SectionPlan& plan_;
  ByteChain body_;  // everything after the file header
  std::vector<Elf64_Shdr> headers_;
  std::string sectionNames_ = std::string(1, '\0');
  std::vector<Group> groups_;
  IdVector<ComdatId, uint32_t> groupOf_;
  elf::SymbolTable symbols_;
  uint32_t firstGlobal_ = 0;
  IdVector<SymbolId, uint32_t> symbolIndices_;
  IdVector<SymbolId, uint32_t> codeSymbols_;    // empty unless the linker relaxes
  IdVector<PoolId, uint32_t> constantSymbols_;  // 0 for an entry that needs none
  std::array<uint32_t, ObjectFile::TableCount> tableIndices_{};
  size_t sectionSymbolCount_ = 0;
  uint64_t nextPlaceSymbol_ = 0;
};

}  // namespace

ByteChain writeElf(ObjectFile&& object, const Image* image) { return ElfWriter(object, image).write(); }

}  // namespace usm
