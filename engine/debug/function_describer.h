#pragma once

#include <memory>

#include "engine/debug/described_function.h"
#include "engine/ir/function.h"

namespace usm {

class Annotator;

// Works out a function's lines, scopes and variables while its finished code is written.
class FunctionDescriber {
 public:
  explicit FunctionDescriber(Annotator& output);
  ~FunctionDescriber();

  void beginFunction(const Function& function);
  void before(InstructionId id);
  // Its offsets are the output's marks.
  DescribedFunction endFunction();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace usm
