#include "formats/llvm/text/flag_parser.h"

#include "formats/llvm/translate/module_flags.h"

namespace usm::llvm {
namespace {

// From after the "i32" of !{i32 BEHAVIOUR, !"NAME", VALUE}.
void readModuleFlag(Scanner scanner, TypeParser& types, ModuleFlags& flags) {
  scanner.readCount("a number", UINT32_MAX);
  scanner.expect(',');
  const Location location = scanner.location();
  scanner.expect('!');
  const std::string_view name = scanner.readString();
  scanner.expect(',');
  if (!ModuleFlags::needsValue(name, location)) return;
  if (scanner.accept('!'))
    return flags.add(name, scanner.peek() == '"' ? scanner.readString() : "", location);
  types.read(scanner);
  flags.add(name, static_cast<int64_t>(scanner.readInteger()), location);
}

}  // namespace

void readModuleFlags(ModuleIndex& index, const Outline& outline) {
  ModuleFlags flags(index.context);
  for (const Outline::Item& item : outline.namedMetadata) {
    if (verdictOn(Place::Metadata, item.name.text) == Verdict::Harmless) continue;
    Scanner scanner(index.source, item.start);
    scanner.expect('!');
    scanner.expect('{');
    if (scanner.accept('}')) continue;
    flags.checkNamedMetadata(item.name.text, item.location);
    if (item.name.text != ModuleFlags::listName) continue;
    do {
      const Location location = scanner.location();
      const Name name = scanner.readName('!');
      Scanner node(index.source, outline.nodes.find(name.number));
      if (node.location().offset == 0 || !node.accept('!') || !node.accept('{') || !node.acceptWord("i32"))
        fail(location, "!{} is not a module flag", name.text);
      readModuleFlag(node, index.types, flags);
    } while (scanner.accept(','));
    scanner.expect('}');
  }
  flags.finish();
}

}  // namespace usm::llvm
