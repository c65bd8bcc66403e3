#include "object/jit/memory_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "engine/support/ids.h"

namespace usm {
namespace {

uint8_t* map(uint64_t size, int flags) {
  void* const mapping =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  return static_cast<uint8_t*>(mapping);
}

// Mapping, faulting in and unmapping one page costs half as much as compiling a small function. So small runs
// are cut from a batch, and neighbours go back together.
class SmallRuns {
 public:
  static constexpr uint64_t largestRun = 16 << 10;

  uint8_t* take(uint64_t size) {
    const std::lock_guard lock(mutex_);
    if (fresh_.size < size) {
      fresh_.release();
      batchSize_ = std::clamp(2 * batchSize_, size, largestBatch);
      fresh_ = {map(batchSize_, MAP_POPULATE), batchSize_};
    }
    fresh_.size -= size;
    return fresh_.start + fresh_.size;
  }

  void giveBack(uint8_t* start, uint64_t size) {
    const std::lock_guard lock(mutex_);
    const bool isAbove = start == spent_.start + spent_.size;
    if (!isAbove && start + size != spent_.start) spent_.release();
    spent_ = {isAbove ? spent_.start : start, spent_.size + size};
    if (spent_.size >= largestBatch) spent_.release();
  }

 private:
  static constexpr uint64_t largestBatch = 256 << 10;

  struct Range {
    uint8_t* start = nullptr;
    uint64_t size = 0;

    void release() {
      if (size != 0) munmap(start, size);
      *this = {};
    }
  };

  std::mutex mutex_;
  Range fresh_;
  Range spent_;
  uint64_t batchSize_ = 0;
};

SmallRuns smallRuns;

}  // namespace

MemoryPages::MemoryPages(uint64_t size, uint64_t alignment) {
  const uint64_t mappedSize =
      alignUp(std::max<uint64_t>(size, 1), pageSize()) + (alignment > pageSize() ? alignment : 0);
  uint8_t* const mapping =
      mappedSize <= SmallRuns::largestRun ? smallRuns.take(mappedSize) : map(mappedSize, MAP_NORESERVE);
  mapping_ = {mapping, Unmap{mappedSize}};
  start_ = reinterpret_cast<uint8_t*>(alignUp(reinterpret_cast<uintptr_t>(mapping), alignment));
}

uint64_t MemoryPages::pageSize() { return static_cast<uint64_t>(sysconf(_SC_PAGESIZE)); }

void MemoryPages::Unmap::operator()(void* mapping) const {
  if (size <= SmallRuns::largestRun) return smallRuns.giveBack(static_cast<uint8_t*>(mapping), size);
  munmap(mapping, size);
}

}  // namespace usm
