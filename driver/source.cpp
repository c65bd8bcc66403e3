#include "driver/source.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstring>

#include "driver/errors.h"
#include "engine/ir/module.h"
#include "engine/support/characters.h"
#include "engine/support/file_descriptor.h"
#include "object/jit/memory_pages.h"

namespace usm {
namespace {

constexpr size_t smallestMappedFile = 32 * 1024;

struct Text {
  std::shared_ptr<const char> bytes;
  size_t size;
};

[[noreturn]] void failToRead() { fail({}, "cannot read the file: {}", std::strerror(errno)); }

Text padded(std::string text) {
  const size_t size = text.size();
  const auto owner = std::make_shared<std::string>(std::move(text.append(Module::sourcePadding, '\0')));
  return {{owner, owner->data()}, size};
}

// The file's pages replace all but the last of some pages of zeros, which are the padding.
Text mapFile(int file, size_t size) {
  const auto pages = std::make_shared<MemoryPages>(size + Module::sourcePadding, 1);
  if (mmap(pages->start(), size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, file, 0) == MAP_FAILED) {
    failToRead();
  }
  return {{pages, reinterpret_cast<const char*>(pages->start())}, size};
}

Text readStream(int file) {
  std::string text;
  char block[smallestMappedFile];
  while (const ssize_t count = read(file, block, sizeof block)) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) failToRead();
    checkSourceSize(text.size() + static_cast<size_t>(count));
    text.append(block, static_cast<size_t>(count));
  }
  return padded(std::move(text));
}

Text readFile(const std::string& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.number(), &status) != 0) failToRead();
  const auto size = static_cast<size_t>(status.st_size);
  if (!S_ISREG(status.st_mode) || size < smallestMappedFile) return readStream(file.number());
  checkSourceSize(size);
  return mapFile(file.number(), size);
}

}  // namespace

void checkSourceSize(size_t size) {
  if (size >= Module::sourceLimit) fail({}, "the input is too large: the limit is 2 GiB");
}

Source Source::fromText(std::string name, std::string_view text) {
  std::string copy;
  copy.reserve(text.size() + Module::sourcePadding);
  Text whole = padded(std::move(copy.append(text)));
  return {std::move(name), std::move(whole.bytes), whole.size};
}

Result<Source> Source::fromFile(const std::string& path) {
  const std::string name = path == "-" ? std::string(standardInputName) : path;
  return catchErrors(fromText(name, ""), [&] {
    Text whole = path == "-" ? readStream(STDIN_FILENO) : readFile(path);
    return Source(name, std::move(whole.bytes), whole.size);
  });
}

Result<Source> Source::fromFiles(const std::vector<std::string>& paths) {
  if (paths.size() == 1) return fromFile(paths[0]);
  return catchErrors(fromText("", ""), [&] {
    std::string text;
    std::vector<std::pair<std::string, size_t>> sizes;
    for (const std::string& path : paths) {
      const Result<Source> file = fromFile(path);
      if (!file) throw DiagnosedError(file.error());
      const Part part = file->parts()[0];
      checkSourceSize(text.size() + part.text.size());
      (text += part.text) += '\n';
      sizes.emplace_back(part.name, part.text.size());
    }
    Text whole = padded(std::move(text));
    Source source(sizes.at(0).first, std::move(whole.bytes), whole.size);
    size_t start = 0;
    for (const auto& [name, size] : sizes) {
      source.parts_.push_back({name, source.text().substr(start, size)});
      start += size + 1;
    }
    return source;
  });
}

Source Source::fromDraft(std::string name, const Draft& draft) {
  Source source = fromText(std::move(name), "");
  source.draft_ = &draft;
  return source;
}

std::vector<Source::Part> Source::parts() const {
  if (!parts_.empty()) return parts_;
  return {{name_, text().substr(afterByteOrderMark(text()))}};
}

}  // namespace usm
