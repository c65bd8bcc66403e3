#pragma once

#include <fmt/core.h>

#include <iterator>
#include <string>
#include <string_view>

#include "engine/code/annotator.h"
#include "engine/code/constant_pool.h"

namespace usm {

// GNU assembly being written. Names from the input reach it only through `symbol` and `string`.
class AssemblyText final : public Annotator {
 public:
  // No symbol of the module may start with `labelPrefix`, which is this function's alone.
  AssemblyText(const Module& module, std::string labelPrefix, std::string& output)
      : module_(module), labelPrefix_(std::move(labelPrefix)), output_(output) {}

  AssemblyText& operator<<(std::string_view text) {
    output_ += text;
    return *this;
  }
  AssemblyText& operator<<(char c) {
    output_ += c;
    return *this;
  }
  template <class... Arguments>
  void format(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(output_), pattern, std::forward<Arguments>(arguments)...);
  }

  // Quoted where it has to be. Fails for a name that the assembler cannot take.
  void symbol(SymbolId id);
  // The same, followed by any offset.
  void symbol(SymbolId id, int64_t offset);
  // Labels that are private to the function.
  std::string labelOf(BlockId block) const { return fmt::format("{}{}", labelPrefix_, block.index); }
  std::string labelOf(PoolId entry) const { return fmt::format("{}c{}", labelPrefix_, entry.index); }
  void defineLabel(BlockId block) { format("{}{}:\n", labelPrefix_, block.index); }
  // A line that ends with the block's label, such as a jump.
  void lineTo(std::string_view start, BlockId block) { format("{}{}{}\n", start, labelPrefix_, block.index); }
  // Quoted, with escapes.
  void string(std::string_view bytes);
  // Whole lines that assemble to these.
  void bytes(std::string_view bytes);

  std::string_view labelPrefix() const { return labelPrefix_; }

  void inlineAssembly(const Function& function, InstructionId id) override;
  // With Module::marksOrigins, a comment that starts so and ends with an offset says where the next lines are
  // from.
  static constexpr std::string_view originMark = "# origin ";
  void markOrigin(Location origin);

  // Puts a label here for tables to refer to, and gives its number. They count from 0.
  uint32_t markPoint() override;
  uint32_t markSecondByte() override;
  ConstantPool pool;

 private:
  void note(FrameNote note) override;
  void note(LineRow row) override;

  const Module& module_;
  std::string labelPrefix_;
  std::string& output_;
  uint32_t pointCount_ = 0;
  uint64_t assemblyCount_ = 0;
};

}  // namespace usm
