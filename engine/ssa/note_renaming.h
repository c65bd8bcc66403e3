#pragma once

#include <span>

#include "engine/ir/function.h"

// How a function's variable notes follow a construction of SSA. They take no part in it, since they may not
// keep a variable alive.
namespace usm {

class DominatorJoinGraph;
class Workspace;

// For each register that the construction has made, the variable of which it is a version.
using BasesOfVersions = IdVector<RegisterId, RegisterId>;

// Points each note that names a variable at the version that reaches it.
void renameNotes(Function& function, const BasesOfVersions& bases, DominatorJoinGraph& joinGraph,
                 Workspace& workspace);

// Each of `homes` names a register that holds a variable of the source. This notes each definition of that
// register, or of a version of it.
void noteDefinitions(Function& function, std::span<const VariableNote> homes, const BasesOfVersions& bases);

// Those of the last constructSsa or repairSsa. A pass cannot ask the workspace itself: each shared library
// has scratch objects of its own.
const BasesOfVersions& lastBasesOfVersions(Workspace& workspace);

}  // namespace usm
