#include "tools/shared/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <initializer_list>

namespace usm {

void tuneHeapForOneJob([[maybe_unused]] bool optimizes) {
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  constexpr int hugePage = 2 << 20;
  constexpr int heapStep = 32 * hugePage;
  // Only the first step gets the advice below, so it is a long one. Pages cost nothing until written.
  constexpr int firstStep = 8 * heapStep;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return;
  }
  mallopt(M_MMAP_THRESHOLD, 2 * hugePage);
  mallopt(M_TOP_PAD, firstStep);
  mallopt(M_TRIM_THRESHOLD, 2 * firstStep);
  // Without the optimiser, threads allocate too little to contend, so they share these pages.
  if (!optimizes) mallopt(M_ARENA_MAX, 1);
  // One block, never touched, grows the heap and then fills it up to a huge page's boundary. Nothing above
  // that may be written before the advice, so at first it stops short by what the heap had left.
  const auto oldEnd = reinterpret_cast<uintptr_t>(sbrk(0));
  const uintptr_t boundary = ((oldEnd + hugePage / 4) | (hugePage - 1)) + 1;
  static void* volatile filler = std::malloc(boundary - oldEnd);
  mallopt(M_TOP_PAD, heapStep);
  const auto start = reinterpret_cast<uintptr_t>(filler);
  const auto end = reinterpret_cast<uintptr_t>(sbrk(0));
  if (start == 0 || start > oldEnd || end < boundary) return;
  madvise(reinterpret_cast<void*>(boundary), end - boundary, MADV_HUGEPAGE);
  filler = std::realloc(filler, boundary - start);
#endif
}

}  // namespace usm
