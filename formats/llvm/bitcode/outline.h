#pragma once

#include <optional>

#include "formats/llvm/bitcode/bit_stream.h"

namespace usm::llvm::bitcode {

// Bitcode can name one constant, type or string many times in a few bits, and each mention takes work. This
// keeps the total in proportion to the input.
class Budget {
 public:
  static constexpr uint64_t stepsPerBit = 64;

  Budget(uint64_t allowance, uint64_t bits) : left_(allowance + stepsPerBit * bits) {}
  void spend(uint64_t steps, Location location) {
    if (steps > left_) fail(location, "the bitcode expands to too much for its size");
    left_ -= steps;
  }

 private:
  uint64_t left_;
};

// What a module's own records say, and where its blocks are. Nothing here depends on the target.
struct Outline {
  // A global or a comdat.
  struct Item {
    ModuleCode code{};
    uint64_t position = 0;  // of its record
    std::string_view name;  // empty if it has none
    Block body;

    Location location() const { return locationAt(position); }
  };
  struct Text {
    std::string text;
    Location location{0};
  };

  // It refuses the bitcode of an LLVM that we do not know.
  explicit Outline(std::string_view file);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  // Leaves the record at the operand after the name.
  void readItem(const Item& item, Record& record) const;

  Stream stream;
  std::vector<Item> globals;  // by their numbers as values
  std::vector<Item> comdats;
  std::vector<std::string> sections;
  Text triple, dataLayout, assembly;
  Block types, attributeGroups, attributeLists, constants, metadataKinds, metadata, syncScopes;

 private:
  Block readContainer();
  void checkProducer(const Block& identification);
  void readModule();
  void noteRecord(Record& record);
  void noteBlock(const Block& block);

  std::string_view names_;
  std::optional<Cursor> module_;
  std::vector<size_t> defined_;  // the functions that have bodies, in the order of those
  size_t bodyCount_ = 0;
};

}  // namespace usm::llvm::bitcode
