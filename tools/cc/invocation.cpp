#include "tools/cc/invocation.h"

#include <fstream>

namespace usm::cc {
namespace {

// Response files may name each other in a circle.
constexpr int deepestResponseFile = 4;

bool mayBeFlag(std::string word, bool (*test)(std::string_view), int depth) {
  std::erase_if(word, [](char it) { return it == '"' || it == '\''; });
  if (!word.starts_with('@')) return test(word);
  if (depth == deepestResponseFile || isStream(word.substr(1))) return false;
  std::ifstream file(word.substr(1));
  while (file >> word) {
    if (mayBeFlag(word, test, depth + 1)) return true;
  }
  return false;
}

}  // namespace

bool Invocation::mayHaveFlag(bool (*test)(std::string_view)) const {
  for (size_t index = 0; index < arguments.size(); index += arguments[index].starts_with("-X") ? 2 : 1) {
    if (mayBeFlag(arguments[index], test, 0)) return true;
  }
  return false;
}

}  // namespace usm::cc
