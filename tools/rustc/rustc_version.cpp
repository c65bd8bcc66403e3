// Starting rustc takes a good part of the time for a small crate, so Cargo's folder of outputs keeps the
// answer.
#include "tools/rustc/rustc_version.h"

#include "driver/source.h"
#include "driver/system/output_file.h"
#include "driver/system/subprocess.h"
#include "engine/support/error.h"
#include "tools/wrapping/identity.h"

namespace usm::rustc {
namespace {

// Empty unless the program is a toolchain's own rustc. A proxy, such as rustup's, stands for another each
// time.
std::filesystem::path placeOfAnswer(const RustcCommand& command) {
  if (wrapping::environmentVariable("CARGO").empty() || !command.has("--out-dir") ||
      command.program[0].find('/') == std::string::npos)
    return {};
  std::error_code error;
  const std::filesystem::path rustc = std::filesystem::canonical(command.program[0], error);
  if (rustc.filename() != "rustc" || !is_directory(rustc.parent_path() / "../lib/rustlib", error)) return {};
  return std::filesystem::path(command.valueOf("--out-dir")) /
         fmt::format(".usm-rustc-{:x}", std::hash<std::string>()(wrapping::identityOfCompiler({rustc})));
}

}  // namespace

std::string versionOfRustc(const RustcCommand& command) {
  const std::filesystem::path kept = placeOfAnswer(command);
  if (const Result<Source> known = Source::fromFile(kept)) return std::string(known->text());
  Words query = command.program;
  query.emplace_back("-vV");
  const MemoryFile log;
  const bool succeeds = Subprocess(query, &log).wait() == 0;
  ByteChain answer;
  answer.adopt(log.contents());
  // If it cannot be kept, we only have to ask again.
  if (succeeds && !kept.empty()) std::ignore = writeOutput(kept, answer);
  return answer.str();
}

}  // namespace usm::rustc
