#pragma once

#include "driver/loaded_code.h"
#include "driver/program.h"
#include "driver/source.h"

namespace usm {

struct Program::Parts {
  Parts(Source text, std::unique_ptr<LoadedCode> loaded) : source(std::move(text)), code(std::move(loaded)) {}
  ~Parts();

  const LoadedCode::Definition* findFunction(std::string_view name) const;
  // Runs the constructors if they have not run, and returns an argv that lasts as long as the program.
  char** start(const std::vector<std::string>& arguments);

  Source source;
  std::deque<std::string> argumentTexts;
  std::deque<std::vector<char*>> argumentLists;
  std::shared_ptr<void> interpreter;  // what the functions jump to, if they are not compiled
  std::unique_ptr<LoadedCode> code;
};

}  // namespace usm
