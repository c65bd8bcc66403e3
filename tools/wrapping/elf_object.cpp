#include "tools/wrapping/elf_object.h"

#include <elf.h>

#include <cstring>

#include "engine/support/error.h"

namespace usm::wrapping {
namespace {

template <class T>
T recordAt(std::string_view bytes, size_t offset) {
  T record;
  if (bytes.substr(offset).size() < sizeof record) fail({}, "an object ends too early");
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

// Numbers that are too large for the file's header are in the header of section 0.
std::vector<Elf64_Shdr> sectionsOf(std::string_view object) {
  const auto file = recordAt<Elf64_Ehdr>(object, 0);
  std::vector<Elf64_Shdr> sections{recordAt<Elf64_Shdr>(object, file.e_shoff)};
  for (size_t i = 1; i < (file.e_shnum != 0 ? file.e_shnum : sections[0].sh_size); i++)
    sections.push_back(recordAt<Elf64_Shdr>(object, file.e_shoff + i * sizeof(Elf64_Shdr)));
  return sections;
}

std::string_view contentsOf(std::string_view object, const Elf64_Shdr& section) {
  return object.substr(section.sh_offset, section.sh_size);
}

// Gives the offset.
size_t appendAligned(std::string& object, std::string_view bytes) {
  object.append(-object.size() % alignof(Elf64_Shdr), '\0').append(bytes);
  return object.size() - bytes.size();
}

std::vector<std::string_view> globalSymbols(std::string_view object, bool areDefined) {
  std::vector<std::string_view> found;
  const std::vector<Elf64_Shdr> sections = sectionsOf(object);
  for (const Elf64_Shdr& table : sections) {
    if (table.sh_type != SHT_SYMTAB) continue;
    const std::string_view names = contentsOf(object, sections.at(table.sh_link));
    const size_t firstGlobal = table.sh_info;
    for (size_t i = firstGlobal; i < table.sh_size / sizeof(Elf64_Sym); i++) {
      const auto symbol = recordAt<Elf64_Sym>(contentsOf(object, table), i * sizeof(Elf64_Sym));
      const std::string_view name = names.substr(symbol.st_name);
      if ((symbol.st_shndx != SHN_UNDEF) == areDefined) found.push_back(name.substr(0, name.find('\0')));
    }
  }
  return found;
}

}  // namespace

std::vector<std::string_view> exportedSymbols(std::string_view object) { return globalSymbols(object, true); }

std::vector<std::string_view> undefinedSymbols(std::string_view object) {
  return globalSymbols(object, false);
}

// Nothing moves: the section, a longer table of names and a longer table of sections all go at the end.
void addExcludedSection(std::string& object, std::string_view name, std::string_view contents) {
  auto file = recordAt<Elf64_Ehdr>(object, 0);
  std::vector<Elf64_Shdr> sections = sectionsOf(object);
  Elf64_Shdr& nameTable = sections.at(file.e_shstrndx != SHN_XINDEX ? file.e_shstrndx : sections[0].sh_link);
  const auto nameOffset = static_cast<Elf64_Word>(nameTable.sh_size);
  const std::string names = std::string(contentsOf(object, nameTable)).append(name) + '\0';
  nameTable.sh_offset = appendAligned(object, names);
  nameTable.sh_size = names.size();
  sections.push_back({.sh_name = nameOffset,
                      .sh_type = SHT_PROGBITS,
                      .sh_flags = SHF_EXCLUDE,
                      .sh_offset = appendAligned(object, contents),
                      .sh_size = contents.size(),
                      .sh_addralign = 1});

  const bool isExtended = sections.size() >= SHN_LORESERVE;
  file.e_shnum = isExtended ? 0 : static_cast<Elf64_Half>(sections.size());
  sections[0].sh_size = isExtended ? sections.size() : 0;
  file.e_shoff = appendAligned(
      object, {reinterpret_cast<const char*>(sections.data()), sections.size() * sizeof(Elf64_Shdr)});
  std::memcpy(object.data(), &file, sizeof file);
}

}  // namespace usm::wrapping
