// Delta debugging (Zeller and Hildebrandt): try removing runs of top-level items, then of lines, from long
// runs down to single ones, and start again until nothing more goes. A candidate is put to the command
// only if the reader says the same of it as of the original, or else
// every failure would shrink to a syntax error.
#include "tools/reducer/reduce.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "driver/errors.h"
#include "driver/job.h"
#include "driver/system/subprocess.h"
#include "formats/llvm/bitcode/reader.h"
#include "tools/reducer/line_edits.h"
#include "tools/testing/child_process.h"

namespace usm {
namespace {

using reducer::Lines;
using reducer::Range;

constexpr int timedOut = 124;  // the status of timeout(1)

std::string textOf(const Lines& lines) { return fmt::format("{}\n", fmt::join(lines, "\n")); }

class Reduction {
 public:
  Reduction(const Source& source, std::string command, const Options& options)
      : command_(std::move(command)), options_(options), language_(languageOf(source, options)) {
    if (language_ == "asm") refuseCall("--reduce does not apply to assembly");
    if (llvm::bitcode::hasMagic(source.text()))
      refuseCall("--reduce does not apply to bitcode: give it the text");
    std::string folder = std::filesystem::temp_directory_path() / "usm-reduce-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) failInSystem("make a temporary folder");
    // Suffixes choose the language and the ISA, so the name is kept.
    path_ = folder / std::filesystem::path(source.name()).filename();

    if (command_.find("{}") == std::string::npos) command_ += " {}";
    for (size_t at = 0; (at = command_.find("{}", at)) != std::string::npos;)
      command_.replace(at, 2, "\"$1\"");
    std::istringstream text{std::string(source.text())};
    for (std::string line; std::getline(text, line);) lines_.push_back(line);
  }
  Reduction(const Reduction&) = delete;
  Reduction& operator=(const Reduction&) = delete;
  ~Reduction() {
    std::error_code ignored;
    std::filesystem::remove_all(path_.parent_path(), ignored);
  }

  std::string run() {
    observeOriginal();
    for (std::string before; before != textOf(lines_);) {
      before = textOf(lines_);
      removeRuns([&] { return reducer::topLevelItems(lines_); });
      straightenBranches();
      removeRuns([&] {
        std::vector<Range> each;
        for (size_t i = 0; i < lines_.size(); i++) each.push_back({i, i + 1});
        return each;
      });
      if (options_.report) options_.report(fmt::format("{} lines after {} runs\n", lines_.size(), runCount_));
    }
    return textOf(lines_);
  }

 private:
  void observeOriginal() {
    using namespace std::chrono;
    const std::string text = textOf(lines_);
    reading_ = readingOf(text);
    const MemoryFile log;
    const auto start = steady_clock::now();
    status_ = statusOn(text, log);
    seconds_ = 2 + 5 * static_cast<unsigned>(
                           duration_cast<seconds>(steady_clock::now() - start + milliseconds(500)).count());
    if (status_ == 0) fail({}, "the command does not fail on this input, so there is nothing to reduce");
    if (status_ == 126 || status_ == 127)
      fail({}, "cannot run the command: {}", log.contents().substr(0, log.contents().find('\n')));
    // So that a candidate which is stopped is never taken for one that fails.
    if (status_ == timedOut) seconds_ = 0;
  }

  // The reader's complaint, empty if it has none. In a child, since the fault may be that the reader crashes.
  std::optional<std::string> readingOf(const std::string& text) const {
    const Options options{.language = language_,
                          .target = options_.target,
                          .verify = true,
                          .plugins = options_.plugins,
                          .pluginDirectory = options_.pluginDirectory};
    const auto check = [&] {
      const Result<ByteChain> printed = compile(Source::fromText(path_, text), Product::Input, options);
      return target_tests::ChildResult{printed ? "" : printed.error().cause};
    };
    return target_tests::runInChild(check, 60).answer;
  }

  int statusOn(const std::string& text, const MemoryFile& log) {
    if (!(std::ofstream(path_, std::ios::binary) << text << std::flush)) failInSystem("write a candidate");
    runCount_++;
    const int end = Subprocess({"timeout", std::to_string(seconds_), "sh", "-c",
                                "exec </dev/null\n" + command_, "sh", path_},
                               &log)
                        .wait();
    return WIFEXITED(end) ? WEXITSTATUS(end) : 128 + WTERMSIG(end);
  }

  bool accept(Lines candidate) {
    const std::string text = textOf(candidate);
    if (readingOf(text) != reading_ || statusOn(text, MemoryFile()) != status_) return false;
    lines_ = std::move(candidate);
    return true;
  }

  // From the end, since uses come after their definitions. Short runs are tried at every offset: a jump
  // and its label, say, can only go together.
  template <class ListUnits>
  void removeRuns(ListUnits listUnits) {
    constexpr size_t shortRun = 4;
    for (size_t length = std::max<size_t>(listUnits().size() / 2, 1); length > 0;
         length = length > shortRun ? length / 2 : length - 1) {
      std::vector<Range> units = listUnits();
      for (size_t end = units.size(); end > 0;) {
        const size_t first = end - std::min(end, length);
        const bool isGone =
            accept(reducer::withoutLines(lines_, {units[first].first, units[end - 1].end}, language_));
        end = isGone || length > shortRun ? first : end - 1;
      }
    }
  }

  void straightenBranches() {
    for (size_t i = 0; i < lines_.size(); i++) {
      for (std::string& jump : reducer::jumpsInPlaceOf(lines_[i], language_)) {
        Lines candidate = lines_;
        candidate[i] = std::move(jump);
        if (accept(std::move(candidate))) break;
      }
    }
  }

  std::string command_;
  const Options& options_;
  std::string language_;
  std::filesystem::path path_;
  Lines lines_;
  std::optional<std::string> reading_;
  int status_ = 0;
  unsigned seconds_ = 0;  // no limit
  size_t runCount_ = 0;
};

}  // namespace

Result<ByteChain> reduce(const Source& source, const std::string& command, const Options& options) {
  return catchErrors(source, [&] {
    ByteChain text;
    text.adopt(Reduction(source, command, options).run());
    return text;
  });
}

}  // namespace usm
