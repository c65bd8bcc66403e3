#pragma once

#include <cstdint>
#include <memory>

namespace usm {

// Fresh pages of zeros, readable and writable. Large runs take no memory until they are touched.
class MemoryPages {
 public:
  MemoryPages() = default;
  // Throws std::bad_alloc.
  MemoryPages(uint64_t size, uint64_t alignment);

  static uint64_t pageSize();
  uint8_t* start() const { return start_; }

 private:
  struct Unmap {
    uint64_t size;
    void operator()(void* mapping) const;
  };

  std::unique_ptr<void, Unmap> mapping_{nullptr, Unmap{0}};
  uint8_t* start_ = nullptr;
};

}  // namespace usm
