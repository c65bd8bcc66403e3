#include "tools/wrapping/fallback.h"

#include <algorithm>
#include <filesystem>

#include "driver/system/output_file.h"
#include "engine/support/error.h"
#include "tools/shared/console.h"
#include "tools/wrapping/processes.h"

namespace usm::wrapping {
namespace {

// Gives the rest of a sentence. The hash parts files of one name from different folders.
std::string keepBitcode(const std::filesystem::path& folder, std::string_view subject,
                        std::string_view bitcode) {
  const std::string path =
      folder / fmt::format("{}-{:08x}.bc", std::filesystem::path(subject).stem().string(),
                           static_cast<uint32_t>(std::hash<std::string_view>()(bitcode)));
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  ByteChain bytes;
  bytes.adopt(std::string(bitcode));
  const std::optional<Diagnostic> error = writeOutput(path, bytes);
  return error ? error->cause : fmt::format("the input is kept as {}", path);
}

}  // namespace

void FallbackPolicy::showLine(std::string line) const {
  std::ranges::replace_if(line, [](unsigned char it) { return it < ' ' || it == '\x7f'; }, ' ');
  showOnStandardError(encodeLine != nullptr ? encodeLine(line, mode_ == Mode::Never) : line + '\n');
}

FallbackPolicy::FallbackPolicy(std::string program) : program_(std::move(program)) {
  const std::string_view mode = environmentVariable("USM_FALLBACK");
  if (mode == "never") {
    mode_ = Mode::Never;
  } else if (mode == "quiet") {
    mode_ = Mode::Quiet;
  } else if (!mode.empty()) {
    fail({}, "USM_FALLBACK is '{}': use never or quiet, or leave it unset", mode);
  }
}

// The plain line has neither "warning" nor "error" in it, because configure scripts search for those.
bool FallbackPolicy::allows(std::string_view subject, const Obstacle& obstacle,
                            std::string_view bitcode) const {
  std::string reason = obstacle.cause;
  const std::string_view folder = environmentVariable("USM_KEEP");
  if (!folder.empty() && !bitcode.empty()) reason += "; " + keepBitcode(folder, subject, bitcode);
  if (mode_ == Mode::Quiet) return true;
  showLine(mode_ == Mode::Never ? fmt::format("{}: error: {} needs LLVM, and USM_FALLBACK is never: {}",
                                              program_, subject, reason)
                                : fmt::format("{}: {} is compiled by LLVM: {}", program_, subject, reason));
  if (obstacle.isInternal) {
    showLine(fmt::format(
        "{}: note: this is a bug in usm-ssa. Set USM_KEEP=FOLDER to keep the input, and reduce it with: "
        "llvm-dis KEPT.bc -o big.ll && usm-ssa --reduce 'usm-ssa -O2 -g -c {{}} -o /dev/null' big.ll -o "
        "small.ll",
        program_));
  }
  return mode_ != Mode::Never;
}

}  // namespace usm::wrapping
