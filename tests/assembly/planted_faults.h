#pragma once

#include <string>
#include <vector>

namespace usm::test {

// A change to an epilogue that is sure to break the calling convention.
struct Fault {
  enum class Kind : uint8_t { DroppedRestore, SwappedRestores, WrongAdjustment };
  struct Edit {
    size_t line;  // from 0
    std::string text;
  };

  Kind kind;
  std::vector<Edit> edits;
  size_t exitLine;
  std::string lostRegister;  // if a message must name one
};

// All that can be planted in the lines of a compiler's output. They are found from the text alone, with no
// help from the code under test.
std::vector<Fault> possibleFaults(const std::vector<std::string>& lines, const std::string& target);

}  // namespace usm::test
