#pragma once

#include "engine/pipeline/workspace.h"

namespace usm::qbe {

// Replaces each rounded operation whose operands are constant within the function by its result, rounded to
// nearest.
void foldConstantFloats(Function& function, Workspace& workspace);

}  // namespace usm::qbe
