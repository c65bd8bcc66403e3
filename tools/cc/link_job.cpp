#include "tools/cc/link_job.h"

#include <algorithm>
#include <set>

#include "driver/source.h"
#include "tools/shared/console.h"
#include "tools/wrapping/elf_object.h"

namespace usm::cc {
namespace {

bool dropsDefaultLibraries(std::string_view flag) {
  return flag == "-nostdlib" || flag == "-nodefaultlibs" || flag == "-nolibc" || flag == "-r";
}

std::optional<ClangJob> withLibm(ClangJob link, const Invocation& invocation) {
  const auto libc = std::ranges::find(link.words.rbegin(), link.words.rend(), "-lc");
  if (libc == link.words.rend() || invocation.mayHaveFlag(dropsDefaultLibraries)) return std::nullopt;
  link.words.insert(libc.base(), {"--push-state", "--as-needed", "-lm", "--pop-state"});
  return link;
}

// Each with the name of the object that lacks it.
std::set<std::pair<std::string, std::string>> symbolsNeededBy(const OurObjects& ours) {
  std::set<std::pair<std::string, std::string>> needed;
  for (const ClangJob& job : ours.llvmsJobs) {
    const Result<Source> file = Source::fromFile(job.output());
    if (!file || !file->text().starts_with("\177ELF")) continue;
    for (const std::string_view name : wrapping::undefinedSymbols(file->text()))
      needed.emplace(job.output(), name);
  }
  return needed;
}

// Gives the linker's messages if it succeeds.
std::optional<std::string> linkWithLlvm(const ClangJob& link, const std::optional<ClangJob>& linkWithLibm,
                                        const OurObjects& ours, const std::filesystem::path& folder) {
  const auto before = symbolsNeededBy(ours);
  for (const ClangJob& job : ours.llvmsJobs) {
    if (runWithoutOutput(commandOf(job, folder)).end != 0) return std::nullopt;
  }
  // A test of a configure script ends here. A linker overlooks what only a dropped section needs.
  if (!link.has("--gc-sections") && std::ranges::includes(symbolsNeededBy(ours), before)) return std::nullopt;
  wrapping::Captured result = runWithoutOutput(commandOf(linkWithLibm.value_or(link), folder));
  return result.end == 0 ? std::optional(std::move(result.errors)) : std::nullopt;
}

}  // namespace

int runLinker(const ClangJob& link, const OurObjects& ours, const Invocation& invocation,
              const std::filesystem::path& folder) {
  const auto finish = [](const wrapping::Captured& result) {
    showOnStandardError(result.errors);
    return result.end;
  };
  // A shared library would link without libm, and fail only when it is loaded. A program gets none, or a
  // configure script would conclude that it needs no -lm.
  const std::optional<ClangJob> linkWithLibm =
      link.has("-shared") ? withLibm(link, invocation) : std::nullopt;
  if (linkWithLibm) {
    const wrapping::Captured result = wrapping::runCapturing(commandOf(*linkWithLibm, folder));
    if (result.end == 0) return finish(result);
  }
  const wrapping::Words command = commandOf(link, folder);
  const wrapping::Captured plain = linkWithLibm ? runWithoutOutput(command) : wrapping::runCapturing(command);
  if (!wrapping::mayLackSymbols(plain)) return finish(plain);
  if (ours.llvmsJobs.empty() || invocation.policy.forbidsLlvm()) return finish(plain);
  const std::optional<std::string> messages = linkWithLlvm(link, linkWithLibm, ours, folder);
  if (!messages || !invocation.policy.allows(ours.sources, {std::string(wrapping::causeOfRelinking)}))
    return finish(plain);
  return finish({.errors = *messages});
}

}  // namespace usm::cc
