#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace usm::test {

// Throws if the file cannot be read.
std::string readFile(const std::string& path);

// The files at any depth below `folder` whose names end in `suffix`, relative to it and sorted.
std::vector<std::string> filesBelow(const std::string& folder, std::string_view suffix);

// A new folder that is removed, with its contents, at the end of the scope.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  std::string pathOf(const std::string& name) const { return path_ + "/" + name; }
  // Returns the file's path.
  std::string write(const std::string& name, std::string_view contents) const;

 private:
  std::string path_;
};

}  // namespace usm::test
