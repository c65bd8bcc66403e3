#pragma once

#include <string_view>

namespace usm::gas {

// The target that a file's directives or registers point to. Empty if nothing does.
std::string_view guessTarget(std::string_view text);

}  // namespace usm::gas
