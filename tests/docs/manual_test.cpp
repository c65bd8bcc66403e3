// Keeps the manual's links, paths, listings and pictures true.
#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <regex>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;
using Manual = ToolFixture;

// Relative to the root of the source.
Strings pages() {
  Strings all{"README.md", "CHANGELOG.md"};
  for (const std::string& name : filesBelow(sourcePath("docs"), ".md")) all.push_back("docs/" + name);
  return all;
}

// The lines of a page that are outside its fenced blocks.
Strings proseOf(const std::string& page) {
  Strings lines;
  std::istringstream text(readFile(sourcePath(page)));
  bool isFenced = false;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) isFenced = !isFenced;
    if (!isFenced) lines.push_back(line);
  }
  return lines;
}

// The first group of each match.
Strings capturesIn(const Strings& lines, const std::regex& pattern) {
  Strings found;
  for (const std::string& line : lines)
    found.insert(found.end(), std::sregex_token_iterator(line.begin(), line.end(), pattern, 1), {});
  return found;
}

Strings linksOf(const std::string& page) {
  return capturesIn(proseOf(page), std::regex(R"(\]\((?!https?:)([^)\s]+)\))"));
}

// As GitHub makes them from the headings.
std::set<std::string> anchorsOf(const std::string& page) {
  std::set<std::string> anchors;
  for (const std::string& heading : capturesIn(proseOf(page), std::regex("^#+ (.*)"))) {
    std::string anchor;
    for (const char c : heading) {
      const auto byte = static_cast<unsigned char>(c);
      if (c == ' ') anchor += '-';
      if (std::isalnum(byte) != 0 || c == '-' || c == '_') anchor += static_cast<char>(std::tolower(byte));
    }
    anchors.insert(anchor);
  }
  return anchors;
}

TEST_F(Manual, EveryLinkLeadsToAFileAndAHeading) {
  size_t anchorCount = 0;
  for (const std::string& page : pages()) {
    for (const std::string& link : linksOf(page)) {
      const size_t hash = link.find('#');
      const std::string file =
          hash == 0 ? page : (fs::path(page).parent_path() / link.substr(0, hash)).string();
      if (!fs::exists(sourcePath(file))) {
        ADD_FAILURE() << page << " links to " << link << ", but there is no such file";
      } else if (hash != std::string::npos) {
        EXPECT_TRUE(anchorsOf(file).contains(link.substr(hash + 1)))
            << page << " links to " << link << ", but there is no such heading";
        anchorCount++;
      }
    }
  }
  EXPECT_GT(anchorCount, 0U);
}

TEST_F(Manual, TheReadmeLinksToEveryPage) {
  const Strings links = linksOf("README.md");
  for (const std::string& page : pages()) {
    if (page == "README.md") continue;
    EXPECT_THAT(links, testing::Contains(page));
  }
}

// A word in backquotes counts as a source file if it starts with a folder of the source and has a suffix.
TEST_F(Manual, EverySourceFileThatItNamesExists) {
  const std::regex path(R"(`((?:[a-z0-9_]+/)+[a-z0-9_]+\.(?:cpp|cc|h|py|cmake))`)");
  size_t count = 0;
  for (const std::string& page : pages()) {
    if (page == "CHANGELOG.md") continue;  // it has to name files that are gone
    for (const std::string& file : capturesIn(proseOf(page), path)) {
      if (!fs::is_directory(sourcePath(file.substr(0, file.find('/'))))) continue;
      EXPECT_TRUE(fs::exists(sourcePath(file))) << page << " names " << file;
      count++;
    }
  }
  EXPECT_GT(count, 0U);
}

// In a `console` block, a line after "$ " is a command, and the lines below it are its output.
TEST_F(Manual, TheListingsOfSsaConstructionAreWhatTheCommandsPrint) {
  const std::string page = readFile(sourcePath("docs/ssa-construction.md"));
  const std::string fence = "```console\n";
  size_t count = 0;
  for (size_t start = page.find(fence); start != std::string::npos; start = page.find(fence, start)) {
    start += fence.size();
    const std::string listing = page.substr(start, page.find("```", start) - start);
    std::string printed;
    std::istringstream lines(listing);
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("$ ")) continue;
      const ProcessResult result =
          shell(fmt::format("PATH=$(dirname \"$0\"):$PATH; cd '{}'; {}", sourcePath(""), line.substr(2)));
      ASSERT_SUCCEEDS(result);
      printed += line + '\n' + result.output.substr(result.output.starts_with('\n') ? 1 : 0);
      count++;
    }
    EXPECT_EQ(printed, listing);
  }
  EXPECT_GT(count, 0U);
}

// The nodes, edges, texts and dashes of a picture. Its coordinates depend on Graphviz's version and fonts.
std::multiset<std::string> contentsOf(const std::string& path) {
  const Strings parts =
      capturesIn({readFile(path)}, std::regex(R"((<title>f[^<]+|>[^<>]+</text|stroke-dasharray))"));
  return {parts.begin(), parts.end()};
}

TEST_F(Manual, ThePicturesAreWhatTheToolDraws) {
  ASSERT_SUCCEEDS(
      run({"python3", sourcePath("scripts/manual_pictures.py"), "--binary", toolPath(), "--folder", "."}));
  const Strings names = filesBelow(sourcePath("docs/pictures"), ".svg");
  ASSERT_EQ(filesBelow(folder.path(), ".svg"), names);
  for (const std::string& name : names) {
    const auto drawn = contentsOf(folder.pathOf(name));
    EXPECT_TRUE(drawn.contains(">.loop</text")) << name;
    EXPECT_EQ(contentsOf(sourcePath("docs/pictures/" + name)), drawn)
        << name << " is out of date: run scripts/manual_pictures.py";
  }
}

}  // namespace
}  // namespace usm::test
