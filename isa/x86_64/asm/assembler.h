#pragma once

#include "assembly/syntax/assembler_info.h"
#include "assembly/syntax/operand_text.h"

// What is particular to the GNU assembler for x86_64, and how to tell a file that is written for it.
namespace usm::x86_64 {

using DirectiveKind = assembly::Directive::Kind;

constexpr assembly::DirectiveRow ownDirectives[] = {
    {{DirectiveKind::Integers, 2}, ".word"},
    {{DirectiveKind::Integers, 4}, ".slong"},
    {{DirectiveKind::Bytes}, ".tfloat .hfloat"},
    {{DirectiveKind::Common}, ".largecomm"},
    {{.kind = DirectiveKind::Inert, .refusedOperand = "noprefix"}, ".att_syntax"},
    {{DirectiveKind::Inert}, ".arch .code64 .att_mnemonic"},
    {{DirectiveKind::Refused}, ".intel_syntax .intel_mnemonic .code16 .code16gcc .code32"},
};

constexpr std::string_view predefinedMacros[] = {"__x86_64__=1"};

inline bool isRegisterValue(std::string_view value) {
  return value.starts_with('%') && (value.find('(') == value.npos || value.starts_with("%st("));
}

inline unsigned weighStatement(std::string_view name, std::string_view /*operands*/) {
  const bool isOwn = assembly::isAmong(name, ".code64 .code32 .code16 .intel_syntax .att_syntax");
  return isOwn ? assembly::clue::decisive : 0;
}

// On other targets, a `%` starts a relocation operator with its operand in parentheses.
inline unsigned weighWord(const assembly::OperandWord& word) {
  const bool isRegister = word.before == '%' && word.text.size() <= std::string_view("xmm15").size() &&
                          (!word.after.starts_with('(') || word.text == "st");
  return isRegister ? assembly::clue::strong : 0;
}

constexpr assembly::AssemblerInfo assemblerInfo{
    .lineComment = "#",
    .wordCharacters = "*%-([{}",
    .directives = ownDirectives,
    .longestEncoding = 15,
    .isRegisterValue = isRegisterValue,
    .macros = predefinedMacros,
    .weighStatement = weighStatement,
    .weighWord = weighWord,
};

}  // namespace usm::x86_64
