// The place and the format are those of Linux's tools/perf/Documentation/jit-interface.txt.
#include "object/jit/perf_map.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "engine/support/file_descriptor.h"

namespace usm {
namespace {

// Any user can guess the path and put something there first. Without O_NONBLOCK, a pipe would hold us up.
void appendToOwnFile(const std::string& path, std::string_view text) {
  const auto check = [&](bool holds, const char* cause = nullptr) {
    if (!holds) fail({}, "cannot write '{}': {}", path, cause != nullptr ? cause : std::strerror(errno));
  };
  const FileDescriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0644));
  struct stat status{};
  check(file && fstat(file.number(), &status) == 0);
  check(S_ISREG(status.st_mode), "it is not a regular file");
  check(status.st_uid == geteuid(), "another user owns it");
  check(status.st_nlink == 1, "it is a hard link");
  check(::write(file.number(), text.data(), text.size()) == std::ssize(text));
}

}  // namespace

void addToPerfMap(const ObjectFile& object, const Image& image) {
  std::string lines;
  for (const FunctionDefinition& function : object.module.functions) {
    lines += fmt::format("{:x} {:x} ", reinterpret_cast<uintptr_t>(image.addressOf(function.symbol)),
                         object.extents[function.symbol].size);
    for (const char c : object.module.symbols[function.symbol].name)
      lines += c == '\n' || c == '\r' ? ' ' : c;
    lines += '\n';
  }
  appendToOwnFile(fmt::format("/tmp/perf-{}.map", getpid()), lines);
}

}  // namespace usm
