#include "tests/isa/encoding/elf_functions.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "tests/support/files.h"

namespace usm::test {
namespace {

class ElfFile {
 public:
  explicit ElfFile(const std::string& path)
      : bytes_(readFile(path)),
        header_(records<Elf64_Ehdr>(0, sizeof header_).front()),
        sections_(records<Elf64_Shdr>(header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr))) {
    for (const Elf64_Shdr& section : sections_) {
      if (section.sh_type == SHT_SYMTAB) {
        symbols_ = records<Elf64_Sym>(section.sh_offset, section.sh_size);
        symbolNames_ = section.sh_link;
      } else if (section.sh_type == SHT_RELA) {
        for (const Elf64_Rela& entry : records<Elf64_Rela>(section.sh_offset, section.sh_size)) {
          relocations_.emplace(std::pair(section.sh_info, entry.r_offset), entry);
        }
      }
    }
  }

  std::map<std::string, ElfFunction> functions() const {
    std::map<std::string, ElfFunction> all;
    for (const Elf64_Sym& symbol : symbols_) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
      const Elf64_Shdr& section = sections_.at(symbol.st_shndx);
      ElfFunction& function = all[nameAt(symbolNames_, symbol.st_name)];
      function.bytes = bytes_.substr(section.sh_offset + symbol.st_value - section.sh_addr, symbol.st_size);
      const auto end = relocations_.lower_bound({symbol.st_shndx, symbol.st_value + symbol.st_size});
      for (auto it = relocations_.lower_bound({symbol.st_shndx, symbol.st_value}); it != end; ++it) {
        function.relocations.push_back(describe(it->second, symbol));
      }
    }
    return all;
  }

  std::map<std::string, std::string> constants() const {
    std::map<std::string, std::string> all;
    for (const Elf64_Shdr& section : sections_) {
      const std::string name = nameAt(header_.e_shstrndx, section.sh_name);
      if (name.starts_with(".rodata")) all[name] = bytes_.substr(section.sh_offset, section.sh_size);
    }
    return all;
  }

 private:
  template <class Record>
  std::vector<Record> records(size_t offset, size_t size) const {
    std::vector<Record> list(size / sizeof(Record));
    bytes_.copy(reinterpret_cast<char*>(list.data()), size, offset);
    return list;
  }

  std::string nameAt(size_t table, size_t offset) const {
    return &bytes_.at(sections_.at(table).sh_offset + offset);
  }

  std::string describe(const Elf64_Rela& entry, const Elf64_Sym& function) const {
    const Elf64_Sym& symbol = symbols_.at(ELF64_R_SYM(entry.r_info));
    std::string name = nameAt(symbolNames_, symbol.st_name);
    int64_t addend = entry.r_addend;
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) {
      const bool isHere = symbol.st_shndx == function.st_shndx;
      name = isHere ? "start" : nameAt(header_.e_shstrndx, sections_.at(symbol.st_shndx).sh_name);
      addend += static_cast<int64_t>(symbol.st_value - (isHere ? function.st_value : 0));
    }
    return fmt::format("{}: type {}, {}{:+}", entry.r_offset - function.st_value, ELF64_R_TYPE(entry.r_info),
                       name, addend);
  }

  const std::string bytes_;
  const Elf64_Ehdr header_;
  const std::vector<Elf64_Shdr> sections_;
  std::vector<Elf64_Sym> symbols_;
  size_t symbolNames_ = 0;
  std::multimap<std::pair<size_t, uint64_t>, Elf64_Rela> relocations_;  // by section and offset
};

}  // namespace

std::map<std::string, ElfFunction> readElfFunctions(const std::string& path) {
  return ElfFile(path).functions();
}

std::map<std::string, std::string> readElfConstants(const std::string& path) {
  return ElfFile(path).constants();
}

}  // namespace usm::test
