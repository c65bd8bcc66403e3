#pragma once

#include <cstdint>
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

}  // namespace usm::assembly
