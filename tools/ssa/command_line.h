#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/pictures/pictures.h"

namespace usm {

struct Command {
  enum class Action {
    Compile,
    CheckAbi,
    Run,
    Explain,
    Reduce,
    DrawGraphs,
    DrawStages,
    Test,
    List,
    Help,
    Version
  };

  Action action = Action::Compile;
  Product product = Product::Ssa;
  Options options;
  std::vector<std::string> inputs;
  std::string output = "-";
  std::optional<std::string> entry;
  std::string failingCommand;
  GraphKind graph = GraphKind::ControlFlow;
  std::string drawnFunction;
  bool interprets = false;
  std::vector<std::string> arguments;  // those after "--"
};

// `words` does not include the program's name.
Result<Command> parseCommandLine(std::vector<std::string> words);
std::string helpText();

}  // namespace usm
