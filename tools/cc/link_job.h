#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/cc/clang_job.h"
#include "tools/cc/invocation.h"

namespace usm::cc {

// What we have compiled for a link, and how LLVM would.
struct OurObjects {
  std::string sources;              // as messages name them
  std::vector<ClangJob> llvmsJobs;  // which write the same files again
};

// Runs the linker. Some programs link only because LLVM folds a call away, so after undefined symbols
// LLVM gets a try. The result is how the job ends, as waitpid would tell it.
int runLinker(const ClangJob& link, const OurObjects& ours, const Invocation& invocation,
              const std::filesystem::path& folder);

}  // namespace usm::cc
