#include "tools/testing/test_case.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <functional>
#include <set>

#include "driver/errors.h"
#include "engine/support/characters.h"
#include "tools/testing/yaml_limits.h"

namespace usm::target_tests {
namespace {

using YAML::Node;

void require(bool holds, const Node& node, std::string_view cause) {
  if (!holds) fail(locationOf(node.Mark()), "{}", cause);
}

struct Key {
  std::string_view name;
  std::function<void(const Node&)> read;
  bool isRequired = false;
};
constexpr bool required = true;

void forEachEntry(const Node& map, std::string_view what,
                  const std::function<void(const Node& key, const Node& value)>& visit) {
  require(map.IsMap() && map.size() > 0, map, fmt::format("expected {}", what));
  std::set<std::string> seen;
  for (const auto& entry : map) {
    const std::string& name = entry.first.Scalar();
    require(seen.insert(name).second, entry.first, fmt::format("the key '{}' is repeated", name));
    require(!entry.second.IsNull(), entry.first, fmt::format("the key '{}' has no value", name));
    visit(entry.first, entry.second);
  }
}

void readKeys(const Node& map, std::string_view what, std::initializer_list<Key> keys) {
  std::vector<std::string_view> names;
  for (const Key& key : keys) names.push_back(key.name);
  const std::string description = fmt::format("{}, whose keys are {}", what, fmt::join(names, ", "));
  forEachEntry(map, description, [&](const Node& name, const Node& value) {
    const Key* key = std::ranges::find(keys, name.Scalar(), &Key::name);
    require(key != keys.end(), name, fmt::format("unknown key '{}' in {}", name.Scalar(), description));
    key->read(value);
  });
  for (const Key& key : keys) {
    require(!key.isRequired || map[std::string(key.name)].IsDefined(), map,
            fmt::format("{} needs the key '{}'", what, key.name));
  }
}

std::string readString(const Node& node) {
  require(node.IsScalar(), node, "expected a string or a number");
  return node.Scalar();
}

int readInteger(const Node& node, int least, int most) {
  const std::string text = readString(node);
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  require(error == std::errc() && *end == '\0' && value >= least && value <= most, node,
          fmt::format("expected an integer from {} to {}", least, most));
  return value;
}

template <class Item>
std::vector<Item> readList(const Node& node, Item (*readItem)(const Node&), bool mayBeEmpty = false) {
  require(node.IsSequence(), node, "expected a list");
  require(mayBeEmpty || node.size() > 0, node, "this list may not be empty");
  std::vector<Item> items;
  for (const Node& item : node) items.push_back(readItem(item));
  return items;
}

std::string readFragment(const Node& node) {
  const std::vector<std::string> lines = significantLines(readString(node));
  require(lines.size() == 1, node, "expected one line, or a part of one");
  return lines[0];
}

ExpectedText readText(const Node& node) {
  ExpectedText text;
  if (node.IsScalar()) {
    text.whole = significantLines(node.Scalar());
  } else {
    readKeys(node, "a text",
             {{"lines", [&](const Node& value) { text.inOrder = readList(value, readFragment); }},
              {"absent", [&](const Node& value) { text.absent = readList(value, readFragment); }}});
  }
  return text;
}

std::vector<std::string> readResults(const Node& node) {
  return node.IsSequence() ? readList(node, readString) : std::vector{readString(node)};
}

Call readCall(const Node& node) {
  Call call;
  readKeys(node, "a call",
           {{"function", [&](const Node& value) { call.function = readString(value); }, required},
            {"arguments", [&](const Node& value) { call.arguments = readList(value, readString, true); }},
            {"result", [&](const Node& value) { call.results = readResults(value); }}});
  return call;
}

ExpectedError readError(const Node& node) {
  ExpectedError error;
  readKeys(node, "an error",
           {{"line", [&](const Node& value) { error.line = readInteger(value, 1, INT32_MAX); }, required},
            {"column", [&](const Node& value) { error.column = readInteger(value, 1, INT32_MAX); }},
            {"text", [&](const Node& value) { error.text = readString(value); }, required}});
  return error;
}

std::map<std::string, ExpectedText> readAssembly(const Node& node) {
  std::map<std::string, ExpectedText> texts;
  forEachEntry(node, "a map from targets to texts", [&](const Node& target, const Node& text) {
    require(!text.IsSequence(), target, "expected a map from targets to texts");
    texts[readString(target)] = readText(text);
  });
  return texts;
}

std::map<std::string, std::string> readCpus(const Node& node) {
  if (node.IsScalar()) return {{"", node.Scalar()}};
  std::map<std::string, std::string> cpus;
  forEachEntry(node, "a CPU, or a map from targets to CPUs",
               [&](const Node& target, const Node& cpu) { cpus[readString(target)] = readString(cpu); });
  return cpus;
}

void checkExpectations(const TestCase& test, const Node& node) {
  const bool expectsCode = test.ssa || !test.assembly.empty() || test.runsCode();
  require(expectsCode || test.error, node,
          "this case expects nothing: give it ssa, assembly, calls, output, status or error");
  require(!expectsCode || !test.error, node, "a case that expects an error can expect nothing else");
  require(test.calls.empty() || !test.status, node, "'status' is that of main, and cannot go with 'calls'");
  for (const auto& [target, text] : test.assembly) {
    require(test.appliesTo(target), node["assembly"], fmt::format("'{}' is not among the targets", target));
  }
}

TestCase readCase(const Node& node) {
  TestCase test;
  readKeys(node, "a case",
           {{"name", [&](const Node& value) { test.name = readFragment(value); }, required},
            {"source", [&](const Node& value) { test.source = readString(value); }, required},
            {"language", [&](const Node& value) { test.language = readString(value); }},
            {"passes", [&](const Node& value) { test.passes = readString(value); }},
            {"targets", [&](const Node& value) { test.targets = readList(value, readString); }},
            {"cpu", [&](const Node& value) { test.cpus = readCpus(value); }},
            {"ssa", [&](const Node& value) { test.ssa = readText(value); }},
            {"assembly", [&](const Node& value) { test.assembly = readAssembly(value); }},
            {"calls", [&](const Node& value) { test.calls = readList(value, readCall); }},
            {"output", [&](const Node& value) { test.output = readString(value); }},
            {"status", [&](const Node& value) { test.status = readInteger(value, 0, 255); }},
            {"error", [&](const Node& value) { test.error = readError(value); }},
            {"not-interpreted", [&](const Node& value) { test.whyNotInterpreted = readFragment(value); }}});
  checkExpectations(test, node);
  return test;
}

std::vector<TestCase> readCases(const Source& file) {
  const std::string text(file.text());
  checkYamlLimits(text);
  const Node list = YAML::Load(text);
  require(list.IsSequence() && list.size() > 0, list, "expected a list of cases");

  std::vector<TestCase> tests;
  std::set<std::string> names;
  for (const Node& node : list) {
    TestCase& test = tests.emplace_back(readCase(node));
    test.place = fmt::format("{}:{}", file.name(), node.Mark().line + 1);
    require(names.insert(test.name).second, node, fmt::format("another case is named '{}'", test.name));
  }
  return tests;
}

// Only where it is a word of its own, which it is not in a triple.
void rename(std::string& text, const std::string& from, const std::string& to) {
  const auto continuesWord = [&](size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_' || text[at] == '-');
  };
  for (size_t at = 0; (at = text.find(from, at)) != text.npos;) {
    const bool isWord = !continuesWord(at - 1) && !continuesWord(at + from.size());
    if (isWord) text.replace(at, from.size(), to);
    at += isWord ? to.size() : from.size();
  }
}

void rename(std::vector<std::string>& texts, const std::string& from, const std::string& to) {
  for (std::string& text : texts) rename(text, from, to);
}

}  // namespace

TestCase TestCase::forCopy(const std::string& original, const std::string& copy) const {
  TestCase test = *this;
  if (assembly.contains(original)) test.assembly.emplace(copy, assembly.at(original));
  if (cpus.contains(original)) test.cpus.emplace(copy, cpus.at(original));
  if (targets.empty() || appliesTo(copy)) return test;
  rename(test.targets, original, copy);
  if (language == "usm") rename(test.source, original, copy);
  if (test.error) rename(test.error->text, original, copy);
  if (test.ssa) {
    if (test.ssa->whole) rename(*test.ssa->whole, original, copy);
    rename(test.ssa->inOrder, original, copy);
    rename(test.ssa->absent, original, copy);
  }
  return test;
}

bool TestCase::appliesTo(const std::string& target) const {
  return targets.empty() || std::ranges::find(targets, target) != targets.end();
}

std::string TestCase::cpuFor(const std::string& target) const {
  const auto found = cpus.find(cpus.contains(target) ? target : "");
  return found != cpus.end() ? found->second : "";
}

std::vector<std::string> TestCase::namedTargets() const {
  std::set<std::string> names(targets.begin(), targets.end());
  for (const auto& [target, text] : assembly) names.insert(target);
  for (const auto& [target, cpu] : cpus) names.insert(target);
  names.erase("");
  return {names.begin(), names.end()};
}

Result<std::vector<TestCase>> readTestCases(const Source& file) {
  // The parser's positions do not count a byte order mark.
  const Source text = Source::fromText(file.name(), file.text().substr(afterByteOrderMark(file.text())));
  return catchErrors(text, [&] {
    try {
      return readCases(text);
    } catch (const YAML::Exception& error) {
      fail(locationOf(error.mark), "malformed YAML: {}", error.msg);
    }
  });
}

}  // namespace usm::target_tests
