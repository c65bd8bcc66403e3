// The protocol is in the GNU make manual, under "Sharing Job Slots with GNU make".
#include "tools/wrapping/job_slots.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <cstdio>

#include "engine/support/error.h"
#include "tools/shared/console.h"
#include "tools/wrapping/processes.h"

namespace usm::wrapping {
namespace {

// About a tenth of a second's work. For less, a token is better left to a job that the build may start.
constexpr size_t bitcodeBytesPerToken = 256 * 1024;

std::string jobserverAddress() {
  constexpr std::string_view option = "--jobserver-auth=";
  for (const char* const name : {"CARGO_MAKEFLAGS", "MAKEFLAGS"}) {
    const std::string_view flags = environmentVariable(name);
    const size_t at = flags.rfind(option);
    if (at == flags.npos) continue;
    const std::string_view rest = flags.substr(at + option.size());
    return std::string(rest.substr(0, rest.find(' ')));
  }
  return {};
}

// make names its descriptors even to commands for which it has closed them, so they may now be anything.
bool areEndsOfOnePipe(int reading, int writing) {
  struct stat first{};
  struct stat second{};
  return fstat(reading, &first) == 0 && fstat(writing, &second) == 0 && S_ISFIFO(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// An inherited pipe is opened anew, because the others who share it must not see it stop blocking.
std::string jobserverPath() {
  const std::string address = jobserverAddress();
  if (constexpr std::string_view named = "fifo:"; address.starts_with(named))
    return address.substr(named.size());
  int reading = -1;
  int writing = -1;
  if (std::sscanf(address.c_str(), "%9d,%9d", &reading, &writing) != 2 || !areEndsOfOnePipe(reading, writing))
    return {};
  return fmt::format("/proc/self/fd/{}", reading);
}

unsigned parseThreadCount(std::string_view text) {
  unsigned count = 0;
  if (std::from_chars(text.begin(), text.end(), count).ptr != text.end() || count == 0)
    fail({}, "USM_THREADS is '{}', but has to be a number above 0", text);
  return count;
}

}  // namespace

JobSlots::JobSlots(size_t bitcodeSize) {
  if (const std::string_view text = environmentVariable("USM_THREADS"); !text.empty()) {
    count_ = parseThreadCount(text);
    return;
  }
  const size_t wanted = std::min<size_t>(bitcodeSize / bitcodeBytesPerToken, std::max(coreCount(), 1U) - 1);
  if (wanted == 0) return;
  const std::string path = jobserverPath();
  if (struct stat status{}; stat(path.c_str(), &status) != 0 || !S_ISFIFO(status.st_mode)) return;
  jobserver_.emplace(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  tokens_.resize(wanted);
  tokens_.resize(
      static_cast<size_t>(std::max<ssize_t>(read(jobserver_->number(), tokens_.data(), wanted), 0)));
  count_ += static_cast<unsigned>(tokens_.size());
}

JobSlots::~JobSlots() {
  if (tokens_.empty()) return;
  [[maybe_unused]] const ssize_t written = write(jobserver_->number(), tokens_.data(), tokens_.size());
}

}  // namespace usm::wrapping
