#include "tools/rustc/files.h"

#include "driver/errors.h"
#include "driver/system/output_file.h"

namespace usm::rustc {

Source readFile(const std::filesystem::path& path) {
  const Result<Source> file = Source::fromFile(path);
  if (!file) fail({}, "{}: {}", path.string(), file.error().cause);
  return *file;
}

void writeFile(const std::filesystem::path& path, std::string bytes) {
  ByteChain chain;
  chain.adopt(std::move(bytes));
  if (const std::optional<Diagnostic> error = writeOutput(path, chain)) throw DiagnosedError(*error);
}

}  // namespace usm::rustc
