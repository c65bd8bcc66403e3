#pragma once

#include "engine/pipeline/workspace.h"

namespace usm::qbe {

// Enlarges each slot that the body writes a little past the end of, at a constant offset. Hare 0.24's front
// end emits such writes. They happen to be harmless in QBE's frames, and could hit a return address in ours.
void coverSlotOverruns(Function& function, Workspace& workspace);

}  // namespace usm::qbe
