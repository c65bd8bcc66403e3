#pragma once

#include <functional>

#include "engine/pipeline/workspace.h"

namespace usm {

// For each reachable block, those of the chosen virtual registers that are live on entry, in the order of
// their ids. A phi reads at the end of its predecessor. The function need not be in SSA form.
using LiveRegisters = IdVector<BlockId, std::vector<RegisterId>>;
LiveRegisters findLiveRegisters(const Function& function, Workspace& workspace,
                                const std::function<bool(RegisterId)>& isChosen);

}  // namespace usm
