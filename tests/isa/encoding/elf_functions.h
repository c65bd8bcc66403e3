#pragma once

#include <map>
#include <string>
#include <vector>

namespace usm::test {

struct ElfFunction {
  std::string bytes;
  // As "offset: type N, symbol+addend". A local symbol is given as a place in its section or this function.
  std::vector<std::string> relocations;

  friend bool operator==(const ElfFunction&, const ElfFunction&) = default;
};

// The functions of a well-formed ELF64 object or executable, by name.
std::map<std::string, ElfFunction> readElfFunctions(const std::string& path);
// The bytes of its sections whose names start with .rodata, by name.
std::map<std::string, std::string> readElfConstants(const std::string& path);

}  // namespace usm::test
