#pragma once

#include <filesystem>
#include <string>

#include "driver/source.h"

// Both throw if they cannot.
namespace usm::rustc {

Source readFile(const std::filesystem::path& path);
// It puts a new file in the old one's place, so rustc's hard links into its incremental cache stay as they
// are.
void writeFile(const std::filesystem::path& path, std::string bytes);

}  // namespace usm::rustc
