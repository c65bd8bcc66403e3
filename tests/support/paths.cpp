#include "tests/support/paths.h"

#include <filesystem>

namespace usm::test {

std::string buildPath(const std::string& relative) { return USM_BINARY_DIR "/" + relative; }
std::string toolPath() { return USM_BINARY_DIR "/bin/usm-ssa"; }
std::string pluginDirectory() { return USM_BINARY_DIR "/lib/usm"; }
std::string sourcePath(const std::string& relative) { return USM_SOURCE_DIR "/" + relative; }
std::string sharedPath(const std::string& relative) { return sourcePath("../shared/" + relative); }
bool hasSharedFolder() { return std::filesystem::is_directory(sharedPath("corpus")); }

}  // namespace usm::test
