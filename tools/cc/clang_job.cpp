#include "tools/cc/clang_job.h"

#include <algorithm>

#include "driver/source.h"

namespace usm::cc {
namespace {

constexpr std::string_view escapedInQuotes = "\"\\$";

size_t indexOfValue(const wrapping::Words& words, std::string_view flag) {
  for (size_t index = words.size(); index-- > 1;) {
    if (words[index - 1] == flag) return index;
  }
  return 0;
}

}  // namespace

bool ClangJob::has(std::string_view word) const { return std::ranges::find(words, word) != words.end(); }

std::string ClangJob::valueOf(std::string_view flag) const {
  const size_t index = indexOfValue(words, flag);
  return index != 0 ? words[index] : std::string();
}

void ClangJob::replaceValue(std::string_view flag, std::string value) {
  if (const size_t index = indexOfValue(words, flag)) words[index] = std::move(value);
}

std::string quoteWord(std::string_view word, bool always) {
  if (!always && word.find_first_of(escapedInQuotes) == word.npos && word.find(' ') == word.npos)
    return std::string(word);
  std::string quoted = "\"";
  for (const char character : word) {
    if (escapedInQuotes.find(character) != word.npos) quoted += '\\';
    quoted += character;
  }
  return quoted + '"';
}

std::string lineOf(const ClangJob& job, bool quotesAll) {
  std::string line;
  for (const std::string& word : job.words) line += ' ' + quoteWord(word, quotesAll || line.empty());
  return line + '\n';
}

wrapping::Words settingsToLogJobs(const std::filesystem::path& log) {
  return {"CC_PRINT_OPTIONS=1", "CC_PRINT_OPTIONS_FILE=" + log.string()};
}

// A job is a line of quoted words, which may have line breaks in them. Other lines have no quotes.
std::vector<ClangJob> readJobs(const std::filesystem::path& log) {
  const Result<Source> source = Source::fromFile(log);
  const std::string_view text = source ? source->text() : "";
  std::vector<ClangJob> jobs;
  ClangJob job;
  for (size_t at = 0; at < text.size(); at++) {
    if (text[at] == '\n' && !job.words.empty()) jobs.push_back(std::exchange(job, {}));
    if (text[at] != '"') continue;
    std::string& word = job.words.emplace_back();
    for (at++; at + 1 < text.size() && text[at] != '"'; at++) word += text[text[at] == '\\' ? ++at : at];
  }
  return jobs;
}

}  // namespace usm::cc
