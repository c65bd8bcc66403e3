#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace usm::wrapping {

// A line with the path, size and time of each of our own files and of the others. It is for the key of a
// cache.
std::string identityOfCompiler(const std::vector<std::filesystem::path>& others = {});

}  // namespace usm::wrapping
