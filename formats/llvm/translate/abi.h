#pragma once

#include "formats/llvm/translate/module_context.h"

// How an LLVM value crosses a call. The front end has already turned C's types into a few shapes that
// LLVM passes as C would, and each of those has a portable type that the target passes in the same way.
// The target's LlvmFacts say which shapes those are.
namespace usm::llvm {

struct Transport {
  enum class Mode : uint8_t {
    Direct,  // its one part, extended to the parameter's type. For byval that is an address
    Memory,  // as an aggregate with the same bytes
    Words,   // as one operand for each part, with the same bits
  };
  struct Word {
    Parameter parameter;
  };
  static constexpr size_t mostWords = LlvmFacts::mostRegistersOfValue;

  std::span<const Word> words() const { return {storage.data(), wordCount}; }

  Mode mode = Mode::Direct;
  uint8_t wordCount = 0;  // 0 for void, and 1 unless the mode is Words
  std::array<Word, mostWords> storage;
};

// `position` counts the arguments before this one.
Transport argumentTransport(const ModuleContext& context, const Passed& argument, size_t position,
                            IrConvention convention);
Transport resultTransport(const ModuleContext& context, const Passed& result, IrConvention convention);

// For an argument or a result of the C convention, in a function that has LlvmFacts::Vectors' longer
// registers.
void refuseLongVectors(const ModuleContext& context, const Passed& passed);

}  // namespace usm::llvm
