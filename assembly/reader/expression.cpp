#include "assembly/reader/expression.h"

#include <algorithm>
#include <charconv>

#include "assembly/reader/limits.h"

namespace usm::gas {
namespace {

using assembly::Reference;
using Kind = Value::Kind;

constexpr Value unknown{.kind = Kind::Unknown};
constexpr Value constant(uint64_t bits) { return {.number = static_cast<int64_t>(bits)}; }
constexpr Value comparison(bool holds) { return {.number = holds ? -1 : 0}; }

struct Operator {
  std::string_view text;
  int rank;
  Value (*apply)(uint64_t, uint64_t);
};

Value divide(uint64_t left, uint64_t right, bool wantsRemainder) {
  if (right == 0) fail({}, "division by zero");
  if (right == UINT64_MAX) return constant(wantsRemainder ? 0 : -left);
  const auto a = static_cast<int64_t>(left);
  const auto b = static_cast<int64_t>(right);
  return {.number = wantsRemainder ? a % b : a / b};
}

constexpr bool isLess(uint64_t a, uint64_t b) { return static_cast<int64_t>(a) < static_cast<int64_t>(b); }

// Those of two characters come before their prefixes.
constexpr Operator operators[] = {
    {"+", 4, [](uint64_t a, uint64_t b) { return constant(a + b); }},
    {"-", 4, [](uint64_t a, uint64_t b) { return constant(a - b); }},
    {"*", 6, [](uint64_t a, uint64_t b) { return constant(a * b); }},
    {"/", 6, [](uint64_t a, uint64_t b) { return divide(a, b, false); }},
    {"%", 6, [](uint64_t a, uint64_t b) { return divide(a, b, true); }},
    {"<<", 6, [](uint64_t a, uint64_t b) { return constant(b < 64 ? a << b : 0); }},
    {">>", 6, [](uint64_t a, uint64_t b) { return constant(b < 64 ? a >> b : 0); }},
    {"==", 3, [](uint64_t a, uint64_t b) { return comparison(a == b); }},
    {"!=", 3, [](uint64_t a, uint64_t b) { return comparison(a != b); }},
    {"<>", 3, [](uint64_t a, uint64_t b) { return comparison(a != b); }},
    {"<=", 3, [](uint64_t a, uint64_t b) { return comparison(!isLess(b, a)); }},
    {">=", 3, [](uint64_t a, uint64_t b) { return comparison(!isLess(a, b)); }},
    {"<", 3, [](uint64_t a, uint64_t b) { return comparison(isLess(a, b)); }},
    {">", 3, [](uint64_t a, uint64_t b) { return comparison(isLess(b, a)); }},
    {"&&", 2, [](uint64_t a, uint64_t b) { return constant(a != 0 && b != 0); }},
    {"||", 1, [](uint64_t a, uint64_t b) { return constant(a != 0 || b != 0); }},
    {"|", 5, [](uint64_t a, uint64_t b) { return constant(a | b); }},
    {"&", 5, [](uint64_t a, uint64_t b) { return constant(a & b); }},
    {"^", 5, [](uint64_t a, uint64_t b) { return constant(a ^ b); }},
    {"!!", 5, [](uint64_t a, uint64_t b) { return constant(a ^ b); }},
    {"!", 5, [](uint64_t a, uint64_t b) { return constant(a | ~b); }},
};

struct Effort {
  unsigned depth = 0;
  size_t bytesFollowed = 0;
};

// Precedence climbing. The labels of a subexpression are the references added since it began.
class Parser {
 public:
  Parser(std::string_view text, const ExpressionContext& context, Effort& effort)
      : whole_(text), rest_(text), context_(context), effort_(effort) {}

  Value parseAll() {
    const Value value = parseBinary(0);
    if (!rest_.empty()) failToParse();
    return value;
  }

 private:
  [[noreturn]] void failToParse() const {
    if (trim(whole_).empty()) fail({}, "an expression is missing");
    if (rest_.empty()) fail({}, "the expression '{}' is not complete", whole_);
    if (rest_ == whole_) fail({}, "expected an expression, not '{}'", whole_);
    fail({}, "unexpected '{}' in the expression '{}'", rest_, whole_);
  }

