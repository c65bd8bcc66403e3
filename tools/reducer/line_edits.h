#pragma once

#include <string>
#include <string_view>
#include <vector>

// Ways to make a program shorter that often leave it valid. All of our languages have one instruction per
// line, `%` before a register, and a function's body between lines that end in `{` and start with `}`.
namespace usm::reducer {

using Lines = std::vector<std::string>;

struct Range {
  size_t first;
  size_t end;
};

// The lines of each top-level item: one line, or all from an opening brace to its closing one.
std::vector<Range> topLevelItems(const Lines& lines);

// Removes the lines. A register that only they assign is replaced by a zero in the rest of its function.
Lines withoutLines(const Lines& lines, Range range, std::string_view language);

// The plain jumps that could take the place of a line which branches.
std::vector<std::string> jumpsInPlaceOf(const std::string& line, std::string_view language);

}  // namespace usm::reducer
