#include "object/section_plan.h"

#include <elf.h>

#include <algorithm>
#include <map>

namespace usm {
namespace {

constexpr uint64_t readable = SHF_ALLOC;
constexpr uint64_t writable = SHF_ALLOC | SHF_WRITE;
constexpr uint64_t executable = SHF_ALLOC | SHF_EXECINSTR;
constexpr uint64_t threadLocal = writable | SHF_TLS;

// Assemblers and linkers take a type and flags from these names.
constexpr Section standardFamilies[] = {
    {".text", SHT_PROGBITS, executable},
    {".rodata", SHT_PROGBITS, readable},
    {".data", SHT_PROGBITS, writable},
    {".bss", SHT_NOBITS, writable},
    {".tdata", SHT_PROGBITS, threadLocal},
    {".tbss", SHT_NOBITS, threadLocal},
    {".preinit_array", SHT_PREINIT_ARRAY, writable},
    {".init_array", SHT_INIT_ARRAY, writable},
    {".fini_array", SHT_FINI_ARRAY, writable},
    {".note", SHT_NOTE, readable},
};

constexpr std::string_view reservedFamilies[] = {
    ".symtab", ".symtab_shndx", ".strtab",  ".shstrtab",       ".rel",      ".rela",
    ".group",  ".hash",         ".dynamic", ".dynsym",         ".dynstr",   ".got",
    ".plt",    ".gnu",          ".comment", ".note.GNU-stack", ".eh_frame", ".eh_frame_hdr"};

bool isReserved(const Section& section) {
  return section.name.starts_with(".debug") ||
         std::any_of(std::begin(reservedFamilies), std::end(reservedFamilies),
                     [&](std::string_view family) { return section.belongsTo(family); });
}

uint64_t parseFlags(const Symbol& symbol) {
  uint64_t flags = SHF_ALLOC;
  for (const char letter : symbol.sectionFlags) {
    switch (letter) {
      case 'a': break;
      case 'w': flags |= SHF_WRITE; break;
      case 'x': flags |= SHF_EXECINSTR; break;
      case 'T': flags |= SHF_TLS; break;
      case 'R':
      case 'b': break;  // which say nothing of access
      default:
        fail(symbol.location, "the section flags '{}' are not supported: only a, w, x, T, R and b are",
             symbol.sectionFlags);
    }
  }
  return flags;
}

// In these functions, `data` is null for a function.
// What is retained has a section apart, so that the linker may still drop the rest.
std::string_view usualSectionName(const Symbol& symbol, const Data* data) {
  constexpr std::string_view suffix = ".retained";
  const auto named = [&](std::string_view name) {
    return name.substr(0, name.size() - (symbol.isRetained ? 0 : suffix.size()));
  };
  if (data == nullptr) return named(".text.retained");
  if (symbol.isThreadLocal) return named(data->isAllZeros() ? ".tbss.retained" : ".tdata.retained");
  // The dynamic linker has to write the addresses before the memory becomes read-only.
  if (symbol.isReadOnly) return named(data->hasAddresses() ? ".data.rel.ro.retained" : ".rodata.retained");
  return named(data->isAllZeros() ? ".bss.retained" : ".data.retained");
}

uint64_t usualFlags(const Symbol& symbol, const Data* data) {
  if (data == nullptr) return executable;
  if (symbol.isThreadLocal) return threadLocal;
  return symbol.isReadOnly && !data->hasAddresses() ? readable : writable;
}

void checkFit(const Symbol& symbol, const Data* data, const Section& section) {
  if (data == nullptr && (section.flags & SHF_EXECINSTR) == 0) {
    fail(symbol.location, "the function '{}' is in the section '{}', which is not executable", symbol.name,
         section.name);
  }
  if (data != nullptr && !symbol.isReadOnly && symbol.sectionFlags.empty() &&
      (section.flags & SHF_WRITE) == 0) {
    fail(symbol.location, "the variable '{}' is in the section '{}', which is not writable", symbol.name,
         section.name);
  }
  if (symbol.isThreadLocal != ((section.flags & SHF_TLS) != 0)) {
    fail(symbol.location, "only one of '{}' and its section '{}' is thread-local", symbol.name, section.name);
  }
  if (section.type == SHT_NOBITS && (data == nullptr || !data->isAllZeros())) {
    fail(symbol.location, "'{}' is in the section '{}', which holds only zeros", symbol.name, section.name);
  }
}

void checkAddresses(const Module& module, const Data& data) {
  const Symbol& holder = module.symbols[data.symbol];
  for (const Data::Piece& piece : data.pieces) {
    if (piece.kind != Data::Piece::Kind::Address) continue;
    if (piece.size != 4 && piece.size != 8) {
      fail(holder.location, "an address in '{}' has {} bytes, but needs 4 or 8", holder.name, piece.size);
    }
    if (module.symbols[piece.symbol].isThreadLocal) {
      fail(holder.location, "'{}' cannot hold the address of '{}', which differs from thread to thread",
           holder.name, module.symbols[piece.symbol].name);
    }
  }
}

void checkAlias(const Module& module, const Alias& alias) {
  const Symbol& symbol = module.symbols[alias.symbol];
  const Symbol& target = module.symbols[alias.target];
  if (target.linkage == Linkage::Common) {
    fail(symbol.location, "'{}' cannot be an alias of '{}', which is common", symbol.name, target.name);
  }
  if (target.kind == Symbol::Kind::Function && alias.offset != 0) {
    fail(symbol.location, "the alias '{}' cannot have an offset into a function", symbol.name);
  }
}

template <class Visit>
void forEachDefinition(const Module& module, Visit visit) {
  for (const FunctionDefinition& function : module.functions) visit(function.symbol, nullptr);
  for (const Data& data : module.data) visit(data.symbol, &data);
}

class SectionChooser {
 public:
  explicit SectionChooser(IdVector<SectionId, Section>& sections) : sections_(sections) {}

