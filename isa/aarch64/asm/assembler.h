#pragma once

#include "assembly/syntax/assembler_info.h"
#include "assembly/syntax/operand_text.h"

// What is particular to the GNU assembler for aarch64, and how to tell a file that is written for it.
namespace usm::aarch64 {

using DirectiveKind = assembly::Directive::Kind;

constexpr assembly::DirectiveRow ownDirectives[] = {
    {{DirectiveKind::Integers, 4}, ".word .inst"},
    {{DirectiveKind::Integers, 8}, ".xword .dword"},
    {{DirectiveKind::Bytes}, ".ltorg .pool"},
    {{DirectiveKind::DescriptorCall}, ".tlsdesccall"},
    {{DirectiveKind::Frame}, ".cfi_b_key_frame .cfi_mte_tagged_frame"},
    {{DirectiveKind::Inert}, ".arch .arch_extension .cpu .variant_pcs .tlsdescadd .tlsdescldr"},
    {{DirectiveKind::Refused}, ".arm .thumb .syntax"},
};

constexpr std::string_view predefinedMacros[] = {"__aarch64__=1", "__AARCH64EL__=1", "__ARM_ARCH=8",
                                                 "__ARM_NEON=1"};

inline unsigned weighStatement(std::string_view name, std::string_view operands) {
  if (name == ".arch" && operands.starts_with("armv")) return assembly::clue::decisive;
  const bool isOwn =
      operands.starts_with(".req") || assembly::isAmong(name, "ldr ldp stp eor adrp cbz cbnz bl br blr movk");
  return isOwn ? assembly::clue::strong : 0;
}

inline unsigned weighWord(const assembly::OperandWord& word) {
  if (word.before == '%') return 0;
  // Other targets have these names too, but put a base in parentheses.
  if (word.isNumbered("x") || word.text == "sp")
    return word.before == '[' ? assembly::clue::strong : word.before == '(' ? 0 : assembly::clue::weak;
  const assembly::OperandWord stem{word.before, word.text.substr(0, word.text.find('.')), word.after};
  const bool isVector = stem.isNumbered("v") && (stem.text != word.text || word.text == "v");
  const bool isOwn = isVector || word.isNumbered("w q") || assembly::isAmong(word.text, "xzr wzr");
  return isOwn ? assembly::clue::strong : 0;
}

constexpr assembly::AssemblerInfo assemblerInfo{
    .lineComment = "//",
    .expressionMarks = "#=:",
    .directives = ownDirectives,
    .longestEncoding = 4,
    .macros = predefinedMacros,
    .weighStatement = weighStatement,
    .weighWord = weighWord,
};

}  // namespace usm::aarch64
