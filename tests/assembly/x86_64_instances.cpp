#include "tests/assembly/x86_64_instances.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "assembly/syntax/operand_text.h"
#include "assembly/syntax/role_table.h"
#include "isa/x86_64/asm/roles_table.h"
#include "tests/isa/encoding/elf_functions.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace usm::test {
namespace {

using Words = std::vector<std::string>;

constexpr const char* assembler = "x86_64-linux-gnu-as";

Words split(std::string_view text, char separator) {
  Words words;
  std::istringstream stream{std::string(text)};
  for (std::string word; std::getline(stream, word, separator);) words.emplace_back(assembly::trim(word));
  return words;
}

// The registers differ from one position to the next.
Words spellingsOf(const std::string& kind, size_t position) {
  static const std::array<Words, 4> general{{{"%bl", "%bh", "%bx", "%ebx", "%rbx"},
                                             {"%bpl", "%ch", "%bp", "%ebp", "%rbp"},
                                             {"%r9b", "%dh", "%r9w", "%r9d", "%r9"},
                                             {"%r12b", "%ah", "%r12w", "%r12d", "%r12"}}};
  const Words& names = general.at(position);
  const std::string x = fmt::format("%xmm{}", 3 * position + 1);
  const std::string y = fmt::format("%ymm{}", 3 * position + 1);
  const std::string mm = fmt::format("%mm{}", position);
  if (kind == "r") return names;
  if (kind == "r8") return {names[0], names[1]};
  if (kind == "r16" || kind == "r32" || kind == "r64")
    return {names[kind == "r16" ? 2 : kind == "r32" ? 3 : 4]};
  if (kind == "v") return {x, y, mm};
  if (kind == "x" || kind == "half" || kind == "quarter" || kind == "eighth") return {x};
  if (kind == "y" || kind == "mm") return {kind == "y" ? y : mm};
  if (kind == "imm") return {"$22", "$0", "$1", "$-1"};
  if (kind == "label") return {"."};
  if (kind == "st") return {"%st", "%st(2)"};
  if (kind == "seg") return {"%ds"};
  if (kind == "%a") return {"%al", "%ax", "%eax", "%rax"};
  if (kind[0] == '%') return {kind};
  if (kind[0] == '[') return {"(" + kind.substr(1, 4) + ")"};
  if (kind.ends_with(']')) return {"16(%rdi,%xmm14,4)", "16(%rdi,%ymm14,4)"};
  return {"16(%rdi)"};
}

struct Candidate {
  std::string operands;
  bool isPlain = true;
};

// With `shift` 1, the second operand repeats the first one's register.
std::vector<Candidate> operandListsOf(const assembly::Pattern& pattern, size_t shift) {
  std::vector<Candidate> lists{{.isPlain = shift == 0}};
  size_t position = 0;
  for (const auto& [role, kinds, details] : pattern.operands) {
    if (role.isImplied) continue;
    const char* star = pattern.traits.isIndirect() ? "*" : "";
    std::vector<Candidate> longer;
    for (const std::string_view kind : kinds) {
      for (const std::string& spelling :
           spellingsOf(std::string(kind), position == 1 ? 1 - shift : position)) {
        const bool isPlain = spelling[0] != '$' || spelling == "$22";
        for (const Candidate& list : lists) {
          longer.push_back(
              {list.operands + (position == 0 ? " " : ", ") + star + spelling, list.isPlain && isPlain});
        }
      }
    }
    lists = std::move(longer);
    position++;
  }
  return lists;
}

Words suffixesOf(const assembly::Pattern& pattern) {
  Words suffixes{""};
  for (std::string_view trait : pattern.ownTraits) {
    if (assembly::takeUntil(trait, '=') != "size") continue;
    for (const char letter : trait) suffixes.emplace_back(1, letter);
  }
  return suffixes;
}

// Whether its VEX form has one more operand than the pattern.
bool splitsWithVex(const assembly::Pattern& pattern) {
  return std::ranges::any_of(pattern.operands, [](const assembly::Pattern::Operand& operand) {
    return !operand.ownDetails.empty() && assembly::isAmong(operand.ownDetails.back(), "dest scalar merge");
  });
}

// AVX-512, nested frames, 16-bit jumps, and two mistakes that the assembler lets pass.
bool isUnsupported(const X86Instance& instance) {
  const std::string& text = instance.text;
  return instance.bytes[0] == 0x62 || (text.starts_with("enter") && !text.ends_with("$0")) ||
         text.ends_with("*%bx") || text.starts_with("crc32q %b") ||
         (text.starts_with("vcvttps2dq %") && text[12] != text[19]);
}

std::vector<X86Instance> makeInstances() {
  std::vector<X86Instance> all;
  std::map<std::string_view, std::vector<Candidate>> listsByPattern;
  assembly::RoleTable(x86_64::roleText).forEach([&](std::string_view name, const assembly::Pattern& pattern) {
    std::vector<Candidate>& lists = listsByPattern[pattern.text];
    if (lists.empty()) {
      lists = operandListsOf(pattern, 0);
      if (pattern.traits.cancels) {
        for (const Candidate& list : operandListsOf(pattern, 1)) lists.push_back(list);
      }
    }
    for (const std::string& suffix : suffixesOf(pattern)) {
      for (const Candidate& list : lists) {
        all.push_back({std::string(name), std::string(name) + suffix + list.operands, {}, list.isPlain});
        for (const char* extra : {", %xmm12", ", %ymm12"}) {
          if (name[0] != 'v' || !splitsWithVex(pattern)) break;
          all.push_back(
              {std::string(name), std::string(name) + suffix + list.operands + extra, {}, list.isPlain});
        }
      }
    }
  });
  Words lines;
  for (const X86Instance& instance : all) lines.push_back(instance.text);
  const Words code = assembleX86(lines);
  for (size_t i = 0; i < all.size(); i++) all[i].bytes = code[i];
  std::erase_if(
      all, [](const X86Instance& instance) { return instance.bytes.empty() || isUnsupported(instance); });
  return all;
}

}  // namespace

