#include "tools/cc/clang_job.h"

#include <fcntl.h>

#include <algorithm>

#include "driver/source.h"
#include "driver/system/output_file.h"
#include "engine/support/error.h"
#include "engine/support/file_descriptor.h"

namespace usm::cc {
namespace {

constexpr std::string_view escapedInQuotes = "\"\\$";

// Half of what Linux allows for arguments and environment together, with the usual size of stack.
constexpr size_t longestCommandLine = 1 << 20;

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

wrapping::Words commandOf(const ClangJob& job, const std::filesystem::path& folder) {
  size_t size = 0;
  for (const std::string& word : job.words) size += word.size() + 1 + sizeof(char*);
  if (size < longestCommandLine) return job.words;
  ByteChain text;
  text.adopt(lineOf({{job.words.begin() + 1, job.words.end()}}, true));
  const std::string path = folder / "arguments";
  if (const std::optional<Diagnostic> error = writeOutput(path, text)) fail({}, "{}", error->cause);
  return {job.words[0], '@' + path};
}

wrapping::Captured runWithoutOutput(const wrapping::Words& command, const wrapping::Words& settings) {
  const FileDescriptor output(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (output) dup2(FileDescriptor(open("/dev/null", O_WRONLY)).number(), STDOUT_FILENO);
  wrapping::Captured captured = wrapping::runCapturing(command, settings);
  if (output) dup2(output.number(), STDOUT_FILENO);
  return captured;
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
