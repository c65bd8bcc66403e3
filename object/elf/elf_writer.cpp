// The layout is that of the System V gABI, chapter "Object Files": the file header, each section's bytes
// and the section headers. Section n of the plan has header n + 1, and symbol n + 1 stands for it. The
// tables that are not empty continue that numbering.
#include "object/elf/elf_writer.h"

#include <elf.h>

#include <algorithm>

#include "object/elf/sections.h"
#include "object/jit/image.h"

namespace usm {
namespace {

static_assert(std::endian::native == std::endian::little, "records are written as they lie in memory");

// Linkers read a section where it lies, but take its alignment in memory from its header alone.
constexpr uint64_t largestFileAlignment = 16;

template <class Record>
std::string_view bytesOfRecord(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

uint32_t addString(std::string& table, std::string_view text) {
  const size_t offset = table.size();
  table.append(text).push_back('\0');
  return static_cast<uint32_t>(offset);
}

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
    checkSectionCount();
    headers_.emplace_back();
    for (size_t i = 0; i < plan_.sections.size(); i++) addContents(SectionId(i));
    for (size_t i = 0; i < ObjectFile::TableCount; i++) addTableOfCode(i);
    sectionSymbolCount_ = headers_.size() - 1;
    addSection(".note.GNU-stack", {.sh_type = SHT_PROGBITS, .sh_addralign = 1}, {});
    const uint32_t symbolTable = addSymbolTable();
    for (size_t i = 0; i < plan_.sections.size(); i++) {
      const SectionId id(i);
      addRelocations(object_.contents[id].fixups, plan_.sections[id].name, indexOf(id), symbolTable);
    }
    for (size_t i = 0; i < ObjectFile::TableCount; i++)
      addRelocations(object_.tables[i].fixups, elf::tableNames[i], tableIndices_[i], symbolTable);
    addSectionNames();

    align(alignof(Elf64_Shdr));
    ByteChain file;
    file.append(bytesOfRecord(fileHeader()));
    for (const Elf64_Shdr& header : headers_) body_.append(bytesOfRecord(header));
    file.adopt(std::move(body_));
    return file;
  }

 private:
  static uint16_t indexOf(SectionId section) { return static_cast<uint16_t>(section.index + 1); }
  uint64_t position() const { return sizeof(Elf64_Ehdr) + body_.size(); }
  void align(uint64_t alignment) { body_.appendZeros(alignUp(position(), alignment) - position()); }

  void checkSectionCount() const {
    size_t count = 5 + 2 * ObjectFile::TableCount;  // 5: the null section, the stack note, symbols and names
    for (size_t i = 0; i < plan_.sections.size(); i++) {
      count += object_.contents[SectionId(i)].fixups.empty() ? 1 : 2;
      if (count >= SHN_LORESERVE) {
        fail(plan_.sections[SectionId(i)].location,
             "too many sections: an object holds fewer than {}, counting those for relocations",
             SHN_LORESERVE);
      }
    }
  }

  void addSection(std::string_view name, Elf64_Shdr header, ByteChain bytes) {
    align(std::min(header.sh_addralign, largestFileAlignment));
    header.sh_name = addString(sectionNames_, name);
    header.sh_offset = position();
    header.sh_size = bytes.size();
    headers_.push_back(header);
    if (header.sh_type != SHT_NOBITS) body_.adopt(std::move(bytes));
  }

  void addTable(std::string_view name, const Elf64_Shdr& header, std::string table) {
    ByteChain bytes;
    bytes.adopt(std::move(table));
    addSection(name, header, std::move(bytes));
  }

  void addContents(SectionId id) {
    const Section& section = plan_.sections[id];
    ObjectFile::Contents& contents = object_.contents[id];
    addSection(section.name,
               {.sh_type = elf::typeOf(section).number,
                .sh_flags = elf::flagsOf(section).bits,
                .sh_addr = image_ != nullptr ? image_->sectionAddresses[id] : 0,
                .sh_addralign = contents.alignment,
                .sh_entsize = elf::entrySizeOf(section)},
               std::move(contents.bytes));
  }

  void addTableOfCode(size_t id) {
    std::string& bytes = object_.tables[id].bytes;
    if (bytes.empty()) return;
    tableIndices_[id] = static_cast<uint16_t>(headers_.size());
    Elf64_Shdr header{.sh_type = SHT_PROGBITS, .sh_addralign = 1};
    if (id == ObjectFile::UnwindTable) {
      header.sh_flags = SHF_ALLOC;
      header.sh_addr = image_ != nullptr ? reinterpret_cast<uintptr_t>(image_->unwindTable()) : 0;
      header.sh_addralign = 4;
    }
    addTable(elf::tableNames[id], header, std::move(bytes));
  }

