#pragma once

#include <string>

#include "engine/ir/function.h"

// An exception is thrown by the host's unwinder, and a personality can only judge a frame of real code. So
// each interpreted function with landing pads has a guard: a small compiled function with the same pads. The
// interpreter makes an invoke from within the guard.
namespace usm::interpreter {

struct Caught {
  int64_t exception;
  int32_t selector;
};

// A question is the number of a pad or of a `typeid`. For a pad, the guard calls `work` with `argument`, and
// gives 1 if that has unwound to the pad. For a `typeid`, it only sets the selector.
using Guard = int (*)(uint32_t question, void (*work)(void*), void* argument, Caught* caught);

// Writes a guard in USM text. There, a symbol of the function's module is called `s` and its number.
class GuardText {
 public:
  // Each gives its question.
  uint32_t addPad(const Function& function, InstructionId landing);
  uint32_t addTypeId(const Operand& type);

  bool isEmpty() const { return questionCount_ == 0; }
  const std::vector<SymbolId>& symbols() const { return symbols_; }
  std::string function(std::string_view name) const;

 private:
  std::string nameOf(const Operand& type);

  uint32_t questionCount_ = 0;
  std::string blocks_;
  std::vector<SymbolId> symbols_;
};

}  // namespace usm::interpreter
