#include "tools/cc/back_end.h"

#include "driver/system/output_file.h"
#include "tools/shared/console.h"
#include "tools/wrapping/isolated_compilation.h"

namespace usm::cc {
namespace {

std::string_view subjectOf(const ClangJob& job) {
  return job.input() == "-" ? Source::standardInputName : job.input();
}

// Then clang fails too, and it is for clang to say why.
bool isImpossibleOutput(const std::filesystem::path& output) {
  std::error_code error;
  return std::filesystem::is_directory(output, error) ||
         !std::filesystem::is_directory(output.parent_path() / ".", error);
}

}  // namespace

Outcome runBackEnd(const ClangJob& job, const Request& request, const std::filesystem::path& bitcode,
                   std::string_view messages, const wrapping::FallbackPolicy& policy) {
  const Result<Source> file = Source::fromFile(bitcode);
  if (!file) return giveUp(job, {file.error().cause}, policy);
  // Under the input's name, so that no message has a temporary one.
  const Source source = Source::fromText(std::string(subjectOf(job)), file->text());
  wrapping::Attempt attempt = wrapping::compileInIsolation(source, request.product, request.options);

  if (job.has("-w") || job.has("-massembler-no-warn")) attempt.warnings.clear();
  if (!attempt.warnings.empty() && job.has("-massembler-fatal-warnings"))
    attempt.obstacle = {"the assembler has a warning, which is to be fatal"};
  if (!attempt.obstacle) {
    ByteChain bytes;
    bytes.adopt(std::move(attempt.product));
    const std::optional<Diagnostic> error = writeOutput(job.output(), bytes);
    if (!error) {
      showOnStandardError(std::string(messages) + attempt.warnings);
      return Outcome::Done;
    }
    if (isImpossibleOutput(job.output())) return Outcome::LeftToLlvm;
    attempt.obstacle = {error->cause};
  }
  if (policy.allows(subjectOf(job), *attempt.obstacle, source.text())) return Outcome::LeftToLlvm;
  showOnStandardError(messages);
  return Outcome::Failed;
}

Outcome giveUp(const ClangJob& job, const wrapping::Obstacle& obstacle,
               const wrapping::FallbackPolicy& policy) {
  return policy.allows(subjectOf(job), obstacle) ? Outcome::LeftToLlvm : Outcome::Failed;
}

void removeOutputOf(const ClangJob& failed) {
  const std::filesystem::path output = failed.output();
  std::error_code error;
  if (output != "-" && std::filesystem::is_regular_file(std::filesystem::symlink_status(output, error)))
    std::filesystem::remove(output, error);
}

}  // namespace usm::cc