  // As with the GNU assembler, such a name stays out of the symbol table if it can.
  static bool isPrivateLabel(const Symbol& symbol) {
    return symbol.bindsLocally() && symbol.name.starts_with(".L");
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

  Elf64_Sym entryFor(SymbolId id, std::string& names) const {
    const Symbol& symbol = module_.symbols[id];
    if (symbol.name.empty() || symbol.name.find('\0') != symbol.name.npos) {
      fail(symbol.location, "a name in an object file cannot be empty or hold a zero byte");
    }
    unsigned type = STT_NOTYPE;
    if (symbol.isDefined) type = symbol.kind == Symbol::Kind::Function ? STT_FUNC : STT_OBJECT;
    if (symbol.isThreadLocal) type = STT_TLS;
    uint16_t section = SHN_UNDEF;
    if (symbol.isDefined) section = plan_.sectionOf[id] ? indexOf(plan_.sectionOf[id]) : uint16_t{SHN_COMMON};
    return {.st_name = addString(names, symbol.name),
            .st_info = static_cast<uint8_t>(ELF64_ST_INFO(bindingOf(symbol), type)),
            .st_other = visibilityOf(symbol),
            .st_shndx = section,
            .st_value = object_.extents[id].offset,
            .st_size = object_.extents[id].size};
  }

  IdVector<SymbolId, uint8_t> findListedSymbols() const {
    IdVector<SymbolId, uint8_t> isListed;
    for (const Symbol& symbol : module_.symbols) isListed.push(symbol.isDefined && !isPrivateLabel(symbol));
    for (const ObjectFile::Contents& contents : object_.contents) {
      for (const Fixup& it : contents.fixups) {
        if (it.symbol() && isListed[it.symbol()] == 0) isListed[it.symbol()] = !goesThroughSection(it);
      }
    }
    return isListed;
  }

  // Linkers find the first relocation of a pair by a symbol at its place, and will not count from the
  // section's. These symbols are in the order of the relocations, and share a name that linkers discard.
  void addPlaceSymbols(std::string& table, std::string& names) const {
    uint32_t name = 0;
    for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
      for (const Fixup& it : object_.contents[id].fixups) {
        if (it.to != Fixup::To::FirstOfPair) continue;
        if (name == 0) name = addString(names, ".Lpair");
        table += bytesOfRecord(Elf64_Sym{.st_name = name,
                                         .st_shndx = indexOf(id),
                                         .st_value = it.offset + static_cast<uint64_t>(it.addend)});
      }
    }
  }

  // A linker that merges constants has to know which one a relocation means, and the section's symbol with an
  // addend cannot tell it.
  void addConstantSymbols(std::string& table, std::string& names) {
    uint32_t name = 0;
    for (const auto& [section, offset] : object_.pool) {
      const bool isMerged = plan_.sections[section].mergeSize != 0;
      constantSymbols_.push(isMerged ? static_cast<uint32_t>(table.size() / sizeof(Elf64_Sym)) : 0);
      if (!isMerged) continue;
      if (name == 0) name = addString(names, ".Lconstant");
      table += bytesOfRecord(Elf64_Sym{.st_name = name, .st_shndx = indexOf(section), .st_value = offset});
    }
  }

  // Such a symbol moves with its function when the linker deletes bytes before it. None is deleted within
  // one, since no relocation here allows that.
  void addCodeSymbols(std::string& table, std::string& names) {
    if (!object_.format.linkerRelaxes || module_.functions.empty()) return;
    const uint32_t name = addString(names, ".Lcode");
    codeSymbols_.assign(module_.symbols.size());
    for (const FunctionDefinition& function : module_.functions) {
      codeSymbols_[function.symbol] = static_cast<uint32_t>(table.size() / sizeof(Elf64_Sym));
      table += bytesOfRecord(Elf64_Sym{.st_name = name,
                                       .st_shndx = indexOf(plan_.sectionOf[function.symbol]),
                                       .st_value = object_.extents[function.symbol].offset});
    }
  }

  void addMappingSymbols(std::string& table, std::string& names) const {
    if (!object_.format.elf.hasMappingSymbols) return;
    const uint32_t code = addString(names, "$x");
    const uint32_t data = addString(names, "$d");
    for (SectionId id(0); id.index < plan_.sections.size(); id.index++) {
      for (const auto& [offset, isData] : object_.contents[id].mappings)
        table += bytesOfRecord(
            Elf64_Sym{.st_name = isData ? data : code, .st_shndx = indexOf(id), .st_value = offset});
    }
  }

  uint32_t addSymbolTable() {
    std::string table(sizeof(Elf64_Sym), '\0');
    std::string names(1, '\0');
    table.reserve((1 + sectionSymbolCount_ + module_.symbols.size()) * sizeof(Elf64_Sym));
    for (size_t i = 0; i < sectionSymbolCount_; i++) {
      table += bytesOfRecord(
          Elf64_Sym{.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION), .st_shndx = indexOf(SectionId(i))});
    }
    const IdVector<SymbolId, uint8_t> isListed = findListedSymbols();
    symbolIndices_.assign(module_.symbols.size());
    auto count = [&] { return static_cast<uint32_t>(table.size() / sizeof(Elf64_Sym)); };
    auto addSymbols = [&](bool areLocal) {
      for (SymbolId id(0); id.index < module_.symbols.size(); id.index++) {
        if (isListed[id] == 0 || module_.symbols[id].bindsLocally() != areLocal) continue;
        symbolIndices_[id] = count();
        table += bytesOfRecord(entryFor(id, names));
      }
    };
    addSymbols(true);
    addMappingSymbols(table, names);
    addConstantSymbols(table, names);
    addCodeSymbols(table, names);
    nextPlaceSymbol_ = count();
    addPlaceSymbols(table, names);
    const uint32_t firstGlobal = count();
    addSymbols(false);

