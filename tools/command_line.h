#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/driver.h"

namespace usm {

struct Command {
  enum class Action { Compile, CheckAbi, Run, Explain, Reduce, Test, List, Help, Version };

  Action action = Action::Compile;
  Product product = Product::Ssa;
  Options options;
  std::vector<std::string> inputs;
  std::string output = "-";
  std::optional<std::string> entry;
  std::string failingCommand;
  bool interprets = false;
  std::vector<std::string> arguments;  // those after "--"
};

// `words` does not include the program's name.
Result<Command> parseCommandLine(std::vector<std::string> words);
std::string helpText();

}  // namespace usm
