#pragma once

#include <array>

#include "object/object_file.h"
#include "object/section.h"

// How ELF spells sections.
namespace usm::elf {

extern const SectionNaming sectionNaming;

constexpr std::array<std::string_view, ObjectFile::TableCount> tableNames{
    ".eh_frame",       ".debug_abbrev",   ".debug_info",    ".debug_str",
    ".debug_rnglists", ".debug_loclists", ".debug_aranges", ".debug_line"};

struct SectionType {
  uint32_t number;
  std::string_view name;  // for the GNU assembler
};
SectionType typeOf(const Section& section);

struct SectionFlags {
  uint64_t bits;
  std::string letters;  // for the GNU assembler
};
SectionFlags flagsOf(const Section& section);

uint64_t entrySizeOf(const Section& section);

}  // namespace usm::elf
