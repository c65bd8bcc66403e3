#include "driver/system/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <filesystem>
#include <system_error>

#include "engine/support/file_descriptor.h"

namespace usm {
namespace {

namespace fs = std::filesystem;

constexpr int linkLimit = 40;  // as in Linux

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

// Gathers pieces, so that few system calls write them.
class Writer {
 public:
  explicit Writer(int file) : file_(file) {}

  void add(std::string_view bytes) {
    if (!bytes.empty()) pending_.push_back({const_cast<char*>(bytes.data()), bytes.size()});
    if (pending_.size() == IOV_MAX) flush();
  }

  void addZeros(uint64_t count) {
    if (count != 0 && zeros_.empty()) zeros_.resize(size_t{64} * 1024);
    for (; count != 0; count -= std::min<uint64_t>(count, zeros_.size())) {
      add(std::string_view(zeros_).substr(0, count));
    }
  }

  void addHole(uint64_t count) {
    if (count == 0) return;
    flush();
    const off_t end = lseek(file_, 0, SEEK_CUR) + static_cast<off_t>(count);
    check(ftruncate(file_, end) == 0 && lseek(file_, end, SEEK_SET) == end);
  }

  void flush() {
    for (auto next = pending_.begin(); next != pending_.end();) {
      const ssize_t written = writev(file_, &*next, static_cast<int>(pending_.end() - next));
      if (written < 0 && errno == EINTR) continue;
      check(written >= 0);
      auto left = static_cast<size_t>(written);
      for (; next != pending_.end() && left >= next->iov_len; ++next) left -= next->iov_len;
      if (left != 0) *next = {static_cast<char*>(next->iov_base) + left, next->iov_len - left};
    }
    pending_.clear();
  }

 private:
  int file_;
  std::vector<iovec> pending_;
  std::string zeros_;
};

void writeAll(int file, const ByteChain& bytes, bool isNewFile) {
  Writer writer(file);
  for (const ByteChain::Piece& piece : bytes.pieces()) {
    writer.add(piece.bytes);
    isNewFile ? writer.addHole(piece.zerosAfter) : writer.addZeros(piece.zerosAfter);
  }
  writer.flush();
}

// /dev/stdout and /dev/fd/N lead to /proc/self/fd/N. To replace the file behind one would cut off
// whoever has it open.
std::optional<int> descriptorNamedBy(const fs::path& link) {
  std::error_code error;
  if (!fs::equivalent(link.parent_path(), "/proc/self/fd", error)) return {};
  const std::string name = link.filename();
  int number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number;
}

// It is named before it is made, so that no signal falls between the two.
int createBeside(const fs::path& path, fs::path& temporary, UnfinishedFile& unfinished) {
  for (unsigned attempt = 0;; attempt++) {
    unfinished = nullptr;
    temporary = path.parent_path() / fmt::format(".usm-ssa-{}-{}.tmp", getpid(), attempt);
    unfinished = temporary.c_str();
    const int file = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0 || errno != EEXIST) return file;
  }
}

void replaceFile(const fs::path& path, fs::file_status old, const ByteChain& bytes,
                 UnfinishedFile& unfinished) {
  fs::path temporary;
  const std::unique_ptr<UnfinishedFile, decltype([](UnfinishedFile* it) { *it = nullptr; })> forgotten(
      &unfinished);
  FileDescriptor file(createBeside(path, temporary, unfinished));
  check(static_cast<bool>(file));
  try {
    // Not every file system has permissions, so this may fail.
    if (fs::exists(old)) fchmod(file.number(), static_cast<mode_t>(old.permissions() & fs::perms::all));
    writeAll(file.number(), bytes, true);
    check(file.close());
    fs::rename(temporary, path);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

void writeToPath(fs::path path, const ByteChain& bytes, UnfinishedFile& unfinished) {
  fs::file_status status = fs::symlink_status(path);
  for (int links = 0; fs::is_symlink(status); links++) {
    if (const std::optional<int> file = descriptorNamedBy(path)) return writeAll(*file, bytes, false);
    if (links == linkLimit) throw std::system_error(ELOOP, std::generic_category());
    path = path.parent_path() / fs::read_symlink(path);
    status = fs::symlink_status(path);
  }
  if (!fs::exists(status) || fs::is_regular_file(status)) return replaceFile(path, status, bytes, unfinished);
  FileDescriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  check(static_cast<bool>(file));
  writeAll(file.number(), bytes, false);
  check(file.close());
}

}  // namespace

std::optional<Diagnostic> writeOutput(const std::string& path, const ByteChain& bytes,
                                      UnfinishedFile* unfinished) {
  UnfinishedFile unwatched;
  auto failure = [&](std::error_code error) {
    const std::string destination = path == "-" ? "to standard output" : fmt::format("'{}'", path);
    return Diagnostic{.cause = fmt::format("cannot write {}: {}", destination, error.message())};
  };
  try {
    path == "-" ? writeAll(STDOUT_FILENO, bytes, false)
                : writeToPath(path, bytes, unfinished != nullptr ? *unfinished : unwatched);
    return {};
  } catch (const std::system_error& error) {
    return failure(error.code());
  } catch (const std::bad_alloc&) {
    return failure(std::make_error_code(std::errc::not_enough_memory));
  }
}

bool wouldOverwriteInput(const std::string& outputPath, const std::string& inputPath) {
  struct stat output{};
  struct stat input{};
  return (outputPath == "-" ? fstat(STDOUT_FILENO, &output) : stat(outputPath.c_str(), &output)) == 0 &&
         (inputPath == "-" ? fstat(STDIN_FILENO, &input) : stat(inputPath.c_str(), &input)) == 0 &&
         S_ISREG(input.st_mode) && input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

}  // namespace usm
