#include <unordered_map>

#include "formats/qbe/module_index.h"

namespace usm::qbe {

// A dbgloc holds for the instructions below it. A function's first also stands for its prologue.
std::unique_ptr<SourceMap> ModuleIndex::readSourceMap() const {
  if (debugFiles.empty()) return nullptr;
  auto table = std::make_unique<PlaceTable>();
  std::unordered_map<std::string_view, uint32_t> fileNumbers;
  for (const std::string& file : debugFiles) {
    if (fileNumbers.emplace(file, table->files.size()).second) table->files.push_back(file);
  }
  for (const FunctionDefinition& function : module.functions) {
    const Body& body = bodies[function.symbol];
    const uint32_t start = module.symbols[function.symbol].location.offset;
    table->add(start, {});
    if (body.fileCount == 0) continue;
    SourcePlace place{.file = fileNumbers[debugFiles[body.fileCount - 1]]};
    bool isFirst = true;
    Scanner scanner(module.source, function.sourceOffset);
    for (; scanner.location().offset < function.sourceOffset + body.size && scanner.peek() != 0;
         scanner.skipSpace()) {
      const uint32_t offset = scanner.location().offset;
      if (scanner.acceptWord("dbgloc")) {
        place.line = static_cast<uint32_t>(scanner.readCount("a line number", INT32_MAX));
        place.column =
            scanner.accept(',') ? static_cast<uint32_t>(scanner.readCount("a column number", INT32_MAX)) : 0;
        table->add(std::exchange(isFirst, false) ? start : offset, place);
      }
      scanner.skipComment();
    }
  }
  table->describeFunctions(module);
  return table;
}

}  // namespace usm::qbe
