// Outside isa/, code asks a target for what it needs to know. Only comments may name one.
#include <gmock/gmock.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

#include "tests/support/files.h"
#include "tests/support/paths.h"

namespace usm::test {
namespace {

// These are about the processor that runs the compiler.
const std::set<std::string> filesAboutTheHost{"engine/support/float_environment.cpp",
                                              "tools/interpreter/call_shape.h"};

// The name of a target that a line's code has, if any.
std::string targetNamedIn(std::string line) {
  line = line.substr(0, line.find("//"));
  std::ranges::transform(line, line.begin(), [](unsigned char c) { return std::tolower(c); });
  // These are words of LLVM IR, which its reader treats alike on every target.
  for (const std::string_view word :
       {"riscv-isa", "riscv_vector_cc", "aarch64-elf-pauthabi", "aarch64-jump-table-hardening", "aarch64_*",
        "aarch64_vector_pcs", "aarch64_sve_vector_pcs", "x86_64_sysvcc", "dw_cc_llvm_x86_64sysv",
        "dw_cc_llvm_riscvvectorcall"}) {
    if (const size_t at = line.find(word); at != line.npos) line.erase(at, word.size());
  }
  for (const char* name : {"x86_64", "x86-64", "amd64", "aarch64", "arm64", "riscv", "risc-v", "rv64"}) {
    if (line.find(name) != line.npos) return name;
  }
  return "";
}

TEST(TargetNames, AreFoundInCodeButNotInComments) {
  EXPECT_EQ(targetNamedIn("if (it == Architecture::RiscV64) return;  // as on x86_64"), "riscv");
  EXPECT_EQ(targetNamedIn("return;  // as on x86_64"), "");
}

TEST(TargetNames, AreOnlyInTheTargetsOwnFolders) {
  for (const std::string folder : {"api/", "assembly/", "dialects/", "driver/", "engine/", "formats/",
                                   "isa/portable/", "object/", "passes/", "schemes/", "tools/"}) {
    std::vector<std::string> files = filesBelow(sourcePath(folder), ".cpp");
    EXPECT_FALSE(files.empty()) << folder;
    for (const std::string& header : filesBelow(sourcePath(folder), ".h")) files.push_back(header);
    for (const std::string& file : files) {
      if (filesAboutTheHost.contains(folder + file)) continue;
      std::istringstream lines(readFile(sourcePath(folder + file)));
      size_t number = 1;
      for (std::string line; std::getline(lines, line); number++)
        EXPECT_EQ(targetNamedIn(line), "") << folder << file << ":" << number << ": " << line;
    }
  }
}

}  // namespace
}  // namespace usm::test