  void skip(size_t count) {
    rest_.remove_prefix(count);
    while (!rest_.empty() && isSpace(rest_[0])) rest_.remove_prefix(1);
  }

  size_t referenceCount() const { return context_.references != nullptr ? context_.references->size() : 0; }

  const Operator* peekOperator() const {
    if (rest_.empty()) return nullptr;
    const auto* const found =
        std::ranges::find_if(operators, [&](const Operator& known) { return rest_.starts_with(known.text); });
    return found == std::end(operators) ? nullptr : found;
  }

  Value parseBinary(int rankToBeat) {
    size_t unmarked = referenceCount();
    Value left = parseUnary();
    for (const Operator* next = nullptr; (next = peekOperator()) != nullptr && next->rank > rankToBeat;) {
      skip(next->text.size());
      const size_t rightStart = referenceCount();
      const Value right = parseBinary(next->rank);
      if (next->text == "-" && referenceCount() > rightStart) {
        mark(unmarked, rightStart, Reference::Kind::Minuend);
        unmarked = referenceCount();
        mark(rightStart, unmarked, Reference::Kind::Subtrahend);
      }
      left = combine(left, *next, right);
    }
    return left;
  }

  void mark(size_t first, size_t end, Reference::Kind kind) const {
    for (size_t i = first; i < end; i++) {
      Reference& reference = (*context_.references)[i];
      if (reference.kind == Reference::Kind::Address) reference.kind = kind;
    }
  }

  static Value combine(Value left, const Operator& operation, Value right) {
    const bool isSum = operation.text == "+";
    if (isSum && left.isConstant()) std::swap(left, right);
    const bool keepsBase = left.isConstant() || isSum || operation.text == "-";
    if (!right.isConstant() || !keepsBase) return unknown;
    left.number =
        operation.apply(static_cast<uint64_t>(left.number), static_cast<uint64_t>(right.number)).number;
    return left;
  }

  Value parseUnary() {
    if (++effort_.depth > deepestExpression) {
      fail({}, "an expression is nested more than {} deep, or a symbol is defined by itself",
           deepestExpression);
    }
    skip(0);
    if (rest_.empty()) failToParse();
    const Value value = parseOperand(rest_[0]);
    effort_.depth--;
    return value;
  }

  Value parseOperand(char first) {
    if (isDecimal(first)) return parseNumber();
    if (first == '"' || isInName(first)) return parseSymbol();
    if (first == '\'') return parseCharacter();
    if (first == '(' || first == '[') return parseGroup(first == '(' ? ')' : ']');
    if (first == '%') return parseRelocation();
    if (first != '-' && first != '+' && first != '~' && first != '!') failToParse();
    skip(1);
    const Value operand = parseUnary();
    if (first == '+') return operand;
    if (!operand.isConstant()) return unknown;
    const auto bits = static_cast<uint64_t>(operand.number);
    return constant(first == '-' ? -bits : first == '~' ? ~bits : bits == 0);
  }

  Value parseGroup(char closer) {
    skip(1);
    const Value value = parseBinary(0);
    if (!rest_.starts_with(closer)) failToParse();
    skip(1);
    return value;
  }

  // As in `%dtprel(x)`.
  Value parseRelocation() {
    const size_t length = 1 + leadingName(rest_.substr(1)).size();
    if (length == 1 || !rest_.substr(length).starts_with('(')) failToParse();
    skip(length);
    parseGroup(')');
    return unknown;
  }

  Value parseCharacter() {
    const size_t length = lengthOfCharacter(rest_);
    if (length < 2) failToParse();
    const std::string bytes = unescaped(rest_.substr(1, rest_[1] == '\\' ? 2 : 1));
    skip(length);
    return constant(static_cast<uint8_t>(bytes[0]));
  }