    const auto index = static_cast<uint32_t>(headers_.size());
    addTable(".symtab",
             {.sh_type = SHT_SYMTAB,
              .sh_link = index + 1,
              .sh_info = firstGlobal,
              .sh_addralign = alignof(Elf64_Sym),
              .sh_entsize = sizeof(Elf64_Sym)},
             std::move(table));
    addTable(".strtab", {.sh_type = SHT_STRTAB, .sh_addralign = 1}, std::move(names));
    return index;
  }

  Elf64_Rela relocationFor(const Fixup& it) {
    const auto against = [&](uint64_t symbol, uint64_t offset = 0) {
      return Elf64_Rela{it.offset, ELF64_R_INFO(symbol, object_.format.fixups[it.kind].elfType),
                        static_cast<int64_t>(offset + static_cast<uint64_t>(it.addend))};
    };
    const auto againstSectionOf = [&](SymbolId id) {
      return against(indexOf(plan_.sectionOf[id]), object_.extents[id].offset);
    };
    switch (it.to) {
      case Fixup::To::Symbol: break;
      case Fixup::To::Code: {
        const SymbolId function(it.index);
        return object_.format.linkerRelaxes ? against(codeSymbols_[function]) : againstSectionOf(function);
      }
      case Fixup::To::Table: return against(tableIndices_[it.index]);
      // The symbol is at the distance that the addend gives, so the two cancel.
      case Fixup::To::FirstOfPair: return against(nextPlaceSymbol_++, -static_cast<uint64_t>(it.addend));
      case Fixup::To::Pool: {
        const PoolId id(it.index);
        if (constantSymbols_[id] != 0) return against(constantSymbols_[id]);
        return against(indexOf(object_.pool[id].section), object_.pool[id].offset);
      }
    }
    return goesThroughSection(it) ? againstSectionOf(it.symbol()) : against(symbolIndices_[it.symbol()]);
  }

  void addRelocations(const std::vector<Fixup>& fixups, std::string_view name, uint16_t section,
                      uint32_t symbolTable) {
    if (fixups.empty()) return;
    std::string table;
    table.reserve(fixups.size() * sizeof(Elf64_Rela));
    for (const Fixup& it : fixups) table += bytesOfRecord(relocationFor(it));
    addTable(std::string(".rela").append(name),
             {.sh_type = SHT_RELA,
              .sh_flags = SHF_INFO_LINK,
              .sh_link = symbolTable,
              .sh_info = section,
              .sh_addralign = alignof(Elf64_Rela),
              .sh_entsize = sizeof(Elf64_Rela)},
             std::move(table));
  }

  void addSectionNames() {
    constexpr std::string_view ownName = ".shstrtab";
    std::string table = sectionNames_;
    addString(table, ownName);
    addTable(ownName, {.sh_type = SHT_STRTAB, .sh_addralign = 1}, std::move(table));
  }

  Elf64_Ehdr fileHeader() const {
    // The flag is in the range that each system defines for itself.
    const bool retains = std::ranges::any_of(plan_.sections, &Section::isRetained);
    const uint8_t system = retains ? ELFOSABI_GNU : ELFOSABI_NONE;
    return {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, system},
            .e_type = ET_REL,
            .e_machine = object_.format.elf.machine,
            .e_version = EV_CURRENT,
            .e_shoff = position(),
            .e_flags = object_.format.elf.flags,
            .e_ehsize = sizeof(Elf64_Ehdr),
            .e_shentsize = sizeof(Elf64_Shdr),
            .e_shnum = static_cast<uint16_t>(headers_.size()),
            .e_shstrndx = static_cast<uint16_t>(headers_.size() - 1)};
  }

  ObjectFile& object_;
  const Image* image_;
  const Module& module_;
  const SectionPlan& plan_;
  ByteChain body_;  // everything after the file header
  std::vector<Elf64_Shdr> headers_;
  std::string sectionNames_ = std::string(1, '\0');
  IdVector<SymbolId, uint32_t> symbolIndices_;
  IdVector<SymbolId, uint32_t> codeSymbols_;    // empty unless the linker relaxes
  IdVector<PoolId, uint32_t> constantSymbols_;  // 0 for an entry that needs none
  std::array<uint16_t, ObjectFile::TableCount> tableIndices_{};
  size_t sectionSymbolCount_ = 0;
  uint64_t nextPlaceSymbol_ = 0;
};

}  // namespace

ByteChain writeElf(ObjectFile&& object, const Image* image) { return ElfWriter(object, image).write(); }

}  // namespace usm
