// The syntax is in the rustc book, under "Command-line Arguments".
#include "tools/rustc/rustc_command.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "tools/rustc/files.h"

namespace usm::rustc {
namespace {

struct Spelling {
  char letter;
  std::string_view word;
  bool takesValue = true;
};

// clang-format off
constexpr Spelling spellings[] = {
    {'g', "", false}, {'O', "", false}, {'h', "help", false}, {'v', "verbose", false}, {'V', "version", false},
    {0, "test", false}, {'C', "codegen"}, {'Z', ""}, {'L', ""}, {'l', ""}, {'o', ""}, {'A', "allow"}, {'W', "warn"},
    {'D', "deny"}, {'F', "forbid"}, {0, "force-warn"}, {0, "cap-lints"}, {0, "cfg"}, {0, "check-cfg"}, {0, "color"},
    {0, "crate-name"}, {0, "crate-type"}, {0, "diagnostic-width"}, {0, "edition"}, {0, "emit"}, {0, "error-format"},
    {0, "explain"}, {0, "extern"}, {0, "json"}, {0, "out-dir"}, {0, "print"}, {0, "remap-path-prefix"},
    {0, "remap-path-scope"}, {0, "sysroot"}, {0, "target"}};
// clang-format on

std::string nameOf(const Spelling& spelling) {
  return spelling.word.empty() ? std::string{'-', spelling.letter} : "--" + std::string(spelling.word);
}

}  // namespace

RustcCommand::Option RustcCommand::Option::split(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == text.npos) return {text};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

RustcCommand::RustcCommand(const Words& words) {
  const bool hasInnerWrapper = words.size() > 1 && std::filesystem::path(words[1]).filename() == "rustc";
  program.assign(words.begin(), words.begin() + (hasInnerWrapper ? 2 : 1));
  if (words.size() > program.size() && words[program.size()].starts_with('+'))
    program.push_back(words[program.size()]);
  const Words arguments = expand(words.begin() + std::ssize(program), words.end());
  for (auto word = arguments.begin(); word != arguments.end() && unreadable.empty(); ++word) {
    const auto take = [&](const Spelling* spelling, std::optional<std::string> value) {
      const bool isKnown = spelling != std::end(spellings);
      if (isKnown && spelling->takesValue && !value && word + 1 != arguments.end()) value = *++word;
      if (!isKnown || spelling->takesValue != value.has_value()) {
        unreadable = *word;
      } else {
        add(nameOf(*spelling), std::move(value));
      }
    };
    if (*word == "--") {
      inputs.insert(inputs.end(), word + 1, arguments.end());
      break;
    }
    if (word->starts_with("--")) {
      const Option option = Option::split(word->substr(2));
      take(std::ranges::find(spellings, option.name, &Spelling::word), option.value);
    } else if (word->size() < 2 || word->front() != '-') {
      inputs.push_back(*word);
    } else {
      for (std::string rest = word->substr(1); !rest.empty();) {
        const Spelling* const spelling = std::ranges::find(spellings, rest.front(), &Spelling::letter);
        rest.erase(0, 1);
        const bool endsInValue = spelling != std::end(spellings) && spelling->takesValue && !rest.empty();
        take(spelling, endsInValue ? std::optional(std::exchange(rest, {})) : std::nullopt);
      }
    }
  }
}

// @FILE stands for the lines of the file, in which @ means nothing.
Words RustcCommand::expand(Words::const_iterator word, Words::const_iterator end) {
  Words arguments;
  for (; word != end; ++word) {
    if (!word->starts_with('@')) {
      arguments.push_back(*word);
      continue;
    }
    hadArgumentFile_ = true;
    std::ifstream file(word->substr(1));
    if (!file) unreadable = *word;
    for (std::string line; std::getline(file, line); arguments.push_back(line)) {
      if (line.ends_with('\r')) line.pop_back();
    }
  }
  return arguments;
}

void RustcCommand::add(std::string name, std::optional<std::string> value) {
  if (name == "-O") return options.push_back({"-Copt-level", "3"});
  if (name == "-g") return options.push_back({"-Cdebuginfo", "2"});
  if (name != "--codegen" && name != "-Z") return options.push_back({std::move(name), std::move(value)});
  Option option = Option::split(*value);
  std::ranges::replace(option.name, '_', '-');
  options.push_back({(name == "-Z" ? "-Z" : "-C") + option.name, option.value});
}

bool RustcCommand::has(std::string_view name) const {
  return std::ranges::find(options, name, &Option::name) != options.end();
}

std::string RustcCommand::valueOf(std::string_view name, std::string_view byDefault) const {
  const auto last = std::ranges::find(options.rbegin(), options.rend(), name, &Option::name);
  return last != options.rend() ? last->value.value_or("") : std::string(byDefault);
}

Words RustcCommand::listOf(std::string_view name) const {
  Words list;
  for (const Option& option : options) {
    if (option.name != name) continue;
    std::istringstream items(option.value.value_or(""));
    for (std::string item; std::getline(items, item, ',');) list.push_back(item);
  }
  return list;
}

void RustcCommand::remove(std::string_view name) {
  std::erase_if(options, [&](const Option& it) { return it.name == name; });
}

void RustcCommand::set(std::string_view name, std::optional<std::string> value) {
  remove(name);
  options.push_back({std::string(name), std::move(value)});
}

Words RustcCommand::words(const std::filesystem::path& scratch) const {
  Words arguments;
  for (const auto& [name, value] : options) {
    const bool isLetter = name.size() == 2;
    arguments.push_back(value && !isLetter ? name + '=' + *value : name);
    if (value && isLetter) arguments.push_back(*value);
  }
  if (std::ranges::any_of(inputs, [](auto& it) { return it.starts_with('-'); })) arguments.emplace_back("--");
  arguments.insert(arguments.end(), inputs.begin(), inputs.end());

  Words all = program;
  if (hadArgumentFile_ &&
      std::ranges::none_of(arguments, [](auto& it) { return it.find('\n') != it.npos; })) {
    std::string lines;
    for (const std::string& argument : arguments) lines += argument + '\n';
    writeFile(scratch / "arguments", std::move(lines));
    arguments = {'@' + (scratch / "arguments").string()};
  }
  all.insert(all.end(), arguments.begin(), arguments.end());
  return all;
}

bool isOff(const std::optional<std::string>& value) {
  return value == "n" || value == "no" || value == "off" || value == "false";
}

}  // namespace usm::rustc