  SectionId choose(const Symbol& symbol, const Data* data) {
    if (symbol.linkage == Linkage::Common) {
      if (data == nullptr || !data->isAllZeros() || !symbol.section.empty() || symbol.isRetained) {
        fail(symbol.location,
             "'{}' is common, so it must be data that is all zeros and names no section, and cannot be "
             "retained",
             symbol.name);
      }
      return {};
    }
    Entry& entry = entryFor(symbol.section.empty() ? usualSectionName(symbol, data) : symbol.section, symbol);
    Section& section = sections_[entry.id];
    const auto says = [&](char letter) { return symbol.sectionFlags.find(letter) != std::string_view::npos; };
    if (!symbol.sectionFlags.empty()) {
      const uint64_t flags = parseFlags(symbol);
      if (!entry.areFlagsFixed) section.flags |= flags;
      if ((flags & ~section.flags) != 0) {
        fail(symbol.location, "the flags '{}' conflict with those that the section '{}' already has",
             symbol.sectionFlags, section.name);
      }
      entry.areFlagsFixed = true;
    } else if (!entry.areFlagsFixed) {
      // Thread-local data cannot join a family of ordinary sections.
      section.flags |= usualFlags(symbol, data) & ~(entry.isOfFamily ? uint64_t{SHF_TLS} : 0);
    }
    if (symbol.isRetained || says('R')) section.flags |= SHF_GNU_RETAIN;
    if (says('b')) {
      if (entry.isOfFamily && section.type != SHT_NOBITS)
        fail(symbol.location, "the flag 'b' conflicts with the type that the section '{}' has by its name",
             section.name);
      section.type = SHT_NOBITS;
    }
    return entry.id;
  }

 private:
  struct Entry {
    SectionId id;
    bool areFlagsFixed = false;  // by the name or by the input; otherwise they follow the contents
    bool isOfFamily = false;
  };

  Entry& entryFor(std::string_view name, const Symbol& symbol) {
    Entry& entry = byName_[name];
    if (entry.id) return entry;
    Section section{name, SHT_PROGBITS, 0, symbol.location};
    if (isReserved(section)) fail(symbol.location, "the section name '{}' is reserved", name);
    if (name.find('\0') != name.npos) fail(symbol.location, "a section's name cannot hold a zero byte");
    for (const Section& family : standardFamilies) {
      if (!section.belongsTo(family.name)) continue;
      section.type = family.type;
      section.flags = family.flags;
      entry.isOfFamily = true;
      // The assembler opens these three itself, and lets nothing change them.
      entry.areFlagsFixed = name == ".text" || name == ".data" || name == ".bss";
    }
    entry.id = sections_.push(section);
    return entry;
  }

  IdVector<SectionId, Section>& sections_;
  std::map<std::string_view, Entry> byName_;
};

}  // namespace

bool Section::holdsFunctionAddresses() const {
  return type == SHT_PREINIT_ARRAY || type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY;
}

SectionPlan::SectionPlan(const Module& module) {
  sectionOf.assign(module.symbols.size());
  SectionChooser chooser(sections);
  forEachDefinition(module, [&](SymbolId id, const Data* data) {
    sectionOf[id] = chooser.choose(module.symbols[id], data);
  });
  forEachDefinition(module, [&](SymbolId id, const Data* data) {
    if (sectionOf[id]) checkFit(module.symbols[id], data, sections[sectionOf[id]]);
    if (data != nullptr) checkAddresses(module, *data);
  });
  for (const Alias& alias : module.aliases) {
    checkAlias(module, alias);
    sectionOf[alias.symbol] = sectionOf[alias.target];
  }
}

}  // namespace usm
