#include "api/loaded_code.h"

#include <fcntl.h>

#include <cstring>

#include "api/file_descriptor.h"
#include "engine/object/elf_writer.h"

namespace usm {
namespace {

// The place and the format are those of Linux's tools/perf/Documentation/jit-interface.txt.
void addToPerfMap(const ObjectFile& object, const Image& image) {
  std::string lines;
  for (const FunctionDefinition& function : object.module.functions) {
    lines += fmt::format("{:x} {:x} ", reinterpret_cast<uintptr_t>(image.addressOf(function.symbol)),
                         object.extents[function.symbol].size);
    for (const char c : object.module.symbols[function.symbol].name)
      lines += c == '\n' || c == '\r' ? ' ' : c;
    lines += '\n';
  }
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  const FileDescriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0644));
  if (!file || write(file.number(), lines.data(), lines.size()) != std::ssize(lines))
    fail({}, "cannot write '{}': {}", path, std::strerror(errno));
}

}  // namespace

LoadedCode::LoadedCode(ObjectFile&& object, const Options& options) : image(object, options.resolver) {
  for (SymbolId id(0); id.index < object.module.symbols.size(); id.index++) {
    const Symbol& symbol = object.module.symbols[id];
    if (!symbol.isDefined) continue;
    definitions.emplace(symbol.name, Definition{id, symbol.kind, symbol.linkage != Linkage::Local,
                                                symbol.location, symbol.signature});
  }
  if (options.writesPerfMap) addToPerfMap(object, image);
  if (object.module.sourceMap != nullptr) debuggerEntry_.emplace(writeElf(std::move(object), &image).str());
}

const LoadedCode::Definition* LoadedCode::find(std::string_view name) const {
  const auto found = definitions.find(name);
  return found != definitions.end() ? &found->second : nullptr;
}

}  // namespace usm
