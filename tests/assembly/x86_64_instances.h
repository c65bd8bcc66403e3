#pragma once

#include <Zydis/Zydis.h>

#include <array>
#include <string>
#include <vector>

namespace usm::test {

// The machine code of each line, from one run of the assembler. Empty for a line that it refuses.
std::vector<std::string> assembleX86(const std::vector<std::string>& lines);
bool hasX86Assembler();

// An instruction as Zydis decodes it.
struct Decoded {
  explicit Decoded(std::string_view bytes);

  ZydisDecodedInstruction instruction{};
  std::vector<ZydisDecodedOperand> operands;  // with the implied ones
};

// Where the flags of a Mention are in %rflags.
constexpr std::array<unsigned, 6> rflagsBits{0, 2, 4, 6, 7, 11};

constexpr uint32_t flagsOfRflags(uint64_t rflags) {
  uint32_t flags = 0;
  for (size_t i = 0; i < rflagsBits.size(); i++) flags |= (rflags >> rflagsBits[i] & 1) << i;
  return flags;
}

struct X86Instance {
  std::string mnemonic;  // without its suffix
  std::string text;
  std::string bytes;
  bool isPlain = true;  // its registers all differ, and its immediate is nothing special
};

// Every mnemonic of the role table with every suffix and mix of operands that a pattern of it names, as far
// as the assembler takes them. Memory is at 16(%rdi), unless the instruction fixes its address.
const std::vector<X86Instance>& x86Instances();

}  // namespace usm::test
