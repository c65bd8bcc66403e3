#pragma once

#include "assembly/syntax/assembler_info.h"
#include "assembly/syntax/operand_text.h"

// What is particular to the GNU assembler for riscv64, and how to tell a file that is written for it.
namespace usm::riscv64 {

using DirectiveKind = assembly::Directive::Kind;

constexpr assembly::DirectiveRow ownDirectives[] = {
    {{DirectiveKind::Integers, 2}, ".half"},
    {{DirectiveKind::Integers, 4}, ".word .dtprelword"},
    {{DirectiveKind::Integers, 8}, ".dword .dtpreldword"},
    {{DirectiveKind::Instruction}, ".insn"},
    {{DirectiveKind::Inert}, ".attribute .option .variant_cc"},
};

constexpr std::string_view assemblerOptions[] = {"-fpic", "-march=rv64imafdc_zicsr_zifencei", "-mabi=lp64d",
                                                 "-misa-spec=20191213"};
constexpr std::string_view predefinedMacros[] = {"__riscv=1", "__riscv_xlen=64", "__riscv_flen=64"};

inline unsigned weighStatement(std::string_view name, std::string_view operands) {
  if (name == ".attribute" && operands.find("\"rv") != operands.npos) return assembly::clue::decisive;
  const bool isOwn =
      assembly::isAmong(name, ".option addi addiw li mv ld sd lw sw slli srli xori beqz bnez jal jalr tail");
  return isOwn ? assembly::clue::strong : 0;
}

inline unsigned weighWord(const assembly::OperandWord& word) {
  // A relocation operator. x86_64's `%st(1)` only looks like one.
  if (word.before == '%')
    return word.after.starts_with('(') && word.text != "st" ? assembly::clue::strong : 0;
  if (word.isNumbered("x") || word.text == "sp") return word.before == '(' ? assembly::clue::strong : 0;
  const bool isOwn = word.isNumbered("a t f fa ft fs") || assembly::isAmong(word.text, "ra zero");
  return isOwn ? assembly::clue::fair : 0;
}

constexpr assembly::AssemblerInfo assemblerInfo{
    .lineComment = "#",
    .directives = ownDirectives,
    .options = assemblerOptions,
    .macros = predefinedMacros,
    .weighStatement = weighStatement,
    .weighWord = weighWord,
};

}  // namespace usm::riscv64
