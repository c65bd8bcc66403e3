#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "engine/support/characters.h"

namespace usm {

// The names within one function, by open addressing. A name of up to eight bytes is its
// own key. A longer one is keyed by a hash and its place in the source, where it is compared.
// Starting a new epoch empties the table, and a small function uses only the front of the storage.
class NameTable {
 public:
  struct Entry {
    explicit Entry(uint64_t itsKey = 0, uint8_t itsEpoch = 0)
        : key(itsKey), type(Type::None), isDefined(false), epoch(itsEpoch) {}

    uint64_t key;
    uint32_t id = 0;
    Type type : typeCodeBits;
    bool isDefined : 1;
    uint8_t epoch;
  };
  static_assert(sizeof(Entry) == 16);
  struct Found {
    Entry& entry;  // until the next call
    bool isNew;
  };

  void reset(const char* source, size_t expectedCount) {
    source_ = source;
    startEpoch(std::bit_ceil(std::clamp(4 * expectedCount, smallestSize, largestFirstSize)));
  }

  // `name` must be a whole name in the source.
  [[gnu::always_inline]] Found findOrAdd(std::string_view name) {
    if (name.size() > 8) return findOrAddLong(name);
    const uint64_t key = load<uint64_t>(name.data()) << (64 - 8 * name.size());
    return probe(key, key, [key](uint64_t other) { return other == key; });
  }

 private:
  static constexpr size_t smallestSize = 64;
  static constexpr size_t largestFirstSize = 1 << 16;  // a long body may have few names
  static constexpr size_t probeStep = 27;              // odd, and longer than a run of digits or letters
  static constexpr uint64_t multiplier = 0x9E3779B97F4A7C15;
  static constexpr uint64_t longMark = uint64_t{1} << 63;      // names are ASCII, so no short key has it
  static constexpr uint64_t hashBits = ~uint64_t{UINT32_MAX};  // of a long name's key

  // A short name's last byte, the top one of its key, is added and not hashed. So %t10 to %t19, which
  // tend to be mentioned together, share cache lines and collide together or not at all.
  template <class Matches>
  [[gnu::always_inline]] Found probe(uint64_t hash, uint64_t key, Matches matches) {
    if (room_ == 0) [[unlikely]] {
      grow();
    }
    for (size_t i = ((hash << 8) * multiplier >> shift_) + (hash >> 56);; i += probeStep) {
      Entry& entry = entries_[i & mask_];
      if (entry.epoch != epoch_) {
        entry = Entry(key, epoch_);
        room_--;
        return {entry, true};
      }
      if (matches(entry.key)) return {entry, false};
    }
  }

  Found findOrAddLong(std::string_view name) {
    const char* text = name.data();
    const size_t tail = name.size() - 8;
    uint64_t hash = name.size();
    for (size_t i = 0; i < tail; i += 8) hash = std::rotl((hash ^ load<uint64_t>(text + i)) * multiplier, 29);
    hash = ((hash ^ load<uint64_t>(text + tail)) * multiplier | longMark) & hashBits;
    return probe(hash, hash | static_cast<uint32_t>(text - source_), [&](uint64_t other) {
      return (other & hashBits) == hash && standsAt(name, source_ + static_cast<uint32_t>(other));
    });
  }

  // Stops at the first difference, so it never reads far past the end of the other name.
  static bool standsAt(std::string_view name, const char* other) {
    size_t i = 0;
    for (; i + 8 < name.size(); i += 8) {
      if (load<uint64_t>(name.data() + i) != load<uint64_t>(other + i)) return false;
    }
    i = name.size() - 8;
    return load<uint64_t>(name.data() + i) == load<uint64_t>(other + i) && !isNameCharacter(other[i + 8]);
  }

  void startEpoch(size_t size) {
    if (entries_.size() < size) entries_.resize(size);
    if (++epoch_ == 0) {
      std::fill_n(entries_.begin(), dirtySize_, Entry());
      dirtySize_ = 0;
      epoch_ = 1;
    }
    dirtySize_ = std::max(dirtySize_, size);
    mask_ = size - 1;
    shift_ = std::countl_zero(uint64_t{mask_});
    room_ = size / 3;
  }

  [[gnu::noinline]] void grow() {
    std::vector<Entry> live;
    std::copy_if(entries_.data(), entries_.data() + mask_ + 1, std::back_inserter(live),
                 [this](const Entry& entry) { return entry.epoch == epoch_; });
    startEpoch(2 * (mask_ + 1));
    for (Entry entry : live) {
      entry.epoch = epoch_;
      const uint64_t hash = (entry.key & longMark) != 0 ? entry.key & hashBits : entry.key;
      probe(hash, entry.key, [](uint64_t) { return false; }).entry = entry;
    }
  }

  std::vector<Entry> entries_;
  const char* source_ = nullptr;
  size_t mask_ = 0;
  int shift_ = 0;
  size_t room_ = 0;       // how many more entries fit
  size_t dirtySize_ = 0;  // how much of the storage has been used since the epochs last wrapped around
  uint8_t epoch_ = 0;
};

}  // namespace usm
