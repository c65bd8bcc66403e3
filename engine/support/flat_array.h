#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace usm {

// A vector of plain values, for the tables that every instruction touches. Adding to it is a comparison and a
// store, with the growth out of line, and realloc can grow it without copying.
template <class T>
class FlatArray {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::max_align_t));

 public:
  FlatArray() = default;
  FlatArray(const FlatArray& other) { *this = other; }
  FlatArray(FlatArray&& other) noexcept { *this = std::move(other); }
  FlatArray& operator=(const FlatArray& other) {
    if (this == &other) return *this;
    if (other.size_ > capacity_) reallocate(other.size_);
    size_ = other.size_;
    std::uninitialized_copy_n(other.items_, size_, items_);
    return *this;
  }
  FlatArray& operator=(FlatArray&& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(capacity_, other.capacity_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~FlatArray() { std::free(items_); }

  T& operator[](size_t index) {
    assert(index < size_);
    return items_[index];
  }
  const T& operator[](size_t index) const {
    assert(index < size_);
    return items_[index];
  }
  size_t size() const { return size_; }
  bool isFull() const { return size_ + 1 > capacity_; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }

  // Room for `count` more values, which the caller has to write.
  [[gnu::always_inline]] T* extend(size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      grow(size_ + count);
    return items_ + std::exchange(size_, size_ + count);
  }
  [[gnu::always_inline]] void push_back(T value) { std::construct_at(extend(1), value); }
  void resize(size_t count, T value = {}) {
    if (count > capacity_) grow(count);
    if (count > size_) std::uninitialized_fill(items_ + size_, items_ + count, value);
    size_ = count;
  }
  void assign(size_t count, T value) {
    clear();
    resize(count, value);
  }
  void reserve(size_t count) {
    if (count > capacity_) reallocate(count);
  }
  void clear() { size_ = 0; }

 private:
  [[gnu::noinline]] void grow(size_t count) { reallocate(std::max({count, 2 * capacity_, size_t{8}})); }
  void reallocate(size_t capacity) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the values may be pointers
    void* const items = std::realloc(static_cast<void*>(items_), capacity * sizeof(T));
    if (items == nullptr) throw std::bad_alloc();
    items_ = static_cast<T*>(items);
    capacity_ = capacity;
  }

  T* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace usm
