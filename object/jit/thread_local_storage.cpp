// Each storage has a slot, and each thread a table of its copies by slot. So one pthread key, which is there
// to tell when a thread ends, serves any number of storages. A thread reads its own table without the lock.
#include "object/jit/thread_local_storage.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <list>
#include <mutex>
#include <new>
#include <utility>

#include "engine/support/error.h"
#include "engine/support/ids.h"
#include "object/jit/host_symbols.h"
#include "object/jit/memory_pages.h"

namespace usm {
namespace {

// Generated code cannot report that its first access has failed, so that access does not depend on malloc.
template <class T>
struct PageAllocator {
  using value_type = T;

  PageAllocator() = default;
  template <class Other>
  PageAllocator(const PageAllocator<Other>&) {}
  bool operator==(const PageAllocator&) const = default;

  T* allocate(size_t count) {
    void* const pages =
        mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return static_cast<T*>(pages);
  }
  void deallocate(T* items, size_t count) { munmap(items, count * sizeof(T)); }
};

struct ThreadTable {
  std::vector<MemoryPages, PageAllocator<MemoryPages>> copies;
  int roundsLeft = PTHREAD_DESTRUCTOR_ITERATIONS;
};

// Under any other model, the first access in a library that dlopen has loaded calls malloc.
[[gnu::tls_model("initial-exec")]] thread_local ThreadTable* ownTable = nullptr;

class ThreadTables {
 public:
  // Never freed, since threads may run on while the process exits.
  static ThreadTables& instance() {
    static auto* const tables = new ThreadTables;
    return *tables;
  }

  size_t takeSlot() {
    const std::lock_guard lock(mutex_);
    if (firstFree_ == nextFree_.size()) nextFree_.push_back(firstFree_ + 1);
    return std::exchange(firstFree_, nextFree_[firstFree_]);
  }

  void releaseSlot(size_t slot) {
    const std::lock_guard lock(mutex_);
    for (ThreadTable& table : tables_) {
      if (slot < table.copies.size()) table.copies[slot] = {};
    }
    nextFree_[slot] = std::exchange(firstFree_, slot);
  }

  void addOwnCopy(size_t slot, MemoryPages copy) {
    const std::lock_guard lock(mutex_);
    if (ownTable == nullptr) ownTable = &tables_.emplace_back();
    // If this fails, the thread's copies last until their storages end.
    pthread_setspecific(key_, ownTable);
    if (slot >= ownTable->copies.size()) ownTable->copies.resize(slot + 1);
    ownTable->copies[slot] = std::move(copy);
  }

 private:
  ThreadTables() {
    if (const int error = pthread_key_create(&key_, [](void*) { instance().endThread(); }); error != 0)
      fail({}, "cannot set up thread-local data: {}", std::strerror(error));
  }

  // The destructors of the program's own keys may still read its variables, so this waits for the last round.
  void endThread() {
    if (--ownTable->roundsLeft > 0) {
      pthread_setspecific(key_, ownTable);
      return;
    }
    const std::lock_guard lock(mutex_);
    tables_.remove_if([](const ThreadTable& table) { return &table == ownTable; });
    ownTable = nullptr;
  }

  pthread_key_t key_{};
  std::mutex mutex_;
  std::list<ThreadTable, PageAllocator<ThreadTable>> tables_;
  // The free slots form a list, so that releasing one allocates nothing. It ends with the first unused
  // number.
  std::vector<size_t> nextFree_;
  size_t firstFree_ = 0;
};

}  // namespace

ThreadLocalStorage::ThreadLocalStorage() : slot_(ThreadTables::instance().takeSlot()) {}

ThreadLocalStorage::~ThreadLocalStorage() { ThreadTables::instance().releaseSlot(slot_); }

uint64_t ThreadLocalStorage::add(uint64_t size, uint64_t alignment, const uint8_t* initial,
                                 uint64_t initialSize) {
  const uint64_t offset = alignUp(size_, alignment);
  size_ = offset + size;
  alignment_ = std::max(alignment_, alignment);
  if (initialSize != 0) initialValues_.push_back({offset, initial, initialSize});
  return offset;
}

uint64_t ThreadLocalStorage::addExternal(std::string name) {
  return externals_.emplace_back(External{add(sizeof(void*), alignof(void*)), std::move(name)}).offset;
}

uint8_t* ThreadLocalStorage::makeCopy() const {
  MemoryPages pages(size_, alignment_);
  uint8_t* const start = pages.start();
  for (const InitialValue& value : initialValues_) std::memcpy(start + value.offset, value.bytes, value.size);
  for (const External& external : externals_) {
    // For a thread-local symbol, dlsym answers with the calling thread's copy.
    void* const address = findHostSymbol(external.name);
    std::memcpy(start + external.offset, &address, sizeof address);
  }
  ThreadTables::instance().addOwnCopy(slot_, std::move(pages));
  return start;
}

uint8_t* ThreadLocalStorage::copyOfThisThread() noexcept {
  if (ownTable != nullptr && slot_ < ownTable->copies.size()) {
    if (uint8_t* const start = ownTable->copies[slot_].start()) return start;
  }
  const int programsError = errno;
  try {
    uint8_t* const start = makeCopy();
    errno = programsError;
    return start;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void* ThreadLocalStorage::addressOf(const Descriptor* descriptor) noexcept {
  uint8_t* const copy = descriptor->storage->copyOfThisThread();
  if (copy == nullptr) return nullptr;
  void* const place = copy + descriptor->offset;
  return descriptor->isExternal ? *static_cast<void**>(place) : place;
}

}  // namespace usm
