#pragma once

#include <cstdint>
#include <string_view>

namespace usm::gas {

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
    DescriptorCall,
    Integers,
    Bytes,  // data that holds no address
    Frame,
    EndFrame,
    Instruction,
    AttSyntax,
    Inert,
    Refused,
  };
  // What an If asks.
  enum class Test : uint8_t { Nonzero, Negative, Positive, Defined, Blank, SameText, SameString };
  // Sizes of Integers that are not a number of bytes.
  static constexpr uint8_t targetWord = 0xFF;
  static constexpr uint8_t variableSize = 0;

  bool isCondition() const { return kind <= Kind::EndIf; }

  Kind kind;
  uint8_t size = 0;
  Test test = Test::Nonzero;
  bool isNegated = false;
};

// By its name, with the dot, in any case. Null if there is none.
const Directive* findDirective(std::string_view name);

}  // namespace usm::gas
