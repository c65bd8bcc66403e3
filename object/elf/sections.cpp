// The System V gABI, "Sections" and "Special Sections", and what GNU's assembler and linker add to them.
#include "object/elf/sections.h"

#include <elf.h>

#include <algorithm>
#include <charconv>

namespace usm::elf {
namespace {

struct Family {
  std::string_view name;
  SectionKind kind;
  std::string_view retainedName = {};
};

// Assemblers and linkers take a type and flags from these names. The first match counts.
constexpr Family standardFamilies[] = {
    {".text", SectionKind::Text, ".text.retained"},
    {".rodata", SectionKind::ReadOnly, ".rodata.retained"},
    {".data.rel.ro", SectionKind::RelocatedReadOnly, ".data.rel.ro.retained"},
    {".data", SectionKind::Data, ".data.retained"},
    {".bss", SectionKind::Zeros, ".bss.retained"},
    {".tdata", SectionKind::ThreadData, ".tdata.retained"},
    {".tbss", SectionKind::ThreadZeros, ".tbss.retained"},
    {".preinit_array", SectionKind::EarlyConstructors},
    {".init_array", SectionKind::Constructors},
    {".fini_array", SectionKind::Destructors},
    {".note", SectionKind::Note},
};

constexpr std::string_view reservedFamilies[] = {
    ".symtab", ".symtab_shndx", ".strtab",  ".shstrtab",       ".rel",      ".rela",
    ".group",  ".hash",         ".dynamic", ".dynsym",         ".dynstr",   ".got",
    ".plt",    ".gnu",          ".comment", ".note.GNU-stack", ".eh_frame", ".eh_frame_hdr"};

bool belongsTo(std::string_view name, std::string_view family) {
  return name.starts_with(family) && (name.size() == family.size() || name[family.size()] == '.');
}

// What is retained has a section apart, so that the linker may still drop the rest.
std::string_view usualName(SectionKind kind, bool isRetained) {
  const Family& family = *std::ranges::find(standardFamilies, kind, &Family::kind);
  return isRetained ? family.retainedName : family.name;
}

const Family* familyOf(std::string_view name) {
  const Family* const family =
      std::ranges::find_if(standardFamilies, [&](const Family& it) { return belongsTo(name, it.name); });
  return family != std::end(standardFamilies) ? family : nullptr;
}

std::string ownName(SectionKind kind, std::string_view symbol) {
  const std::string_view stem = usualName(kind, false);
  std::string name;
  name.reserve(stem.size() + 1 + symbol.size());
  name.append(stem).append(".").append(symbol);
  // A variable called rel.ro must not become read-only.
  if (familyOf(name)->kind != kind) name.insert(stem.size(), ".");
  return name;
}

std::string nameForConstants(uint32_t mergeSize, std::string_view mark) {
  return (mergeSize == 0 ? ".rodata.constants" : ".rodata.cst" + std::to_string(mergeSize)).append(mark);
}

std::string nameBesideCode(SectionKind kind, const Section& code, std::string_view mark) {
  std::string name = kind == SectionKind::JumpTables        ? ".rodata.jumps"
                     : kind == SectionKind::ExceptionTables ? ".gcc_except_table"
                                                            : ".data.rel.ro.addresses";
  name += mark;
  if (code.name != ".text") name.append(code.name.starts_with('.') ? "" : "-").append(code.name);
  return name;
}

Section describe(std::string_view name, Location location) {
  const auto isIn = [&](std::string_view family) { return belongsTo(name, family); };
  // That one is no DWARF. It names scripts for gdb, and rustc makes it with -g.
  const bool isDwarf = name.starts_with(".debug") && name != ".debug_gdb_scripts";
  if (isDwarf || std::ranges::any_of(reservedFamilies, isIn))
    fail(location, "the section name '{}' is reserved", name);
  if (name.find('\0') != name.npos) fail(location, "a section's name cannot hold a zero byte");

  Section section{.name = std::string(name), .location = location};
  if (const Family* const family = familyOf(name)) section.kind = family->kind;
  section.access = usualAccessOf(section.kind);
  // The assembler opens these three itself, and lets nothing change them.
  section.isAccessFixed = name == ".text" || name == ".data" || name == ".bss";
  section.needsLinker = isIn(".ctors") || isIn(".dtors") || name == ".init" || name == ".fini";
  // Linkers put .init_array.N in the order of N, and .init_array last.
  const std::string_view suffix = name.substr(name.rfind('.') + 1);
  std::from_chars(suffix.data(), suffix.data() + suffix.size(), section.priority);
  return section;
}

}  // namespace

const SectionNaming sectionNaming{usualName, ownName, nameForConstants, nameBesideCode, describe};

SectionType typeOf(const Section& section) {
  switch (section.kind) {
    case SectionKind::Zeros:
    case SectionKind::ThreadZeros: return {SHT_NOBITS, "nobits"};
    case SectionKind::EarlyConstructors: return {SHT_PREINIT_ARRAY, "preinit_array"};
    case SectionKind::Constructors: return {SHT_INIT_ARRAY, "init_array"};
    case SectionKind::Destructors: return {SHT_FINI_ARRAY, "fini_array"};
    case SectionKind::Note: return {SHT_NOTE, "note"};
    default: return {SHT_PROGBITS, "progbits"};
  }
}

SectionFlags flagsOf(const Section& section) {
  SectionFlags flags{SHF_ALLOC, "a"};
  const auto addIf = [&](bool holds, uint64_t bit, char letter) {
    if (!holds) return;
    flags.bits |= bit;
    flags.letters += letter;
  };
  addIf(section.isWritable(), SHF_WRITE, 'w');
  addIf(section.isExecutable(), SHF_EXECINSTR, 'x');
  addIf(section.mergeSize != 0, SHF_MERGE, 'M');
  addIf(static_cast<bool>(section.comdat), SHF_GROUP, 'G');
  addIf(section.isThreadLocal(), SHF_TLS, 'T');
  addIf(section.isRetained, SHF_GNU_RETAIN, 'R');
  return flags;
}

uint64_t entrySizeOf(const Section& section) {
  switch (section.kind) {
    case SectionKind::EarlyConstructors:
    case SectionKind::Constructors:
    case SectionKind::Destructors: return sizeof(Elf64_Addr);
    default: return section.mergeSize;
  }
}

}  // namespace usm::elf