bool hasX86Assembler() { return isInstalled(assembler); }

std::vector<std::string> assembleX86(const std::vector<std::string>& lines) {
  std::string source;
  for (size_t i = 0; i < lines.size(); i++) {
    source += fmt::format("f{0}: {1}; .type f{0}, @function; .size f{0}, . - f{0}\n", i, lines[i]);
  }
  const TemporaryFolder folder;
  // -Z writes the object in spite of errors.
  const ProcessResult result =
      runProcess({assembler, "-Z", "-W", "-o", folder.pathOf("all.o")}, {.input = source});
  auto functions = readElfFunctions(folder.pathOf("all.o"));
  Words code;
  for (size_t i = 0; i < lines.size(); i++) code.push_back(functions.at(fmt::format("f{}", i)).bytes);
  for (const std::string& message : split(result.errors, '\n')) {
    if (message.find(": Error:") == std::string::npos) continue;
    code.at(std::stoul(message.substr(message.find(':') + 1)) - 1).clear();
  }
  return code;
}

Decoded::Decoded(std::string_view bytes) : operands(ZYDIS_MAX_OPERAND_COUNT) {
  // The assembler makes `fstsw` and its like from two instructions, of which the first is `fwait`.
  if (bytes.size() > 1 && bytes[0] == '\x9B') bytes.remove_prefix(1);
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  if (!ZYAN_SUCCESS(
          ZydisDecoderDecodeFull(&decoder, bytes.data(), bytes.size(), &instruction, operands.data()))) {
    instruction = {};
  }
  operands.resize(instruction.operand_count);
}

const std::vector<X86Instance>& x86Instances() {
  static const std::vector<X86Instance> instances = makeInstances();
  return instances;
}

}  // namespace usm::test
