#include "engine/object/memory_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "engine/support/ids.h"

namespace usm {

MemoryPages::MemoryPages(uint64_t size, uint64_t alignment) {
  const uint64_t mappedSize = std::max<uint64_t>(size, 1) + (alignment > pageSize() ? alignment : 0);
  void* const mapping =
      mmap(nullptr, mappedSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  mapping_ = {mapping, Unmap{mappedSize}};
  start_ = reinterpret_cast<uint8_t*>(alignUp(reinterpret_cast<uintptr_t>(mapping), alignment));
}

uint64_t MemoryPages::pageSize() { return static_cast<uint64_t>(sysconf(_SC_PAGESIZE)); }

void MemoryPages::Unmap::operator()(void* mapping) const { munmap(mapping, size); }

}  // namespace usm
