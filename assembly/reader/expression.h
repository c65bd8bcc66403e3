#pragma once

#include "assembly/reader/symbols.h"

namespace usm::gas {

struct Value {
  enum class Kind : uint8_t {
    Constant,
    Label,    // plus `number`
    Here,     // `.`, plus `number`
    Unknown,  // only the assembler or the linker can tell
  };

  bool isConstant() const { return kind == Kind::Constant; }
  bool isExactly(Kind base) const { return kind == base && number == 0; }

  Kind kind = Kind::Constant;
  LabelId label;
  int64_t number = 0;
};

struct ExpressionContext {
  Symbols& symbols;
  StatementId statement;  // which gives the symbols their meanings
  // Receives the labels. Without it the file is still being read, and what is not yet defined is Unknown.
  std::vector<assembly::Reference>* references = nullptr;
};

// With the operators and precedence of the GNU assembler, in 64 bits.
Value evaluate(std::string_view expression, const ExpressionContext& context);

}  // namespace usm::gas
