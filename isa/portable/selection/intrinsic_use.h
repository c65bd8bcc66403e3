// What the intrinsics of all targets share: finding a name in a table, and checking a use of one.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>

#include "isa/portable/selection/selector.h"

namespace usm::portable {

// Text inside a table's row, so that loading the table relocates nothing.
template <size_t capacity>
class InlineText {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr InlineText(const char* text = "") {
    for (; text[size_] != '\0'; size_++) characters_.at(size_) = text[size_];
  }
  constexpr std::string_view view() const { return {characters_.data(), size_}; }

 private:
  std::array<char, capacity> characters_{};
  uint8_t size_ = 0;
};

// For Intrinsics::find. The rows of the table may be in any order, and each has an InlineText `name`.
template <const auto& table>
std::optional<uint32_t> findRowByName(std::string_view name) {
  constexpr auto nameOf = [](uint16_t row) { return table[row].name.view(); };
  static constexpr auto order = [nameOf] {
    std::array<uint16_t, std::size(table)> rows{};
    std::iota(rows.begin(), rows.end(), uint16_t{0});
    std::ranges::sort(rows, {}, nameOf);
    return rows;
  }();
  const auto found = std::ranges::lower_bound(order, name, {}, nameOf);
  return found != order.end() && nameOf(*found) == name ? std::optional<uint32_t>(*found) : std::nullopt;
}

// An `intrinsic` instruction by value. Nothing has checked its operands before a selector sees it. Each check
// here fails at the instruction, with the intrinsic's name.
class IntrinsicUse {
 public:
  IntrinsicUse(const Function& function, const Node& node);

  uint32_t index() const { return index_; }  // into the target's table
  std::span<const Operand> results() const { return std::span(values_).first(resultCount_); }
  std::span<const Operand> operands() const {
    return std::span(values_).subspan(resultCount_, operandCount_);
  }

  void requireFeature(const TargetMachine& machine, size_t feature) const;
  // The value of operands()[operand], which must be an immediate in this range. Its bits count as unsigned
  // unless `lowest` is negative.
  int64_t immediate(size_t operand, int64_t lowest, int64_t highest) const;
  [[noreturn]] void refuseOperand(size_t operand, std::string_view mustBe) const;
  [[noreturn]] void refuseTypes() const;

 private:
  static constexpr size_t mostValues = 12;  // results and operands, of any target's intrinsic

  std::string_view name() const;

  const Function* function_;
  InstructionId id_;
  uint32_t index_;
  size_t resultCount_;
  size_t operandCount_;
  std::array<Operand, mostValues> values_;
};

}  // namespace usm::portable
