#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace usm::assembly {

// What a directive of the GNU assembler means to the reader.
struct Directive {
  enum class Kind : uint8_t {
    // Conditions, which are also looked at in text that is skipped.
    If,
    ElseIf,
    Else,
    EndIf,
    // The others that expansion consumes.
    Macro,
    EndMacro,
    ExitMacro,
    PurgeMacro,
    Repeat,
    RepeatForEach,
    RepeatForCharacters,
    EndRepeat,
    Include,
    Error,
    End,
    // Those that reach the listing.
    Set,
    SetOnce,
    SetFormula,
    ForgetAlias,
    NamedSection,  // the directive is the section's name
    Section,
    PushSection,
    PopSection,
    PreviousSection,
    Subsection,
    Global,
    Weak,
    Type,
    Size,
    Common,
    Ident,
    DescriptorCall,  // the next instruction calls a TLS descriptor
    Integers,
    Bytes,  // data that holds no address
    Frame,
    EndFrame,
    Instruction,
    Inert,
    Refused,
  };
  // What an If asks.
  enum class Test : uint8_t { Nonzero, Negative, Positive, Defined, Blank, SameText, SameString };
  // The size of Integers that have none of their own.
  static constexpr uint8_t variableSize = 0;

  bool isCondition() const { return kind <= Kind::EndIf; }

  Kind kind;
  uint8_t size = 0;  // of each of its Integers
  Test test = Test::Nonzero;
  bool isNegated = false;
  std::string_view refusedOperand;  // with which an Inert directive is not supported
};

struct DirectiveRow {
  Directive directive;
  std::string_view names;  // in lower case, with their dots, and a blank between them
};

// How strongly something in a file suggests a target. A symbol may be spelled like a register of another
// ISA, so no single word decides: the weights are added up.
namespace clue {
constexpr unsigned weak = 1;  // fits several targets, but is more usual on this one
constexpr unsigned fair = 4;  // a register's name that is also a likely symbol
constexpr unsigned strong = 8;
constexpr unsigned decisive =
    256 * strong;  // a sum that ends the search, so that a long file is not all read
}  // namespace clue

// A name among the operands of a statement.
struct OperandWord {
  // Whether it is one of the blank-separated `prefixes`, and then a number or the name of a virtual register.
  bool isNumbered(std::string_view prefixes) const;

  char before;
  std::string_view text;   // in lower case
  std::string_view after;  // the rest of the statement
};

// How the GNU assembler for one target differs from those for others.
struct AssemblerInfo {
  // The mark of a comment. `//`, and `#` at the start of a statement, are marks on every target.
  std::string_view lineComment;
  // What counts as part of a word, besides a name's characters, when a macro's arguments are split at blanks.
  std::string_view wordCharacters;
  // After one of these an operand goes on as an expression, in which an alias of `.req` is not replaced.
  std::string_view expressionMarks;
  std::span<const DirectiveRow> directives;  // besides those of all targets. One of them is `.word`
  size_t longestEncoding = 0;                // in bytes, of what Syntax::disassemble may be given
  // Optional: whether `.set name, value` gives a register another name.
  bool (*isRegisterValue)(std::string_view value) = nullptr;

  std::span<const std::string_view> options;  // that gcc gives the assembler
  std::span<const std::string_view> macros;   // NAME=VALUE: what gcc predefines to name the target

  // Optional: the weights of clues, for a file whose target is not given.
  unsigned (*weighStatement)(std::string_view name, std::string_view operands) = nullptr;
  unsigned (*weighWord)(const OperandWord& word) = nullptr;
};

}  // namespace usm::assembly