  Value parseNumber() {
    const std::string_view word = leadingName(rest_);
    const std::string_view front = word.substr(0, word.size() - 1);
    if ((word.back() == 'f' || word.back() == 'b') && std::ranges::all_of(front, isDecimal)) {
      skip(word.size());
      return numericLabel(withoutLeadingZeros(front), word.back() == 'f');
    }
    const int mark = word.size() > 1 && word[0] == '0' ? word[1] | 0x20 : 0;
    const int base = mark == 'x' ? 16 : mark == 'b' ? 2 : mark != 0 ? 8 : 10;
    const char* const digits = word.begin() + (base == 16 || base == 2 ? 2 : 0);
    uint64_t bits = 0;
    const auto [end, error] = std::from_chars(digits, word.end(), bits, base);
    if (end == digits || std::string_view(end, word.end()).find_first_not_of("uUlL") != word.npos) {
      return parseFloat(word);
    }
    skip(word.size());
    return error == std::errc() ? constant(bits) : unknown;
  }

  Value parseFloat(std::string_view word) {
    double number = 0;
    const char* const end = std::from_chars(rest_.begin(), rest_.end(), number).ptr;
    if (end < word.end() || std::ranges::all_of(word, isDecimal)) fail({}, "'{}' is not a number", word);
    skip(static_cast<size_t>(end - rest_.begin()));
    return unknown;
  }

  Value numericLabel(std::string_view digits, bool isForward) const {
    if (context_.references == nullptr) return unknown;
    const Symbol* const symbol = context_.symbols.find(digits);
    const size_t before = symbol != nullptr ? symbol->countBefore(context_.statement) : 0;
    if (symbol == nullptr || before == (isForward ? symbol->definitions.size() : 0)) {
      fail({}, "there is no label '{}:' {} this line", digits, isForward ? "after" : "before");
    }
    return address(symbol->definitions[isForward ? before : before - 1].label);
  }

  Value parseSymbol() {
    const std::string_view word =
        rest_[0] == '"' ? rest_.substr(0, lengthOfString(rest_)) : leadingName(rest_);
    skip(word.size());
    const Value value = word == "." ? Value{.kind = Kind::Here} : valueOf(unquoted(word));
    if (!rest_.starts_with('@')) return value;
    skip(1 + leadingName(rest_.substr(1)).size());
    return unknown;
  }

  Value valueOf(std::string_view name) {
    Symbol& symbol = context_.symbols[name];
    // Another file may replace a weak alias.
    if (symbol.definitions.empty() || context_.symbols.isWeak(symbol)) {
      return context_.references == nullptr ? unknown : address(context_.symbols.labelOf(symbol, name));
    }
    const Definition definition = symbol.definitionAt(context_.statement);
    if (definition.kind == Definition::Kind::Constant) return {.number = definition.number};
    if (definition.kind == Definition::Kind::Label) return address(definition.label);
    effort_.bytesFollowed += definition.text.size();
    if (effort_.bytesFollowed > mostBytesFollowed) {
      fail({}, "an expression goes through more than {} bytes of symbols' definitions", mostBytesFollowed);
    }
    ExpressionContext inner = context_;
    if (definition.kind == Definition::Kind::Expression) inner.statement = definition.statement;
    const Value value = Parser(definition.text, inner, effort_).parseAll();
    return value.kind == Kind::Here ? unknown : value;
  }

  Value address(LabelId label) const {
    if (context_.references != nullptr) context_.references->push_back({.label = label});
    return {.kind = Kind::Label, .label = label};
  }

  const std::string_view whole_;
  std::string_view rest_;
  const ExpressionContext& context_;
  Effort& effort_;
};

}  // namespace

Value evaluate(std::string_view expression, const ExpressionContext& context) {
  // Most are small decimal numbers.
  if (int64_t number = 0;
      expression.size() < 18 && !expression.empty() &&
      std::from_chars(expression.begin(), expression.end(), number).ptr == expression.end() &&
      (number == 0 || expression[expression[0] == '-' ? 1 : 0] != '0')) {
    return {.number = number};
  }
  Effort effort;
  return Parser(expression, context, effort).parseAll();
}

}  // namespace usm::gas
