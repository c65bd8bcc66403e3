#pragma once

#include <elf.h>

#include <string>
#include <string_view>

namespace usm::elf {

template <class Record>
std::string_view bytesOfRecord(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

// Gives its offset in the string table.
inline uint32_t addString(std::string& table, std::string_view text) {
  const size_t offset = table.size();
  table.append(text).push_back('\0');
  return static_cast<uint32_t>(offset);
}

// The gABI's "Symbol Table". A section index that does not fit in an entry goes in a parallel table.
class SymbolTable {
 public:
  struct Sections {
    std::string entries = std::string(sizeof(Elf64_Sym), '\0');
    std::string names = std::string(1, '\0');
    std::string extendedIndices;  // empty if every index fits
  };

  void reserve(size_t more) { sections_.entries.reserve((count() + more) * sizeof(Elf64_Sym)); }
  uint32_t count() const { return static_cast<uint32_t>(sections_.entries.size() / sizeof(Elf64_Sym)); }
  uint32_t addName(std::string_view name) { return addString(sections_.names, name); }

  // These give the symbol's index. The first is for one that is in no section.
  uint32_t add(const Elf64_Sym& entry) {
    sections_.entries += bytesOfRecord(entry);
    return count() - 1;
  }
  uint32_t add(Elf64_Sym entry, Elf64_Word section) {
    entry.st_shndx = static_cast<uint16_t>(section < SHN_LORESERVE ? section : SHN_XINDEX);
    if (entry.st_shndx == SHN_XINDEX) {
      padIndices();
      sections_.extendedIndices += bytesOfRecord(section);
    }
    return add(entry);
  }

  Sections finish() && {
    if (!sections_.extendedIndices.empty()) padIndices();
    return std::move(sections_);
  }

 private:
  void padIndices() { sections_.extendedIndices.resize(count() * sizeof(Elf64_Word)); }

  Sections sections_;
};

}  // namespace usm::elf
