#pragma once

#include "object/dwarf/node_entries.h"

namespace usm::dwarf {

bool isType(Tag tag);
// A member, or the variant part that holds some.
inline bool isPartOfType(Tag tag) { return tag == Tag::Member || tag == Tag::VariantPart; }
// Whether its values are those of `node.type`.
bool isNameForType(const DebugNode& node);

// A type or a part of one, with its children.
void writeType(NodeEntries& nodes, EntryId entry, const DebugNode& node);

// These two add children to an entry, and so end its attributes.
void addTemplateParameters(NodeEntries& nodes, EntryId parent, const DebugNode& node);
void addParameterTypes(NodeEntries& nodes, EntryId parent, const DebugNode& subroutineType);

}  // namespace usm::dwarf
