#pragma once

#include <optional>

#include "engine/support/flat_array.h"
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
    Location location;
    uint32_t firstOperand = 0;  // after the name
    uint32_t operandCount = 0;
    std::string_view name;  // empty if it has none
    Block body;
  };
  struct Text {
    std::string text;
    Location location{0};
  };

  // It refuses the bitcode of an LLVM that we do not know.
  explicit Outline(std::string_view file);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  Operands operandsOf(const Item& item) const {
    return {{operands_.begin() + item.firstOperand, item.operandCount}, item.location};
  }

  Stream stream;
  std::vector<Item> globals;  // by their numbers as values
  std::vector<Item> comdats;
  std::vector<std::string> sections;
  Text triple, dataLayout, assembly;
  Block types, attributeGroups, attributeLists, constants, metadataKinds, metadata, syncScopes;

 private:
  Block readContainer();
  void checkProducer(const Block& identification);
  void readModule(const Block& block);
  void noteRecord(Record& record);
  void noteItem(Record& record);
  void noteBlock(const Block& block);

  std::string_view names_;
  FlatArray<uint64_t> operands_;
  std::vector<size_t> defined_;  // the functions that have bodies, in the order of those
  size_t bodyCount_ = 0;
};

}  // namespace usm::llvm::bitcode
