#pragma once

#include "formats/llvm/bitcode/type_list.h"
#include "formats/llvm/translate/emitter.h"

namespace usm::llvm::bitcode {

// The constants of a module or of one function, as their records have them. Most are numbers or plain
// addresses, and are ready for use. The others are made anew for each use, as those of the text are.
class ConstantTable {
 public:
  struct Entry {
    bool isReady() const { return ready.type != nullptr; }
    // Or a null pointer. It may be too wide to be ready.
    bool isNumber() const {
      using enum ConstantCode;
      return code == Null || code == Integer || code == WideInteger || code == Float;
    }

    Value ready;
    ConstantCode code{};
    uint32_t type = 0;
    uint32_t first = 0;  // of its operands or bytes. For a global, its number
    uint32_t count = 0;
  };

  // Empties it. Its values are numbered from `first`.
  void reset(uint32_t first);
  void addGlobal() { entries_.push_back({.first = end()}); }
  void makeReady(uint32_t number, const Value& value) { entries_[number - first_].ready = value; }
  void read(const Stream& stream, const Block& block, const TypeList& types, Record& record);

  uint32_t end() const { return first_ + static_cast<uint32_t>(entries_.size()); }
  bool has(uint64_t number) const { return number - first_ < entries_.size(); }
  const Entry& operator[](uint64_t number) const { return entries_[number - first_]; }
  std::span<const uint64_t> operandsOf(const Entry& entry) const {
    return {operands_.begin() + entry.first, entry.count};
  }
  // Of a string or of data, as they lie in memory.
  std::string_view bytesOf(const Entry& entry) const { return {bytes_.begin() + entry.first, entry.count}; }

 private:
  void keepOperands(Entry& entry, Record& record);
  void keepBytes(Entry& entry, const IrType* type, Record& record);

  uint32_t first_ = 0;
  FlatArray<Entry> entries_;
  FlatArray<uint64_t> operands_;
  FlatArray<char> bytes_;
};

}  // namespace usm::llvm::bitcode
