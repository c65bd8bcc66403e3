#include "tools/wrapping/identity.h"

#include <algorithm>

#include "driver/job.h"

namespace usm::wrapping {

std::string identityOfCompiler(const std::vector<std::filesystem::path>& others) {
  namespace fs = std::filesystem;
  const fs::path plugins = pluginDirectoryFor({});
  std::vector<fs::path> files(fs::directory_iterator(plugins), fs::directory_iterator{});
  std::ranges::sort(files);
  files.insert(files.end(), {plugins / "../libusm-core.so", "/proc/self/exe"});
  files.insert(files.end(), others.begin(), others.end());
  std::string text;
  for (const fs::path& file : files) {
    if (!fs::is_regular_file(file)) continue;
    text += fmt::format("{} {} {}\n", fs::canonical(file).string(), fs::file_size(file),
                        fs::last_write_time(file).time_since_epoch().count());
  }
  return text;
}

}  // namespace usm::wrapping
