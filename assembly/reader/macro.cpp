#include "assembly/reader/macro.h"

#include "assembly/reader/limits.h"
#include "engine/support/error.h"

namespace usm::gas {
namespace {

void skipSeparator(std::string_view& text) {
  text = trim(text);
  if (text.starts_with(',')) text.remove_prefix(1);
}

std::string takeQuotedArgument(std::string_view& text) {
  std::string value;
  while (true) {
    const size_t length = lengthOfString(text);
    const std::string_view inside = text.substr(1, length - 2);
    for (size_t i = 0; i < inside.size(); i++) {
      if (inside[i] == '\\' && inside[++i] != '"') value += '\\';
      value += inside[i];
    }
    text.remove_prefix(length);
    if (!text.starts_with('"')) return value;
    value += '"';
  }
}

// A comma ends an argument even inside parentheses, where a blank does not.
std::string takeArgument(std::string_view& text) {
  if (text.starts_with('"')) return takeQuotedArgument(text);
  size_t length = 0;
  for (int depth = 0; length < text.size() && text[length] != ',' && (text[length] != ' ' || depth > 0);) {
    const char c = text[length];
    depth += (c == '(' || c == '[') - (depth > 0 && (c == ')' || c == ']'));
    length += c == '"'    ? lengthOfString(text.substr(length))
              : c == '\'' ? lengthOfCharacter(text.substr(length))
                          : 1;
  }
  std::string value(text.substr(0, length));
  text.remove_prefix(length);
  return value;
}

}  // namespace

void failForExpansionSize() {
  fail({}, "macros, repetitions and includes expand to more than {} statements or {} MiB",
       mostExpandedStatements, mostExpandedBytes >> 20);
}

std::string squeezed(std::string_view text, std::string_view wordCharacters) {
  std::string result;
  bool followsWord = false;
  bool followsBlank = false;
  while (!text.empty()) {
    const char c = text[0];
    const size_t whole = c == '"'    ? lengthOfString(text)
                         : c == '\'' ? lengthOfCharacter(text)
                                     : (followsWord && !followsBlank ? matchVirtualName(text) : 0);
    const size_t length = std::max<size_t>(whole, 1);
    if (!isSpace(c)) {
      const bool isWord = whole != 0 || isInName(c) || wordCharacters.find(c) != text.npos;
      if (followsWord && followsBlank && (isWord || c == '\\')) result += ' ';
      result += text.substr(0, length);
      followsWord = isWord;
    }
    followsBlank = isSpace(c);
    text.remove_prefix(length);
  }
  return result;
}

std::vector<std::string> splitArguments(std::string_view text) {
  std::vector<std::string> arguments;
  for (; !text.empty(); skipSeparator(text)) arguments.push_back(takeArgument(text));
  return arguments;
}

std::string Bindings::substitute(std::string_view text, size_t room) const {
  std::string result;
  for (size_t mark = 0; (mark = text.find_first_of("\\&")) != text.npos;) {
    const bool isBackslash = text[mark] == '\\';
    const std::string_view before = text.substr(0, mark + 1);
    text.remove_prefix(before.size());
    result += before.substr(0, mark);
    const std::string_view name = leadingName(text);
    if (const auto found = positions->find(name); found != positions->end()) {
      result += values[found->second];
      text.remove_prefix(name.size());
      if (!isBackslash && text.starts_with('&')) text.remove_prefix(1);
    } else if (isBackslash && text.starts_with('@')) {
      result += std::to_string(invocation);
      text.remove_prefix(1);
    } else if (isBackslash && text.starts_with('(')) {
      const size_t end = text.find(')');
      if (end == text.npos) fail({}, "'\\(' has no ')'");
      result += text.substr(1, end - 1);
      text.remove_prefix(end + 1);
    } else {
      result += before.back();
    }
    if (result.size() > room) failForExpansionSize();
  }
  return result += text;
}

Macro::Macro(std::string_view name, std::string parameters, std::vector<Piece> body)
    : name_(name), parameterText_(std::move(parameters)), body_(std::move(body)) {
  for (std::string_view text = parameterText_; !text.empty(); skipSeparator(text)) {
    if (!parameters_.empty() && parameters_.back().takesRest) {
      fail({}, "the :vararg parameter of the macro '{}' is not its last", name_);
    }
    const Parameter& parameter = parameters_.emplace_back(takeParameter(text));
    if (!positions_.emplace(parameter.name, positions_.size()).second) {
      fail({}, "the macro '{}' has two parameters named '{}'", name_, parameter.name);
    }
  }
}

Macro::Parameter Macro::takeParameter(std::string_view& text) const {
  Parameter parameter{.name = leadingName(text)};
  if (parameter.name.empty() || isDecimal(text[0])) {
    fail({}, "expected a parameter of the macro '{}', not '{}'", name_, text);
  }
  text.remove_prefix(parameter.name.size());
  if (text.starts_with(':')) {
    const std::string_view qualifier = leadingName(text.substr(1));
    parameter.isRequired = qualifier == "req";
    parameter.takesRest = qualifier == "vararg";
    if (!parameter.isRequired && !parameter.takesRest) {
      fail({}, "unknown qualifier ':{}': use :req or :vararg", qualifier);
    }
    text.remove_prefix(1 + qualifier.size());
  }
  if (text.starts_with('=')) {
    text.remove_prefix(1);
    parameter.defaultValue = takeArgument(text);
  }
  return parameter;
}

Bindings Macro::bind(std::string_view arguments) const {
  Bindings bindings{.positions = &positions_, .values = std::vector<std::string>(parameters_.size())};
  for (size_t next = 0; !arguments.empty(); skipSeparator(arguments)) {
    const std::string_view name = leadingName(arguments);
    const std::string_view after = arguments.substr(name.size());
    if (!name.empty() && after.starts_with('=') && !after.starts_with("==")) {
      const auto found = positions_.find(name);
      if (found == positions_.end()) fail({}, "the macro '{}' has no parameter named '{}'", name_, name);
      arguments = after.substr(1);
      bindings.values[found->second] = takeArgument(arguments);
    } else if (next == parameters_.size()) {
      fail({}, "too many arguments for the macro '{}', which takes {}", name_, parameters_.size());
    } else {
      bindings.values[next] =
          parameters_[next].takesRest ? std::string(std::exchange(arguments, {})) : takeArgument(arguments);
      next++;
    }
  }
  for (size_t i = 0; i < parameters_.size(); i++) {
    if (!bindings.values[i].empty()) continue;
    if (parameters_[i].isRequired)
      fail({}, "the macro '{}' needs a value for '{}'", name_, parameters_[i].name);
    bindings.values[i] = parameters_[i].defaultValue;
  }
  return bindings;
}

}  // namespace usm::gas
