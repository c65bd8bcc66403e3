// DWARF 5, sections 2.6.1 and 4.1.
#include "object/dwarf/global_entries.h"

#include <algorithm>

#include "engine/debug/dwarf_operations.h"
#include "engine/debug/variable_types.h"
#include "object/dwarf/declaration_entries.h"
#include "object/dwarf/dwarf_bytes.h"
#include "object/dwarf/type_entries.h"

namespace usm::dwarf {
namespace {

using GlobalParts = std::vector<const DescribedGlobal*>;

// The in-memory loader gives these places of its own, which no section shows.
bool isHiddenByLoader(const Sink& sink, SymbolId id) {
  return id && sink.isInMemory &&
         (sink.module.symbols[id].isThreadLocal || sink.module.symbols[id].linkage == Linkage::Common);
}

bool hasPlace(const Sink& sink, const DescribedGlobal& part) {
  if (!part.symbol) return !part.operations.empty();
  const Symbol& symbol = sink.module.symbols[part.symbol];
  return symbol.isDefined && !isHiddenByLoader(sink, part.symbol) &&
         (!symbol.isThreadLocal || sink.format.threadOffset);
}

void putGlobalLocation(EntryTree& tree, const Sink& sink, GlobalParts& parts) {
  std::erase_if(parts, [&](const DescribedGlobal* part) { return !hasPlace(sink, *part); });
  if (parts.empty()) return;
  std::ranges::stable_sort(parts, {}, &DescribedGlobal::piece);  // a whole one comes first
  std::string expression;
  std::vector<EntryTree::SymbolField> symbols;
  uint64_t done = 0;
  for (const DescribedGlobal* const part : parts) {
    if (part->piece.offset < done) continue;
    if (part->piece.offset > done) appendPiece(expression, part->piece.offset - done);
    if (part->symbol) {
      const bool isThreadLocal = sink.module.symbols[part->symbol].isThreadLocal;
      expression += isThreadLocal ? operation::Constant8 : operation::Address;
      symbols.push_back({expression.size(), part->symbol});
      expression.append(addressSize, '\0');
      if (isThreadLocal) expression += operation::FormThreadAddress;
    }
    expression += part->operations;
    if (part->piece.size == 0) break;
    appendPiece(expression, part->piece.size);
    done = uint64_t{part->piece.offset} + part->piece.size;
  }
  finishPieces(expression, done, VariableTypes(*sink.module.sourceMap->unit).bitsIn(parts[0]->variable));
  tree.putExpression(Attribute::Location, expression, symbols);
}

}  // namespace

std::vector<CodeLists::Datum> writeGlobals(NodeEntries& nodes, const Sink& sink) {
  std::vector<GlobalParts> variables;
  boost::unordered_flat_map<uint32_t, size_t> positions;
  for (const DescribedGlobal& part : nodes.unit.globals) {
    const DebugNode& node = nodes[part.variable];
    // clang describes each string literal, which no debugger can name.
    if (node.tag != Tag::Variable || node.name.empty()) continue;
    const auto [position, isNew] = positions.try_emplace(part.variable.index, variables.size());
    if (isNew) variables.emplace_back();
    variables[position->second].push_back(&part);
  }
  std::vector<CodeLists::Datum> virtualTables;
  for (GlobalParts& parts : variables) {
    DebugNode node = nodes[parts[0]->variable];
    // gdb looks an external variable without a location up among the symbols.
    if (isHiddenByLoader(sink, parts[0]->symbol)) node.flags &= ~uint32_t{DebugNode::External};
    const EntryId entry = nodes.claim(parts[0]->variable);
    openVariable(nodes, entry, node);
    putGlobalLocation(nodes.tree, sink, parts);
    addTemplateParameters(nodes, entry, node);
    // That is how gdb learns the type behind one of Rust's trait objects.
    const DebugNode& type = nodes[node.type];
    const SymbolId symbol = parts.size() == 1 ? parts[0]->symbol : SymbolId();
    if (symbol && !sink.module.symbols[symbol].isThreadLocal && type.related && type.size >= 8)
      virtualTables.push_back({symbol, type.size / 8});
  }
  return virtualTables;
}

}  // namespace usm::dwarf
