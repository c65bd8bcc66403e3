// DWARF 5, section 3.1.1. The unit holds the functions that have code, the globals, what the front end has
// asked to retain, and whatever those reach.
#include "object/dwarf/debug_info.h"

#include "object/dwarf/function_entries.h"
#include "object/dwarf/global_entries.h"

namespace usm::dwarf {

bool hasDebugInfo(const Module& module, std::span<const DescribedFunction> functions) {
  if (module.sourceMap == nullptr) return false;
  const DebugUnit& unit = *module.sourceMap->unit;
  return !functions.empty() || !unit.globals.empty() || !unit.retained.empty();
}

void writeDebugInfo(std::span<const DescribedFunction> functions, Sink& sink) {
  const SourceMap& map = *sink.module.sourceMap;
  EntryTree tree(sink);
  CodeLists lists(sink, tree, functions);
  NodeEntries nodes(map, tree);

  // Debuggers adapt to a front end by the start of this.
  const std::string producer =
      map.unit->producer.empty() ? "usm-ssa" : std::string(map.unit->producer) + " with usm-ssa";
  tree.open(EntryTree::root, Tag::CompileUnit);
  tree.putString(Attribute::Producer, producer);
  tree.putUnsigned(Attribute::Language, map.unit->language);
  tree.putString(Attribute::Name, map.files.front());
  tree.putString(Attribute::CompilationDirectory, map.directory);
  tree.putOffset(Attribute::StatementList, ObjectFile::LineTable, 0);
  lists.putUnitRanges();

  writeFunctions(nodes, lists, functions);
  std::vector<CodeLists::Datum> data;
  if (!map.unit->hasOnlyLines) {
    data = writeGlobals(nodes, sink);
    for (const DebugNodeId id : map.unit->retained) nodes.addRoot(id);
  }
  lists.writeAddressRanges(data);
  nodes.finish();
  tree.finish();
}

}  // namespace usm::dwarf
