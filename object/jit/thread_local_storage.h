#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace usm {

// The thread-local data of code in memory, which the dynamic linker knows nothing of. A thread gets
// its copy when it first asks for an address, and loses it when it ends.
class ThreadLocalStorage {
 public:
  // What a thread-local symbol resolves to.
  struct Descriptor {
    ThreadLocalStorage* storage;
    uint64_t offset;
    bool isExternal;  // a library's variable: the copy holds only its address
  };

  ThreadLocalStorage();
  ThreadLocalStorage(const ThreadLocalStorage&) = delete;
  ThreadLocalStorage& operator=(const ThreadLocalStorage&) = delete;
  ~ThreadLocalStorage();

  // These two return an offset, and come before any copy is made. The first `initialSize` bytes start
  // as those at `initial`, and the rest as zeros.
  uint64_t add(uint64_t size, uint64_t alignment, const uint8_t* initial = nullptr, uint64_t initialSize = 0);
  uint64_t addExternal(std::string name);

  // The calling thread's copy; null if there is no memory for it.
  uint8_t* copyOfThisThread() noexcept;
  // What generated code calls as runtime::threadLocalAddress.
  static void* addressOf(const Descriptor* descriptor) noexcept;

 private:
  struct InitialValue {
    uint64_t offset;
    const uint8_t* bytes;
    uint64_t size;
  };
  struct External {
    uint64_t offset;
    std::string name;
  };

  uint8_t* makeCopy() const;

  const size_t slot_;  // in each thread's table of copies
  uint64_t size_ = 0;
  uint64_t alignment_ = 1;
  std::vector<InitialValue> initialValues_;
  std::vector<External> externals_;
};

}  // namespace usm
