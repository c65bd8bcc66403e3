#include "driver/threads.h"

#include <sys/resource.h>

#include <algorithm>
#include <thread>

#include "formats/llvm/bitcode/reader.h"

namespace usm {
namespace {

// With less text than this to read, a thread costs more than it saves.
constexpr size_t sourceBytesPerThread = 32 * 1024;
constexpr size_t bitcodeDensity = 6;  // its text is about this many times as long
// A thread's stack and its arena in malloc reserve 72 MiB. Together they may take a quarter of a limit.
constexpr uint64_t addressSpacePerThread = uint64_t{4} * 72 << 20;

}  // namespace

size_t threadCountFor(const Job& job) {
  if (job.options.threads <= 1 || job.pipeline.observer || job.options.fuel) return 1;
  rlimit addressSpace{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addressSpace);
  const std::string_view source = job.module.source;
  const size_t textSize = source.size() * (llvm::bitcode::hasMagic(source) ? bitcodeDensity : 1);
  return std::min<size_t>({job.options.threads, job.module.functions.size(), textSize / sourceBytesPerThread,
                           addressSpace.rlim_cur / addressSpacePerThread});
}

void runOnThreads(size_t count, const std::function<void()>& work) {
  std::vector<std::jthread> threads;
  try {
    while (threads.size() + 1 < count) threads.emplace_back(work);
  } catch (const std::system_error&) {
    // Those that did start share the work.
  }
  work();
}

}  // namespace usm
