#pragma once

#include "engine/ir/function.h"

namespace usm {
class Workspace;
}

namespace usm::portable {

// For code that people write, in which registers may be assigned many times. There an invoke leaves its
// targets as they were if it unwinds, but in the IR a call always defines them. So where that could show, the
// call gets new targets, which the normal successor copies. It comes after separateInvokeEdges.
void assignTargetsOnReturn(Function& function, Workspace& workspace);

}  // namespace usm::portable
