#pragma once

#include <map>

#include "api/program.h"
#include "api/source.h"
#include "engine/object/image.h"

namespace usm {

struct Program::Parts {
  struct Definition {
    SymbolId id;
    Symbol::Kind kind;
    Location location;
    Signature signature;
  };

  Parts(Source text, const ObjectFile& object, const Image::Externals& externals);

  const Definition* findFunction(std::string_view name) const;
  // Runs the constructors if they have not run, and returns an argv that lasts as long as the program.
  char** start(const std::vector<std::string>& arguments);

  Source source;
  std::map<std::string, Definition, std::less<>> definitions;
  std::deque<std::string> argumentTexts;
  std::deque<std::vector<char*>> argumentLists;
  std::shared_ptr<void> interpreter;  // what the functions jump to, if they are not compiled
  Image image;                        // last, since its destructor runs code that may use the rest
};

}  // namespace usm
