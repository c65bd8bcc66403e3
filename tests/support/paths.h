#pragma once

#include <string>

namespace usm::test {

std::string buildPath(const std::string& relative);
std::string toolPath();
std::string pluginDirectory();
std::string sourcePath(const std::string& relative);

// Other people's test files, in the folder `shared` beside the checkout.
std::string sharedPath(const std::string& relative);
bool hasSharedFolder();

}  // namespace usm::test

#define SKIP_WITHOUT_SHARED_FOLDER() \
  if (!::usm::test::hasSharedFolder()) GTEST_SKIP() << "../shared is absent"
