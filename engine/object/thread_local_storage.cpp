#include "engine/object/thread_local_storage.h"

#include <dlfcn.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

#include "engine/object/memory_pages.h"
#include "engine/support/error.h"
#include "engine/support/ids.h"

namespace usm {

struct ThreadLocalStorage::Copy {
  ThreadLocalStorage* storage;
  MemoryPages pages;
  std::list<Copy>::iterator self;
  int roundsLeft = PTHREAD_DESTRUCTOR_ITERATIONS;
};

ThreadLocalStorage::ThreadLocalStorage() {
  if (const int error = pthread_key_create(&key_, endThread); error != 0) {
    fail({}, "cannot set up thread-local data: {}", std::strerror(error));
  }
}

ThreadLocalStorage::~ThreadLocalStorage() { pthread_key_delete(key_); }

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

ThreadLocalStorage::Copy& ThreadLocalStorage::makeCopy() {
  MemoryPages pages(size_, alignment_);
  for (const InitialValue& value : initialValues_) {
    std::memcpy(pages.start() + value.offset, value.bytes, value.size);
  }
  for (const External& external : externals_) {
    // For a thread-local symbol, dlsym answers with the calling thread's copy.
    void* const address = dlsym(RTLD_DEFAULT, external.name.c_str());
    std::memcpy(pages.start() + external.offset, &address, sizeof address);
  }
  const std::lock_guard lock(mutex_);
  copies_.push_front({this, std::move(pages)});
  copies_.front().self = copies_.begin();
  pthread_setspecific(key_, &copies_.front());
  return copies_.front();
}

uint8_t* ThreadLocalStorage::copyOfThisThread() noexcept {
  if (void* const copy = pthread_getspecific(key_)) return static_cast<Copy*>(copy)->pages.start();
  const int programsError = errno;
  try {
    uint8_t* const start = makeCopy().pages.start();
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

// The destructors of the program's own keys may still read its variables, so this waits for the last round.
void ThreadLocalStorage::endThread(void* value) {
  Copy& copy = *static_cast<Copy*>(value);
  ThreadLocalStorage& storage = *copy.storage;
  if (--copy.roundsLeft > 0) {
    pthread_setspecific(storage.key_, value);
    return;
  }
  const std::lock_guard lock(storage.mutex_);
  storage.copies_.erase(copy.self);
}

}  // namespace usm
