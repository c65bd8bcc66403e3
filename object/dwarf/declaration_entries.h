#pragma once

#include "object/dwarf/node_entries.h"

namespace usm::dwarf {

// A function, variable, block, namespace or import.
bool isDeclaration(Tag tag);
// Whether other nodes can lie in it.
bool isScope(Tag tag);
// What the definition of a member function or a static member completes, if the node is one.
DebugNodeId declarationOf(const NodeEntries& nodes, const DebugNode& node);

// One that has no code and no location, with its children.
void writeDeclaration(NodeEntries& nodes, EntryId entry, const DebugNode& node);

// These two open the entry with all that the node says. The caller may add attributes.
void openSubprogram(NodeEntries& nodes, EntryId entry, const DebugNode& node);
void openVariable(NodeEntries& nodes, EntryId entry, const DebugNode& node);
inline Tag tagOfVariable(const DebugNode& node) { return node.index != 0 ? tag::formalParameter : node.tag; }
// Follows a definition's named parameters.
void addEllipsis(NodeEntries& nodes, EntryId entry, const DebugNode& subprogram);

// What functions have in common with their types and with base classes.
void putResultAndConvention(NodeEntries& nodes, const DebugNode& subroutineType);
void putReferenceQualifier(EntryTree& tree, const DebugNode& node);
void putVirtuality(EntryTree& tree, const DebugNode& node);

}  // namespace usm::dwarf
