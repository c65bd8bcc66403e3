#include "tools/cc/back_end.h"

#include <sys/resource.h>

#include <sys/wait.h>

#include <algorithm>

#include "driver/system/output_file.h"
#include "engine/code/runtime_symbols.h"
#include "tools/shared/console.h"
#include "tools/wrapping/isolated_compilation.h"

namespace usm::cc {
namespace {

bool governsAssemblersWarnings(std::string_view flag) {
  return flag == "-massembler-fatal-warnings" || flag == "-Werror" || flag == "-Wno-everything" ||
         flag == "-Wno-inline-asm" || flag == "-Werror=inline-asm";
}

// clang renames a new file to the output's name, unless that stands for a device or a descriptor.
void removeLinkAtOutput(const ClangJob& job) {
  namespace fs = std::filesystem;
  const fs::path output = job.output();
  std::error_code error;
  if (output == "-" || !fs::is_symlink(output, error) || fs::is_other(output, error) ||
      fs::is_directory(output, error) || job.has("-fno-temp-file"))
    return;
  if (fs::canonical(fs::absolute(output, error).parent_path(), error) != "/dev") fs::remove(output, error);
}

wrapping::Attempt compileToOutput(const ClangJob& job, const Request& request, const Source& source) {
  wrapping::Attempt attempt = wrapping::compileInIsolation(source, request.product, request.options);
  if (job.has("-w") || job.has("-massembler-no-warn")) attempt.warnings.clear();
  if (!attempt.warnings.empty() && std::ranges::any_of(job.words, governsAssemblersWarnings))
    attempt.obstacle = {"the assembler has a remark, which a flag makes fatal or silent"};
  if (job.has("-enable-tlsdesc") && attempt.product.find(runtime::threadLocalLookup) != std::string::npos)
    attempt.obstacle = {"only LLVM carries out -mtls-dialect"};
  if (attempt.obstacle) return attempt;
  removeLinkAtOutput(job);
  ByteChain bytes;
  bytes.adopt(std::move(attempt.product));
  if (const std::optional<Diagnostic> error = writeOutput(job.output(), bytes))
    attempt.obstacle = {error->cause};
  return attempt;
}

}  // namespace

// The front end is most of a build's time, and nearly a tenth of that goes into faults on its heap. So glibc
// is asked for huge pages and long steps, and to keep more freed blocks at hand.
wrapping::Words settingsForFrontEnd(wrapping::Words settings) {
  rlimit space{};
  if (wrapping::environmentVariable("GLIBC_TUNABLES").empty() && getrlimit(RLIMIT_AS, &space) == 0 &&
      space.rlim_cur == RLIM_INFINITY) {
    settings.emplace_back(
        "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x4000000:glibc.malloc.mmap_threshold="
        "0x2000000:"
        "glibc.malloc.trim_threshold=0x10000000:glibc.malloc.tcache_count=1000");
  }
  return settings;
}

int runBackEnd(const ClangJob& job, const Request& request, const std::filesystem::path& bitcode,
               std::string_view messages, const wrapping::FallbackPolicy& policy,
               const std::function<wrapping::Captured()>& runLlvm) {
  const Result<Source> source = Source::fromFile(bitcode);
  const wrapping::Attempt attempt =
      source ? compileToOutput(job, request, *source)
             : wrapping::Attempt{.obstacle = wrapping::Obstacle{source.error().cause}};
  if (!attempt.obstacle) {
    showOnStandardError(std::string(messages) + attempt.warnings);
    return 0;
  }
  // If LLVM fails too, as on wrong assembly, the fault is the input's, and only clang's messages are of use.
  const wrapping::Captured llvm = runLlvm();
  const bool isForbidden =
      llvm.end == 0 && !policy.allows(subjectOf(job), *attempt.obstacle, source ? source->text() : "");
  showOnStandardError(llvm.errors);
  return isForbidden ? W_EXITCODE(1, 0) : llvm.end;
}

std::string_view subjectOf(const ClangJob& job) {
  return job.input() == "-" ? Source::standardInputName : job.input();
}

void removeOutputOf(const ClangJob& failed) {
  const std::filesystem::path output = failed.output();
  std::error_code error;
  if (output != "-" && std::filesystem::is_regular_file(std::filesystem::symlink_status(output, error)))
    std::filesystem::remove(output, error);
}

}  // namespace usm::cc
