#pragma once

#include <deque>
#include <string>
#include <vector>

#include "assembly/syntax/syntax.h"
#include "engine/ir/isa.h"

namespace usm::assembly {

using StatementId = Id<struct StatementTag>;
using LabelId = Id<struct LabelTag>;
using PlaceId = Id<struct PlaceTag>;

// In assembly, a Location is a statement.
inline Location locationOf(StatementId statement) { return {statement.index}; }

// A line that the user wrote.
struct Place {
  uint32_t file = 0;  // in Listing::files
  uint32_t line = 0;
  PlaceId caller;  // the line that invoked the macro in whose body this one stands
};

struct Range {
  uint32_t first = 0;
  uint32_t count = 0;

  template <class T>
  std::span<const T> of(const std::vector<T>& items) const {
    return {items.data() + first, count};
  }
};

// A label in an expression.
struct Reference {
  enum class Kind : uint8_t {
    Address,
    Minuend,     // the `a` of `a - b`, however it is scaled afterwards
    Subtrahend,  // the `b`
  };
  LabelId label;
  Kind kind = Kind::Address;
};

struct Statement {
  enum class Kind : uint8_t {
    Label,
    Instruction,  // also data in a code section that Syntax::readBytes knows
    Data,         // any other directive that emits bytes, but for alignment
    Frame,        // a .cfi_ directive
    End,          // `.size` of `label`, or `.cfi_endproc`
    Other,        // a directive that emits nothing, alignment, or no more than a comment
  };

  std::string_view text;     // expanded and trimmed, with the colon of a label
  std::string_view comment;  // what followed it on its line, with the comment's marks
  PlaceId place;
  LabelId label;     // that it defines or, for an instruction, its direct target if that is just a label
  Range references;  // of an instruction, but for its target, or of data
  Range mentions;
  Range steps;
  uint32_t section = 0;
  Kind kind = Kind::Other;
  Control control;
};

// Any symbol that is not a constant. Each definition of a numeric label is one of its own, and a reference to
// an alias (`.set a, b`) is one to what it stands for.
struct Label {
  std::string_view name;
  StatementId definition;  // none if it is not a label of this file
  bool isGlobal = false;   // or it has a global alias
  bool isWeak = false;
  bool isFunction = false;  // by `.type`
  bool isObject = false;
};

// A section or subsection. Control falls from a statement to the next of the same one.
struct Section {
  std::string_view name;
  bool isCode = false;
  bool isLoaded = true;  // false for debug information and `.eh_frame`, whose references are no uses
};

// A file of assembly with its macros, repetitions, conditions, includes and register aliases expanded.
// Printing each statement's text and comment gives a file that assembles to the same object.
struct Listing {
  std::span<const Mention> mentionsOf(const Statement& statement) const {
    return statement.mentions.of(mentions);
  }
  std::span<const Step> stepsOf(const Statement& statement) const { return statement.steps.of(steps); }
  std::span<const Reference> referencesOf(const Statement& statement) const {
    return statement.references.of(references);
  }
  std::string_view keep(std::string text) { return keptText.emplace_back(std::move(text)); }

  const Isa* isa = nullptr;
  const RegisterFile* registers = nullptr;
  const Syntax* syntax = nullptr;

  IdVector<StatementId, Statement> statements;
  IdVector<LabelId, Label> labels;
  IdVector<PlaceId, Place> places;
  std::vector<Section> sections;
  std::vector<std::string> files;
  std::vector<Mention> mentions;
  std::vector<Step> steps;
  std::vector<Reference> references;
  std::deque<std::string> keptText;
  bool isFromCompiler = false;  // it has an `.ident`
};

// Something to tell the user that does not stop the work.
struct Finding {
  struct Note {
    StatementId statement;
    std::string text;
  };

  bool isError = true;
  StatementId statement;
  std::string text;
  std::vector<Note> notes;
};

}  // namespace usm::assembly
